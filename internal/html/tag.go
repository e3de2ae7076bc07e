package html

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

func (t *Tokenizer) startTag(token *Token) {
	at := nameEnd(t.Source, t.Pos+1)
	token.Name, t.attrs = t.Source[t.Pos+1:at], t.attrs[:0]
	for {
		at = skipSpace(t.Source, at)
		rest := t.Source[at:]
		if token.SelfClosing = strings.HasPrefix(rest, "/>"); token.SelfClosing || strings.HasPrefix(rest, ">") {
			token.Kind, token.Attrs = StartTag, t.attrs
			t.Pos = at + strings.IndexByte(rest, '>') + 1
			return
		}
		attr := t.attribute(at)
		if attr.Name == "" {
			token.Kind, t.Pos = Malformed, at
			token.Problem = fmt.Sprintf("the tag <%s> is never closed with >", token.Name)
			if r, size := utf8.DecodeRuneInString(rest); size > 0 && r != '<' {
				token.Start, t.Pos = at, at+size
				token.Problem = fmt.Sprintf("unexpected %c in the tag <%s>; check its quotes", r, token.Name)
			}
			return
		}
		t.attrs, at = append(t.attrs, attr), attr.End
	}
}

func (t *Tokenizer) attribute(start int) Attr {
	source := t.Source
	end, bracketsEnd := wordEnd(source, start, '/'), start
	if end > start && (source[start] < 'a' || source[start] == 'v') && strings.IndexByte(source[start:end], '[') >= 0 {
		bracketsEnd = t.dynamicArgumentEnd(start)
		end = wordEnd(source, bracketsEnd, '/')
	}
	attr := Attr{Name: source[start:end], Start: start, End: end, ValueStart: end, HasBrackets: bracketsEnd > start}
	at := skipSpace(source, end)
	if at == len(source) || source[at] != '=' {
		return attr
	}
	if at = skipSpace(source, at+1); at == len(source) {
		return attr
	}
	if quote := source[at]; quote != '"' && quote != '\'' {
		if end = wordEnd(source, at, '`'); end > at {
			attr.Value, attr.ValueStart, attr.End = source[at:end], at, end
		}
	} else if length := strings.IndexByte(source[at+1:], quote); length >= 0 {
		attr.Value, attr.ValueStart, attr.End = source[at+1:at+1+length], at+1, at+1+length
		for attr.End < len(source) && source[attr.End] == quote { // Vue forgives a doubled closing quote
			attr.End++
		}
	}
	return attr
}

// dynamicArgumentEnd skips the "v-bind:[...]" that an attribute may start with. The brackets
// can hold spaces and quotes, so that the compiler can name that mistake.
func (t *Tokenizer) dynamicArgumentEnd(start int) int {
	rest := t.Source[start:]
	at := 0
	if strings.HasPrefix(rest, "v-") {
		for at < len(rest) && (startsName(rest[at]) || rest[at] == '-' || rest[at]-'0' < 10) {
			at++
		}
	}
	if at+1 >= len(rest) || rest[at+1] != '[' || rest[at] != ':' && (at > 0 || rest[at] != '@' && rest[at] != '#') {
		return start
	}
	end := t.argumentEnd.find(t.Source, "]", start+at+3)
	if end == len(t.Source) || t.equals.find(t.Source, "=", start) < end {
		return start
	}
	return end + 1
}

// wordEnd returns the end of an attribute's name or unquoted value; each has one stop of its own.
func wordEnd(source string, at int, stop byte) int {
	for ; at < len(source); at++ {
		c := source[at]
		if c >= 'a' && c <= 'z' {
			continue
		}
		switch c {
		case ' ', '\t', '\n', '\v', '\f', '\r', '"', '\'', '<', '>', '=':
			return at
		default:
			if c == stop || c >= utf8.RuneSelf && skipSpace(source, at) > at {
				return at
			}
		}
	}
	return at
}

func startsName(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }

// continuesName follows the HTML standard's PCENChar production, within the BMP.
func continuesName(r rune) bool {
	if r < utf8.RuneSelf {
		return startsName(byte(r)) || r >= '0' && r <= '9' || r == '-' || r == '.'
	}
	return r == 0xB7 || r >= 0xC0 && r <= 0x1FFF && r != 0xD7 && r != 0xF7 && r != 0x37E ||
		r == 0x200C || r == 0x200D || r == 0x203F || r == 0x2040 || r >= 0x2070 && r <= 0x218F ||
		r >= 0x2C00 && r <= 0x2FEF || r >= 0x3001 && r <= 0xD7FF || r >= 0xF900 && r <= 0xFDCF || r >= 0xFDF0 && r < 0xFFFD
}

// nameEnd returns the end of a tag name, which may have one namespace prefix.
func nameEnd(source string, start int) int {
	prefixed := false
	for start < len(source) && (source[start]-'a' < 26 || source[start] == '-') {
		start++
	}
	for i, r := range source[start:] {
		if at := start + i; r == ':' && !prefixed && at+1 < len(source) && startsName(source[at+1]) {
			prefixed = true
		} else if !continuesName(r) {
			return at
		}
	}
	return len(source)
}

// IsVoid reports whether an element never has content or an end tag.
func IsVoid(tag string) bool {
	switch tag {
	case "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "isindex", "keygen",
		"link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

// HoldsRawText reports whether an element's content is text, whatever it looks like.
func HoldsRawText(tag string) bool {
	return IsNamed(tag, "script") || IsNamed(tag, "style") || IsNamed(tag, "textarea")
}

// IsNamed reports whether a tag is name in any case.
func IsNamed(tag, name string) bool { return len(tag) == len(name) && strings.EqualFold(tag, name) }
