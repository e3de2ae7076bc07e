package jsx

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/jsx"
	"github.com/esvue/esvue/plugin/internal/script"
)

// plan finds each element an h, and declares the ones that are missing.
func (x *compiler) plan() {
	var elements []int
	for i, t := range x.List {
		if x.DeclaresVariables(i) && jsx.IsUpper(x.Text(i + 1)[0]) {
			if list, _ := x.Declarators(i); len(list) == 1 {
				x.components[list[0].Value.From] = list[0].Value.Len() > 0
			}
		}
		if t.Type != js.JSXOpenToken {
			continue
		}
		elements = append(elements, i)
		for inner := x.Around[i]; inner != nil && inner.Kind != script.MethodScope; inner = inner.Parent {
			x.makeFunctional(inner)
		}
	}
	outermost := -1
	for _, i := range elements {
		if outermost < 0 || i > x.List[outermost].Match {
			outermost = i
		}
		x.creators[i] = x.creator(i, outermost)
	}
}

// makeFunctional turns an arrow function that holds an element into a functional component, if
// it is the default export or one of components.
func (x *compiler) makeFunctional(arrow *script.Scope) {
	if arrow.Kind != script.ArrowScope || x.prepared[arrow] || arrow.Names["h"] {
		return
	}
	first := arrow.Params
	if x.Type(first-1) == syntax.GtToken {
		first = x.List[first-1].Match
	}
	if !x.components[first] && (x.Type(first-1) != syntax.DefaultToken || x.Type(first-2) != syntax.ExportToken) {
		return
	}
	x.prepared[arrow] = true
	arrow.Declare("h")
	x.Insert(x.List[first].Start, "{ functional: true, render: ")
	if params := x.List[arrow.Params]; params.Type == syntax.OpenParenToken {
		x.Insert(params.End, "h, ")
	} else {
		x.Insert(params.Start, "(h, ")
		x.Insert(params.End, ")")
	}
	x.Insert(x.List[arrow.To-1].End, " };")
}

// creator returns the name of the h for the element at token i, which lies in the element at outermost.
//
// A method has its own h: the first argument of render, and otherwise the instance's. Outside
// any method, an h in scope serves. Failing that, the outermost function gets one, or else Vue's does.
func (x *compiler) creator(i, outermost int) string {
	declared := x.LookUp("h", i)
	var function *script.Scope
	for inner := x.Around[i]; inner != nil; inner = inner.Parent {
		isMethod := inner.Kind == script.MethodScope && inner.From < outermost && i > inner.Body
		switch {
		case isMethod && x.firstParameter(inner) != "h" && (declared == nil || declared == inner || x.Text(inner.Name) != "setup"):
			return x.declareCreator(inner)
		case inner == declared:
			return "h"
		case inner.Kind == script.FunctionScope && i > inner.Body:
			function = inner
		}
	}
	if function != nil {
		return x.declareCreator(function)
	}
	return x.Helper("h")
}

func (x *compiler) firstParameter(function *script.Scope) string {
	if first := function.Params + 1; x.Type(first) != syntax.ThisToken {
		return x.Text(first)
	}
	return x.Text(x.Skip(x.AnnotationEnd(function.Params+2), syntax.CommaToken)) // TypeScript's this: T
}

func (x *compiler) declareCreator(function *script.Scope) string {
	name := "h"
	if function.Names[name] {
		name = "__h"
	}
	if !x.prepared[function] {
		x.prepared[function] = true
		from := "this"
		switch key, _ := x.Key(function.Name); key {
		case "render":
			from = "this, arguments[0]"
		case "constructor": // this may not exist yet
			from = ""
		}
		x.Insert(x.List[function.Body].End, " const "+name+" = "+x.Helper("creator")+"("+from+");")
	}
	return name
}
