package html

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

func (t *Tokenizer) startTag(token *Token) {
	source := t.Source
	at := nameEnd(source, t.Pos+1)
	token.Name = source[t.Pos+1 : at]
	t.attrs = slices.Grow(t.attrs[:0], 8)
	for {
		at = skipSpace(source, at)
		rest := source[at:]
		token.SelfClosing = strings.HasPrefix(rest, "/>")
		if token.SelfClosing || strings.HasPrefix(rest, ">") {
			token.Kind = StartTag
			token.Attrs = t.attrs
			t.Pos = at + 1
			if token.SelfClosing {
				t.Pos++
			}
			return
		}
		t.attrs = append(t.attrs, Attr{Start: at})
		attr := &t.attrs[len(t.attrs)-1]
		t.attribute(attr)
		if attr.NameEnd == at {
			t.malformedTag(token, at)
			return
		}
		at = attr.End
	}
}

func (t *Tokenizer) malformedTag(token *Token, at int) {
	token.Kind = Malformed
	t.Pos = at
	token.Problem = fmt.Sprintf("the tag <%s> is never closed with >", token.Name)
	if r, size := utf8.DecodeRuneInString(t.Source[at:]); size > 0 && r != '<' {
		token.Start = at
		t.Pos = at + size
		token.Problem = fmt.Sprintf("unexpected %c in the tag <%s>; check its quotes", r, token.Name)
	}
}

// attribute reads the rest of an attribute whose Start is set.
func (t *Tokenizer) attribute(attr *Attr) {
	source := t.Source
	end := wordEnd(source, attr.Start, endsName|opensBrackets)
	if end < len(source) && source[end] == '[' {
		bracketsEnd := t.dynamicArgumentEnd(attr.Start)
		attr.HasBrackets = bracketsEnd > attr.Start
		end = wordEnd(source, bracketsEnd, endsName)
	}
	attr.NameEnd = end
	attr.setValue(end, end)
	at := skipSpace(source, end)
	if at == len(source) || source[at] != '=' {
		return
	}
	at = skipSpace(source, at+1)
	if at == len(source) {
		return
	}
	if quote := source[at]; quote != '"' && quote != '\'' {
		end = wordEnd(source, at, endsValue)
		if end > at {
			attr.setValue(at, end)
		}
	} else if length := strings.IndexByte(source[at+1:], quote); length >= 0 {
		attr.setValue(at+1, at+1+length)
		for attr.End < len(source) && source[attr.End] == quote { // Vue forgives a doubled closing quote
			attr.End++
		}
	}
}

// setValue notes the bounds of the value, with which the attribute ends so far.
func (a *Attr) setValue(start, end int) {
	a.ValueStart, a.ValueEnd = start, end
	a.End = end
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

// The classes of a byte in a tag.
const (
	endsName      = 1 << iota // of an attribute
	endsValue                 // that has no quotes
	opensBrackets             // perhaps of a dynamic argument
	inTagName
	notASCII
)

var classes = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= utf8.RuneSelf:
			table[c] = notASCII
		case IsSpace(rune(c)) || strings.ContainsRune(`"'<>=`, rune(c)):
			table[c] = endsName | endsValue
		case continuesName(rune(c)):
			table[c] = inTagName
		}
	}
	table['/'] = endsName
	table['`'] = endsValue
	table['['] = opensBrackets
	return table
}()

// wordEnd returns the offset of the first white space, or byte of the classes in stop.
func wordEnd(source string, at int, stop uint8) int {
	for ; at < len(source); at++ {
		if class := classes[source[at]]; class&(stop|notASCII) != 0 && (class != notASCII || spaceEnd(source, at) > at) {
			break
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
	for start < len(source) && classes[source[start]] == inTagName {
		start++
	}
	if start < len(source) && source[start] != ':' && source[start] < utf8.RuneSelf {
		return start
	}
	prefixed := false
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
