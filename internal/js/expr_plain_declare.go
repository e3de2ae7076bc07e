package js

import (
	"slices"
	"strings"
)

// This file holds the short cut's part for parameters and for types.

// arrowHead reads parameters and the arrow after them. If that is not what comes next, it reads nothing.
func (p *plainReader) arrowHead() bool {
	first := p.peek()
	end := identifierEnd(p.code, p.at)
	if first == '(' {
		end = p.at + strings.IndexByte(p.code[p.at:], ')') + 1
	}
	arrow := end
	for arrow < len(p.code) && p.code[arrow] == ' ' {
		arrow++
	}
	if end == p.at || !strings.HasPrefix(p.code[arrow:], "=>") {
		return false
	}
	var ok bool
	if first == '(' {
		p.at++
		ok = p.parameters(')') && p.accept(')')
	} else {
		ok = p.pattern(len(p.locals))
	}
	if !ok || p.at != end {
		p.at = len(p.code) // so the body is missing, and the whole is declined
		return true
	}
	p.at = arrow + len("=>")
	return true
}

// parameters reads up to closer, and brings the names into scope.
func (p *plainReader) parameters(closer byte) bool {
	outer := len(p.locals)
	for p.peek() != closer {
		if !p.pattern(outer) || !p.annotation() || !p.accept(',') && p.peek() != closer {
			return false
		}
	}
	return true
}

// pattern reads a name or a destructuring pattern with no defaults. The locals from outer on are its function's.
func (p *plainReader) pattern(outer int) bool {
	switch p.peek() {
	case '[':
		return p.list(']', func() bool { return p.pattern(outer) })
	case '{':
		return p.list('}', func() bool { return p.patternProperty(outer) })
	}
	name := p.word()
	if !IsName(name) || name == "let" || name == "async" || slices.Contains(p.locals[outer:], name) {
		return false
	}
	p.locals = append(p.locals, name)
	p.addInner(name)
	return true
}

func (p *plainReader) patternProperty(outer int) bool {
	first := p.peek()
	start := p.at
	if p.word() != "" && p.accept(':') {
		return p.pattern(outer)
	}
	p.at = start
	return first != '{' && first != '[' && p.pattern(outer)
}

// annotation erases the type of a parameter, if it has one.
func (p *plainReader) annotation() bool {
	if !p.TypeScript || p.peek() != ':' {
		return true
	}
	start := p.at
	p.at++
	ok := p.typeUnion()
	p.erase(start)
	return ok
}

// assertion erases "as T". Before an operator it would also act as parentheses, so a closer must follow.
func (p *plainReader) assertion() bool {
	start := p.at
	ok := p.code[start-1] == ' ' && !p.startsLine()
	for ok && p.acceptText("as ") {
		ok = p.typeUnion() && !p.startsLine()
	}
	p.erase(start)
	return ok && (p.peek() == 0 || strings.IndexByte(")]},", p.peek()) >= 0)
}

func (p *plainReader) typeUnion() bool {
	for p.namedType() {
		if !p.accept('|') {
			return true
		}
	}
	return false
}

func (p *plainReader) namedType() bool {
	p.acceptText("keyof ")
	p.acceptText("typeof ")
	if p.peek() == '\'' {
		return p.literal()
	}
	name := p.word()
	ok := IsName(name) && name != "keyof" || name == "null" || name == "const"
	if ok && p.byteAt(0) == '<' {
		ok = p.byteAt(1) != '>' && p.list('>', p.typeUnion)
	}
	for ok && p.byteAt(0) == '[' {
		p.at++
		ok = p.accept(']') || p.typeUnion() && p.accept(']')
	}
	return ok
}

// erase blanks out what has been read since start.
func (p *plainReader) erase(start int) {
	if p.erased == nil {
		p.erased = []byte(p.code)
	}
	for i := p.previousEnd() - 1; i >= start; i-- {
		p.erased[i] = ' '
	}
}
