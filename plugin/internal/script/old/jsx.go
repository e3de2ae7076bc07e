package old

import (
	_ "embed" // for JSXRuntime
	"slices"
	"sort"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// JSXRuntime is the module that compiled JSX imports as "esvue:jsx". It imports "vue".
//
//go:embed jsx.js
var JSXRuntime string

// CompileJSX turns Vue's JSX into calls of h(), as @vue/babel-preset-jsx does. It reads JSX in any
// dialect but plain TypeScript. Code with no element before its end, or before a syntax error,
// is returned as it is.
func CompileJSX(text source.Text, dialect js.Dialect) (out source.Text, changed bool, err error) {
	if dialect == js.TS || !mayHoldJSX(text.Code) {
		return text, false, nil
	}
	c, err := scan(text, dialect)
	if !c.holds(js.JSXOpenToken) {
		return text, false, nil
	}
	if err != nil {
		return text, false, err
	}
	statements := c.statements(js.Range{To: len(c.List)})
	x := jsxCompiler{scopes: c.scopes(statements), creators: map[int]string{}, components: map[int]bool{}, prepared: map[*scope]bool{}}
	x.plan()
	x.out.Grow(len(text.Code) + len(text.Code)/2)
	x.writeCode(js.Range{To: len(c.List)}, 0, len(text.Code))
	if len(x.helpers) > 0 {
		x.out.Write("\nimport {")
		for _, name := range x.helpers {
			x.out.Write(" ", name, " as ", helperPrefix, name, ",")
		}
		x.out.Write(" } from \"esvue:jsx\";\n")
	}
	if err := x.errors.Err(); err != nil {
		return text, false, err
	}
	return x.out.Text(), true, nil
}

const helperPrefix = "__jsx_"

type jsxCompiler struct {
	*scopes
	out     source.Buffer
	errors  source.Diagnostics
	helpers []string // the exports of the runtime that are used

	creators   map[int]string  // for each element, the name of the function that creates it
	prepared   map[*scope]bool // functions that have been given an h, or made into components
	components map[int]bool    // the first token of each value that a declaration gives its only, capitalized name
	insertions []source.Edit   // in order

	// Output stays on the lines of its source, as far as the order of attributes allows.
	linesWritten, linesRead, readTo int
}

// helper returns the local name of an export of the runtime.
func (x *jsxCompiler) helper(name string) string {
	if !slices.Contains(x.helpers, name) {
		x.helpers = append(x.helpers, name)
	}
	return helperPrefix + name
}

func (x *jsxCompiler) insert(offset int, text string) {
	x.insertions = append(x.insertions, source.Edit{Start: offset, End: offset, Text: text})
}

// plan finds each element an h, and declares the ones that are missing.
func (x *jsxCompiler) plan() {
	var elements, outermost []int
	for i, t := range x.List {
		if x.declaresVariables(i) && x.Text(i + 1)[0] >= 'A' && x.Text(i + 1)[0] <= 'Z' {
			if list, _ := x.declarators(i); len(list) == 1 {
				x.components[list[0].value.From] = list[0].value.Len() > 0
			}
		}
		if t.Type != js.JSXOpenToken {
			continue
		}
		if n := len(outermost); n == 0 || i > x.List[outermost[n-1]].Match {
			outermost = append(outermost, i)
		}
		elements = append(elements, i)
		for inner := x.at[i]; inner != nil && inner.kind != methodScope; inner = inner.parent {
			x.makeFunctional(inner)
		}
	}
	for _, i := range elements {
		for len(outermost) > 1 && outermost[1] <= i {
			outermost = outermost[1:]
		}
		x.creators[i] = x.creator(i, outermost[0])
	}
	sort.SliceStable(x.insertions, func(a, b int) bool { return x.insertions[a].Start < x.insertions[b].Start })
}

// makeFunctional turns an arrow function that holds an element into a functional component, if
// it is the default export or one of components.
func (x *jsxCompiler) makeFunctional(arrow *scope) {
	if arrow.kind != arrowScope || x.prepared[arrow] || arrow.names["h"] {
		return
	}
	first := arrow.params
	if x.Type(first-1) == syntax.GtToken {
		first = x.List[first-1].Match
	}
	if !x.components[first] && (x.Type(first-1) != syntax.DefaultToken || x.Type(first-2) != syntax.ExportToken) {
		return
	}
	x.prepared[arrow] = true
	arrow.declare("h")
	x.insert(x.List[first].Start, "{ functional: true, render: ")
	if params := x.List[arrow.params]; params.Type == syntax.OpenParenToken {
		x.insert(params.End, "h, ")
	} else {
		x.insert(params.Start, "(h, ")
		x.insert(params.End, ")")
	}
	x.insert(x.List[arrow.To-1].End, " };")
}

// creator returns the name of the h for the element at token i, which lies in the element at outermost.
//
// A method has its own h: the first argument of render, and otherwise the instance's. Outside
// any method, an h in scope serves. Failing that, the outermost function gets one, or else Vue's does.
func (x *jsxCompiler) creator(i, outermost int) string {
	declared := x.lookUp("h", i)
	var function *scope
	for inner := x.at[i]; inner != nil; inner = inner.parent {
		isMethod := inner.kind == methodScope && inner.From < outermost && i > inner.body
		switch {
		case isMethod && x.firstParameter(inner) != "h" && (declared == nil || declared == inner || x.Text(inner.name) != "setup"):
			return x.declareCreator(inner)
		case inner == declared:
			return "h"
		case inner.kind == functionScope && i > inner.body:
			function = inner
		}
	}
	if function != nil {
		return x.declareCreator(function)
	}
	return x.helper("h")
}

func (x *jsxCompiler) firstParameter(function *scope) string {
	if first := function.params + 1; x.Type(first) != syntax.ThisToken {
		return x.Text(first)
	}
	return x.Text(x.skip(x.annotationEnd(function.params+2), syntax.CommaToken)) // TypeScript's this: T
}

func (x *jsxCompiler) declareCreator(function *scope) string {
	name := "h"
	if function.names[name] {
		name = "__h"
	}
	if !x.prepared[function] {
		x.prepared[function] = true
		from := "this"
		switch key, _ := x.key(function.name); key {
		case "render":
			from = "this, arguments[0]"
		case "constructor": // this may not exist yet
			from = ""
		}
		x.insert(x.List[function.body].End, " const "+name+" = "+x.helper("creator")+"("+from+");")
	}
	return name
}

// writeCode writes the bytes from start to end, which hold the tokens of r, with elements compiled.
func (x *jsxCompiler) writeCode(r js.Range, start, end int) {
	for i := r.From; i < r.To; i++ {
		if t := x.List[i]; t.Type == js.JSXOpenToken {
			x.copyCode(start, t.Start)
			x.writeElement(i)
			i = t.Match
			start = x.List[i].End
		}
	}
	x.copyCode(start, end)
}

func (x *jsxCompiler) writeExpression(r js.Range) {
	start, end := x.Offsets(r)
	x.writeCode(r, start, end)
}

// copyCode copies code that holds no element, with what is to be inserted in it or at its ends.
func (x *jsxCompiler) copyCode(start, end int) {
	x.linesWritten += strings.Count(x.Source[start:end], "\n")
	for _, e := range x.insertions[sort.Search(len(x.insertions), func(i int) bool { return x.insertions[i].Start >= start }):] {
		if e.Start > end {
			break
		}
		x.out.Copy(x.text, start, e.Start)
		x.out.Write(e.Text)
		start = e.Start
	}
	x.out.Copy(x.text, start, end)
}

// catchUp breaks lines until the output has reached the line of an offset.
func (x *jsxCompiler) catchUp(offset int) {
	if offset > x.readTo {
		x.linesRead += strings.Count(x.Source[x.readTo:offset], "\n")
		x.readTo = offset
	}
	if missing := x.linesRead - x.linesWritten; missing > 0 {
		x.out.Write(strings.Repeat("\n", missing))
		x.linesWritten += missing
	}
}
