// Package output writes a build's files to disk without losing anything that was there.
//
// All that has changed is first written to a staging folder, and then moved into place. A journal
// in that folder lets the next build clean up after one that was killed half way.
package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

const (
	stagingName = ".esvue-staging"
	journalName = "journal"
)

// A File is something to write.
type File struct {
	Path     string // slash-separated, from the folder
	Contents []byte
	From     string // if it is set, the file to copy in place of Contents
}

// A Folder is all that one build writes.
type Folder struct {
	Dir string
	// Files appear in this order, so a page should come after what it loads.
	Files []File
	// Encodings names the compressed copies to put beside each text file.
	Encodings []string

	// Manifest, if it is set, is the name of a JSON file that keeps the record of what was written.
	// The next build then removes what has become stale.
	Manifest string
	// Describe returns the manifest's content. It must hold the record under "written".
	Describe func(record []string) ([]byte, error)
}

// Hash returns a short digest of content, fit for a file name.
func Hash(content []byte) string { return formatHash(xxhash.Sum64(content)) }

func formatHash(sum uint64) string { return fmt.Sprintf("%016X", sum)[:10] }

// Write brings the folder up to date. Files that are the same are not touched. If one cannot be
// made, or ctx ends first, the folder stays as it was. Builds into one folder take turns.
func (f Folder) Write(ctx context.Context) (err error) {
	created := firstMissing(f.Dir)
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return err
	}
	unlock, err := lock(ctx, f.Dir)
	if err != nil {
		return err
	}
	defer unlock()

	w := &writer{Folder: f, staging: filepath.Join(f.Dir, stagingName), isNew: isEmpty(f.Dir)}
	w.previous = w.readRecord()
	defer func() {
		err = errors.Join(err, w.clearStaging())
		if err != nil && created != "" {
			removeEmpty(f.Dir, filepath.Dir(created))
		}
	}()
	if err := w.stageAll(ctx); err != nil {
		return err
	}
	return w.commit()
}

// A writer holds the state of one Write.
type writer struct {
	Folder
	staging  string
	isNew    bool // the folder holds nothing to compare with
	previous record
	placed   []placed
	// keepJournal is set while the folder may hold files of ours that no manifest records.
	keepJournal bool
}

// A placed is a file that the folder will hold.
type placed struct {
	path, hash string
	staged     string // where its content waits, or "" if the folder has it already
}

func (w *writer) absolute(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

func (w *writer) stageAll(ctx context.Context) error {
	if err := os.MkdirAll(w.staging, 0o777); err != nil {
		return err
	}
	given := map[string]bool{}
	for _, file := range w.Files {
		given[file.Path] = true
	}
	results := make([][]placed, len(w.Files))
	work, workContext := errgroup.WithContext(ctx)
	work.SetLimit(max(runtime.GOMAXPROCS(0), 8))
	for i, file := range w.Files {
		work.Go(func() (err error) {
			results[i], err = w.stageWithCopies(workContext, file, filepath.Join(w.staging, strconv.Itoa(i)), given)
			return err
		})
	}
	if err := errors.Join(work.Wait(), ctx.Err()); err != nil {
		return err
	}
	w.placed = slices.Concat(results...)
	if w.Manifest == "" {
		return nil
	}
	content, err := w.Describe(recordOf(w.placed).list())
	if err != nil {
		return err
	}
	manifest, err := w.stage(ctx, File{Path: w.Manifest, Contents: content}, filepath.Join(w.staging, "manifest"))
	w.placed = append(w.placed, manifest)
	return err
}

// commit moves the staged files into place, and removes the stale ones.
func (w *writer) commit() error {
	current := map[string]bool{}
	for _, file := range w.placed {
		current[file.path] = true
	}
	stale, err := w.findStale(current)
	if err != nil {
		return err
	}
	obstacles, err := w.findObstacles(stale)
	if err != nil {
		return err
	}
	if err := w.writeJournal(); err != nil {
		return err
	}
	for _, obstacle := range obstacles {
		if err := os.RemoveAll(w.absolute(obstacle)); err != nil {
			return err
		}
	}
	folders := map[string]bool{}
	for _, file := range w.placed {
		if file.staged == "" {
			continue
		}
		if dir := path.Dir(file.path); !folders[dir] {
			folders[dir] = true
			if err := os.MkdirAll(w.absolute(dir), 0o777); err != nil {
				return err
			}
		}
		if err := errors.Join(w.removeCopies(file.path, current), move(file.staged, w.absolute(file.path))); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if slices.ContainsFunc(obstacles, func(obstacle string) bool { return strings.HasPrefix(name+"/", obstacle+"/") }) {
			continue
		}
		if err := errors.Join(w.removeCopies(name, current), removeFile(w.absolute(name))); err != nil {
			return err
		}
		removeEmpty(filepath.Dir(w.absolute(name)), w.Dir)
	}
	w.keepJournal = false
	return nil
}

// findObstacles returns the files that stand where a folder must go, and the folders of stale files
// that stand where a file must go.
func (w *writer) findObstacles(stale []string) (obstacles []string, err error) {
	seen := map[string]bool{}
	for _, file := range w.placed {
		if file.staged == "" || w.isNew {
			continue
		}
		for dir := path.Dir(file.path); filepath.IsLocal(dir) && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if info, err := os.Stat(w.absolute(dir)); err == nil && !info.IsDir() {
				obstacles = append(obstacles, dir)
			}
		}
		if info, err := os.Lstat(w.absolute(file.path)); err != nil || !info.IsDir() {
			continue
		}
		inside, err := w.list(file.path)
		if err != nil {
			return nil, err
		}
		for _, name := range inside {
			if !slices.Contains(stale, name) && !slices.Contains(stale, withoutEncoding(name)) {
				return nil, fmt.Errorf("cannot write %s: it is a folder, and holds %s, which no build wrote", w.absolute(file.path), name)
			}
		}
		obstacles = append(obstacles, file.path)
	}
	return obstacles, nil
}

// clearStaging removes the staging folder, or all of it but a journal that is still needed.
func (w *writer) clearStaging() error {
	if !w.keepJournal {
		return os.RemoveAll(w.staging)
	}
	entries, err := os.ReadDir(w.staging)
	for _, entry := range entries {
		if entry.Name() != journalName {
			err = errors.Join(err, os.Remove(filepath.Join(w.staging, entry.Name())))
		}
	}
	return err
}

// lock waits until no other build writes to dir. The system ends the lock if the process dies.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	held := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // which cannot lock a folder
		held = flock.New(filepath.Join(os.TempDir(), "esvue-"+Hash([]byte(strings.ToLower(RealPath(dir))))+".lock"))
	}
	// Any other error means that the file system has no locks, which must not stop a build.
	_, _ = held.TryLockContext(ctx, 10*time.Millisecond)
	unlock = func() { _ = held.Close() }
	if ctx.Err() != nil {
		unlock()
	}
	return unlock, ctx.Err()
}

// RealPath resolves the links in an absolute path, as far as it exists.
func RealPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// firstMissing returns the highest folder on the way to dir that does not exist, or "".
func firstMissing(dir string) (missing string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = dir
	}
	return missing
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

// removeEmpty removes dir and the folders above it, up to one that is not empty or is stop.
func removeEmpty(dir, stop string) {
	for ; dir != stop; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}

func removeFile(name string) error {
	if info, err := os.Lstat(name); err != nil || info.IsDir() {
		return nil //nolint:nilerr // there is no such file
	}
	return os.Remove(name)
}
