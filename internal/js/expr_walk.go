package js

import (
	"bytes"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"
)

// A walker visits a syntax tree in source order. The tree has no positions, so the walker steps
// through the tokens beside it to learn where each name stands. It resolves names itself, as the
// parser takes some bound names for free ones, and it rejects what the parser lets through.
type walker struct {
	reader    *Reader
	tokens    *Tokens // nil when positions are not wanted
	next      int     // the first token not yet matched with a node
	locals    map[string]int
	functions int // how many enclosing functions have their own "this"
	async     bool
	// sawRare is set by syntax whose finer rules the parser skips. It is rare enough to ask esbuild.
	sawRare     bool
	needsTokens bool // something could not be checked without them
	// These describe the update that is being walked.
	isPrefix, standsAlone bool
	err                   *SyntaxError
}

// program walks a wrapped fragment and returns its expression, if it is just one.
func (w *walker) program(ast *syntax.AST, form Form) syntax.IExpr {
	w.reader.start()
	var only syntax.IStmt
	if len(ast.List) > 0 && !slices.ContainsFunc(ast.List[1:], isNotEmpty) {
		only = ast.List[0]
	}
	if form == Statements {
		w.block(&ast.BlockStmt)
		if statement, ok := only.(*syntax.ExprStmt); ok {
			return statement.Value
		}
		return nil
	}
	wrapper, ok := only.(*syntax.IfStmt)
	if ok && !isNotEmpty(wrapper.Body) && wrapper.Else == nil {
		if form != Params {
			w.expr(wrapper.Cond)
			return wrapper.Cond
		}
		if function, ok := wrapper.Cond.(*syntax.FuncDecl); ok && len(function.Body.List) == 0 {
			for _, v := range function.Body.Declared {
				w.reader.declared.add(string(v.Name()))
			}
			w.function(function.Params, &function.Body, false)
			return nil
		}
	}
	w.fail("unbalanced brackets")
	return nil
}

func isNotEmpty(s syntax.IStmt) bool {
	_, empty := s.(*syntax.EmptyStmt)
	return !empty
}

func (w *walker) fail(message string) {
	if w.err == nil {
		w.err = &SyntaxError{Message: message}
	}
}

// declare adds delta to the number of enclosing declarations of each variable.
func (w *walker) declare(delta int, variables ...*syntax.Var) {
	for _, v := range variables {
		if v != nil && w.tokens != nil {
			if w.locals == nil {
				w.locals = map[string]int{}
			}
			w.locals[string(v.Name())] += delta
		}
	}
}

// seek returns the index of the next token that spells text, or -1. A key may be quoted.
func (w *walker) seek(text []byte, isKey bool) int {
	if w.tokens == nil {
		return -1
	}
	for i := w.next; i < len(w.tokens.List); i++ {
		spelled := w.tokens.Text(i)
		if isKey && w.tokens.Type(i) == syntax.StringToken && spelled != string(text) {
			spelled = spelled[1 : len(spelled)-1]
		}
		if spelled == string(text) && !w.tokens.IsMember(i) {
			w.next = i + 1
			return i
		}
	}
	return -1
}

func (w *walker) name(name []byte, access Access, shorthand bool) {
	i := w.seek(name, false)
	switch {
	case i < 0:
	case w.locals[string(name)] > 0:
		w.reader.readsInner(w.tokens.Text(i))
	default:
		use := Use{Start: int32(w.tokens.List[i].Start), End: int32(w.tokens.List[i].End), Access: access, Shorthand: shorthand}
		w.bound(&use, i)
		w.reader.uses.add(use)
	}
}

// declaration walks a name where it is declared.
func (w *walker) declaration(v *syntax.Var) {
	if i := w.seek(v.Name(), false); i >= 0 {
		w.reader.addInner(w.tokens.Text(i))
	}
}

// key walks a property's name and reports whether it is also the property's value, as in { a }.
// The parser also accepts { 'a' } and { get a: 1 }, which only the tokens show.
func (w *walker) key(name *syntax.PropertyName) (shorthand bool) {
	if name == nil {
		return false
	}
	w.needsTokens = true
	first := w.propertyName(name)
	if w.tokens == nil {
		return false
	}
	startsProperty := func() bool {
		return w.tokens.Type(first-1) == syntax.OpenBraceToken || w.tokens.Type(first-1) == syntax.CommaToken
	}
	for first >= 0 && name.Computed == nil && !startsProperty() { // a keyword before it may be spelled the same
		first = w.propertyName(name)
	}
	shorthand = first >= 0 && w.tokens.Type(w.tokens.Next(first)) != syntax.ColonToken
	if !startsProperty() || shorthand && !syntax.IsIdentifierName(w.tokens.Type(first)) {
		w.fail("invalid property in an object")
	} else if shorthand {
		w.next = first
	}
	return shorthand
}

// propertyName walks a name and returns the index of its first token, or -1.
func (w *walker) propertyName(name *syntax.PropertyName) int {
	if name.Computed == nil {
		return w.seek(name.Literal.Data, true)
	}
	open := w.seek(openBracket, false)
	w.expr(name.Computed)
	return open
}

// memberName walks the name of a method or a field.
func (w *walker) memberName(name *syntax.ClassElementName) {
	if name.Private == nil {
		w.propertyName(&name.PropertyName)
	}
}

func (w *walker) expr(e syntax.IExpr) {
	switch e := e.(type) {
	case *syntax.Var:
		if e.Data[0] != '#' {
			w.name(e.Name(), Read, false)
		} else {
			w.sawRare = true
		}
	case *syntax.LiteralExpr:
		w.literal(e)
	case *syntax.DotExpr:
		w.expr(e.X)
		if member, ok := e.Y.(syntax.LiteralExpr); !ok {
			w.sawRare = true // a private name
		} else if w.reader.ListInner {
			w.reader.readsInner(string(member.Data))
		}
	case *syntax.IndexExpr:
		w.expr(e.X)
		if !e.Optional {
			w.seek(openBracket, false)
		}
		w.expr(e.Y)
	case *syntax.GroupExpr:
		w.expr(e.X)
	case *syntax.CallExpr:
		w.expr(e.X)
		w.arguments(&e.Args)
	case *syntax.NewExpr:
		w.sawRare = w.sawRare || !isPath(e.X) || isOptionalChain(e.X)
		w.constructor(e.X)
		w.arguments(e.Args)
	case *syntax.CondExpr:
		w.exprs(e.Cond, e.X, e.Y)
	case *syntax.CommaExpr:
		w.exprs(e.List...)
	case *syntax.YieldExpr:
		w.sawRare = true
		w.expr(e.X)
	case *syntax.UnaryExpr:
		w.unary(e, false)
	case *syntax.BinaryExpr:
		w.sawRare = w.sawRare || e.Op == syntax.ExpToken
		if IsAssignment(e.Op) {
			w.target(e.X, Assign, e.Op == syntax.EqToken)
		} else {
			w.expr(e.X)
		}
		w.expr(e.Y)
	case *syntax.TemplateExpr:
		w.sawRare = w.sawRare || e.Tag != nil
		w.expr(e.Tag)
		for _, part := range e.List {
			w.expr(part.Expr)
		}
	case *syntax.ArrayExpr:
		w.array(e, w.expr)
	case *syntax.ObjectExpr:
		w.object(e, false)
	default:
		w.definition(e)
	}
}

func (w *walker) literal(e *syntax.LiteralExpr) {
	switch kind := e.TokenType; {
	case kind == syntax.ThisToken && w.functions == 0:
		w.name(e.Data, Read, false)
	case kind == syntax.SuperToken, kind == syntax.PrivateIdentifierToken, kind == syntax.RegExpToken && !isPlainRegExp(e.Data):
		w.sawRare = true
	default:
		w.seek(e.Data, false)
	}
}

// constructor walks what follows "new", and marks the name that it starts with.
func (w *walker) constructor(e syntax.IExpr) {
	first := len(w.reader.uses.list)
	w.expr(e)
	if uses := w.reader.uses.list; len(uses) > first && uses[first].Access == Read {
		uses[first].Access = Construct
	}
}

// isPlainRegExp reports whether a regular expression has no group, and no flags but the common ones.
func isPlainRegExp(literal []byte) bool {
	flags := string(literal[bytes.LastIndexByte(literal, '/')+1:])
	return !bytes.ContainsRune(literal, ')') && slices.Contains([]string{"", "g", "i", "gi"}, flags)
}

func (w *walker) exprs(list ...syntax.IExpr) {
	for _, e := range list {
		w.expr(e)
	}
}

func (w *walker) arguments(args *syntax.Args) {
	if args != nil {
		for _, arg := range args.List {
			w.expr(arg.Value)
		}
	}
}

func (w *walker) unary(e *syntax.UnaryExpr, standsAlone bool) {
	switch e.Op {
	case syntax.PreIncrToken, syntax.PreDecrToken, syntax.PostIncrToken, syntax.PostDecrToken:
		w.isPrefix = e.Op == syntax.PreIncrToken || e.Op == syntax.PreDecrToken
		w.standsAlone = standsAlone
		w.target(e.X, Update, false)
		return
	case syntax.AwaitToken:
		if !w.async {
			w.fail("await can only be used inside an async function")
		}
	}
	w.expr(e.X)
}

var openBracket = []byte("[")

// array also counts commas, as the parser takes [a b] for [a, b].
func (w *walker) array(e *syntax.ArrayExpr, walk func(syntax.IExpr)) {
	w.needsTokens = w.needsTokens || len(e.List) > 1
	if open := w.seek(openBracket, false); open >= 0 && len(e.List) > 1 {
		end := w.tokens.List[open].Match
		separators := 0
		for i := open + 1; i < end-1; i = max(i, w.tokens.List[i].Match) + 1 {
			if w.tokens.Type(i) == syntax.CommaToken {
				separators++
			}
		}
		if separators < len(e.List)-1 && w.err == nil {
			w.err = &SyntaxError{Offset: w.tokens.List[open].Start, Message: "a comma is missing in this array"}
		}
	}
	for _, element := range e.List {
		walk(element.Value)
	}
}

func (w *walker) object(e *syntax.ObjectExpr, isPattern bool) {
	for _, property := range e.List {
		shorthand := w.key(property.Name)
		v, isName := property.Value.(*syntax.Var)
		switch {
		case isName && isPattern:
			w.name(v.Name(), Store, shorthand)
		case isName:
			w.name(v.Name(), Read, shorthand)
		case isPattern:
			w.element(property.Value)
		default:
			w.expr(property.Value)
		}
		if property.Init != nil && !isPattern {
			w.fail("expected : instead of = in an object")
		}
		w.expr(property.Init)
	}
}
