package jsx

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// RuntimeRequest is the module from which compiled JSX imports its helpers.
const RuntimeRequest = "esvue:jsx"

const helperPrefix = "__jsx_"

// A Writer copies a script, and leaves each element in it to a Vue's own function.
type Writer struct {
	*script.Scopes
	Out source.Buffer

	writeElement func(Element)
	errors       source.Diagnostics
	helpers      []string      // the exports of the runtime that are used
	insertions   []source.Edit // in order, once writing has begun

	// Output stays on the lines of its source, as far as the order of attributes allows.
	linesWritten, linesRead, readTo int
}

// Compile replaces the elements of a script in any dialect but plain TypeScript. It calls start
// once, which returns the function that writes an element. Code with no element before its end,
// or before a syntax error, is returned as it is.
func Compile(text source.Text, dialect js.Dialect, start func(*Writer) func(Element)) (out source.Text, changed bool, err error) {
	if dialect == js.TS || !script.MayHoldJSX(text.Code) {
		return text, false, nil
	}
	code, err := script.Scan(text, dialect)
	if !code.Holds(js.JSXOpenToken) {
		return text, false, nil
	}
	if err != nil {
		return text, false, err
	}
	whole := js.Range{To: len(code.List)}
	w := &Writer{Scopes: code.Scopes()}
	w.writeElement = start(w)
	slices.SortStableFunc(w.insertions, func(a, b source.Edit) int { return cmp.Compare(a.Start, b.Start) })
	w.Out.Grow(len(text.Code) + len(text.Code)/2)
	w.writeCode(whole, 0, len(text.Code))
	w.writeImport()
	if err := w.errors.Err(); err != nil {
		return text, false, err
	}
	return w.Out.Text(), true, nil
}

func (w *Writer) writeImport() {
	if len(w.helpers) == 0 {
		return
	}
	w.Out.Write("\nimport {")
	for _, name := range w.helpers {
		w.Out.Write(" ", name, " as ", helperPrefix, name, ",")
	}
	w.Out.Write(` } from "` + RuntimeRequest + "\";\n")
}

// Helper returns the local name of an export of the runtime.
func (w *Writer) Helper(name string) string {
	if !slices.Contains(w.helpers, name) {
		w.helpers = append(w.helpers, name)
	}
	return helperPrefix + name
}

// Insert adds code at an offset outside the elements' own syntax. It is for Compile's start alone.
func (w *Writer) Insert(offset int, code string) {
	w.insertions = append(w.insertions, source.Edit{Start: offset, End: offset, Text: code})
}

// Failf reports an error at token i.
func (w *Writer) Failf(i int, format string, args ...any) {
	w.errors.Add(w.Errorf(script.At(i), format, args...))
}

// WriteFor writes generated code that stands for token i.
func (w *Writer) WriteFor(i int, code string) {
	w.Out.WriteFor(w.Mapped, w.List[i].Start, code)
}

// WriteExpression copies tokens, with the elements among them compiled.
func (w *Writer) WriteExpression(r js.Range) {
	start, end := w.Offsets(r)
	w.writeCode(r, start, end)
}

// WriteOperand writes an expression where a comma would end it.
func (w *Writer) WriteOperand(r js.Range) {
	if w.Find(r, syntax.CommaToken) == r.To {
		w.WriteExpression(r)
		return
	}
	w.Out.Write("(")
	w.WriteExpression(r)
	w.Out.Write(")")
}

// WriteChildren writes an array of children. Text goes through the helper textCreator, if one is named.
func (w *Writer) WriteChildren(children []Child, textCreator string) {
	w.Out.Write("[")
	for i, child := range children {
		if i > 0 {
			w.Out.Write(", ")
		}
		w.CatchUp(w.List[child.Token].Start)
		switch {
		case child.Text == "":
			w.WriteOperand(child.Expression)
		case textCreator == "":
			w.WriteFor(child.Token, source.Quote(child.Text))
		default:
			w.WriteFor(child.Token, w.Helper(textCreator)+"("+source.Quote(child.Text)+")")
		}
	}
	w.Out.Write("]")
}

// CatchUp breaks lines until the output has reached the line of an offset.
func (w *Writer) CatchUp(offset int) {
	if offset > w.readTo {
		w.linesRead += strings.Count(w.Source[w.readTo:offset], "\n")
		w.readTo = offset
	}
	if missing := w.linesRead - w.linesWritten; missing > 0 {
		w.Out.Write(strings.Repeat("\n", missing))
		w.linesWritten += missing
	}
}

// writeCode writes the bytes from start to end, which hold the tokens of r.
func (w *Writer) writeCode(r js.Range, start, end int) {
	for i := r.From; i < r.To; i++ {
		if w.List[i].Type != js.JSXOpenToken {
			continue
		}
		w.copyCode(start, w.List[i].Start)
		if syntax.IsIdentifierName(w.Type(i-1)) && w.List[i-1].End == w.List[i].Start {
			w.Out.Write(" ") // return<p />
		}
		w.writeElement(w.element(i))
		i = w.List[i].Match
		start = w.List[i].End
	}
	w.copyCode(start, end)
}

// copyCode copies code that holds no element, with what is to be inserted in it or at its ends.
func (w *Writer) copyCode(start, end int) {
	w.linesWritten += strings.Count(w.Source[start:end], "\n")
	first := sort.Search(len(w.insertions), func(i int) bool { return w.insertions[i].Start >= start })
	for _, insertion := range w.insertions[first:] {
		if insertion.Start > end {
			break
		}
		w.Out.Copy(w.Mapped, start, insertion.Start)
		w.Out.Write(insertion.Text)
		start = insertion.Start
	}
	w.Out.Copy(w.Mapped, start, end)
}

// Flags returns an object in which each name is true.
func Flags(names []string) string {
	var out strings.Builder
	for _, name := range names {
		out.WriteString(source.Quote(name) + ": true, ")
	}
	return "{ " + out.String() + "}"
}

// Group collects the items that have the same key, in order of their first. An item whose key is "" stays alone.
func Group[T any](items []T, keyOf func(T) string) [][]T {
	groups := make([][]T, 0, len(items))
	places := map[string]int{}
	for i, item := range items {
		key := keyOf(item)
		if place, ok := places[key]; ok && key != "" {
			groups[place] = append(groups[place], item)
		} else {
			places[key] = len(groups)
			groups = append(groups, items[i:i+1:i+1])
		}
	}
	return groups
}
