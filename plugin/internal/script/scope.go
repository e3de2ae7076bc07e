package script

import (
	"sort"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A ScopeKind says what opens a scope.
type ScopeKind uint8

// The kinds of scope. A module, a class, a loop and a catch clause count as blocks.
const (
	BlockScope ScopeKind = iota
	ArrowScope
	FunctionScope
	MethodScope
)

// A Scope is a stretch of code with names of its own. That of a function starts at its parameters.
type Scope struct {
	js.Range
	Kind   ScopeKind
	Parent *Scope
	Body   int // the brace that opens a function's statements, or -1
	Name   int // the token of a method's name
	Params int // the parenthesis of the parameters, or the only parameter of an arrow function
	Names  map[string]bool

	holdsVars bool // "var" declares its names here
	firstUse  int  // where its own uses start among those that are not yet resolved
}

// Declare adds a name to the scope.
func (s *Scope) Declare(name string) {
	if s.Names == nil {
		s.Names = map[string]bool{}
	}
	s.Names[name] = true
}

// An Access is what a use does to its variable.
type Access uint8

// The kinds of access.
const (
	Read        Access = iota
	Write              // a = 1, for (a of b)
	Update             // a++, a += 1
	Destructure        // [a] = b, ({ a } = b)

	// Only Mentions has these.
	Declaration
	Label
)

// A Use is a name that stands for a variable. Keys, members, labels, declarations and whatever
// lies in a type are not uses.
type Use struct {
	Name        string
	Token       int // for a JSX tag such as <A.b>, the name is only the start of this token
	Access      Access
	IsShorthand bool   // it is also a key, as in { a }
	Scope       *Scope // where the variable is declared, or nil if it is free
}

// An Await is an await expression outside any function.
type Await struct {
	js.Range
	IsStatement bool // its value is not used
	// NeedsSemicolon says that it starts a statement which may follow another, so that a
	// parenthesis in its place could be taken for a call.
	NeedsSemicolon bool
}

// An AwaitLoop is a "for await" outside any function and any other such loop.
type AwaitLoop struct {
	js.Range // with its labels
	Iterable js.Range
}

// Scopes tells what each name in a script refers to.
type Scopes struct {
	*Code
	Root       *Scope
	Around     []*Scope // the innermost scope at each token
	Uses       []Use    // in order of their tokens
	Awaits     []Await  // an inner one comes before the one that holds it
	AwaitLoops []AwaitLoop
	// FirstAwait is the token of the first "await" outside any function, which may also be that
	// of "for await" or "await using". It is -1 if there is none.
	FirstAwait int
}

// Scopes resolves the names of the script, on the first call. It makes what sense it can of code that is not valid.
func (c *Code) Scopes() *Scopes {
	if c.scopes != nil {
		return c.scopes
	}
	w := newWalker(c, make([]Use, 0, len(c.List)/6))
	w.Around = make([]*Scope, 0, len(c.List))
	w.statements(w.Root.Range)
	w.close(len(c.List))
	c.scopes = w.Scopes
	return c.scopes
}

// LookUp returns the scope that declares a name as seen from token i, or nil.
func (s *Scopes) LookUp(name string, i int) *Scope {
	found := s.Around[i]
	for found != nil && !found.Names[name] {
		found = found.Parent
	}
	return found
}

// UsesIn returns the uses that lie in a range.
func (s *Scopes) UsesIn(r js.Range) []Use {
	from := sort.Search(len(s.Uses), func(i int) bool { return s.Uses[i].Token >= r.From })
	to := sort.Search(len(s.Uses), func(i int) bool { return s.Uses[i].Token >= r.To })
	return s.Uses[from:max(from, to)]
}

// TopLevelUses returns the uses in r of those variables at the top level that wanted accepts.
// It resolves names only if r mentions such a name, which is seldom.
func (c *Code) TopLevelUses(r js.Range, wanted func(name string) bool) (uses []Use) {
	mentioned := false
	for i := r.From; i < r.To && !mentioned; i++ {
		mentioned = c.Type(i) == js.JSXOpenToken || c.MayBeUse(i) && wanted(c.Text(i))
	}
	if !mentioned {
		return nil
	}
	for _, use := range c.Scopes().UsesIn(r) {
		if use.Scope == c.scopes.Root && wanted(use.Name) {
			uses = append(uses, use)
		}
	}
	return uses
}

// InFunction reports whether token i lies in a function.
func (s *Scopes) InFunction(i int) bool {
	for inner := s.Around[i]; inner != nil; inner = inner.Parent {
		if inner.Kind != BlockScope {
			return true
		}
	}
	return false
}

// MayBeUse is a test far cheaper than resolving names. It is never false for a use outside JSX.
func (c *Code) MayBeUse(i int) bool {
	if !c.IsName(i) || c.IsMember(i) {
		return false
	}
	before := c.Type(i - 1)
	return c.Type(i+1) != syntax.ColonToken || before != syntax.OpenBraceToken && before != syntax.CommaToken
}
