// Package jsx reads the JSX elements of a script, and writes the script back with each element
// replaced. What an element becomes is up to each Vue.
package jsx

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// An Element is a tag or a fragment, as it was written. Its ints are indexes of tokens.
type Element struct {
	Open, Close int
	Tag         string // such as "div" or "Tabs.Pane"; empty for a fragment
	Attributes  []Attribute
	Children    []Child
}

// An Attribute is name="text", name={expression}, a bare name, or {...expression}.
type Attribute struct {
	Token      int
	Name       string // empty for a spread
	IsQuoted   bool
	Quoted     string   // what stands between the quotes
	Expression js.Range // empty for a bare name or a quoted value
}

// A Child is text, an element, or an expression in braces.
type Child struct {
	Token int
	// Text has its entities decoded and the space around its line breaks removed.
	Text string
	// Expression is empty for text. For {...list} it includes the dots.
	Expression js.Range
}

// element reads the element that token open starts. Children that give nothing are left out.
func (w *Writer) element(open int) Element {
	e := Element{Open: open, Close: w.List[open].Match}
	tagEnd := open + 1
	for tagEnd < e.Close && w.Type(tagEnd) != js.JSXTagEndToken {
		tagEnd = w.Next(tagEnd)
	}
	switch {
	case w.Type(open+1) == js.JSXNameToken:
		e.Tag = w.Text(open + 1)
		w.checkMembers(open + 1)
		e.Attributes = w.attributes(js.Range{From: open + 2, To: tagEnd})
	case tagEnd > open+1:
		w.Failf(open+1, "expected the name of a tag")
	}
	e.Children = w.children(js.Range{From: tagEnd + 1, To: e.Close})
	return e
}

// checkMembers refuses a tag such as <my-kit.Card>, which would be copied into the code as a subtraction.
func (w *Writer) checkMembers(tag int) {
	owner, members, hasDot := strings.Cut(w.Text(tag), ".")
	if hasDot && (!js.IsName(owner) && owner != "this" || strings.ContainsAny(members, "-:")) {
		w.Failf(tag, "a tag with a dot must be a variable and its members")
	}
}

func (w *Writer) attributes(r js.Range) []Attribute {
	var list []Attribute
	for i := r.From; i < r.To; i = w.Next(i) {
		a := Attribute{Token: i}
		switch {
		case w.Type(i) == syntax.OpenBraceToken && w.Type(i+1) == syntax.EllipsisToken:
			a.Expression = js.Range{From: i + 2, To: w.List[i].Match}
		case w.Type(i) != js.JSXNameToken:
			w.Failf(i, "expected the name of an attribute, or {...data}")
			continue
		case w.Type(i+1) != syntax.EqToken:
			list = append(list, Attribute{Token: i, Name: w.Text(i)})
			continue
		default:
			a.Name = w.Text(i)
			i += 2
			w.readValue(&a, i)
		}
		if !a.IsQuoted && a.Expression.Len() <= 0 {
			w.Failf(a.Token, "this attribute has no value")
			continue
		}
		list = append(list, a)
	}
	return list
}

func (w *Writer) readValue(a *Attribute, i int) {
	switch w.Type(i) {
	case js.JSXStringToken:
		text := w.Text(i)
		a.IsQuoted = true
		a.Quoted = text[1 : len(text)-1]
	case syntax.OpenBraceToken:
		a.Expression = w.Inside(i)
	case js.JSXOpenToken:
		a.Expression = js.Range{From: i, To: w.Next(i)}
	}
}

func (w *Writer) children(r js.Range) []Child {
	var list []Child
	for i := r.From; i < r.To; i = w.Next(i) {
		child := Child{Token: i}
		switch w.Type(i) {
		case js.JSXTextToken:
			child.Text = Text(w.Text(i))
		case js.JSXOpenToken:
			child.Expression = js.Range{From: i, To: w.Next(i)}
		default:
			child.Expression = w.Inside(i)
		}
		if child.Text != "" || child.Expression.Len() > 0 {
			list = append(list, child)
		}
	}
	return list
}
