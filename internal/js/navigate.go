package js

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"
)

// Holds reports whether any token has the given type.
func (t *Tokens) Holds(kind syntax.TokenType) bool {
	return slices.ContainsFunc(t.List, func(token Token) bool { return token.Type == kind })
}

// IsName reports whether token i can name a variable.
func (t *Tokens) IsName(i int) bool { return syntax.IsIdentifier(t.Type(i)) }

// SameLine reports whether token i exists and is on the line of the token before it.
func (t *Tokens) SameLine(i int) bool { return i < len(t.List) && !t.List[i].NewlineBefore }

// Skip returns the index after token i, and after its pair, if it has the given type.
func (t *Tokens) Skip(i int, kind syntax.TokenType) int {
	if t.Type(i) == kind {
		return t.Next(i)
	}
	return i
}

// Find returns the first token of a type outside any brackets in r, or r.To.
func (t *Tokens) Find(r Range, kind syntax.TokenType) int {
	for r.From < r.To && t.Type(r.From) != kind {
		r.From = t.Next(r.From)
	}
	return min(r.From, r.To)
}

// Is reports whether a range is exactly one token, or one pair of brackets, of the given type.
func (t *Tokens) Is(r Range, kind syntax.TokenType) bool {
	return t.Type(r.From) == kind && t.Next(r.From) == r.To
}

// IsAngle reports whether token i opens type arguments or type parameters.
func (t *Tokens) IsAngle(i int) bool { return t.Type(i) == syntax.LtToken && t.List[i].Match > i }

// Key returns the name that token i spells as the key of a property.
func (t *Tokens) Key(i int) (name string, ok bool) {
	if kind := t.Type(i); syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind) {
		return t.Text(i), true
	}
	return t.StringValue(i)
}

// Closes reports whether token i ends the enclosing bracket, or the code.
func (t *Tokens) Closes(i int) bool {
	return i >= len(t.List) || t.List[i].Match < i || t.List[i].Type == syntax.TemplateMiddleToken
}

// Before returns the white space and the comments between token i, or the end of the code, and the token before it.
func (t *Tokens) Before(i int) string {
	_, start := t.Offsets(Range{i, i})
	if i == len(t.List) {
		return t.Source[start:]
	}
	return t.Source[start:t.List[i].Start]
}
