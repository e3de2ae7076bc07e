package script

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

type ScopeKind uint8

const (
	BlockScope ScopeKind = iota
	ArrowScope
	FunctionScope
	MethodScope
)

// A Scope is a function or any pair of braces, since a block is not told from an object.
type Scope struct {
	js.Range
	Kind     ScopeKind
	Parent   *Scope
	depth    int // in scopes
	brackets int // how many are open where it starts
	Body     int // the brace that opens its statements, or -1
	Name     int // the token of a method's name, or of an arrow after a parenthesis
	Params   int // the parenthesis of the parameters, or the only parameter of an arrow function
	Names    map[string]bool
}

// Scopes tells which declaration a name at a token refers to.
type Scopes struct {
	*Code
	Root   *Scope
	Around []*Scope // for each token

	current     *Scope
	brackets    int
	classBodies map[int]bool
}

func (c *Code) Scopes(statements []Statement) *Scopes {
	s := &Scopes{Code: c, Around: make([]*Scope, len(c.List)), classBodies: map[int]bool{}}
	s.Root = &Scope{Range: js.Range{To: len(c.List)}}
	s.current = s.Root
	for _, statement := range statements {
		for _, one := range statement.Specifiers {
			if statement.Kind == ImportStatement && !statement.TypeOnly && !one.TypeOnly {
				s.Root.Declare(one.Alias)
			}
		}
		if statement.Kind == NamespaceDeclaration {
			s.Root.Declare(c.Text(statement.Name))
		}
	}
	for i, t := range c.List {
		for s.current.To <= i {
			s.current = s.current.Parent
		}
		s.visit(i)
		s.Around[i] = s.current
		if t.Match > i {
			s.brackets++
		} else if t.Match < i {
			s.brackets--
		}
	}
	return s
}

// LookUp returns the scope that declares a name as seen from token i, or nil.
func (s *Scopes) LookUp(name string, i int) *Scope {
	found := s.Around[i]
	for found != nil && !found.Names[name] {
		found = found.Parent
	}
	return found
}

func (s *Scope) Declare(name string) {
	if s.Names == nil {
		s.Names = map[string]bool{}
	}
	s.Names[name] = true
}

func (s *Scopes) visit(i int) {
	switch kind := s.List[i].Type; {
	case kind == syntax.OpenParenToken:
		s.parenthesis(i)
	case kind == syntax.OpenBraceToken && i != s.current.Body:
		s.open(Scope{Range: js.Range{From: i, To: s.Next(i)}, Body: i})
	case s.IsMember(i):
	case s.DeclaresVariables(i):
		s.variables(i)
	case kind == syntax.FunctionToken || kind == syntax.EnumToken || kind == syntax.ClassToken:
		name := s.Skip(i+1, syntax.MulToken)
		if s.IsName(name) {
			s.current.Declare(s.Text(name))
		}
		if kind == syntax.ClassToken && (s.IsName(name) || s.Type(name) == syntax.ExtendsToken) {
			s.classBodies[s.BodyAfter(i)] = true
		}
	case s.IsName(i) && s.Type(i+1) == syntax.ArrowToken && !s.isReturnType(i):
		s.openUpTo(i+2, Scope{Range: At(i), Kind: ArrowScope, Params: i})
		s.current.Declare(s.Text(i))
	}
}

// isReturnType reports whether token i lies between the parameters and the arrow of the current function.
func (s *Scopes) isReturnType(i int) bool {
	return s.current.Kind == ArrowScope && i > s.current.Params && i < s.current.Name
}

func (s *Scopes) variables(i int) {
	owner := s.current
	for s.Type(i) == syntax.VarToken && owner.Kind == BlockScope && owner != s.Root {
		owner = owner.Parent
	}
	list, _ := s.Declarators(i)
	for _, d := range list {
		s.BoundNames(d.Target, func(name int) { owner.Declare(s.Text(name)) })
	}
}

// parenthesis opens a scope if the parenthesis at token i holds parameters or the head of a loop.
func (s *Scopes) parenthesis(i int) {
	if s.IsCondition(i) {
		if s.DeclaresVariables(i + 1) {
			s.openUpTo(s.Next(i), Scope{Range: At(i)})
		}
		return
	}
	before := i - 1
	if s.Type(before) == syntax.GtToken && s.List[before].Match < before {
		before = s.List[before].Match - 1
	}
	after := s.AnnotationEnd(s.Next(i))
	switch {
	case s.isReturnType(i):
		return
	case s.Type(after) == syntax.ArrowToken && (after == s.Next(i) || !s.EndsOperand(before) || s.Type(before) == syntax.AsyncToken):
		s.openUpTo(after+1, Scope{Range: At(i), Kind: ArrowScope, Params: i, Name: after})
	case s.Type(after) == syntax.OpenBraceToken && !s.classBodies[after]:
		s.openUpTo(after, Scope{Range: At(i), Kind: s.kindAfter(before), Params: i, Name: before})
	default:
		return
	}
	for _, param := range s.Split(i) {
		target := s.Skip(s.DecoratorsEnd(param.From), syntax.EllipsisToken)
		for s.IsName(target) && s.IsName(target+1) { // private readonly x
			target++
		}
		s.BoundNames(target, func(name int) { s.current.Declare(s.Text(name)) })
	}
}

// kindAfter returns the kind of scope that parameters and a body make after token i.
func (s *Scopes) kindAfter(i int) ScopeKind {
	if s.Type(i) == syntax.CatchToken {
		return BlockScope
	}
	if s.IsName(i) {
		i--
	}
	if s.Type(i) == syntax.MulToken {
		i--
	}
	if s.Type(i) == syntax.FunctionToken {
		return FunctionScope
	}
	return MethodScope
}

// openUpTo opens a scope that lasts through the block or expression at token body.
func (s *Scopes) openUpTo(body int, next Scope) {
	switch next.Body = -1; {
	case s.Type(body) == syntax.OpenBraceToken:
		next.Body, next.To = body, s.Next(body)
	case s.current.Body < 0 && s.current.brackets == s.brackets:
		next.To = s.current.To // a => b => c ends once; finding that again would be quadratic
	default:
		next.To = max(s.ExpressionEnd(body), next.To)
	}
	s.open(next)
}

func (s *Scopes) open(next Scope) {
	next.Parent, next.depth, next.brackets = s.current, s.current.depth+1, s.brackets
	if next.depth <= 2*source.MaxDepth {
		s.current = &next
	}
}

// IsReference reports whether token i is a name in an expression, rather than a key or a member.
func (c *Code) IsReference(i int) bool {
	if !c.IsName(i) || c.IsMember(i) {
		return false
	}
	before, after := c.Type(i-1), c.Type(i+1)
	if after == syntax.OpenParenToken && c.Type(c.AnnotationEnd(c.Next(i+1))) == syntax.OpenBraceToken {
		return false
	}
	return after != syntax.ColonToken || before != syntax.OpenBraceToken && before != syntax.CommaToken
}
