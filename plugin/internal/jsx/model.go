package jsx

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// HoldsElement reports whether there is an element in an expression. The parts of a v-model are
// written several times, so elements that nest in them would make the code grow exponentially.
func (w *Writer) HoldsElement(r js.Range) bool {
	return slices.ContainsFunc(w.List[r.From:r.To], func(t js.Token) bool { return t.Type == js.JSXOpenToken })
}

// AssignmentTarget splits a.b or a[b], and reports whether v-model can assign to it.
// The key is empty for a variable or a private field.
func (w *Writer) AssignmentTarget(r js.Range) (object, key js.Range, ok bool) {
	if w.HoldsElement(r) {
		return object, key, false
	}
	for w.Is(r, syntax.OpenParenToken) {
		r = w.Inside(r.From)
	}
	ok = r.Len() > 0 && w.IsName(r.From)
	for i := w.Next(r.From); i < r.To && !w.IsCast(i); i = w.Next(i) {
		before := js.Range{From: r.From, To: i}
		if kind := w.Type(i); kind == syntax.DotToken || kind == syntax.OptChainToken {
			i++
		}
		switch kind := w.Type(i); {
		case kind == syntax.OpenBracketToken:
			object, key, ok = before, w.Inside(i), true
		case kind == syntax.OpenParenToken:
			ok = false
		case kind == syntax.PrivateIdentifierToken:
			key, ok = js.Range{}, true
		case w.IsMember(i):
			object, key, ok = before, script.At(i), true
		case kind != syntax.NotToken:
			return object, key, false
		}
	}
	return object, key, ok
}
