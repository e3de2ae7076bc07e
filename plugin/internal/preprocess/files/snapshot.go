// Package files is the preprocessors' only view of the file system.
//
// Whatever a compilation learns, it learns by putting a [Query] to a [Snapshot] through a [Trace].
// Its result is still right exactly when the same queries get the same answers. That one rule
// covers an edited partial, a new file that shadows an import, and a changed alias.
package files

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Project says where imports lead.
type Project struct {
	OutDir    string // left out of listings
	Root      string
	LoadPaths []string // absolute
	Aliases   paths.Aliases
	Env       map[string]string // as the tools see it
	Resolve   func(specifier, dir string) (path string, ok bool)
}

// A Snapshot answers each question once, so one build sees one state of each file.
// It is safe for concurrent use.
type Snapshot struct {
	project  Project
	started  time.Time
	answers  memo.Map[Query, *answer]
	kinds    memo.Map[string, kind]
	packages memo.Map[string, *paths.Package]
}

// NewSnapshot returns a snapshot that has seen nothing yet.
func NewSnapshot(project Project) *Snapshot { return &Snapshot{project: project, started: time.Now()} }

// A Query is a question about the file system.
type Query struct {
	Rule Rule   `json:"r"`
	Name string `json:"n"`           // a path, or an import as written
	Dirs string `json:"d,omitempty"` // the folders to search first, separated by NUL
}

// A Fact is a query with a digest of its answer.
type Fact struct {
	Query
	Answer string `json:"a,omitempty"`
}

type answer struct {
	digest string
	file   *source.File // for content
	paths  []string     // for an import
	dirs   []string     // where a new file could change the answer
	err    error
	// unsettled says that a tool which read it by itself may have seen another state.
	unsettled bool
}

func (s *Snapshot) ask(q Query) *answer {
	return s.answers.Get(q, func() *answer {
		switch q.Rule {
		case content:
			return contentOf(q.Name)
		case Digest:
			return s.fileDigest(q.Name)
		case Listing:
			return s.listing(q.Name)
		case exists:
			return &answer{digest: string(s.kindOf(q.Name))}
		case day:
			return &answer{digest: s.started.Format(time.DateOnly)}
		case env:
			return s.variable(q.Name)
		}
		return s.search(q)
	})
}

// Holds reports whether each fact is still true.
func (s *Snapshot) Holds(facts []Fact) bool {
	return !slices.ContainsFunc(facts, func(f Fact) bool { return s.ask(f.Query).digest != f.Answer })
}

// IsWatched reports whether a fact is about a file that a user may edit or add.
// Tools also look for their configs in every folder above the project.
func (s *Snapshot) IsWatched(f Fact) bool {
	return f.Rule == content || f.Rule == Digest && (f.Answer != "" || strings.HasPrefix(f.Name, s.project.Root))
}

func contentOf(path string) *answer {
	if info, err := os.Stat(path); err == nil && info.Size() > source.MaxFileSize {
		return &answer{err: fmt.Errorf("%s is larger than the limit of %d MiB", path, source.MaxFileSize>>20)}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return &answer{err: err}
	}
	code := string(data)
	return &answer{digest: digestOf(code), file: source.NewFile(path, code)}
}

// A kind says what is at a path. It is empty for anything but these two.
type kind string

const (
	regular kind = "file"
	folder  kind = "folder"
)

func (s *Snapshot) kindOf(path string) kind {
	return s.kinds.Get(path, func() kind {
		info, err := os.Stat(path)
		if err != nil {
			return ""
		}
		return map[fs.FileMode]kind{0: regular, fs.ModeDir: folder}[info.Mode().Type()]
	})
}

// IsFile reports whether path is a regular file.
func (s *Snapshot) IsFile(path string) bool { return s.kindOf(path) == regular }
