package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A Stream reports each change as soon as it is known. It belongs to one goroutine.
type Stream struct {
	*Watcher
	Changes <-chan Change

	markers string // a folder of its own, for Flush
	flushes int
	done    chan struct{}
}

// NewStream is like New.
func NewStream(skip func(path string) bool) (*Stream, error) {
	w, err := New(skip)
	if err != nil {
		return nil, err
	}
	changes := make(chan Change, 1024)
	s := &Stream{Watcher: w, Changes: changes, done: make(chan struct{})}
	go s.pump(changes)
	if s.markers, err = os.MkdirTemp("", "esvue-watch-"); err == nil {
		err = w.Add(s.markers)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the stream.
func (s *Stream) Close() {
	close(s.done)
	s.Watcher.Close()
	if s.markers != "" {
		_ = os.RemoveAll(s.markers) // it is empty, and temporary
	}
}

func (s *Stream) pump(changes chan<- Change) {
	for {
		change := Change{Listing: true}
		select {
		case event := <-s.notify.Events:
			isMarker := strings.HasPrefix(filepath.Base(filepath.Dir(event.Name)), "esvue-watch-")
			if event.Op == fsnotify.Chmod || isMarker && !event.Has(fsnotify.Create) || !isMarker && s.skip(event.Name) {
				continue
			}
			isNew := event.Has(fsnotify.Create) && !isMarker && !strings.HasPrefix(filepath.Base(event.Name), ".")
			if !isNew || s.AddTree(event.Name) == nil {
				change = Change{event.Name, event.Op != fsnotify.Write}
			}
		case <-s.notify.Errors: //nolint:errcheck // whatever it says, changes were lost
		case <-s.done:
			return
		}
		select {
		case changes <- change:
		case <-s.done:
			return
		}
	}
}

// Take returns a change with those that are ready to follow it, each path once.
func (s *Stream) Take(first Change) []Change {
	changes := []Change{first}
	for range len(s.Changes) {
		changes = append(changes, <-s.Changes)
	}
	return s.merge(changes)
}

// Flush returns all changes up to now, including those that the system has yet to report.
// It makes a change of its own, and waits for that.
func (s *Stream) Flush() []Change {
	s.flushes++
	marker := filepath.Join(s.markers, strconv.Itoa(s.flushes))
	if errors.Join(os.WriteFile(marker, nil, 0o600), os.Remove(marker)) != nil {
		return nil // the folder has been cleaned away; changes still arrive in their own time
	}
	var changes []Change
	for overdue := time.After(25 * quiet); ; {
		select {
		case change := <-s.Changes:
			if changes = append(changes, change); change.Path != marker {
				continue
			}
		case <-overdue:
		}
		return s.merge(changes)
	}
}

func (s *Stream) merge(changes []Change) []Change {
	merged, index := changes[:0], map[string]int{}
	for _, change := range changes {
		if at, seen := index[change.Path]; seen {
			merged[at].Listing = merged[at].Listing || change.Listing
		} else if filepath.Dir(change.Path) != s.markers {
			index[change.Path], merged = len(merged), append(merged, change)
		}
	}
	return merged
}
