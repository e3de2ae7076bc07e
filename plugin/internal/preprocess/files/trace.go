package files

import (
	"slices"
	"sync"

	"github.com/esvue/esvue/internal/source"
)

// A Trace records what one compilation asks of a snapshot. It is safe for concurrent use.
type Trace struct {
	snapshot *Snapshot

	mu    sync.Mutex
	seen  map[Query]bool
	facts []Fact
}

// Trace starts an empty trace.
func (s *Snapshot) Trace() *Trace { return &Trace{snapshot: s, seen: map[Query]bool{}} }

func (t *Trace) ask(q Query) *answer {
	a := t.snapshot.ask(q)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seen[q] {
		return a
	}
	t.seen[q] = true
	fact := Fact{q, a.digest}
	if a.unsettled {
		fact.Answer = "unknown" // which no later answer equals
	}
	t.facts = append(t.facts, fact)
	return a
}

// Note records the answer to a query, for a tool that has found it out by itself.
func (t *Trace) Note(q Query) { t.ask(q) }

// Read returns a file.
func (t *Trace) Read(path string) (*source.File, error) {
	a := t.ask(Query{Rule: content, Name: path})
	return a.file, a.err
}

// Find returns the files that an import names: none, one, or several for a Stylus glob.
// dirs is as in a [Query], and starts with the importing file's folder.
func (t *Trace) Find(rule Rule, name, dirs string) ([]string, error) {
	a := t.ask(Query{Rule: rule, Name: name, Dirs: dirs})
	return a.paths, a.err
}

// Confirm reports whether all the facts still hold, and records them if so.
func (t *Trace) Confirm(facts []Fact) bool {
	if !t.snapshot.Holds(facts) {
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
	for _, fact := range t.Facts() {
		if t.snapshot.IsWatched(fact) {
			files = append(files, fact.Name)
		}
		dirs = append(dirs, t.snapshot.ask(fact.Query).dirs...)
	}
	return files, dirs
}

// Loaded returns the files that were asked for with Read. They are sorted, as a tool may ask in any order.
func (t *Trace) Loaded() (files []string) {
	for _, fact := range t.Facts() {
		if fact.Rule == content {
			files = append(files, fact.Name)
		}
	}
	slices.Sort(files)
	return files
}
