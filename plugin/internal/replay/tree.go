package replay

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// maxFiles is the most files and folders that a project with a recording may have.
const maxFiles = 50_000

// A tree holds the size and the time of each file of a project, and of each package that it can import.
// It stands for the reads that no spy sees: those of native code, and Node's own search for a module.
type tree map[string]string

// walk visits what a folder holds, but not packages, git's files or the paths to skip. It reports false if that is too much.
func walk(root string, skip []string, visit func(string, fs.DirEntry)) bool {
	count := 0
	return nil == filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		count++
		switch {
		case count > maxFiles:
			return fs.ErrInvalid
		case entry == nil: // there is no such root
		case entry.IsDir() && path != root && (entry.Name() == "node_modules" || entry.Name() == ".git" || slices.Contains(skip, path)):
			return fs.SkipDir
		default:
			visit(path, entry)
		}
		return nil
	})
}

// Stamp returns the size and the time of a file or a folder, or "" if there is none.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// sumStamps sums up some files. The time of a folder does not count, as any temporary file changes it.
func sumStamps(list []string) uint64 {
	sum := xxhash.New()
	for _, path := range list {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
		}
		fmt.Fprintln(sum, err == nil)
	}
	return sum.Sum64()
}

// stampTree returns nil for a project that is too large.
func stampTree(project string, skip ...string) tree {
	t := tree{}
	fits := walk(project, skip, func(path string, entry fs.DirEntry) {
		t[path] = ""
		if !entry.IsDir() {
			t[path] = Stamp(path)
		}
	})
	if !fits {
		return nil
	}
	for dir := range paths.Ancestors(project) {
		rules := filepath.Join(dir, ".gitignore") // which Tailwind's scanner obeys
		t[rules] = Stamp(rules)
		modules := filepath.Join(dir, "node_modules")
		entries, _ := os.ReadDir(modules) // most folders have none
		for _, entry := range entries {
			// Hidden files are the records of package managers, and hidden folders are caches.
			if entry.Name()[0] != '.' || !entry.IsDir() {
				path := filepath.Join(modules, entry.Name())
				t[path] = Stamp(path)
			}
		}
	}
	return t
}

// sum sums up the files that neither the build nor the process writes. The project's own count only by name, unless withTimes is set.
func (t tree) sum(r recording, withTimes bool) uint64 {
	written := map[string]bool{}
	for _, path := range r.Written {
		for dir := range paths.Ancestors(path) {
			written[dir] = true
		}
	}
	for dir := range paths.Ancestors(r.OutDir) {
		written[dir] = true
	}
	var sum uint64
	for path, stamp := range t {
		if !withTimes && !paths.InPackage(path) {
			stamp = ""
		}
		// Plugins write declarations when they please, even after the build.
		if !written[path] && !paths.IsInside(path, r.OutDir) && !strings.HasSuffix(path, ".d.ts") {
			sum += xxhash.Sum64String(path + stamp)
		}
	}
	return sum
}
