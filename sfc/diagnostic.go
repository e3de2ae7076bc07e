package sfc

import "github.com/esvue/esvue/internal/source"

// A Diagnostic is a fault with its place.
type Diagnostic struct {
	Path       string // empty when the input was not a named file
	Start, End int    // byte offsets
	Line       int    // of Start, from 1
	Column     int    // of Start, in bytes from 0
	LineText   string
	Message    string
	Hint       string // what to write instead; may be empty
}

// Error returns "line:column: message".
func (d Diagnostic) Error() string { return source.Diagnostic(d).Error() }

// Diagnostics is the type of the errors of [Parse] and of the template compilers: up to 100 faults, sorted by position.
type Diagnostics []Diagnostic

// Error returns one line for each diagnostic.
func (list Diagnostics) Error() string { return source.Join(list) }

// Err returns the list as an error, or nil if it is empty.
func (list Diagnostics) Err() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// As lets the packages that build on this one read the list as their own.
func (list Diagnostics) As(target any) bool {
	own, ok := target.(*source.Diagnostics)
	if ok {
		*own = source.Convert[source.Diagnostic](list)
	}
	return ok
}
