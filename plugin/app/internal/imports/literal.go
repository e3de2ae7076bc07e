package imports

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// tokens reads the literals in scanned code.
type tokens struct{ *js.Tokens }

// through returns the tokens from first to last, with both included.
func through(first, last int) js.Range { return js.Range{From: first, To: last + 1} }

func one(i int) js.Range { return through(i, i) }

func (t tokens) slice(r js.Range) string {
	start, end := t.Offsets(r)
	return t.Source[start:end]
}

// spells reports whether the tokens from i on are these words.
func (t tokens) spells(i int, words ...string) bool {
	for n, word := range words {
		if t.Text(i+n) != word {
			return false
		}
	}
	return true
}

// isCall reports whether token i is called, and is not the name of a method being defined.
func (t tokens) isCall(i int) bool {
	if t.Type(i+1) != syntax.OpenParenToken {
		return false
	}
	after := t.Next(i + 1)
	return t.Type(after) != syntax.OpenBraceToken || t.List[after].NewlineBefore
}

// cut splits a range at the first separator that is outside brackets.
func (t tokens) cut(r js.Range, separator syntax.TokenType) (before, after js.Range, found bool) {
	for i := r.From; i < r.To; i = t.Next(i) {
		if t.Type(i) == separator {
			return js.Range{From: r.From, To: i}, js.Range{From: i + 1, To: r.To}, true
		}
	}
	return r, js.Range{From: r.To, To: r.To}, false
}

// isBracketed reports whether a range is one pair of brackets of a type, with what they hold.
func (t tokens) isBracketed(r js.Range, open syntax.TokenType) bool {
	return t.Type(r.From) == open && t.Next(r.From) == r.To
}

// bare returns an expression without parentheses around it, and without TypeScript's "as T".
func (t tokens) bare(r js.Range) js.Range {
	if t.Text(r.To-2) == "as" && r.Len() > 2 {
		r.To -= 2
	}
	for t.isBracketed(r, syntax.OpenParenToken) {
		r = t.Inside(r.From)
	}
	return r
}

func (t tokens) stringAt(r js.Range) (string, bool) {
	r = t.bare(r)
	value, ok := t.StringValue(r.From)
	return value, ok && r.Len() == 1
}

func (t tokens) boolAt(r js.Range) (value, ok bool) {
	switch t.slice(r) {
	case "true", "!0":
		return true, true
	case "false", "!1":
		return false, true
	}
	return false, false
}

// properties returns the values of an object literal by key.
func (t tokens) properties(object js.Range) (map[string]js.Range, bool) {
	object = t.bare(object)
	if !t.isBracketed(object, syntax.OpenBraceToken) {
		return nil, false
	}
	values := map[string]js.Range{}
	for item := range t.Items(object.From) {
		if item.Len() < 3 || t.Text(item.From+1) != ":" {
			return nil, false
		}
		values[t.wordAt(one(item.From))] = js.Range{From: item.From + 2, To: item.To}
	}
	return values, true
}

// wordAt returns the value of a string, or else the code as it is written.
func (t tokens) wordAt(r js.Range) string {
	if text, ok := t.stringAt(r); ok {
		return text
	}
	return t.slice(r)
}
