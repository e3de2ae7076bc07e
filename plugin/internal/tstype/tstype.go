// Package tstype reads the TypeScript types that declare a component's props and events, across files.
// It reads nothing, and loads no file, that the answer does not need.
//
// There are two ways to read a type. Vue 2.7 understands so few that an [Evaluator] is free to follow
// TypeScript. Apps for Vue 3 rely on what its compiler makes of each type, so an [Inferrer] follows that.
package tstype

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/esvue/esvue/internal/source"
)

// A Prop is a member of the type that defineProps is given.
type Prop struct {
	Name     string
	Optional bool
	// Constructors name the globals that its values are instances of, or are Unknown or Null.
	// They are in the order written, which decides how Vue casts to Boolean.
	Constructors []string
}

// What stands among constructors for a type that has none.
const (
	Unknown = ""
	Null    = "null"
)

// A reader loads the files that one component's types lead to, and limits the work spent on them.
type reader struct {
	Loader
	// Generic types can describe an exponential amount of work, so the steps are counted.
	budget, depth int

	component *Scope
	forVue2   bool
	// guessing is set while an Inferrer works out a prop's constructors. What cannot be read is then
	// Unknown, where otherwise it is an error.
	guessing bool

	files      map[string]*Scope
	opened     map[lookupKey]openedFile
	searching  map[lookupKey]bool // the exports that are being looked for, or were not found
	referenced []*Scope           // the files in which a global type has been found
}

type lookupKey struct {
	scope *Scope
	name  string
}

type openedFile struct {
	scope *Scope
	err   error
}

const (
	baseBudget     = 1 << 20
	budgetPerToken = 16
)

func newReader(loader Loader, component *Scope) reader {
	return reader{Loader: loader, component: component, budget: baseBudget + budgetPerToken*component.tokens}
}

// enter counts a step of the given size, and reports whether to go on. If so, leave must follow.
func (r *reader) enter(size int) bool {
	r.budget -= max(size, 1)
	if r.depth >= source.MaxDepth {
		r.budget = -1
	}
	if r.budget < 0 {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

func (r *reader) checkBudget(declared Expr) error {
	if r.budget >= 0 {
		return nil
	}
	return declared.Errorf(declared.Range, "this type is too complex to turn into props")
}

// parameter returns the type parameter that t is the name of, or nil.
func (r *reader) parameter(t Expr) *parameter {
	for p := t.parameters; p != nil && t.Len() == 1; p = p.outer {
		r.budget--
		if p.name == t.Text(t.From) {
			return p
		}
	}
	return nil
}

// open loads the module that a specifier names in a scope.
func (r *reader) open(importer *Scope, specifier string) (*Scope, error) {
	if r.forVue2 && specifier == "vue" {
		return nil, errVueType
	}
	key := lookupKey{importer, specifier}
	if known, ok := r.opened[key]; ok {
		return known.scope, known.err
	}
	scope, err := r.load(importer, specifier)
	if err != nil {
		err = fmt.Errorf("%q cannot be read: %w", specifier, err)
	}
	set(&r.opened, key, openedFile{scope, err})
	return scope, err
}

func (r *reader) load(importer *Scope, specifier string) (*Scope, error) {
	if r.Import == nil || specifier == "" {
		return nil, fs.ErrNotExist
	}
	file, err := r.Import(specifier, importer.Path)
	if err != nil {
		return nil, err
	}
	if known := r.files[file.Path]; known != nil {
		return known, nil
	}
	scope, err := r.Cache.scope(file)
	if err != nil {
		return nil, err
	}
	set(&r.files, file.Path, scope)
	r.budget += budgetPerToken * scope.tokens
	return scope, nil
}

// set adds an entry to a map that is made on first use.
func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// appendNew appends the constructors that a list lacks. There are few, so it searches the list.
func appendNew(list []string, constructors ...string) []string {
	for _, constructor := range constructors {
		if !slices.Contains(list, constructor) {
			list = append(list, constructor)
		}
	}
	return list
}

func withoutRepeats(names []string) []string {
	seen := make(map[string]bool, len(names))
	unique := names[:0]
	for _, name := range names {
		if !seen[name] {
			unique = append(unique, name)
		}
		seen[name] = true
	}
	return unique
}
