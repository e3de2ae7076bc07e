package js

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"
)

// startsElement reports whether the < at the current offset starts a JSX element.
func (s *scanner) startsElement() bool {
	name, rest := cutName(s.Source[s.at+1:])
	if name == "" && !strings.HasPrefix(rest, ">") || !s.expectsOperand() {
		return false
	}
	if s.dialect&TS == 0 || name == "" {
		return true
	}
	// Type parameters stand where an operand could: <T,>(x) => x, or type F = <T>(x: T) => T.
	if strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, "=") || name == "const" {
		return false
	}
	if word, after := cutName(rest); word == "extends" {
		return after != "" && strings.IndexByte("=>/", after[0]) >= 0
	}
	if after, ok := strings.CutPrefix(rest, ">"); ok && strings.HasPrefix(trimSpace(after), "(") {
		return s.hasClosingTag(name)
	}
	return true
}

func (s *scanner) hasClosingTag(name string) bool {
	if s.closingTags == nil {
		s.closingTags = map[string]bool{}
		for _, after := range strings.Split(s.Source, "</")[1:] {
			closed, _ := cutName(after)
			s.closingTags[closed] = true
		}
	}
	return s.closingTags[name]
}

func trimSpace(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

// cutName splits off the name of a tag or attribute, and drops the white space around it.
func cutName(text string) (name, rest string) {
	text = trimSpace(text)
	size := nameLength(text)
	return text[:size], trimSpace(text[size:])
}

func nameLength(text string) int {
	for i, r := range text {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z' || r == '_' || r == '$' || r >= utf8.RuneSelf && unicode.IsLetter(r)
		if !letter && (i == 0 || r != '-' && r != '.' && r != ':' && !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return i
		}
	}
	return len(text)
}

// tag reads one token of an opening tag.
func (s *scanner) tag() error {
	rest := trimSpace(s.Source[s.at:])
	s.at = len(s.Source) - len(rest)
	if rest == "" {
		return nil
	}
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return s.lex()
	case c == '/':
		return s.closeElement(trimSpace(rest[1:]))
	case c == '>':
		s.add(JSXTagEndToken, s.at+1)
		s.open[len(s.open)-1].mode = inChildren
	case c == '=':
		s.add(syntax.EqToken, s.at+1)
	case c == '{':
		return s.push(syntax.OpenBraceToken, s.at+1, inCode)
	case c == '<' && s.Type(len(s.List)-1) == syntax.EqToken:
		return s.push(JSXOpenToken, s.at+1, inTag)
	case c == '<' && s.dialect&TS != 0 && s.Type(len(s.List)-2) == JSXOpenToken:
		return s.skipTypeArguments()
	case c == '"' || c == '\'':
		size := strings.IndexByte(rest[1:], c)
		if size < 0 {
			return &SyntaxError{s.at, "this attribute value is never closed"}
		}
		s.add(JSXStringToken, s.at+size+2)
	default:
		size := nameLength(rest)
		if size == 0 {
			return s.unexpected()
		}
		s.add(JSXNameToken, s.at+size)
	}
	return nil
}

// skipTypeArguments passes over the <T> of <List<T> />, which yields no tokens.
func (s *scanner) skipTypeArguments() error {
	depth := 0
	for i := s.at; i < len(s.Source); i++ {
		if s.Source[i] == '<' {
			depth++
		} else if s.Source[i] == '>' && s.Source[i-1] != '=' {
			depth--
			if depth == 0 {
				s.at = i + 1
				return nil
			}
		}
	}
	return s.unexpected()
}

// children reads one child of an element, or its closing tag.
func (s *scanner) children() error {
	rest := s.Source[s.at:]
	switch size := strings.IndexAny(rest, "<{"); {
	case size < 0:
		s.add(JSXTextToken, len(s.Source))
		return nil
	case size > 0:
		s.add(JSXTextToken, s.at+size)
		return nil
	case rest[0] == '{':
		return s.push(syntax.OpenBraceToken, s.at+1, inCode)
	}
	rest, closing := strings.CutPrefix(trimSpace(rest[1:]), "/")
	if !closing {
		return s.push(JSXOpenToken, s.at+1, inTag)
	}
	name, rest := cutName(rest)
	opened := ""
	if i := s.open[len(s.open)-1].index + 1; s.Type(i) == JSXNameToken {
		opened = s.Text(i)
	}
	if name != opened {
		return &SyntaxError{s.at, fmt.Sprintf("expected </%s> but found </%s>", opened, name)}
	}
	return s.closeElement(rest)
}

// closeElement ends an element at the > that rest must start with.
func (s *scanner) closeElement(rest string) error {
	if !strings.HasPrefix(rest, ">") {
		return &SyntaxError{len(s.Source) - len(rest), "expected > to end the tag"}
	}
	return s.pop(JSXCloseToken, len(s.Source)-len(rest)+1, JSXOpenToken)
}
