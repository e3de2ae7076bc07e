// Package html splits markup into tags and text as Vue does, which differs from HTML5:
// names keep their case, and any tag may close itself.
package html

import (
	"cmp"
	"strings"
)

// A Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Text
	StartTag
	EndTag
	Comment
	Ignored   // a doctype or a conditional comment
	Malformed // the start of a tag or a comment that does not end as one
)

// A Token is a range of the source.
type Token struct {
	Kind        Kind
	SelfClosing bool
	Blank       bool // of a text that is all white space
	Start, End  int
	Name        string // of a tag
	Attrs       []Attr // of a start tag; valid until the next call of Next
	Problem     string // what is wrong with a Malformed token
}

// An Attr is an attribute, as offsets in the source.
type Attr struct {
	Start, NameEnd, ValueStart, ValueEnd, End int

	HasBrackets bool // it is a directive with a dynamic argument
}

// Name returns the attribute's name.
func (a *Attr) Name(source string) string { return source[a.Start:a.NameEnd] }

// Value returns the attribute's value as written, without quotes.
func (a *Attr) Value(source string) string { return source[a.ValueStart:a.ValueEnd] }

// A Tokenizer reads one source. Set its exported fields and call Next.
type Tokenizer struct {
	Source string
	Pos    int

	// If IsExpression is set, text runs on past a "<" that stands between Open and Close,
	// provided that IsExpression accepts what they enclose.
	Open, Close  string
	IsExpression func(code string) bool

	attrs   []Attr
	tagsEnd int // one past the last ">", or -1 if there is none; 0 until it is needed
	// Each search remembers its last answer. Without that, many unclosed comments would take quadratic time.
	tagEnd, commentEnd, conditionEnd, argumentEnd, equals, closeDelimiter finder
}

// Reset starts on another source, keeping the settings for interpolations.
func (t *Tokenizer) Reset(source string) {
	*t = Tokenizer{Source: source, Open: t.Open, Close: t.Close, IsExpression: t.IsExpression, attrs: t.attrs}
}

// A finder searches for the same string again and again, from offsets that never go back.
type finder struct{ next int }

// find returns the offset of text at or after from, or len(source).
func (f *finder) find(source, text string, from int) int {
	if f.next == 0 || f.next < from {
		f.next = len(source)
		if from < len(source) {
			if i := strings.Index(source[from:], text); i >= 0 {
				f.next = from + i
			}
		}
	}
	return f.next
}

// Next reads the token at Pos and moves past it.
func (t *Tokenizer) Next(token *Token) {
	*token = Token{Start: t.Pos}
	switch {
	case t.Pos >= len(t.Source):
	case t.Source[t.Pos] != '<' || !t.startsMarkup(t.Pos):
		t.text(token)
	case t.Source[t.Pos+1] == '/':
		end := nameEnd(t.Source, t.Pos+2)
		token.Kind = EndTag
		token.Name = t.Source[t.Pos+2 : end]
		t.Pos = end + 1
		if t.Source[end] != '>' {
			t.Pos = t.tagEnd.find(t.Source, ">", end) + 1
		}
	case t.Source[t.Pos+1] == '!':
		t.declaration(token)
	default:
		t.startTag(token)
	}
	token.End = t.Pos
}

func (t *Tokenizer) startsMarkup(at int) bool {
	rest := t.Source[at:]
	if len(rest) < 2 || rest[0] != '<' {
		return false
	}
	switch rest[1] {
	case '/':
		if t.tagsEnd == 0 {
			t.tagsEnd = cmp.Or(strings.LastIndexByte(t.Source, '>')+1, -1)
		}
		return at < t.tagsEnd && startsName(rest[2])
	case '!':
		const doctype = "<!doctype "
		return strings.HasPrefix(rest, "<!--") || strings.HasPrefix(rest, "<![") ||
			len(rest) > len(doctype) && strings.EqualFold(rest[:len(doctype)], doctype)
	}
	return startsName(rest[1])
}

func (t *Tokenizer) text(token *Token) {
	at := spaceEnd(t.Source, t.Pos)
	token.Kind = Text
	token.Blank = at == len(t.Source) || t.startsMarkup(at)
	if token.Blank {
		t.Pos = at
	} else {
		t.Pos = t.textEnd()
	}
}

func (t *Tokenizer) textEnd() int {
	unread := t.Pos // where the search for delimiters resumes
	for at := t.Pos; ; {
		next := strings.IndexByte(t.Source[at:], '<')
		if next < 0 {
			return len(t.Source)
		}
		at += next
		if !t.startsMarkup(at) {
			at++
			continue
		}
		unread = t.interpolationAround(unread, at)
		if unread < 0 {
			return at
		}
		at = unread
	}
}

// interpolationAround returns the end of the interpolation that holds offset at, or -1.
func (t *Tokenizer) interpolationAround(from, at int) int {
	for t.IsExpression != nil && strings.IndexByte(t.Source[from:at], t.Open[0]) >= 0 {
		open := strings.Index(t.Source[from:at], t.Open)
		if open < 0 {
			break
		}
		start := from + open + len(t.Open)
		end := t.closeDelimiter.find(t.Source, t.Close, start+1)
		from = end + len(t.Close)
		if from <= at {
			continue
		}
		// A second opener means that this one is text. It also keeps a run of them from being parsed again and again.
		if end < len(t.Source) && !strings.Contains(t.Source[start:end], t.Open) && t.IsExpression(t.Source[start:end]) {
			return from
		}
		break
	}
	return -1
}

func (t *Tokenizer) declaration(token *Token) {
	kind, search, closer := Ignored, &t.tagEnd, ">"
	switch t.Source[t.Pos+2] {
	case '-':
		kind, search, closer = Comment, &t.commentEnd, "-->"
	case '[':
		search, closer = &t.conditionEnd, "]>"
	}
	if end := search.find(t.Source, closer, t.Pos); end < len(t.Source) {
		token.Kind = kind
		t.Pos = end + len(closer)
		return
	}
	token.Kind = Malformed
	token.Problem = "this comment is never closed with " + closer
	t.Pos += len("<!-")
}

// RawText moves past the next end tag of an element whose content is not markup, and returns
// where that tag starts. If there is none it reports false and does not move.
func (t *Tokenizer) RawText(name string) (end int, ok bool) {
	end = FindTag(t.Source, "</", name, t.Pos)
	if end < 0 {
		return 0, false
	}
	after := t.tagEnd.find(t.Source, ">", end)
	if after == len(t.Source) {
		return 0, false
	}
	t.Pos = after + 1
	return end, true
}

// FindTag returns the offset of the first opener ("<" or "</") at or after from
// that is followed by name in any case, or -1.
func FindTag(source, opener, name string, from int) int {
	for {
		next := strings.Index(source[from:], opener)
		if next < 0 {
			return -1
		}
		from += next + len(opener)
		if strings.EqualFold(source[from:nameEnd(source, from)], name) {
			return from - len(opener)
		}
	}
}
