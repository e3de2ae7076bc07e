package js

import (
	"slices"
	"strings"
)

// readPlain reads what nearly all template code is: paths, calls, literals, common operators and short
// arrow functions. That takes a tenth of the parser's time and no memory. It only accepts or declines.
// All else, and every fault, is left to the parser, and FuzzPlain holds the two to the same answers.
func (r *Reader) readPlain(code string, form Form) (Fragment, bool) {
	const longest = 1000 // too short to reach a limit of the parser's
	if code == "" || len(code) > longest || form == Arguments || r.TypeScript && strings.Contains(code, ">(") {
		return Fragment{}, false
	}
	if form == Statements && (code[0] == '{' || code[0] == '(' || code[0] <= ' ' || code[len(code)-1] <= ' ' || strings.HasPrefix(code, "let")) {
		return Fragment{}, false
	}
	r.start()
	p := plainReader{Reader: r, code: code}
	var top term
	if form == Params {
		top.ok = p.parameters(0)
	} else {
		top = p.expression()
	}
	if !top.ok || p.peek() != 0 || p.at < len(code) || form == Statements && p.erased != nil {
		return Fragment{}, false
	}
	fragment := Fragment{Code: code, Shape: top.shape, IsPlace: top.isPlace}
	if p.erased != nil {
		fragment.Code = string(p.erased)
	}
	if form == Params {
		for _, name := range r.locals {
			r.declared.add(name)
		}
	}
	if form == Statements && top.isUpdate && len(r.uses.list) > 0 {
		r.uses.list[0].StandsAlone = r.uses.list[0].Access == Update
	}
	r.finish(&fragment)
	return fragment, true
}

type plainReader struct {
	*Reader
	code   string
	at     int
	erased []byte // a copy of the code with its types blanked out, or nil if it has none
}

// A term describes an expression that has been read.
type term struct {
	ok           bool
	shape        Shape
	isPlace      bool
	isAssignable bool
	isName       bool // it is a free name, and so the last use
	isUpdate     bool
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *plainReader) peek() byte {
	for ; p.at < len(p.code); p.at++ {
		if c := p.code[p.at]; c != ' ' && c != '\n' && c != '\t' {
			return c
		}
	}
	return 0
}

// byteAt returns the byte that lies distance bytes ahead, or 0.
func (p *plainReader) byteAt(distance int) byte {
	if p.at+distance < len(p.code) {
		return p.code[p.at+distance]
	}
	return 0
}

func (p *plainReader) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *plainReader) acceptText(text string) bool {
	if p.peek() != text[0] || !strings.HasPrefix(p.code[p.at:], text) {
		return false
	}
	p.at += len(text)
	return true
}

// previousEnd returns the end of the last token that was read.
func (p *plainReader) previousEnd() int {
	end := p.at
	for end > 0 && (p.code[end-1] <= ' ' || p.erased != nil && p.erased[end-1] == ' ') {
		end--
	}
	return end
}

func (p *plainReader) startsLine() bool {
	return strings.IndexByte(p.code[p.previousEnd():p.at], '\n') >= 0
}

func (p *plainReader) expression() term {
	if outer := len(p.locals); p.arrowHead() {
		ok := p.peek() != '{' && p.value()
		p.locals = p.locals[:outer]
		return term{ok: ok, shape: Function}
	}
	left := p.binary()
	switch next := p.peek(); {
	case !left.ok:
		return left
	case next == '?':
		p.at++
		return term{ok: p.until(':') && p.value()}
	case left.isAssignable && (next == '=' || (next == '+' || next == '-') && p.byteAt(1) == '='):
		return p.assignment(left)
	}
	return left
}

func (p *plainReader) assignment(target term) term {
	use := len(p.uses.list) - 1
	p.at += strings.IndexByte(p.code[p.at:], '=') + 1
	ok := p.value()
	if target.isName {
		p.uses.list[use].Access = Assign
		p.uses.list[use].To = int32(p.previousEnd())
	}
	return term{ok: ok}
}

func (p *plainReader) value() bool { return p.expression().ok }

func (p *plainReader) until(closer byte) bool { return p.value() && p.accept(closer) }

func (p *plainReader) binary() term {
	result := p.unary()
	var logical, nullish bool // ?? does not mix with && and ||
	for result.ok {
		operator := p.operator()
		if operator == "" {
			break
		}
		p.at += len(operator)
		logical = logical || operator == "&&" || operator == "||"
		nullish = nullish || operator == "??"
		result = term{ok: p.unary().ok && (!logical || !nullish)}
	}
	if result.ok && p.TypeScript && p.peek() == 'a' {
		result.ok = p.assertion()
	}
	return result
}

// operator returns the binary operator that comes next, if any.
func (p *plainReader) operator() string {
	switch c := p.peek(); c {
	case '+', '-', '*', '/', '%':
		if next := p.byteAt(1); next != c && next != '=' {
			return p.code[p.at : p.at+1]
		}
	case '=', '!', '&', '|', '<', '>', '?', 'i':
		for _, operator := range []string{"===", "&&", "||", "!==", "??", "==", "!=", "<=", ">=", "<", ">"} {
			if strings.HasPrefix(p.code[p.at:], operator) {
				return operator
			}
		}
		if strings.HasPrefix(p.code[p.at-1:], " in ") {
			return "in"
		}
	}
	return ""
}

func (p *plainReader) unary() term {
	switch c := p.peek(); {
	case c == '!', c == '-' && p.byteAt(1) != '-':
		p.at++
	case c == 't' && strings.HasPrefix(p.code[p.at:], "typeof "):
		p.at += len("typeof")
	case c == 'v' && strings.HasPrefix(p.code[p.at:], "void "):
		p.at += len("void")
	default:
		return p.postfix()
	}
	return term{ok: p.unary().ok}
}

// postfix reads an operand with its members and calls.
func (p *plainReader) postfix() term {
	start := p.at
	result := p.primary()
	isOptional := false
	for result.ok {
		next := p.peek()
		if next == '?' && p.byteAt(1) == '.' {
			isOptional = true
			p.at++
			next = '.'
			if p.byteAt(1) == '(' || p.byteAt(1) == '[' {
				p.at++
				next = p.byteAt(0)
			}
		}
		switch {
		case next == '.', next == '[':
			ok := p.member() && p.code[start]-'0' >= 10
			result = term{ok: ok, shape: pathOrOther(result.shape), isPlace: true, isAssignable: !isOptional && p.code[start] != '('}
		case next == '(':
			isCall := start == 0 && result.shape == Path && pathEnd(p.code) == len(strings.TrimSuffix(p.code[:p.at], "?."))
			result = term{ok: p.list(')', p.element)}
			if isCall {
				result.shape = Call
			}
		case next == '!' && p.TypeScript && p.byteAt(1) != '=' && p.code[p.at-1] > ' ' && p.code[p.at-1] != '}':
			p.at++
			p.erase(p.at - 1)
		case (next == '+' || next == '-') && p.byteAt(1) == next:
			return p.update(result)
		default:
			return result
		}
	}
	return result
}

func pathOrOther(shape Shape) Shape {
	if shape == Path {
		return Path
	}
	return Other
}

func (p *plainReader) member() bool {
	p.at++
	if p.code[p.at-1] == '[' {
		return p.until(']')
	}
	name := p.word()
	p.readsInner(name)
	return name != ""
}

// word reads the name or the keyword that starts here, if one does.
func (p *plainReader) word() string {
	start := p.at
	p.at = identifierEnd(p.code, start)
	return p.code[start:p.at]
}

func (p *plainReader) update(target term) term {
	ok := target.isAssignable && !p.startsLine()
	p.at += len("++")
	if target.isName {
		use := &p.uses.list[len(p.uses.list)-1]
		use.Access = Update
		use.From, use.To = use.Start, int32(p.at)
	}
	return term{ok: ok, isUpdate: target.isName}
}

func (p *plainReader) primary() term {
	switch first := p.peek(); {
	case first == '(':
		p.at++
		inner := p.expression()
		if inner.shape != Function {
			inner.shape = pathOrOther(inner.shape)
		}
		return term{ok: inner.ok && p.accept(')'), shape: inner.shape, isPlace: inner.isPlace}
	case first == '[':
		return term{ok: p.list(']', p.element)}
	case first == '{':
		return term{ok: p.list('}', p.property)}
	case first == '`':
		return term{ok: p.template()}
	case first == '\'' || first == '"' || first-'0' < 10:
		return term{ok: p.literal()}
	}
	start := p.at
	p.at = variableEnd(p.code, start)
	isVariable := !isValueKeyword(p.code[start:p.at])
	isListed := p.use(start, p.at, false)
	return term{ok: p.at > start, shape: Path, isPlace: isVariable, isAssignable: isVariable, isName: isListed}
}

// literal accepts a decimal number, or a string with no escapes.
func (p *plainReader) literal() bool {
	start := p.at
	p.at = keyEnd(p.code, start)
	if p.at > start && p.code[start]-'0' < 10 && p.byteAt(0) == '.' && p.byteAt(1)-'0' < 10 {
		p.at++
		for p.byteAt(0)-'0' < 10 {
			p.at++
		}
	}
	return p.at > start
}

// use records a name, and reports whether it went into the list of free ones.
func (p *plainReader) use(start, end int, shorthand bool) bool {
	switch name := p.code[start:end]; {
	case slices.Contains(p.locals, name):
		p.readsInner(name)
	case name == "this" || !p.SkipFree && !isValueKeyword(name):
		p.uses.add(Use{Start: int32(start), End: int32(end), Shorthand: shorthand})
		return true
	}
	return false
}

// list reads from an opening bracket to its closer.
func (p *plainReader) list(closer byte, item func() bool) bool {
	p.at++
	for !p.accept(closer) {
		if !item() || !p.accept(',') && p.peek() != closer {
			return false
		}
	}
	return true
}

func (p *plainReader) element() bool {
	p.acceptText("...")
	return p.value()
}

func (p *plainReader) property() bool {
	switch p.peek() {
	case '[':
		p.at++
		return p.until(']') && p.accept(':') && p.value()
	case '\'', '"':
		return p.literal() && p.accept(':') && p.value()
	case '.':
		return p.acceptText("...") && p.value()
	}
	start := p.at
	name := p.word()
	if name != "" && p.accept(':') {
		return p.value()
	}
	p.use(start, start+len(name), true)
	return IsName(name)
}

func (p *plainReader) template() bool {
	p.at++
	for p.at < len(p.code) {
		c := p.code[p.at]
		p.at++
		switch {
		case c == '\\':
			return false
		case c == '`':
			return true
		case c == '$' && p.byteAt(0) == '{':
			p.at++
			if !p.until('}') {
				return false
			}
		}
	}
	return false
}
