// Package jsx compiles JSX for Vue 3, as @vue/babel-plugin-jsx does.
package jsx

import (
	_ "embed" // for Runtime
	"strings"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsx"
	"github.com/esvue/esvue/plugin/internal/script"
)

// Runtime is the module that compiled JSX imports as "esvue:jsx". It imports "vue".
//
//go:embed jsx.js
var Runtime string

// Options are those of the Babel plugin that change what a page does.
type Options struct {
	// IsCustomElement reports whether a tag is not a component. It may be nil.
	IsCustomElement func(tag string) bool
	// TransformOn turns on={{ click: f }} into onClick={f}.
	TransformOn bool
	// NoMergeProps lets a later class, style or listener replace an earlier one.
	NoMergeProps bool
	// NoObjectSlots takes a variable or a call that is a component's only child as content, never as its slots.
	NoObjectSlots bool
}

// Compile turns the elements of a script into calls of createVNode. A script with none is returned as it is.
func Compile(text source.Text, dialect js.Dialect, options Options) (out source.Text, changed bool, err error) {
	return jsx.Compile(text, dialect, func(w *jsx.Writer) func(jsx.Element) {
		return (&compiler{Writer: w, Options: options}).writeElement
	})
}

type compiler struct {
	*jsx.Writer
	Options
}

// A node is an element whose attributes have been sorted into what createVNode takes.
type node struct {
	jsx.Element
	isComponent bool   // it takes slots, and not an array of children
	modelHooks  string // the directive that a v-model on it would need
	props       []prop
	directives  []directive
	slots       js.Range // the value of v-slots
}

func (x *compiler) writeElement(e jsx.Element) {
	n := &node{Element: e, isComponent: x.takesSlots(e.Tag), modelHooks: modelHooks(e)}
	for _, a := range e.Attributes {
		x.addAttribute(n, a)
	}
	if len(n.directives) > 0 {
		x.WriteFor(e.Open, x.Helper("withDirectives")+"(")
	}
	x.WriteFor(e.Open, x.Helper("createVNode")+"(")
	x.writeTag(e)
	x.Out.Write(", ")
	x.writeProps(n.props)
	x.Out.Write(", ")
	x.writeChildren(n)
	x.CatchUp(x.List[e.Close].End)
	x.Out.Write(")")
	if len(n.directives) > 0 {
		x.Out.Write(", ")
		x.writeDirectives(n.directives)
		x.Out.Write(")")
	}
}

func (x *compiler) writeTag(e jsx.Element) {
	name := e.Open + 1
	switch {
	case e.Tag == "" || e.Tag == "Fragment":
		x.Out.Write(x.Helper("Fragment"))
	case strings.Contains(e.Tag, ":"):
		x.Failf(name, "a tag cannot have a namespace")
	case !isNative(e.Tag) && (strings.Contains(e.Tag, ".") || x.LookUp(e.Tag, e.Open) != nil):
		x.Copy(&x.Out, script.At(name))
	case isNative(e.Tag) || x.isCustom(e.Tag):
		x.WriteFor(name, source.Quote(e.Tag))
	default:
		x.WriteFor(name, x.Helper("resolveComponent")+"("+source.Quote(e.Tag)+")")
	}
}

func (x *compiler) takesSlots(tag string) bool {
	last := tag[strings.LastIndexByte(tag, '.')+1:]
	if last == "" || last == "Fragment" || last == "KeepAlive" {
		return false
	}
	return last != tag || !isNative(tag) && !x.isCustom(tag)
}

func isNative(tag string) bool { return html.IsTag(tag) || html.IsSVGTag(tag) }

func (x *compiler) isCustom(tag string) bool {
	return x.IsCustomElement != nil && x.IsCustomElement(tag)
}
