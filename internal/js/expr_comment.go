package js

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

func mayHoldComment(code string) bool {
	return strings.IndexByte(code, '/') >= 0 && (strings.Contains(code, "//") || strings.Contains(code, "/*")) ||
		strings.IndexByte(code, '-') >= 0 && (strings.Contains(code, "<!--") || strings.Contains(code, "-->"))
}

// trimmed returns the code without the comments around it and the semicolons that end it.
func (t *Tokens) trimmed() string {
	last := len(t.List) - 1
	for t.Type(last) == syntax.SemicolonToken {
		last--
	}
	return t.Source[t.List[0].Start:t.List[last].End]
}

// WithoutComments returns the bounds of code without the comments around it.
func WithoutComments(code string) (start, end int) {
	if !mayHoldComment(code) {
		return 0, len(code)
	}
	t, err := Scan(code, 0)
	if err != nil {
		return 0, len(code)
	}
	return t.Offsets(Range{0, len(t.List)})
}

func (t *Tokens) endsInLineComment() bool {
	tail := t.Source
	if n := len(t.List); n > 0 {
		tail = tail[t.List[n-1].End:]
	}
	tail = tail[strings.LastIndexByte(tail, '\n')+1:]
	return strings.Contains(tail, "//") || strings.Contains(tail, "--")
}

// htmlComment returns the offset of a comment that starts with <!-- or -->, or -1. A module cannot have those.
func (t *Tokens) htmlComment() int {
	at := 0
	for i := 0; i <= len(t.List); i++ {
		gap := t.Source[at:]
		if i < len(t.List) {
			gap = t.Source[at:t.List[i].Start]
		}
		if first := strings.IndexAny(gap, "/<-"); first >= 0 && gap[first] != '/' {
			return at + first
		}
		at += len(gap) + len(t.Text(i))
	}
	return -1
}

// HasLineComment reports whether code holds a // comment, whose line break is significant.
func HasLineComment(code string) bool {
	if !strings.Contains(code, "//") {
		return false
	}
	tokens, _ := Scan(code, 0)
	at := 0
	for _, token := range tokens.List {
		if strings.Contains(code[at:token.Start], "//") {
			return true
		}
		at = token.End
	}
	return strings.Contains(code[at:], "//")
}
