// Package tool holds what the runner and the processes that it drives have in common.
package tool

import (
	"sync/atomic"

	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// A Result is what a tool makes of one input. Files are named by their absolute paths,
// and the input itself by "".
type Result struct {
	Code        string    `json:"code"`
	Mappings    string    `json:"mappings,omitempty"` // of a source map
	Sources     []string  `json:"sources,omitempty"`
	Marks       []Mark    `json:"marks,omitempty"` // what Pug has in place of a source map
	Warnings    []Message `json:"warnings,omitempty"`
	Error       *Message  `json:"error,omitempty"`
	ToolVersion string    `json:"toolVersion,omitempty"` // set for Sass

	// Volatile is set if the result may depend on more than the files that were served.
	Volatile bool `json:"volatile,omitempty"`
	// Private is set if it may depend on more than can be checked in another process.
	Private bool `json:"private,omitempty"`
	Reads
}

// Reads are what a tool has read by itself.
type Reads struct {
	Files   []string      `json:"files,omitempty"`
	Globs   []Glob        `json:"globs,omitempty"`
	Queries []files.Query `json:"reads,omitempty"`
}

// A Position is a place in the text that a tool read.
type Position struct {
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1; 0 if unknown
	Column int    `json:"column,omitempty"` // in UTF-16 units from 0, running on past the line's end
}

// A Message is an error or a warning.
type Message struct {
	Position
	Text string `json:"text"`
	Hint string `json:"hint,omitempty"`
}

// A Mark says where the output from a byte offset on came from.
type Mark struct {
	Position
	Offset int `json:"offset"`
}

// A Glob is a set of files under a folder.
type Glob struct {
	Dir     string `json:"dir"`
	Pattern string `json:"pattern"`
}

// A Fuse fails the rest of a build once a process has crashed or hung. Otherwise an endless
// loop in a shared partial would cost the time limit once for each component.
type Fuse struct{ cause atomic.Pointer[error] }

// Blow records the failure of a process, and returns the error to report for it.
func (f *Fuse) Blow(cause error) error {
	f.cause.CompareAndSwap(nil, &cause)
	return f.Err()
}

// Err returns the first failure, or nil.
func (f *Fuse) Err() error {
	if cause := f.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}
