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
	tail := t.Before(len(t.List))
	tail = tail[strings.LastIndexByte(tail, '\n')+1:]
	return strings.Contains(tail, "//") || strings.Contains(tail, "--")
}

// htmlComment returns the offset of a comment that starts with <!-- or -->, or -1. A module cannot have those.
func (t *Tokens) htmlComment() int {
	for i := range len(t.List) + 1 {
		gap := t.Before(i)
		if first := strings.IndexAny(gap, "/<-"); first >= 0 && gap[first] != '/' {
			_, start := t.Offsets(Range{i, i})
			return start + first
		}
	}
	return -1
}

// HasLineComment reports whether code holds a // comment, whose line break is significant.
func HasLineComment(code string) bool {
	if !strings.Contains(code, "//") {
		return false
	}
	tokens, _ := Scan(code, 0)
	for i := range len(tokens.List) + 1 {
		if strings.Contains(tokens.Before(i), "//") {
			return true
		}
	}
	return false
}
