package script

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// arrowAt reports whether token i starts an arrow function, and finds its parameters and its arrow.
func (c *Code) arrowAt(i int) (params, arrow int, ok bool) {
	if c.Type(i) == syntax.AsyncToken && c.Type(i+1) != syntax.ArrowToken && c.SameLine(i+1) {
		i++
	}
	if c.IsName(i) {
		return i, i + 1, c.Type(i+1) == syntax.ArrowToken
	}
	if c.IsAngle(i) {
		i = c.Next(i)
	}
	if c.Type(i) != syntax.OpenParenToken {
		return i, i, false
	}
	arrow = c.AnnotationEnd(c.Next(i))
	return i, arrow, c.Type(arrow) == syntax.ArrowToken
}

func (w *walker) arrowFunction(params, arrow int, where place) int {
	w.openFunction(ArrowScope, arrow, params)
	if w.Type(arrow+1) == syntax.OpenBraceToken {
		return w.closeFunction(w.body(arrow + 1))
	}
	return w.closeFunction(w.assignment(arrow+1, where))
}

// functionExpression reads a function whose name, if it has one, only the function itself sees.
func (w *walker) functionExpression(keyword int) int {
	name := w.Skip(keyword+1, syntax.MulToken)
	if !w.IsName(name) {
		return w.function(FunctionScope, name-1)
	}
	w.declare(w.open(BlockScope, name), name, false)
	return w.close(w.function(FunctionScope, name))
}

// function reads the parameters, and the body if there is one, that follow token name.
func (w *walker) function(kind ScopeKind, name int) int {
	params := w.Skip(w.ModifierEnd(name+1), syntax.LtToken)
	if w.Type(params) != syntax.OpenParenToken {
		return params
	}
	w.openFunction(kind, name, params)
	return w.closeFunction(w.body(w.AnnotationEnd(w.Next(params))))
}

func (w *walker) openFunction(kind ScopeKind, name, params int) {
	s := w.open(kind, params)
	s.Name = name
	s.Params = params
	s.holdsVars = true
	w.functions++
	if w.IsName(params) {
		w.declare(s, params, false)
	}
	w.parameters(params)
	w.resolve() // in function f(a = b) { let b }, the first b is not the body's
}

func (w *walker) closeFunction(end int) int {
	w.functions--
	return w.close(end)
}

func (w *walker) parameters(open int) int {
	if w.Type(open) != syntax.OpenParenToken {
		return open
	}
	w.items(w.Inside(open), func(i int) int {
		i = w.Skip(w.KeyAfterModifiers(w.decorators(i)), syntax.EllipsisToken)
		return w.binding(i, w.scope, false)
	})
	return w.Next(open)
}

func (w *walker) body(open int) int {
	if w.Type(open) != syntax.OpenBraceToken {
		return open
	}
	w.scope.Body = open
	w.statements(w.Inside(open))
	return w.Next(open)
}

func (w *walker) decorators(i int) int {
	for w.Type(i) == js.AtToken {
		end := w.decoratorEnd(i)
		if w.IsName(i + 1) {
			w.use(Use{Name: w.Text(i + 1), Token: i + 1})
		}
		for at := i + 1; at < end; at = w.Next(at) {
			if w.Type(at) == syntax.OpenParenToken {
				w.list(at)
			}
		}
		i = end
	}
	return i
}

// class reads a class. The name of an expression is seen only inside it.
func (w *walker) class(keyword int, isExpression bool) int {
	if w.Type(keyword) != syntax.ClassToken || w.isTooDeep() {
		return keyword + 1
	}
	own := w.open(BlockScope, keyword)
	i := keyword + 1
	if w.IsName(i) && w.Type(i) != syntax.ImplementsToken {
		if isExpression || !w.onlyLists { // a declaration's name has been listed
			w.declare(own, i, false)
		}
		i++
	}
	i = w.Skip(i, syntax.LtToken)
	if w.Type(i) == syntax.ExtendsToken {
		w.depth++
		i = w.unary(i + 1)
		w.depth--
	}
	body := w.BodyAfter(i - 1)
	if w.Type(body) != syntax.OpenBraceToken {
		return w.close(body)
	}
	w.items(w.Inside(body), w.member)
	return w.close(w.Next(body))
}

// member reads one member of a class.
func (w *walker) member(i int) int {
	if w.Type(i) == syntax.StaticToken && w.Type(i+1) == syntax.OpenBraceToken {
		return w.ownBlock(i + 1)
	}
	name := w.KeyAfterModifiers(w.decorators(i))
	end := w.Next(name)
	if isIndexSignature := w.IsName(name+1) && w.Type(name+2) == syntax.ColonToken; !isIndexSignature {
		w.key(name)
	}
	i = w.ModifierEnd(end)
	if w.Type(i) == syntax.OpenParenToken || w.IsAngle(i) {
		return w.function(MethodScope, end-1)
	}
	return w.initializer(w.AnnotationEnd(i))
}

// KeyAfterModifiers passes over words such as "static" and "get" before a property, a member or a
// parameter. Such a word is itself the key if no key follows it.
func (c *Code) KeyAfterModifiers(i int) int {
	for ; ; i++ {
		switch c.Text(i) {
		case "*":
		case "static", "get", "set":
			if !c.startsKey(i + 1) {
				return i
			}
		case "async", "accessor", "public", "private", "protected", "readonly", "abstract", "override", "declare":
			if !c.startsKey(i+1) || !c.SameLine(i+1) {
				return i
			}
		default:
			return i
		}
	}
}

func (c *Code) startsKey(i int) bool {
	switch kind := c.Type(i); kind {
	case syntax.StringToken, syntax.OpenBracketToken, syntax.PrivateIdentifierToken, syntax.MulToken:
		return true
	default:
		return syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind)
	}
}
