// Package output writes a build's files to disk without losing anything that was there.
package output

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"
)

// A File is content and the absolute path to write it to.
type File struct {
	Path     string
	Contents []byte
}

// Hash returns a short digest of content, fit for a file name.
func Hash(content []byte) string {
	return fmt.Sprintf("%016X", xxhash.Sum64(content))[:10]
}

// Write writes all of the files or, if one cannot be written, replaces none. Files that exist
// are replaced in the order given, after all new ones are in place; unchanged ones are not touched.
func Write(files []File) error {
	written := make([]string, len(files)) // each file's own path, or a temporary one beside it
	var group errgroup.Group
	group.SetLimit(16)
	for i, file := range files {
		group.Go(func() (err error) {
			written[i], err = stage(file)
			return err
		})
	}
	err := group.Wait()
	failed := err != nil
	for i, path := range written {
		temporary := path != files[i].Path
		if err == nil && path != "" && temporary {
			err = os.Rename(path, files[i].Path)
		}
		if path != "" && (failed || err != nil && temporary) {
			_ = os.Remove(path) // the first error is the one to report
		}
	}
	return err
}

// stage writes a file where it replaces nothing. It returns "" if there is nothing to write.
func stage(file File) (string, error) {
	path := file.Path
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		}
	case err != nil || bytes.Equal(old, file.Contents):
		return "", err
	default:
		path = filepath.Join(filepath.Dir(path), ".esvue-"+rand.Text())
	}
	mode := os.FileMode(0o666)
	if bytes.HasPrefix(file.Contents, []byte("#!")) {
		mode = 0o777
	}
	return path, os.WriteFile(path, file.Contents, mode)
}

// RemoveStale removes the files that an earlier build wrote into dir and this one did not.
// Both maps go from a slash-separated path to its Hash. A file that has changed since stays.
func RemoveStale(dir string, previous, current map[string]string) error {
	root, err := os.OpenRoot(dir) // keeps a tampered list from reaching outside
	if err != nil {
		return err
	}
	defer root.Close()
	// On some file systems, a name in another case is the same file.
	kept := map[string]string{}
	for name := range current {
		kept[strings.ToLower(name)] = name
	}
	for name, hash := range previous {
		if twin, ok := kept[strings.ToLower(name)]; ok && (twin == name || sameFile(root, twin, name)) {
			continue
		}
		name = filepath.FromSlash(name)
		if content, err := root.ReadFile(name); err != nil || Hash(content) != hash {
			continue
		}
		if err := root.Remove(name); err != nil {
			return err
		}
		for name = filepath.Dir(name); name != "." && isFolder(root, name) && root.Remove(name) == nil; {
			name = filepath.Dir(name)
		}
	}
	return nil
}

func isFolder(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	return err == nil && info.IsDir()
}

func sameFile(root *os.Root, a, b string) bool {
	first, err1 := root.Stat(filepath.FromSlash(a))
	second, err2 := root.Stat(filepath.FromSlash(b))
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}
