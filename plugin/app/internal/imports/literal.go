package imports

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// tokens reads the literals in scanned code.
type tokens struct{ *script.Code }

// through returns the tokens from first to last, with both included.
func through(first, last int) js.Range { return js.Range{From: first, To: last + 1} }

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
	at := t.Find(r, separator)
	return js.Range{From: r.From, To: at}, js.Range{From: min(at+1, r.To), To: r.To}, at < r.To
}

func (t tokens) stringAt(r js.Range) (string, bool) {
	r = t.Unwrap(r)
	value, ok := t.StringValue(r.From)
	return value, ok && r.Len() == 1
}

func (t tokens) boolAt(r js.Range) (value, ok bool) {
	text := t.slice(r)
	value = text == "true" || text == "!0"
	return value, value || text == "false" || text == "!1"
}

// properties returns the values of an object literal by key.
func (t tokens) properties(object js.Range) (map[string]js.Range, bool) {
	object = t.Unwrap(object)
	if !t.Is(object, syntax.OpenBraceToken) {
		return nil, false
	}
	values := map[string]js.Range{}
	for _, p := range t.Properties(object.From) {
		if p.Key == "" {
			return nil, false
		}
		values[p.Key] = p.Value
	}
	return values, true
}
