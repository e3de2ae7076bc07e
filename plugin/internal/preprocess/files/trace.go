package files

import (
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/internal/source"
)

// A Trace records what one compilation asks of a snapshot. It is safe for concurrent use.
type Trace struct {
	snapshot *Snapshot

	mu    sync.Mutex
	seen  map[Query]bool
	facts []Fact
	files []string
	dirs  []string
}

// Trace starts an empty trace.
func (s *Snapshot) Trace() *Trace { return &Trace{snapshot: s, seen: map[Query]bool{}} }

func (t *Trace) ask(q Query) *answer {
	a := t.snapshot.ask(q)
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.seen[q] {
		t.seen[q] = true
		t.facts = append(t.facts, Fact{q, a.digest})
		t.dirs = append(t.dirs, a.dirs...)
		if q.Rule == content {
			t.files = append(t.files, q.Name)
		}
	}
	return a
}

// Read returns a file.
func (t *Trace) Read(path string) (*source.File, error) {
	a := t.ask(Query{Rule: content, Name: path})
	return a.file, a.err
}

// Find returns the files that an import names: none, one, or several for a Stylus glob.
// dirs are searched first, and the first is the importing file's.
func (t *Trace) Find(rule Rule, name string, dirs ...string) ([]string, error) {
	a := t.ask(Query{Rule: rule, Name: name, Dirs: strings.Join(dirs, "\x00")})
	return a.paths, a.err
}

// Confirm reports whether all the facts still hold, and records them if so.
func (t *Trace) Confirm(facts []Fact) bool {
	if slices.ContainsFunc(facts, func(f Fact) bool { return t.snapshot.ask(f.Query).digest != f.Answer }) {
		return false
	}
	for _, f := range facts {
		t.ask(f.Query)
	}
	return true
}

// Facts returns what has been asked, in order.
func (t *Trace) Facts() []Fact {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.facts)
}

// Watched returns the files that were read, and the folders where a new file could change an answer.
func (t *Trace) Watched() (files, dirs []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	slices.Sort(t.dirs)
	t.dirs = slices.Compact(t.dirs)
	return slices.Clone(t.files), slices.Clone(t.dirs)
}
