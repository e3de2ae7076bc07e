package old

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

type scopeKind uint8

const (
	blockScope scopeKind = iota
	arrowScope
	functionScope
	methodScope
)

// A scope is a function or any pair of braces, since a block is not told from an object.
type scope struct {
	js.Range
	kind     scopeKind
	parent   *scope
	depth    int // in scopes
	brackets int // how many are open where it starts
	body     int // the brace that opens its statements, or -1
	name     int // the token of a method's name, or of an arrow after a parenthesis
	params   int // the parenthesis of the parameters, or the only parameter of an arrow function
	names    map[string]bool
}

// scopes tells which declaration a name at a token refers to.
type scopes struct {
	*code
	root *scope
	at   []*scope // for each token

	current     *scope
	brackets    int
	classBodies map[int]bool
}

func (c *code) scopes(statements []statement) *scopes {
	s := &scopes{code: c, at: make([]*scope, len(c.List)), classBodies: map[int]bool{}}
	s.root = &scope{Range: js.Range{To: len(c.List)}}
	s.current = s.root
	for _, statement := range statements {
		for _, one := range statement.specifiers {
			if statement.kind == importStatement && !statement.typeOnly && !one.typeOnly {
				s.root.declare(one.alias)
			}
		}
		if statement.kind == namespaceDeclaration {
			s.root.declare(c.Text(statement.name))
		}
	}
	for i, t := range c.List {
		for s.current.To <= i {
			s.current = s.current.parent
		}
		s.visit(i)
		s.at[i] = s.current
		if t.Match > i {
			s.brackets++
		} else if t.Match < i {
			s.brackets--
		}
	}
	return s
}

// lookUp returns the scope that declares a name as seen from token i, or nil.
func (s *scopes) lookUp(name string, i int) *scope {
	found := s.at[i]
	for found != nil && !found.names[name] {
		found = found.parent
	}
	return found
}

func (s *scope) declare(name string) {
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
}

func (s *scopes) visit(i int) {
	switch kind := s.List[i].Type; {
	case kind == syntax.OpenParenToken:
		s.parenthesis(i)
	case kind == syntax.OpenBraceToken && i != s.current.body:
		s.open(scope{Range: js.Range{From: i, To: s.Next(i)}, body: i})
	case s.IsMember(i):
	case s.declaresVariables(i):
		s.variables(i)
	case kind == syntax.FunctionToken || kind == syntax.EnumToken || kind == syntax.ClassToken:
		name := s.skip(i+1, syntax.MulToken)
		if s.isName(name) {
			s.current.declare(s.Text(name))
		}
		if kind == syntax.ClassToken && (s.isName(name) || s.Type(name) == syntax.ExtendsToken) {
			s.classBodies[s.bodyAfter(i)] = true
		}
	case s.isName(i) && s.Type(i+1) == syntax.ArrowToken && !s.isReturnType(i):
		s.openUpTo(i+2, scope{Range: token(i), kind: arrowScope, params: i})
		s.current.declare(s.Text(i))
	}
}

// isReturnType reports whether token i lies between the parameters and the arrow of the current function.
func (s *scopes) isReturnType(i int) bool {
	return s.current.kind == arrowScope && i > s.current.params && i < s.current.name
}

func (s *scopes) variables(i int) {
	owner := s.current
	for s.Type(i) == syntax.VarToken && owner.kind == blockScope && owner != s.root {
		owner = owner.parent
	}
	list, _ := s.declarators(i)
	for _, d := range list {
		s.boundNames(d.target, func(name int) { owner.declare(s.Text(name)) })
	}
}

// parenthesis opens a scope if the parenthesis at token i holds parameters or the head of a loop.
func (s *scopes) parenthesis(i int) {
	if s.IsCondition(i) {
		if s.declaresVariables(i + 1) {
			s.openUpTo(s.Next(i), scope{Range: token(i)})
		}
		return
	}
	before := i - 1
	if s.Type(before) == syntax.GtToken && s.List[before].Match < before {
		before = s.List[before].Match - 1
	}
	after := s.annotationEnd(s.Next(i))
	switch {
	case s.isReturnType(i):
		return
	case s.Type(after) == syntax.ArrowToken && (after == s.Next(i) || !s.EndsOperand(before) || s.Type(before) == syntax.AsyncToken):
		s.openUpTo(after+1, scope{Range: token(i), kind: arrowScope, params: i, name: after})
	case s.Type(after) == syntax.OpenBraceToken && !s.classBodies[after]:
		s.openUpTo(after, scope{Range: token(i), kind: s.kindAfter(before), params: i, name: before})
	default:
		return
	}
	for _, param := range s.Split(i) {
		target := s.skip(s.decoratorsEnd(param.From), syntax.EllipsisToken)
		for s.isName(target) && s.isName(target+1) { // private readonly x
			target++
		}
		s.boundNames(target, func(name int) { s.current.declare(s.Text(name)) })
	}
}

// kindAfter returns the kind of scope that parameters and a body make after token i.
func (s *scopes) kindAfter(i int) scopeKind {
	if s.Type(i) == syntax.CatchToken {
		return blockScope
	}
	if s.isName(i) {
		i--
	}
	if s.Type(i) == syntax.MulToken {
		i--
	}
	if s.Type(i) == syntax.FunctionToken {
		return functionScope
	}
	return methodScope
}

// openUpTo opens a scope that lasts through the block or expression at token body.
func (s *scopes) openUpTo(body int, next scope) {
	switch next.body = -1; {
	case s.Type(body) == syntax.OpenBraceToken:
		next.body, next.To = body, s.Next(body)
	case s.current.body < 0 && s.current.brackets == s.brackets:
		next.To = s.current.To // a => b => c ends once; finding that again would be quadratic
	default:
		next.To = max(s.expressionEnd(body), next.To)
	}
	s.open(next)
}

func (s *scopes) open(next scope) {
	next.parent, next.depth, next.brackets = s.current, s.current.depth+1, s.brackets
	if next.depth <= 2*source.MaxDepth {
		s.current = &next
	}
}

// isReference reports whether token i is a name in an expression, rather than a key or a member.
func (c *code) isReference(i int) bool {
	if !c.isName(i) || c.IsMember(i) {
		return false
	}
	before, after := c.Type(i-1), c.Type(i+1)
	if after == syntax.OpenParenToken && c.Type(c.annotationEnd(c.Next(i+1))) == syntax.OpenBraceToken {
		return false
	}
	return after != syntax.ColonToken || before != syntax.OpenBraceToken && before != syntax.CommaToken
}
