package script

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A place says whether a colon is due after an expression. There, TypeScript reads the
// "(b) : c => d" of "a ? (b) : c => d" as two branches, and not as a function that returns a c.
type place bool

const (
	anywhere    place = false
	beforeColon place = true
)

// list reads the expressions in the bracket or the template at token open.
// The text between two substitutions is passed over as any stray token is.
func (w *walker) list(open int) int {
	if open < len(w.List) {
		w.expressions(w.Inside(open))
	}
	return w.Next(open)
}

func (w *walker) expressions(r js.Range) {
	w.items(r, func(i int) int { return w.assignment(w.Skip(i, syntax.EllipsisToken), anywhere) })
}

func (w *walker) expression(i int, where place) int {
	i = w.assignment(i, where)
	for w.Type(i) == syntax.CommaToken {
		i = w.assignment(i+1, where)
	}
	return i
}

// assignment reads an expression up to a comma.
func (w *walker) assignment(i int, where place) int {
	if w.isTooDeep() {
		return w.ExpressionEnd(i)
	}
	w.depth++
	i = w.operands(i, where)
	w.depth--
	return i
}

// operands reads operands for as long as operators join them. Precedence does not change what a name refers to.
func (w *walker) operands(i int, where place) int {
	for {
		if params, arrow, ok := w.arrowAt(i); ok && (where == anywhere || arrow == w.Next(params) || w.colonFollows(arrow)) {
			return w.arrowFunction(params, arrow, where)
		}
		start := i
		i = w.unary(i)
		for w.IsCast(i) {
			i = w.TypeEnd(i + 1)
		}
		switch kind := w.Type(i); {
		case kind == syntax.QuestionToken:
			i = w.Skip(w.assignment(i+1, beforeColon), syntax.ColonToken)
		case kind == syntax.EqToken:
			w.mark(js.Range{From: start, To: i}, Write)
			i++
		case isCompoundAssignment(kind):
			w.mark(js.Range{From: start, To: i}, Update)
			i++
		case isBinary(kind):
			i++
		default:
			return i
		}
	}
}

// colonFollows reports whether the expression that goes on at token i ends at a colon.
func (c *Code) colonFollows(i int) bool {
	conditions := 0
	for end := c.ExpressionEnd(i); i < end; i = c.Next(i) {
		switch c.Type(i) {
		case syntax.QuestionToken:
			conditions++
		case syntax.ColonToken:
			if conditions == 0 {
				return true
			}
			conditions--
		}
	}
	return false
}

// mark gives an access to the operand that was just read, if it is a variable.
func (w *walker) mark(operand js.Range, access Access) {
	operand = w.Unwrap(operand)
	if n := len(w.Uses); n > 0 && operand.Len() == 1 && w.Uses[n-1].Token == operand.From {
		w.Uses[n-1].Access = access
	}
}

// unary reads an operand with its prefixes and suffixes.
func (w *walker) unary(i int) int {
	start := i
	followsStatement := start == w.statementStart
	for w.isPrefix(i) {
		if w.Type(i) == syntax.YieldToken && !w.SameLine(i+1) {
			return i + 1
		}
		if w.Type(i) == syntax.AwaitToken {
			w.noteAwait(i)
		}
		i = w.Next(i)
	}
	operand := js.Range{From: i, To: w.suffixes(w.primary(i))}
	end := operand.To
	if isUpdate(w.Type(end)) && w.SameLine(end) {
		end++
	}
	if end > operand.To || i > start && isUpdate(w.Type(i-1)) {
		w.mark(operand, Update)
	}
	for prefix := i - 1; prefix >= start && w.functions == 0; prefix-- {
		if w.Type(prefix) == syntax.AwaitToken {
			w.Awaits = append(w.Awaits, Await{Range: js.Range{From: prefix, To: min(end, len(w.List))}, NeedsSemicolon: prefix == start && followsStatement})
		}
	}
	return end
}

func (w *walker) isPrefix(i int) bool {
	switch kind := w.Type(i); kind {
	case syntax.AwaitToken, syntax.YieldToken: // sloppy code may also use these as names
		return !w.IsMember(i + 2)
	case syntax.MulToken:
		return w.Type(i-1) == syntax.YieldToken
	case syntax.NewToken:
		return w.Type(i+1) != syntax.DotToken
	case syntax.LtToken: // the cast <T>a
		return w.IsAngle(i)
	default:
		return isUnary(kind)
	}
}

func (w *walker) primary(i int) int {
	switch kind := w.Type(i); kind {
	case syntax.OpenBraceToken, syntax.OpenBracketToken:
		if w.Type(w.Next(i)) == syntax.EqToken {
			return w.target(i, Destructure)
		}
		if kind == syntax.OpenBraceToken {
			w.items(w.Inside(i), w.property)
			return w.Next(i)
		}
		return w.list(i)
	case syntax.OpenParenToken, syntax.TemplateStartToken:
		return w.list(i)
	case js.JSXOpenToken:
		return w.element(i)
	case syntax.FunctionToken:
		return w.functionExpression(i)
	case syntax.ClassToken, js.AtToken:
		return w.class(w.decorators(i), true)
	case syntax.AsyncToken:
		if w.Type(i+1) == syntax.FunctionToken && w.SameLine(i+1) {
			return w.functionExpression(i + 1)
		}
	case syntax.SemicolonToken, syntax.CommaToken, syntax.ColonToken:
		return i
	}
	if w.Closes(i) {
		return i
	}
	if w.IsName(i) {
		w.use(Use{Name: w.Text(i), Token: i})
	}
	return i + 1
}

// suffixes reads the members, calls and type arguments after an operand.
func (w *walker) suffixes(i int) int {
	for {
		switch kind := w.Type(i); {
		case kind == syntax.DotToken || kind == syntax.OptChainToken:
			i++
			if next := w.Type(i); syntax.IsIdentifierName(next) || next == syntax.PrivateIdentifierToken {
				i++
			}
		case kind == syntax.OpenParenToken || kind == syntax.OpenBracketToken || kind == syntax.TemplateStartToken:
			i = w.list(i)
		case kind == syntax.TemplateToken, kind == syntax.NotToken && w.IsTS && w.SameLine(i), w.isTypeArguments(i):
			i = w.Next(i)
		default:
			return i
		}
	}
}

// isTypeArguments tells the f<T>(a) and f<T> of TypeScript from a < b > -c.
func (c *Code) isTypeArguments(i int) bool {
	if !c.IsAngle(i) {
		return false
	}
	after := c.Next(i)
	switch kind := c.Type(after); kind {
	case syntax.OpenParenToken, syntax.TemplateToken, syntax.TemplateStartToken:
		return true
	case syntax.AddToken, syntax.SubToken, syntax.LtToken, syntax.GtToken:
		return false
	case syntax.SemicolonToken, syntax.CommaToken, syntax.ColonToken, syntax.QuestionToken, syntax.OptChainToken, syntax.AsToken:
		return true
	default:
		return c.Closes(after) || !c.SameLine(after) || isBinary(kind) || c.Text(after) == "satisfies"
	}
}

// target reads what an assignment writes to.
func (w *walker) target(i int, access Access) int {
	kind, after := w.Type(i), w.Type(w.Next(i))
	if kind != syntax.OpenBraceToken && kind != syntax.OpenBracketToken || after == syntax.DotToken || after == syntax.OpenBracketToken {
		end := w.unary(i)
		for w.IsCast(end) {
			end = w.TypeEnd(end + 1)
		}
		w.mark(js.Range{From: i, To: end}, access)
		return end
	}
	w.pattern(i, func(item int, isShorthand bool) int {
		if !isShorthand {
			return w.initializer(w.target(item, Destructure))
		}
		w.use(Use{Name: w.Text(item), Token: item, Access: Destructure, IsShorthand: true})
		return w.initializer(item + 1)
	})
	return w.Next(i)
}

// property reads one entry of an object literal.
func (w *walker) property(i int) int {
	if w.Type(i) == syntax.EllipsisToken {
		return w.assignment(i+1, anywhere)
	}
	name := w.KeyAfterModifiers(i)
	end := w.key(name)
	switch w.Type(end) {
	case syntax.ColonToken:
		return w.assignment(end+1, anywhere)
	case syntax.OpenParenToken, syntax.LtToken:
		return w.function(MethodScope, end-1)
	}
	if w.IsName(name) {
		w.use(Use{Name: w.Text(name), Token: name, IsShorthand: true})
	}
	return end
}

// key reads the key of a property or a member, which may be computed.
func (w *walker) key(i int) int {
	if w.Type(i) == syntax.OpenBracketToken {
		return w.list(i)
	}
	return w.Next(i)
}

func (w *walker) element(open int) int {
	if tag := w.Text(open + 1); w.Type(open+1) == js.JSXNameToken {
		name, _, isMember := strings.Cut(tag, ".")
		isIntrinsic := tag[0] >= 'a' && tag[0] <= 'z' && !isMember || strings.ContainsAny(tag, "-:")
		if !isIntrinsic && name != "this" {
			w.use(Use{Name: name, Token: open + 1})
		}
	}
	for i := open + 1; i < w.List[open].Match; i = w.Next(i) {
		switch w.Type(i) {
		case syntax.OpenBraceToken:
			w.list(i)
		case js.JSXOpenToken:
			w.element(i)
		}
	}
	return w.Next(open)
}
