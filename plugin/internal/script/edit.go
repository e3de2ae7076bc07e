package script

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// An Editor collects changes to a script, and writes parts of it with those changes.
// A change that lies inside another is lost.
type Editor struct {
	code     *Code
	edits    []source.Edit
	unsorted bool
}

// NewEditor returns an editor with no changes.
func NewEditor(c *Code) Editor { return Editor{code: c} }

// Change puts text in place of a range, and keeps later code on its lines.
func (e *Editor) Change(r js.Range, text string) { e.add(e.code.Replace(r, text)) }

// Replace returns the edit that [Editor.Change] makes.
func (c *Code) Replace(r js.Range, text string) source.Edit {
	start, end := c.Offsets(r)
	return source.Edit{Start: start, End: end, Text: text + LineBreaks(c.Source[start:end])}
}

// Insert puts text at an offset, after what has already been inserted there.
func (e *Editor) Insert(offset int, text string) {
	e.add(source.Edit{Start: offset, End: offset, Text: text})
}

func (e *Editor) add(edit source.Edit) {
	e.edits = append(e.edits, edit)
	e.unsorted = true
}

// LineBreaks returns as many line breaks as code holds.
func LineBreaks(code string) string { return strings.Repeat("\n", strings.Count(code, "\n")) }

// ArrayOf returns an array literal of strings.
func ArrayOf(names []string) string {
	out := []byte{'['}
	for _, name := range names {
		out = append(source.AppendQuote(out, name), ',')
	}
	return string(out) + "]"
}

// Write copies the bytes from start to end with their changes. An insertion counts as part of what lies before it.
func (e *Editor) Write(out *source.Buffer, start, end int) {
	if e.unsorted {
		slices.SortStableFunc(e.edits, func(a, b source.Edit) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
		})
		e.unsorted = false
	}
	first := sort.Search(len(e.edits), func(i int) bool { return e.edits[i].Start >= start && e.edits[i].End > start })
	for _, edit := range e.edits[first:] {
		if edit.Start > end {
			break
		}
		if edit.Start >= start && edit.End <= end {
			out.Copy(e.code.Mapped, start, edit.Start)
			out.WriteFor(e.code.Mapped, edit.Start, edit.Text)
			start = edit.End
		}
	}
	out.Copy(e.code.Mapped, start, end)
}

// WriteRange is Write for the bytes that some tokens cover.
func (e *Editor) WriteRange(out *source.Buffer, r js.Range) {
	start, end := e.code.Offsets(r)
	e.Write(out, start, end)
}

// Drop takes a name out of an import or an export.
func (e *Editor) Drop(one js.Specifier) {
	if !one.InBraces {
		e.Change(one.Range, "__again_"+one.Alias)
		return
	}
	e.Change(js.Range{From: one.From, To: e.code.Skip(one.To, syntax.CommaToken)}, "")
}

// CaptureDefault changes a statement that exports the default so that a constant has that value
// instead. It returns any code that has to follow the script for that.
func (e *Editor) CaptureDefault(st *Statement, constant string) (after string, err error) {
	keywords := js.Range{From: st.Export, To: st.Export + 2}
	switch one := st.DefaultSpecifier(); {
	case one != nil && one.Name == "*":
		return "", e.code.Errorf(st.Range, "a whole module cannot be the options of a component")
	case one != nil && st.Module != "":
		e.Drop(*one)
		return "import { " + source.Quote(one.Name) + " as " + constant + " } from " + source.Quote(st.Module) + ";", nil
	case one != nil:
		e.Drop(*one)
		return "const " + constant + " = " + one.Name + ";", nil
	case st.Name >= 0:
		e.Change(keywords, "")
		return "const " + constant + " = " + e.code.Text(st.Name) + ";", nil
	case st.Kind == ClassDeclaration: // TypeScript's decorators need a declaration
		e.Change(keywords, "")
		e.Change(At(st.Keyword), "class "+constant)
	default:
		e.Change(keywords, "const "+constant+" =")
	}
	return "", nil
}
