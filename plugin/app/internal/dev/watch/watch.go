// Package watch tells which files under some folders have changed.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long the disk must rest before a burst of changes counts as over.
const quiet = 20 * time.Millisecond

// A Watcher reports changes in batches.
type Watcher struct {
	notify *fsnotify.Watcher
	skip   func(path string) bool
}

// A Change is something that happened to a path. An empty path means that changes were lost.
type Change struct {
	Path string
	// Listing is set if the path was created, removed or renamed, and not just written to.
	Listing bool
}

// New returns a watcher that ignores the paths for which skip is true.
func New(skip func(path string) bool) (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	return &Watcher{notify, skip}, err
}

// Close stops the watcher.
func (w *Watcher) Close() { _ = w.notify.Close() }

// Add watches a folder's own files. A folder that does not exist is no error.
func (w *Watcher) Add(dir string) error {
	if err := w.notify.Add(dir); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// AddTree watches a folder and those below it, apart from hidden ones and node_modules.
func (w *Watcher) AddTree(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // it has just been removed, or is not ours to read
		}
		if entry.Name() == "node_modules" || path != root && strings.HasPrefix(entry.Name(), ".") || w.skip(path) {
			return fs.SkipDir
		}
		return w.Add(path)
	})
}

// Next waits for a burst of changes and returns them.
func (w *Watcher) Next(ctx context.Context) ([]Change, error) {
	var changes []Change
	var rested, overdue <-chan time.Time
	for {
		select {
		case event := <-w.notify.Events:
			if event.Op == fsnotify.Chmod || w.skip(event.Name) {
				continue
			}
			if event.Has(fsnotify.Create) && !strings.HasPrefix(filepath.Base(event.Name), ".") {
				if err := w.AddTree(event.Name); err != nil {
					return nil, err
				}
			}
			changes = append(changes, Change{event.Name, event.Op != fsnotify.Write})
		case <-w.notify.Errors: //nolint:errcheck // whichever it is, events may have been lost
			changes = append(changes, Change{Listing: true})
		case <-rested:
			return changes, nil
		case <-overdue: // something, such as a log, never rests
			return changes, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if rested = time.After(quiet); overdue == nil {
			overdue = time.After(25 * quiet)
		}
	}
}
