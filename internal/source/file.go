// Package source holds what every stage shares: files, diagnostics, and text
// that remembers where each part of it came from.
//
// A stage takes a [Text] and builds another with a [Buffer] or with [Text.Edit].
// Origins carry through, so the last stage can still report an error in, and
// write a source map for, the file that the user wrote.
package source

import (
	"slices"
	"strings"
	"sync"
)

// Limits past which input is refused.
const (
	MaxFileSize = 32 << 20 // bytes in one file
	MaxDepth    = 1000     // levels of nesting in markup, code or styles
)

// A File is the content of one file that a user wrote.
type File struct {
	Path    string // absolute, or empty for text that has no file
	Content string

	indexOnce sync.Once
	starts    []int32
}

// NewFile returns a file, without the byte order mark that content may start with.
func NewFile(path, content string) *File {
	return &File{Path: path, Content: strings.TrimPrefix(content, "\uFEFF")}
}

// Text returns the whole file as mapped text.
func (f *File) Text() Text { return f.Slice(0, len(f.Content)) }

// Slice returns a part of the file as mapped text.
func (f *File) Slice(start, end int) Text {
	return Text{Code: f.Content[start:end], spans: []span{{file: f, origin: int32(start), verbatim: true}}}
}

// Position returns the 1-based line and 0-based byte column of an offset.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lines()
	line, _ = slices.BinarySearch(starts[:len(starts)-1], int32(offset)+1)
	return line, offset - int(starts[line-1])
}

// Offset is the inverse of Position. It clamps a position outside the file.
func (f *File) Offset(line, column int) int {
	starts := f.lines()
	line = min(max(line, 1), len(starts)-1)
	return int(starts[line-1]) + min(max(column, 0), len(f.Line(line)))
}

// Line returns the text of a 1-based line without its line ending.
func (f *File) Line(line int) string {
	starts := f.lines()
	if line < 1 || line >= len(starts) {
		return ""
	}
	return strings.TrimSuffix(f.Content[starts[line-1]:starts[line]-1], "\r")
}

func (f *File) lines() []int32 {
	f.indexOnce.Do(func() { f.starts = lineStarts(nil, withoutLoneReturns(f.Content)) })
	return f.starts
}
