package variables

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

// expression reads values joined by commas.
func (w *walker) expression() {
	w.value()
	for w.eat(syntax.CommaToken) {
		w.value()
	}
}

// value reads an expression without commas.
func (w *walker) value() {
	mark := len(w.targets)
	w.item()
	w.targets = w.targets[:mark]
}

// item reads an expression without commas. If it could be part of a pattern, it leaves what that
// would bind in targets. Precedence does not matter here, so operators are read from left to right.
func (w *walker) item() {
	keep := len(w.targets)
	for isFirst := true; ; isFirst = false {
		mark := len(w.targets)
		w.unary()
		switch {
		case w.token == syntax.EqToken && isFirst: // perhaps a default value
			w.assign(mark)
			keep = len(w.targets)
		case isAssignment(w.token):
			w.assign(mark)
		case w.token == syntax.QuestionToken:
			w.next()
			w.value()
			if w.token != syntax.ColonToken {
				w.fail()
			}
		case !syntax.IsOperator(w.token) && w.token != syntax.InstanceofToken:
			if !isFirst {
				w.targets = w.targets[:keep]
			}
			return
		}
		w.next()
	}
}

// isAssignment includes "in" and "of", which assign in the head of a loop.
func isAssignment(token syntax.TokenType) bool {
	switch token {
	case syntax.EqToken, syntax.AddEqToken, syntax.SubEqToken, syntax.MulEqToken, syntax.DivEqToken, syntax.ModEqToken,
		syntax.ExpEqToken, syntax.LtLtEqToken, syntax.GtGtEqToken, syntax.GtGtGtEqToken, syntax.BitAndEqToken,
		syntax.BitOrEqToken, syntax.BitXorEqToken, syntax.AndEqToken, syntax.OrEqToken, syntax.NullishEqToken,
		syntax.InToken, syntax.OfToken:
		return true
	}
	return false
}

// unary reads an operand with the operators before it and the members and calls after it.
func (w *walker) unary() {
	mark := len(w.targets)
	switch w.token {
	case syntax.NotToken, syntax.BitNotToken, syntax.AddToken, syntax.SubToken, syntax.TypeofToken, syntax.VoidToken, syntax.DeleteToken:
		w.next()
		w.unary()
	case syntax.IncrToken, syntax.DecrToken:
		w.next()
		w.unary()
		w.assign(mark)
	case syntax.AwaitToken:
		w.await()
		w.optionalOperand()
	case syntax.YieldToken:
		w.next()
		if w.inGenerator {
			w.eat(syntax.MulToken)
			w.optionalOperand()
		} else {
			w.suffixes(mark) // it is a name, so a slash after it divides
		}
	case syntax.NewToken:
		w.next()
		if w.token == syntax.NewToken {
			w.unary()
		} else if w.token != syntax.DotToken {
			w.operand(Constructor)
		}
		w.suffixes(mark)
	default:
		w.operand(Plain)
		w.suffixes(mark)
		return
	}
	w.targets = w.targets[:mark]
}

func (w *walker) await() {
	if w.functions == 1 {
		w.Awaits = append(w.Awaits, w.start)
	}
	w.next()
}

// optionalOperand reads what follows yield or await, which sloppy code may also use as names.
func (w *walker) optionalOperand() {
	switch w.token {
	case syntax.NotToken, syntax.BitNotToken, syntax.AddToken, syntax.SubToken, syntax.IncrToken, syntax.DecrToken,
		syntax.DivToken, syntax.DivEqToken, syntax.OpenParenToken, syntax.OpenBracketToken, syntax.OpenBraceToken:
		w.unary()
	case syntax.TemplateMiddleToken, syntax.TemplateEndToken:
	default:
		if syntax.IsPunctuator(w.token) {
			w.suffixes(len(w.targets))
		} else {
			w.unary()
		}
	}
}

func (w *walker) suffixes(mark int) {
	for {
		switch w.token {
		case syntax.DotToken, syntax.OptChainToken:
			w.next()
			if w.token == syntax.PrivateIdentifierToken {
				w.privateName()
			} else if syntax.IsIdentifierName(w.token) {
				w.next()
			}
		case syntax.OpenParenToken:
			w.list(syntax.CloseParenToken)
		case syntax.OpenBracketToken:
			w.list(syntax.CloseBracketToken)
		case syntax.TemplateToken, syntax.TemplateStartToken:
			w.template()
		case syntax.IncrToken, syntax.DecrToken:
			w.assign(mark)
			w.next()
		default:
			return
		}
		w.targets = w.targets[:mark]
	}
}

func (w *walker) privateName() {
	w.use(w.start+1, w.end, Private, Plain)
	w.next()
}

func (w *walker) operand(form Form) {
	mark := len(w.targets)
	switch w.token {
	case syntax.OpenParenToken:
		w.list(syntax.CloseParenToken)
		w.arrow(mark)
	case syntax.OpenBracketToken:
		w.list(syntax.CloseBracketToken)
	case syntax.OpenBraceToken:
		w.object()
	case syntax.FunctionToken:
		w.function(false)
	case syntax.ClassToken:
		w.class(false)
	case syntax.TemplateToken, syntax.TemplateStartToken:
		w.template()
	case syntax.DivToken, syntax.DivEqToken:
		w.token, _ = w.lexer.RegExp()
		w.expect(syntax.RegExpToken)
	case syntax.PrivateIdentifierToken:
		w.privateName()
	case syntax.StringToken, syntax.ThisToken, syntax.SuperToken, syntax.NullToken, syntax.TrueToken, syntax.FalseToken,
		syntax.ImportToken, syntax.AwaitToken, syntax.YieldToken:
		w.next()
	case syntax.AsyncToken:
		w.async(form)
	default:
		if syntax.IsNumeric(w.token) {
			w.next()
		} else {
			w.variable(form)
			w.arrow(mark)
		}
	}
}

func (w *walker) variable(form Form) {
	if !syntax.IsIdentifier(w.token) {
		w.fail()
		return
	}
	if w.code[w.start:w.end] == "eval" && strings.HasPrefix(w.code[w.end:], "(") {
		w.evals++
	}
	w.targets = append(w.targets, w.use(w.start, w.end, Free, form))
	w.next()
}

// async reads the operand that starts with that word, which old code also uses as a name.
func (w *walker) async(form Form) {
	mark, ahead := len(w.targets), w.ahead()
	switch {
	case w.startsAsyncFunction():
		w.next()
		w.function(false)
	case startsName(ahead) && !startsWord(ahead, "in") && !startsWord(ahead, "instanceof"):
		w.next()
		w.operand(Plain)
	case strings.HasPrefix(ahead, "("):
		at, start, end := len(w.Uses), w.start, w.end
		w.next()
		w.list(syntax.CloseParenToken)
		if w.token == syntax.ArrowToken {
			w.arrow(mark)
			return
		}
		// It was a call, so the use belongs before those of its arguments.
		w.targets = w.targets[:mark]
		w.use(start, end, Free, form)
		callee := w.Uses[len(w.Uses)-1]
		copy(w.Uses[at+1:], w.Uses[at:])
		w.Uses[at] = callee
	default:
		w.variable(form)
		w.arrow(mark)
	}
}

// arrow reads the rest of an arrow function, if the targets from a mark on were its parameters.
func (w *walker) arrow(mark int) {
	if !w.eat(syntax.ArrowToken) {
		return
	}
	f := w.enter()
	w.declare(mark)
	if w.token == syntax.OpenBraceToken {
		w.block()
	} else {
		w.value()
	}
	w.leave(f)
}

// list reads the items in a pair of brackets.
func (w *walker) list(closing syntax.TokenType) {
	w.next()
	for w.until(closing) {
		if !w.eat(syntax.CommaToken) {
			w.eat(syntax.EllipsisToken)
			w.item()
		}
	}
}

func (w *walker) template() {
	for w.token == syntax.TemplateStartToken || w.token == syntax.TemplateMiddleToken {
		w.next()
		w.expression()
	}
	if !w.eat(syntax.TemplateToken) {
		w.expect(syntax.TemplateEndToken)
	}
}

func (w *walker) object() {
	w.next()
	for w.until(syntax.CloseBraceToken) {
		if w.eat(syntax.EllipsisToken) {
			w.item()
		} else {
			w.property()
		}
		w.eat(syntax.CommaToken)
	}
}

func (w *walker) property() {
	start, end, isName := w.start, w.end, syntax.IsIdentifierName(w.token)
	isGenerator := w.key()
	switch {
	case w.token == syntax.OpenParenToken:
		w.method(isGenerator)
	case w.token == syntax.ColonToken:
		w.next()
		w.item()
	case isName:
		w.targets = append(w.targets, w.use(start, end, Free, Shorthand))
		if w.eat(syntax.EqToken) {
			w.value()
		}
	default:
		w.fail()
	}
}

// key reads the name of a member, with the words such as get and static before it.
func (w *walker) key() (isGenerator bool) {
	for isFirst := true; ; isFirst = false {
		switch {
		case w.token == syntax.OpenBracketToken:
			w.next()
			w.optionalExpression(syntax.CloseBracketToken)
		case w.token == syntax.PrivateIdentifierToken:
			w.privateName()
		case syntax.IsIdentifierName(w.token) || syntax.IsNumeric(w.token) || w.token == syntax.StringToken:
			w.next()
		case w.token == syntax.MulToken:
			isGenerator = true
			w.next()
		case isFirst:
			w.fail()
			return false
		default:
			return isGenerator
		}
	}
}
