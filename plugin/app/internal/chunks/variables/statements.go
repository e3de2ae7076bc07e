package variables

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

// next moves to the next token. After a failure every token is ErrorToken, which ends all loops.
func (w *walker) next() {
	for w.failedAt < 0 {
		w.start = w.input.Offset()
		w.token, _ = w.lexer.Next()
		w.end = min(w.input.Offset(), len(w.code))
		if w.input.Offset() > len(w.code) { // the lexer steps past a final "#", and cannot go on
			w.fail()
		}
		switch w.token {
		case syntax.WhitespaceToken, syntax.LineTerminatorToken:
		case syntax.CommentToken, syntax.CommentLineTerminatorToken:
			if isNotice(w.code[w.start:w.end]) {
				w.Notices = append(w.Notices, Span{w.start, w.end})
			}
		default:
			return
		}
	}
}

func isNotice(comment string) bool {
	return strings.HasPrefix(comment[2:], "!") || strings.Contains(comment, "@license") || strings.Contains(comment, "@preserve")
}

func (w *walker) fail() {
	if w.failedAt < 0 {
		w.failedAt = w.start
	}
	w.token = syntax.ErrorToken
}

func (w *walker) eat(token syntax.TokenType) bool {
	found := w.token == token
	if found {
		w.next()
	}
	return found
}

func (w *walker) expect(token syntax.TokenType) {
	if !w.eat(token) {
		w.fail()
	}
}

// until reports whether there is more to read before a closing token, and else takes that.
func (w *walker) until(closing syntax.TokenType) bool {
	if w.token != closing && w.token != syntax.ErrorToken {
		return true
	}
	w.expect(closing)
	return false
}

// ahead returns the code after the token, without leading spaces.
func (w *walker) ahead() string { return strings.TrimLeft(w.code[w.end:], " \n") }

// statement reads one statement. esbuild ends each with a semicolon, except before a closing brace.
func (w *walker) statement() {
	switch w.token {
	case syntax.OpenBraceToken:
		w.block()
	case syntax.SemicolonToken:
		w.next()
	case syntax.FunctionToken:
		w.function(true)
	case syntax.ClassToken:
		w.class(true)
	case syntax.IfToken:
		w.ifChain()
	case syntax.WhileToken, syntax.SwitchToken:
		w.condition()
		w.statement()
	case syntax.WithToken:
		w.condition()
		w.withs++
		w.statement()
		w.withs--
	case syntax.DoToken:
		w.next()
		w.statement()
		w.condition()
		w.eat(syntax.SemicolonToken)
	case syntax.ForToken:
		w.forLoop()
	case syntax.TryToken:
		w.try()
	case syntax.CaseToken, syntax.DefaultToken:
		w.next()
		w.optionalExpression(syntax.ColonToken)
	default:
		w.simpleStatement()
	}
}

func (w *walker) simpleStatement() {
	switch {
	case w.token == syntax.AsyncToken && w.startsAsyncFunction():
		w.next()
		w.function(true)
		return
	case syntax.IsIdentifier(w.token) && strings.HasPrefix(w.code[w.end:], ":"):
		w.label()
		w.next()
		w.statement()
		return
	case w.token == syntax.BreakToken || w.token == syntax.ContinueToken:
		w.next()
		if syntax.IsIdentifier(w.token) {
			w.label()
		}
	case w.token == syntax.ReturnToken || w.token == syntax.ThrowToken || w.token == syntax.DebuggerToken:
		w.next()
		if w.token != syntax.SemicolonToken && w.token != syntax.CloseBraceToken {
			w.expression()
		}
	default:
		w.declarationsOrExpression()
	}
	if w.token != syntax.CloseBraceToken {
		w.expect(syntax.SemicolonToken)
	}
}

func (w *walker) label() {
	w.use(w.start, w.end, Label, Plain)
	w.next()
}

func (w *walker) block() {
	w.expect(syntax.OpenBraceToken)
	for w.until(syntax.CloseBraceToken) {
		w.statement()
	}
}

// condition reads a keyword and the expression in parentheses after it.
func (w *walker) condition() {
	w.next()
	w.expect(syntax.OpenParenToken)
	w.optionalExpression(syntax.CloseParenToken)
}

func (w *walker) optionalExpression(closing syntax.TokenType) {
	if w.token != closing {
		w.expression()
	}
	w.expect(closing)
}

func (w *walker) ifChain() {
	for w.token == syntax.IfToken {
		w.condition()
		w.statement()
		if !w.eat(syntax.ElseToken) {
			return
		}
	}
	w.statement()
}

func (w *walker) forLoop() {
	w.next()
	if w.token == syntax.AwaitToken {
		w.await()
	}
	w.expect(syntax.OpenParenToken)
	if w.token != syntax.SemicolonToken {
		w.declarationsOrExpression()
	}
	switch w.token {
	case syntax.SemicolonToken:
		w.next()
		w.optionalExpression(syntax.SemicolonToken)
	case syntax.InToken, syntax.OfToken: // after an expression, they have been read as operators
		w.next()
	}
	w.optionalExpression(syntax.CloseParenToken)
	w.statement()
}

func (w *walker) try() {
	w.next()
	w.block()
	if w.eat(syntax.CatchToken) {
		if w.token == syntax.OpenParenToken {
			w.parameters()
		}
		w.block()
	}
	if w.eat(syntax.FinallyToken) {
		w.block()
	}
}

func (w *walker) declarationsOrExpression() {
	if w.token == syntax.AwaitToken && strings.HasPrefix(w.ahead(), "using ") {
		w.await()
	}
	if !w.startsDeclarations() {
		w.expression()
		return
	}
	for more := true; more; more = w.token == syntax.CommaToken {
		w.next()
		mark := len(w.targets)
		w.operand(Plain)
		if w.token != syntax.EqToken {
			w.assign(mark) // it gets its value later
		}
		w.declare(mark)
		if w.eat(syntax.EqToken) {
			w.value()
		}
	}
}

func (w *walker) startsDeclarations() bool {
	switch w.token {
	case syntax.VarToken, syntax.ConstToken:
		return true
	case syntax.LetToken:
		return startsName(w.ahead()) || strings.HasPrefix(w.ahead(), "[") || strings.HasPrefix(w.ahead(), "{")
	}
	if w.code[w.start:w.end] != "using" {
		return false
	}
	ahead := w.ahead()
	return startsName(ahead) && !startsWord(ahead, "in") && !startsWord(ahead, "of") && !startsWord(ahead, "instanceof")
}

func (w *walker) startsAsyncFunction() bool { return startsWord(w.ahead(), "function") }

func startsName(code string) bool {
	return syntax.IsIdentifierStart([]byte(code[:min(len(code), 4)]))
}

func startsWord(code, word string) bool {
	rest, ok := strings.CutPrefix(code, word)
	return ok && !syntax.IsIdentifierContinue([]byte(rest[:min(len(rest), 4)]))
}

// function reads a function from its keyword on.
func (w *walker) function(isDeclaration bool) {
	w.next()
	isGenerator := w.eat(syntax.MulToken)
	if w.token != syntax.OpenParenToken {
		w.ownName(isDeclaration)
	}
	w.method(isGenerator)
}

// ownName reads the name of a function or class. That of an expression is seen only inside it.
func (w *walker) ownName(isDeclaration bool) {
	mark := len(w.targets)
	w.targets = append(w.targets, w.use(w.start, w.end, Free, Plain))
	w.next()
	if isDeclaration || w.functions > 0 {
		w.declare(mark)
		return
	}
	f := w.enter()
	w.declare(mark)
	w.leave(f)
}

// method reads parameters and a body.
func (w *walker) method(isGenerator bool) {
	outer := w.inGenerator
	w.inGenerator = isGenerator
	f := w.enter()
	w.parameters()
	w.block()
	w.leave(f)
	w.inGenerator = outer
}

func (w *walker) parameters() {
	mark := len(w.targets)
	w.list(syntax.CloseParenToken)
	w.declare(mark)
}

func (w *walker) class(isDeclaration bool) {
	w.next()
	if w.token != syntax.OpenBraceToken && w.token != syntax.ExtendsToken {
		w.ownName(isDeclaration)
	}
	if w.eat(syntax.ExtendsToken) {
		w.value()
	}
	w.expect(syntax.OpenBraceToken)
	for w.until(syntax.CloseBraceToken) {
		if w.eat(syntax.SemicolonToken) {
			continue
		}
		isGenerator := w.key()
		switch w.token {
		case syntax.OpenParenToken:
			w.method(isGenerator)
		case syntax.OpenBraceToken: // after static
			f := w.enter()
			w.block()
			w.leave(f)
		case syntax.EqToken:
			w.next()
			w.value()
		}
	}
}
