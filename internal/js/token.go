// Package js reads JavaScript on top of tdewolff/parse: a token list with positions and
// matched brackets for scripts, and a full parse with scopes for template expressions.
package js

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	syntax "github.com/tdewolff/parse/v2/js"
)

// A Dialect says which extensions of JavaScript some code may use.
type Dialect uint8

// The dialects are flags: TSX is TS|JSX.
const (
	TS Dialect = 1 << iota
	JSX
)

// Token types that tdewolff/parse lacks. An element is JSXOpenToken, a name unless it is a
// fragment, attributes, and then either JSXCloseToken or JSXTagEndToken, children and JSXCloseToken.
const (
	AtToken        syntax.TokenType = 0x80 + iota // the @ of a decorator
	JSXOpenToken                                  // the < that starts an element; pairs with JSXCloseToken
	JSXNameToken                                  // the whole name of a tag or attribute: a.b, v-on:click
	JSXStringToken                                // a quoted attribute value
	JSXTagEndToken                                // the > before the children
	JSXTextToken                                  // text between tags
	JSXCloseToken                                 // /> or a whole closing tag
)

// A Token is a token other than white space or a comment.
type Token struct {
	Type          syntax.TokenType
	NewlineBefore bool
	Start, End    int
	// Match is the index of the other bracket of a pair, and otherwise the token's own index.
	// The start and the end of a template literal with substitutions are such a pair,
	// as are those of a JSX element.
	Match int
}

// Tokens is scanned code.
type Tokens struct {
	Source string
	List   []Token

	lender *scanner // set if List is its buffer
}

// A SyntaxError is a fault at an offset in the code that was read.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Text returns the text of token i, or "" if there is no such token.
func (t *Tokens) Text(i int) string {
	if i < 0 || i >= len(t.List) {
		return ""
	}
	return t.Source[t.List[i].Start:t.List[i].End]
}

// Type returns the type of token i, or ErrorToken if there is no such token.
func (t *Tokens) Type(i int) syntax.TokenType {
	if i < 0 || i >= len(t.List) {
		return syntax.ErrorToken
	}
	return t.List[i].Type
}

// IsMember reports whether token i follows "." or "?.".
func (t *Tokens) IsMember(i int) bool {
	return t.Type(i-1) == syntax.DotToken || t.Type(i-1) == syntax.OptChainToken
}

// A Range is the tokens from index From up to, but not including, index To.
type Range struct{ From, To int }

// Len returns the number of tokens in the range.
func (r Range) Len() int { return r.To - r.From }

// Next returns the index after token i, or after its pair if it is an opening bracket.
func (t *Tokens) Next(i int) int {
	if i < 0 || i >= len(t.List) {
		return i + 1
	}
	return max(i, t.List[i].Match) + 1
}

// Inside returns the tokens between the opening bracket at index open and its pair.
func (t *Tokens) Inside(open int) Range { return Range{open + 1, t.List[open].Match} }

// Split returns the comma-separated items inside the opening bracket at index open: the
// arguments of a call, or the entries of an array or object. A trailing comma adds no item.
func (t *Tokens) Split(open int) []Range { return slices.Collect(t.Items(open)) }

// Items yields what Split returns, and allocates nothing.
func (t *Tokens) Items(open int) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for rest := t.Inside(open); rest.Len() > 0; {
			end := t.Find(rest, syntax.CommaToken)
			if !yield(Range{rest.From, end}) {
				return
			}
			rest.From = end + 1
		}
	}
}

// Offsets returns the bytes that a range covers. An empty range lies after the token before it.
func (t *Tokens) Offsets(r Range) (start, end int) {
	if to := min(r.To, len(t.List)); to > 0 {
		end = t.List[to-1].End
	}
	if r.Len() <= 0 || r.From < 0 || r.From >= len(t.List) {
		return end, end
	}
	return t.List[r.From].Start, end
}

// StringValue returns the value of token i if it is a string, or a template with no substitution.
func (t *Tokens) StringValue(i int) (value string, ok bool) {
	if kind := t.Type(i); kind != syntax.StringToken && kind != syntax.TemplateToken {
		return "", false
	}
	text := t.Text(i)
	return Unescape(text[1 : len(text)-1]), true
}

// Unescape returns the value of the text between the delimiters of a string or of a template's part.
func Unescape(text string) string {
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	var units []uint16 // two escapes may spell one character
	for rest := strings.ReplaceAll(text, "\r\n", "\n"); rest != ""; {
		plain, escaped, _ := strings.Cut(rest, `\`)
		value, size := readEscape(escaped)
		units = append(append(units, utf16.Encode([]rune(plain))...), value...)
		rest = escaped[size:]
	}
	return string(utf16.Decode(units))
}

// readEscape reads what follows a backslash. A character that stands for itself is left unread.
func readEscape(text string) (units []uint16, size int) {
	digits := ""
	switch {
	case text == "":
		return nil, 0
	case text[0] == '\n':
		return nil, 1
	case text[0] == 'x' && len(text) >= 3:
		size = 3
		digits = text[1:size]
	case strings.HasPrefix(text, "u{"):
		size = strings.IndexByte(text[:min(len(text), 16)], '}') + 1
		digits = text[2:max(size-1, 2)]
	case text[0] == 'u' && len(text) >= 5:
		size = 5
		digits = text[1:size]
	default:
		if i := strings.IndexByte(`0bfnrtv\`, text[0]); i >= 0 {
			return []uint16{uint16("\x00\b\f\n\r\t\v\\"[i])}, 1
		}
	}
	code, err := strconv.ParseUint(digits, 16, 21)
	switch {
	case err != nil:
		return nil, 0
	case code <= 0xFFFF:
		return []uint16{uint16(code)}, size
	}
	return utf16.AppendRune(nil, rune(code)), size
}
