// Package jsx compiles JSX for Vue 2, as @vue/babel-preset-jsx does.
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

// Compile turns the elements of a script into calls of h(). A script with none is returned as it is.
func Compile(text source.Text, dialect js.Dialect) (out source.Text, changed bool, err error) {
	return jsx.Compile(text, dialect, func(w *jsx.Writer) func(jsx.Element) {
		x := &compiler{Writer: w, creators: map[int]string{}, components: map[int]bool{}, prepared: map[*script.Scope]bool{}}
		x.plan()
		return x.writeElement
	})
}

type compiler struct {
	*jsx.Writer
	creators   map[int]string         // for each element, the name of the function that creates it
	prepared   map[*script.Scope]bool // functions that have been given an h, or made into components
	components map[int]bool           // the first token of each value that a declaration gives its only, capitalized name
}

// writeElement writes a call of h(), or an array for a fragment.
func (x *compiler) writeElement(e jsx.Element) {
	if e.Tag == "" {
		x.WriteChildren(e.Children, "")
		x.CatchUp(x.List[e.Close].End)
		return
	}
	x.WriteFor(e.Open, x.creators[e.Open]+"(")
	if strings.Contains(e.Tag, ".") || !isNativeTag(e.Tag) && x.LookUp(e.Tag, e.Open) != nil {
		x.Copy(&x.Out, script.At(e.Open+1))
	} else {
		x.WriteFor(e.Open+1, source.Quote(e.Tag))
	}
	if len(e.Attributes) > 0 {
		x.Out.Write(", ")
		x.writeData(e.Open, e.Attributes)
	}
	if len(e.Children) > 0 {
		x.Out.Write(", ")
		x.WriteChildren(e.Children, "")
	}
	x.CatchUp(x.List[e.Close].End)
	x.Out.Write(")")
}

// isNativeTag reports whether the preset knows a tag of HTML or SVG. A variable of that name is then no component.
func isNativeTag(tag string) bool {
	switch tag {
	case "altGlyph", "altGlyphDef", "altGlyphItem", "animateColor", "cursor", "font", "font-face", "font-face-format",
		"font-face-name", "font-face-src", "font-face-uri", "glyph", "glyphRef", "hkern", "keygen", "math", "menuitem",
		"missing-glyph", "rb", "rtc", "slot", "tref", "vkern":
		return true
	case "discard", "feDropShadow", "hatch", "hatchpath", "mesh", "meshgradient", "meshpatch", "meshrow", "solidcolor", "unknown":
		return false
	}
	return html.IsTag(tag) || html.IsSVGTag(tag)
}
