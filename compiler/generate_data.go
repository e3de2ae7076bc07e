package compiler

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/names"
)

func (el *Element) needsData() bool {
	return el.hasData || el.Is != nil || el.Key != nil || el.Ref != nil || el.StaticClass != nil || el.Class != nil ||
		el.StaticStyle != nil || el.Style != nil ||
		len(el.Bindings)+len(el.Props)+len(el.Data)+len(el.Listeners)+len(el.Directives)+len(el.ScopedSlots) > 0
}

func isDynamic(b Binding) bool { return b.Dynamic != nil }

// data writes the virtual node's data, inside the helpers that merge bound objects into it.
func (g *generator) data(el *Element) {
	listenerObject, boundObject := el.directive("on"), el.directive("bind")
	hasDynamicNames := slices.ContainsFunc(el.Bindings, isDynamic)
	if listenerObject != nil {
		g.helper("_g(")
	}
	if boundObject != nil {
		g.helper("_b(")
	}
	if hasDynamicNames {
		g.helper("_b(")
	}
	g.write("{")
	g.dataFields(el)
	g.closeList("}")
	if hasDynamicNames {
		g.write(",")
		g.quote(el.Tag)
		g.write(",")
		g.helper("_d({},")
		g.dynamicPairs(el.Bindings)
		g.write("))")
	}
	if boundObject != nil {
		g.write(",")
		g.tagName(el)
		g.write(",")
		g.optionalItem(boundObject.Value, "null")
		if boundObject.has("prop") {
			g.write(",true")
		} else {
			g.write(",false")
		}
		if boundObject.has("sync") {
			g.write(",true")
		}
		g.write(")")
	}
	if listenerObject != nil {
		g.write(",")
		g.optionalItem(listenerObject.Value, "")
		g.write(")")
	}
}

func (g *generator) optionalItem(e *Expression, otherwise string) {
	if e == nil {
		g.write(otherwise)
	} else {
		g.item(e)
	}
}

func (g *generator) optionalField(name string, e *Expression) {
	if e != nil {
		g.write(name)
		g.field(e)
		g.write(",")
	}
}

// dataFields writes each field with a comma after it.
func (g *generator) dataFields(el *Element) {
	g.directives(el)
	g.optionalField("key:", el.Key)
	g.optionalField("ref:", el.Ref)
	if el.Ref != nil && el.inLoop {
		g.write("refInFor:true,")
	}
	if el.verbatim {
		g.write("pre:true,")
	}
	if el.Is != nil {
		g.write("tag:")
		g.quote(el.Tag)
		g.write(",")
	}
	g.optionalField("staticClass:", el.StaticClass)
	g.optionalField("class:", el.Class)
	if el.StaticStyle != nil {
		g.write("staticStyle:")
		g.staticStyle(el.StaticStyle)
		g.write(",")
	}
	if el.Style != nil {
		g.write("style:")
		g.grouped(el.Style)
		g.write(",")
	}
	g.staticPairs(el.Data, false)
	if slices.ContainsFunc(el.Bindings, func(b Binding) bool { return b.Dynamic == nil }) {
		g.write("attrs:{")
		g.staticPairs(el.Bindings, false)
		g.closeList("},")
	}
	g.domProps(el)
	g.listeners(el)
	if el.SlotScope == nil {
		g.optionalField("slot:", el.SlotTarget)
	}
	g.scopedSlots(el)
	if d := el.directive("model"); d != nil && d.model != nil && modelKindOf(el) == modelComponent {
		g.componentModel(d)
	}
	if el.InlineTemplate && len(el.Children) > 0 && isElement(el.Children[0]) {
		g.inlineTemplate(el.Children[0].(*Element))
	}
}

func (g *generator) staticStyle(declarations []Declaration) {
	g.write("{")
	for _, d := range declarations {
		g.quote(d.Property)
		g.write(":")
		g.quote(d.Value)
		g.write(",")
	}
	g.closeList("}")
}

func (g *generator) staticPairs(bindings []Binding, camelCase bool) {
	if g.options.UniqueKeys {
		bindings = withoutOverridden(bindings, camelCase)
	}
	g.escapeSeparators = true
	for i := range bindings {
		if b := &bindings[i]; b.Dynamic == nil {
			if camelCase {
				g.quote(names.Camelize(b.Name))
			} else {
				g.quote(b.Name)
			}
			g.optionalField(":", b.Value)
		}
	}
	g.escapeSeparators = false
}

// withoutOverridden keeps the last binding of each static name.
func withoutOverridden(bindings []Binding, camelCase bool) []Binding {
	var kept []Binding
	seen := map[string]bool{}
	for _, b := range slices.Backward(bindings) {
		name := b.Name
		if camelCase {
			name = names.Camelize(name)
		}
		if b.Dynamic == nil && !seen[name] {
			seen[name] = true
			kept = append(kept, b)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (g *generator) dynamicPairs(bindings []Binding) {
	g.write("[")
	for i := range bindings {
		if b := &bindings[i]; b.Dynamic != nil {
			g.item(b.Dynamic)
			g.write(",")
			g.item(b.Value)
			g.write(",")
		}
	}
	g.closeList("]")
}

// object writes bindings as an object. more, if not nil, adds fields with static names.
func (g *generator) object(bindings []Binding, camelCase bool, more func()) {
	hasDynamicNames := slices.ContainsFunc(bindings, isDynamic)
	if hasDynamicNames {
		g.helper("_d(")
	}
	g.write("{")
	g.staticPairs(bindings, camelCase)
	if more != nil {
		more()
	}
	g.closeList("}")
	if hasDynamicNames {
		g.write(",")
		g.dynamicPairs(bindings)
		g.write(")")
	}
}

// propertyOf returns the DOM property that a directive sets, or "".
func propertyOf(el *Element, d *Directive) string {
	switch {
	case d.Value == nil:
	case d.Name == "text":
		return "textContent"
	case d.Name == "html":
		return "innerHTML"
	case d.model != nil:
		return [...]string{modelText: "value", modelCheckbox: "checked", modelRadio: "checked", modelSelect: ""}[modelKindOf(el)]
	}
	return ""
}

func (g *generator) domProps(el *Element) {
	props := el.Props
	needed := len(props) > 0
	for i := range el.Directives {
		name := propertyOf(el, &el.Directives[i])
		needed = needed || name != ""
		if name != "" && g.options.UniqueKeys {
			props = slices.DeleteFunc(slices.Clone(props), func(b Binding) bool { return b.Dynamic == nil && b.Name == name })
		}
	}
	if needed {
		g.write("domProps:")
		g.object(props, false, func() { g.directiveProps(el) })
		g.write(",")
	}
}

// directiveProps writes the DOM properties that v-text, v-html and v-model set.
func (g *generator) directiveProps(el *Element) {
	for i := range el.Directives {
		d := &el.Directives[i]
		name := propertyOf(el, d)
		if name == "" {
			continue
		}
		g.quote(name)
		g.write(":")
		if d.model != nil {
			g.modelProperty(el, d)
		} else {
			g.stringOf(d.Value)
		}
		g.write(",")
	}
}

// directives writes the directives that have a part at run time.
func (g *generator) directives(el *Element) {
	opener := "directives:["
	for i := range el.Directives {
		d := &el.Directives[i]
		switch d.Name {
		case "bind", "on", "cloak", "text", "html":
			continue
		}
		if d.model != nil && modelKindOf(el) == modelComponent {
			continue
		}
		g.write(opener)
		opener = ""
		g.directive(d)
	}
	if opener == "" {
		g.closeList("],")
	}
}

func (g *generator) directive(d *Directive) {
	// The runtime looks the directive up among the setup bindings, which must therefore hold it.
	if g.hasSetup {
		for _, name := range []string{names.Camelize("v-" + d.Name), names.Pascalize("v-" + d.Name)} {
			if g.setupBinding(name) != SetupNone {
				g.useName(name)
			}
		}
	}
	g.write("{name:")
	g.quote(d.Name)
	g.write(",rawName:")
	g.quote(d.RawName)
	if d.Value != nil && d.Name != "slot" {
		g.write(",value:")
		g.grouped(d.Value)
		g.write(",expression:")
		g.quote(d.Value.Code)
	}
	if d.Argument.Dynamic != nil {
		g.write(",arg:")
		g.item(d.Argument.Dynamic)
	} else if d.Argument.Name != "" {
		g.write(",arg:")
		g.quote(d.Argument.Name)
	}
	if len(d.Modifiers) > 0 {
		g.write(",modifiers:{")
		for _, modifier := range d.Modifiers {
			g.quote(modifier)
			g.write(":true,")
		}
		g.closeList("}")
	}
	g.write("},")
}

// inlineTemplate writes the render functions of another component, in the middle of this one's.
func (g *generator) inlineTemplate(root *Element) {
	outer := g.renderState
	g.renderState = renderState{noHoisting: outer.noHoisting}
	g.write("inlineTemplate:{render:function(){")
	g.function(root, (*generator).root, 0)
	g.write("},staticRenderFns:[")
	for _, p := range g.hoisted {
		g.write("function(){")
		g.paste(p)
		g.write("},")
	}
	g.closeList("]},")
	g.renderState = outer
}
