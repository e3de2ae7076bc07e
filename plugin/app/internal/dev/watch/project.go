package watch

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Project is what a Loop needs of a loaded project.
type Project struct {
	Root string
	// Public is the folder of the files that are served or copied as they are. It may be empty.
	Public string
	// Config lists the files, present or not, whose change means that the project must be loaded again.
	Config []string
	// Inputs maps each file that builds have read to false, and each folder that they have listed to true.
	Inputs *sync.Map
	// IsOutput reports whether builds write a path, so that a change to it must not start another.
	IsOutput func(path string) bool
	// LoadedAt is a time before any file of Config was read.
	LoadedAt time.Time
	// Broken says that the project failed to load. Its Build only reports why.
	Broken bool

	// Changed, if set, hears of all changes first.
	Changed func(paths []string)
	// Preview, if set, shows a change to an input without a build, as far as it can.
	// It may be called while Build runs.
	Preview func(path string) Outcome
	// Build runs beside the loop. Unless the files change meanwhile, the loop then calls publish.
	Build func() (publish func(News), ok bool)
	// Cancel makes a running Build return soon.
	Cancel func()
	Close  func()
}

// News is what a Loop knows about a build that the build itself does not.
type News struct {
	PublicChanged bool
	// Warning says why edits are slow to be noticed. Only one build has it.
	Warning error
}

// An Outcome says what is left to do after a change has been previewed.
type Outcome uint8

// The outcomes, from best to worst.
const (
	Shown      Outcome = iota // the pages are as a build will have them
	NeedsBuild                // only a build can tell
	Unfinished                // the file looks as it would in the middle of a save
)

// reads reports whether a build has read the file at path.
func (p *Project) reads(path string) bool {
	isFolder, _ := p.Inputs.Load(path)
	return isFolder == false
}

// lists reports whether a build has listed the folder that holds path.
func (p *Project) lists(path string) bool {
	isFolder, _ := p.Inputs.Load(filepath.Dir(path))
	return isFolder == true
}

func (p *Project) isPublic(path string) bool {
	return p.Public != "" && paths.IsInside(path, p.Public) && !paths.IsInside(p.Root, p.Public)
}

// isScratch reports whether a file is named as editors name their own.
func isScratch(path string) bool {
	return strings.HasPrefix(filepath.Base(path), ".") || strings.HasSuffix(path, "~")
}
