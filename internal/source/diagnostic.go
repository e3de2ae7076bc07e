package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Diagnostic is an error or a warning about a range of a file.
type Diagnostic struct {
	Path       string // empty when the input was not a named file
	Start, End int    // byte offsets
	Line       int    // of Start, from 1; 0 when there is no position
	Column     int    // of Start, in bytes from 0, as in esbuild
	LineText   string
	Message    string
	Hint       string // what to write instead; may be empty
}

// Errorf returns a diagnostic for a range of the file.
func (f *File) Errorf(start, end int, format string, args ...any) Diagnostic {
	start = min(max(start, 0), len(f.Content))
	line, column := f.Position(start)
	return Diagnostic{
		Path: f.Path, Start: start, End: min(max(start, end), len(f.Content)),
		Line: line, Column: column, LineText: f.Line(line),
		Message: fmt.Sprintf(format, args...),
	}
}

// WithHint returns the diagnostic with advice attached.
func (d Diagnostic) WithHint(hint string) Diagnostic {
	d.Hint = hint
	return d
}

// Error returns "path:line:column: message", without the parts that are unknown.
func (d Diagnostic) Error() string {
	place := d.Path
	if d.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", d.Path, d.Line, d.Column), ":")
	}
	if place == "" {
		return d.Message
	}
	return place + ": " + d.Message
}

// maxDiagnostics bounds a list, so that hopeless input costs no more to report than to read.
const maxDiagnostics = 100

// Diagnostics is a list of diagnostics. A list that is not empty is an error.
type Diagnostics []Diagnostic

// Add appends err, which may be nil, a Diagnostic, Diagnostics or an error with no position.
// A list keeps its first 100 entries.
func (list *Diagnostics) Add(err error) {
	if err == nil || list.Full() {
		return
	}
	if many, ok := errors.AsType[Diagnostics](err); ok {
		*list = append(*list, many[:min(len(many), maxDiagnostics-len(*list))]...)
		return
	}
	one := Diagnostic{Message: err.Error()}
	errors.As(err, &one)
	*list = append(*list, one)
}

// Full reports whether Add would drop further entries.
func (list Diagnostics) Full() bool { return len(list) >= maxDiagnostics }

// Sorted returns the list in order of file and position, without repeats.
func (list Diagnostics) Sorted() Diagnostics {
	sorted := slices.Clone(list)
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Err returns the sorted list as an error, or nil if it is empty.
func (list Diagnostics) Err() error {
	if len(list) == 0 {
		return nil
	}
	return list.Sorted()
}

// Error returns one line for each diagnostic.
func (list Diagnostics) Error() string { return Join(list) }

// Like is any type with the fields of Diagnostic. Each public package declares its own, so that go doc shows them.
type Like interface {
	~struct {
		Path       string
		Start, End int
		Line       int
		Column     int
		LineText   string
		Message    string
		Hint       string
	}
}

// Convert returns a list as one of another type.
func Convert[To, From Like](list []From) []To {
	var converted []To
	for _, d := range list {
		converted = append(converted, To(d))
	}
	return converted
}

// Join returns one line for each diagnostic.
func Join[D Like](list []D) string {
	lines := make([]string, len(list))
	for i, d := range list {
		lines[i] = Diagnostic(d).Error()
	}
	return strings.Join(lines, "\n")
}
