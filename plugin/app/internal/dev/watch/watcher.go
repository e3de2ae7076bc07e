package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A watcher tells what has changed in a project. It keeps the state of each input and folder as
// it last reported it, so it can also find the changes for which the system sends no event:
// those on a network drive, behind a link, or in a folder that has been replaced.
type watcher struct {
	project  *Project
	files    map[string]stamp
	folders  map[string]*folder
	searched map[string]bool // the folders that addSettings has looked in

	notify *fsnotify.Watcher // nil if the system would give none
	events <-chan fsnotify.Event
	fault  error // the first reason why the system would not watch a folder
}

type folder struct {
	stamp
	entries map[string]string // the kind of each path in it
}

// changes holds the paths that something has happened to. One is true if it was created,
// removed or renamed, and false if it was just written to.
type changes map[string]bool

func (c changes) addWritten(path string) {
	if !c[path] {
		c[path] = false
	}
}

func (c changes) paths() []string { return slices.Sorted(maps.Keys(c)) }

func newWatcher() *watcher {
	w := &watcher{}
	w.notify, w.fault = fsnotify.NewBufferedWatcher(1024)
	if w.fault == nil {
		w.events = w.notify.Events
		go func() {
			for range w.notify.Errors { // a scan finds whatever was lost
			}
		}()
	}
	return w
}

func (w *watcher) close() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing is lost if it fails
	}
}

// follow starts to watch a project, and returns the settings that have changed since it was loaded.
func (w *watcher) follow(project *Project) changes {
	for dir := range w.folders {
		w.unwatch(dir)
	}
	known := w.files
	w.project = project
	w.files = map[string]stamp{}
	w.folders = map[string]*folder{}
	w.searched = map[string]bool{}
	w.addTree(project.Root)
	w.addTree(project.Public)
	found := changes{}
	for _, path := range project.Config {
		if before, ok := known[path]; ok {
			w.files[path] = before
		}
		w.addFile(path, project.LoadedAt, found)
	}
	return found
}

// track starts to watch the new inputs of a build, and returns those that have changed since it started.
func (w *watcher) track(startedAt time.Time) changes {
	found := changes{}
	for key, isFolder := range w.project.Inputs.Range {
		path := key.(string)
		dir := path
		if isFolder == false {
			w.addFile(path, startedAt, found)
			dir = filepath.Dir(path)
		}
		if !paths.InPackage(dir + "/") {
			w.addFolder(dir) // such as that of a linked package
			w.addSettings(dir)
		}
	}
	return found
}

// addSettings adds a folder's package.json and tsconfig.json, and those above. esbuild reads them without telling its plugins.
func (w *watcher) addSettings(dir string) {
	for above := range paths.Ancestors(dir) {
		if w.searched[above] {
			return
		}
		w.searched[above] = true
		for _, path := range []string{filepath.Join(above, "package.json"), filepath.Join(above, "tsconfig.json")} {
			if paths.IsFile(path) {
				w.project.Config = append(w.project.Config, path)
				w.addFile(path, time.Now(), changes{})
			}
		}
	}
}

// addFile records the state of a file, unless it is known, and adds it to found if it has changed since a time.
func (w *watcher) addFile(path string, since time.Time, found changes) {
	if _, ok := w.files[path]; ok {
		return
	}
	w.files[path] = stampOf(path)
	if info := w.files[path].info; info != nil && info.ModTime().After(since) {
		found.addWritten(path)
	}
}

// addTree watches a folder and those below it, apart from hidden ones and the content of packages.
func (w *watcher) addTree(dir string) {
	for path, kind := range w.addFolder(dir) {
		isPackage := paths.InPackage(path) && !strings.HasPrefix(filepath.Base(path), "@")
		if kind == aFolder && (!isPackage || paths.InPackage(w.project.Root)) {
			w.addTree(path)
		}
	}
}

// addFolder watches the names in a folder, and returns them. There are none if it was watched already.
func (w *watcher) addFolder(dir string) map[string]string {
	if w.folders[dir] != nil || dir == "" {
		return nil
	}
	if w.notify != nil {
		err := w.notify.Add(dir)
		if w.fault == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			w.fault = err
		}
	}
	f := &folder{stamp: stampOf(dir)}
	f.entries = w.list(dir)
	if f.info != nil {
		w.folders[dir] = f
	}
	return f.entries
}

func (w *watcher) list(dir string) map[string]string {
	entries, _ := os.ReadDir(dir) // it has just been removed, or is not ours to read
	kinds := make(map[string]string, len(entries))
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); w.isListed(path) {
			kinds[path] = kindOf(path, entry.Type())
		}
	}
	return kinds
}

func (w *watcher) isListed(path string) bool { return !isScratch(path) && !w.project.IsOutput(path) }

// dropTree forgets a folder and those below it. The system's watch would follow one that was renamed, under its old name.
func (w *watcher) dropTree(root string) {
	for dir := range w.folders {
		if paths.IsInside(dir, root) {
			w.unwatch(dir)
			delete(w.folders, dir)
		}
	}
}

func (w *watcher) unwatch(dir string) {
	if w.notify != nil {
		_ = w.notify.Remove(dir) // the system has done so if the folder is gone
	}
}

// take returns the changes of some events and of those that are ready to follow them.
func (w *watcher) take(events ...fsnotify.Event) changes {
	for range len(w.events) {
		events = append(events, <-w.events)
	}
	found := changes{}
	for _, event := range events {
		path := event.Name
		_, isFound := found[path]
		parent := w.folders[filepath.Dir(path)]
		if event.Op == fsnotify.Chmod || w.project.IsOutput(path) {
			continue
		}
		if w.folders[path] != nil && event.Has(fsnotify.Remove|fsnotify.Rename) {
			found[path] = true
		}
		if isFound {
			continue
		}
		if parent != nil && w.isListed(path) {
			parent.record(path, kindAt(path), found)
		}
		if _, ok := w.files[path]; ok {
			w.files[path] = stampOf(path) // it counts even if this is the same, as two saves may fall in one tick of the clock
			found.addWritten(path)
		} else if event.Has(fsnotify.Write|fsnotify.Create) && w.folders[path] == nil {
			found.addWritten(path)
		}
	}
	if w.rewatch(found) {
		return w.scan(found, false) // the files of a folder that has moved send no events
	}
	return found
}

// scan returns the changes in found and all others that have not been reported,
// whether or not events for them are on their way.
func (w *watcher) scan(found changes, packagesToo bool) changes {
	listed := changes{}
	for dir, f := range w.folders {
		now := stampOf(dir)
		if now.info == nil || !os.SameFile(f.info, now.info) {
			listed[dir] = true
		} else if f.recent || !f.sameAs(now, dir) {
			f.stamp = now
			entries := w.list(dir)
			for _, path := range slices.Concat(slices.Collect(maps.Keys(f.entries)), slices.Collect(maps.Keys(entries))) {
				f.record(path, entries[path], listed)
			}
		}
	}
	w.rewatch(listed)
	maps.Copy(found, listed)
	for path, before := range w.files {
		if !packagesToo && paths.InPackage(path) {
			continue
		}
		w.files[path] = stampOf(path)
		if !before.sameAs(w.files[path], path) {
			found.addWritten(path)
		}
	}
	return found
}

// rewatch follows the folders that have come, gone or been replaced, and reports whether there are any.
func (w *watcher) rewatch(found changes) (moved bool) {
	var present []string
	for path, listing := range found {
		if listing && w.folders[path] != nil {
			w.dropTree(path)
			moved = true
		}
		isInstalled := paths.InPackage(path) && !paths.InPackage(w.project.Root)
		if listing && !isInstalled && kindAt(path) == aFolder {
			present = append(present, path)
		}
	}
	for _, dir := range present { // only now, as one may be a dropped folder under a new name
		w.addTree(dir)
	}
	return moved || len(present) > 0
}

// record notes what is at a path in the folder, and adds the path to found if that is news.
func (f *folder) record(path, kind string, found changes) {
	if f.entries[path] != kind {
		found[path] = true
	}
	if kind == nothing {
		delete(f.entries, path)
	} else {
		f.entries[path] = kind
	}
}
