package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A watcher tells what has changed in a project.
type watcher struct {
	project *Project
	notify  *fsnotify.Watcher
	events  chan fsnotify.Event // one with no name means that events were lost
	markers string              // a folder of its own, for flush
	flushes int
}

// A change is something that happened to a path. An empty path means that changes were lost.
type change struct {
	path    string
	listing bool // it was created, removed or renamed, and not just written to
}

func newWatcher(project *Project) (*watcher, error) {
	notify, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, err
	}
	w := &watcher{notify: notify, events: notify.Events}
	go func() {
		for range notify.Errors {
			notify.Events <- fsnotify.Event{Op: fsnotify.Create}
		}
	}()
	w.markers, err = os.MkdirTemp("", "esvue-watch-")
	if err := errors.Join(err, notify.Add(w.markers), w.follow(project)); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *watcher) close() {
	_ = w.notify.Close()
	_ = os.Remove(w.markers) // it is empty, and temporary
}

// follow starts to watch a project's folders.
func (w *watcher) follow(project *Project) error {
	w.project = project
	return errors.Join(w.addTree(project.Root), w.addTree(project.Public))
}

// track watches the folders of the inputs too, such as those of linked packages.
func (w *watcher) track() {
	for path, isFolder := range w.project.Inputs.Range {
		dir := path.(string)
		if isFolder == false {
			dir = filepath.Dir(dir)
		}
		if !paths.InPackage(dir + "/") {
			_ = w.notify.Add(dir) // past the system's limit, a linked package goes unwatched
		}
	}
}

// addTree watches a folder and those below it, apart from hidden ones and node_modules.
func (w *watcher) addTree(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // it has just been removed, or is not ours to read
		}
		if entry.Name() == "node_modules" || path != root && isScratch(path) || w.project.IsOutput(path) {
			return fs.SkipDir
		}
		if err := w.notify.Add(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	})
}

// take returns the changes of some events and of those that are ready to follow them, each path once.
func (w *watcher) take(events ...fsnotify.Event) (changes []change) {
	for range len(w.events) {
		events = append(events, <-w.events)
	}
	index := map[string]int{}
	for _, event := range events {
		if event.Op == fsnotify.Chmod || strings.HasPrefix(event.Name, w.markers) || w.project.IsOutput(event.Name) {
			continue
		}
		if event.Has(fsnotify.Create) && !isScratch(event.Name) && w.addTree(event.Name) != nil {
			event.Name = ""
		}
		if _, seen := index[event.Name]; !seen {
			index[event.Name] = len(changes)
			changes = append(changes, change{path: event.Name})
		}
		if event.Op != fsnotify.Write {
			changes[index[event.Name]].listing = true
		}
	}
	return changes
}

// flush returns all changes up to now, including those that the system has yet to report.
// It makes a change of its own, and waits for that.
func (w *watcher) flush() []change {
	w.flushes++
	marker := filepath.Join(w.markers, strconv.Itoa(w.flushes))
	if errors.Join(os.WriteFile(marker, nil, 0o600), os.Remove(marker)) != nil {
		return nil // the folder has been cleaned away; changes still arrive in their own time
	}
	var events []fsnotify.Event
	for overdue := time.After(500 * time.Millisecond); ; {
		select {
		case event := <-w.events:
			if event.Name != marker {
				events = append(events, event)
				continue
			}
		case <-overdue:
		}
		return w.take(events...)
	}
}
