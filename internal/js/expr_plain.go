package js

import "strings"

// readPlain reads what nearly all template code is: paths, calls, literals and common operators.
// That takes a tenth of the parser's time and no memory. It only accepts or declines; all else, and
// every fault, is left to the parser, and FuzzPlain holds the two to the same answers.
func (r *Reader) readPlain(code string, form Form) (Fragment, bool) {
	const longest = 1000 // too short to reach a limit of the parser's
	if code == "" || len(code) > longest || form == Arguments || r.TypeScript && strings.Contains(code, ">(") {
		return Fragment{}, false
	}
	if form == Params {
		names := strings.Split(code, ",")
		for _, name := range names {
			if !IsName(name) {
				return Fragment{}, false
			}
		}
		return Fragment{Code: code, Declared: names}, true
	}
	if form == Statements && (code[0] == '{' || code[0] == '(' || code[0] <= ' ' || code[len(code)-1] <= ' ' || strings.HasPrefix(code, "let")) {
		return Fragment{}, false
	}
	r.uses = r.uses[:0]
	p := plainReader{Reader: r, code: code}
	if end := variableEnd(code, 0); end == len(code) { // half of all expressions
		p.use(0, end, false)
		return Fragment{Code: code, Free: r.cutUses(), Shape: Path}, true
	}
	shape, ok := p.expression()
	if ok && shape == Path && p.isAssignable() && p.accept('=') {
		_, ok = p.expression()
		shape = Other
	}
	if !ok || p.peek() != 0 || p.at < len(code) {
		return Fragment{}, false
	}
	return Fragment{Code: code, Free: r.cutUses(), Shape: shape}, true
}

type plainReader struct {
	*Reader
	code string
	at   int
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

func (p *plainReader) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

// isAssignable reports whether the path that has been read can be assigned to.
func (p *plainReader) isAssignable() bool {
	path := strings.TrimSpace(p.code[:p.at])
	return p.peek() == '=' && !isValueKeyword(path) && !strings.ContainsAny(path, "?(")
}

func (p *plainReader) expression() (Shape, bool) {
	shape, ok := p.operand()
	for ok && p.operator() {
		_, ok = p.operand()
		shape = Other
	}
	if ok && p.accept('?') {
		return Other, p.until(':') && p.value()
	}
	return shape, ok
}

func (p *plainReader) value() bool {
	_, ok := p.expression()
	return ok
}

func (p *plainReader) until(closer byte) bool { return p.value() && p.accept(closer) }

// operator accepts the binary operators that combine freely, which ?? and ** do not.
func (p *plainReader) operator() bool {
	switch p.peek() {
	case '+', '-', '*', '/', '%':
		p.at++
		return true
	case '=', '!', '&', '|', '<', '>':
		for _, operator := range []string{"===", "!==", "==", "!=", "&&", "||", "<=", ">=", "<", ">"} {
			if strings.HasPrefix(p.code[p.at:], operator) {
				p.at += len(operator)
				return true
			}
		}
	}
	return false
}

func (p *plainReader) operand() (shape Shape, ok bool) {
	negated := false
	for p.accept('!') {
		negated = true
	}
	first, start := p.peek(), p.at
	shape, ok = p.primary(first)
	for ok {
		switch next := p.peek(); {
		case next == '.' || next == '?' && strings.HasPrefix(p.code[p.at:], "?."):
			p.at += strings.IndexByte(p.code[p.at:], '.') + 1
			name := p.at
			p.at = identifierEnd(p.code, name)
			ok = p.at > name && first-'0' >= 10
		case next == '[':
			p.at++
			ok = p.until(']')
		case next == '(':
			isCall := shape == Path && start == 0 && pathEnd(p.code) == p.at
			if shape, ok = Other, p.list(')', p.value); isCall {
				shape = Call
			}
			continue
		case negated:
			return Other, true
		default:
			return shape, true
		}
		if shape == Call {
			shape = Other
		}
	}
	return Other, false
}

func (p *plainReader) primary(first byte) (Shape, bool) {
	switch {
	case first == '(':
		p.at++
		shape, ok := p.expression()
		if shape != Path {
			shape = Other
		}
		return shape, ok && p.accept(')')
	case first == '[':
		return Other, p.list(']', p.value)
	case first == '{':
		return Other, p.list('}', p.property)
	case first == '`':
		return Other, p.template()
	case first == '\'' || first == '"' || first-'0' < 10:
		return Other, p.literal()
	}
	start := p.at
	p.at = variableEnd(p.code, start)
	p.use(start, p.at, false)
	return Path, p.at > start
}

// literal accepts a whole number, or a string with no escapes.
func (p *plainReader) literal() bool {
	start := p.at
	p.at = keyEnd(p.code, start)
	return p.at > start
}

func (p *plainReader) use(start, end int, shorthand bool) {
	if name := p.code[start:end]; name == "this" || !p.SkipFree && !isValueKeyword(name) {
		p.addUse(start, end, shorthand)
	}
}

// list reads from an opening bracket to its closer.
func (p *plainReader) list(closer byte, item func() bool) bool {
	for p.at++; !p.accept(closer); {
		if !item() || !p.accept(',') && p.peek() != closer {
			return false
		}
	}
	return true
}

func (p *plainReader) property() bool {
	switch p.peek() {
	case '[':
		p.at++
		return p.until(']') && p.accept(':') && p.value()
	case '\'', '"':
		return p.literal() && p.accept(':') && p.value()
	}
	start := p.at
	end := identifierEnd(p.code, start)
	if p.at = end; end > start && p.accept(':') {
		return p.value()
	}
	p.use(start, end, true)
	return IsName(p.code[start:end])
}

func (p *plainReader) template() bool {
	for p.at++; p.at < len(p.code) && p.code[p.at] != '\\'; {
		if p.at++; p.code[p.at-1] == '`' {
			return true
		} else if strings.HasPrefix(p.code[p.at-1:], "${") {
			if p.at++; !p.until('}') {
				return false
			}
		}
	}
	return false
}
