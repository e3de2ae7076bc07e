package vue3

import "github.com/esvue/esvue/compiler/internal/names"

// outlet transforms <slot>.
func (t *transformer) outlet(n *node) *code {
	name, props := t.outletArguments(n)
	t.visitAll(n.children)
	c := t.call(renderSlot, t.raw("_ctx.$slots"), name)
	if props != nil {
		t.add(c, props)
	}
	if len(n.children) > 0 {
		t.padArguments(c, 3)
		t.add(c, t.format("() => %", t.arrayOf(n.children)))
	}
	if t.options.ScopeID != "" && !t.options.Slotted { // the content then needs no attribute for :slotted()
		t.padArguments(c, 4)
		t.add(c, t.raw("true"))
	}
	return c
}

// outletArguments returns the name of a <slot>, and its props or nil.
func (t *transformer) outletArguments(n *node) (name, props *code) {
	name = t.quoted("default")
	b := t.newProps(n)
	for _, a := range n.attrs {
		switch {
		case a.directive == plain && !a.hasValue:
			continue
		case a.sets("name"):
			name = t.attrValue(&a)
			continue
		case a.directive == plain:
			a.name = names.Camelize(a.name)
		case a.directive == vBind:
			a.arg = names.Camelize(a.arg)
		}
		camelized := t.attrs.One()
		*camelized = a
		b.attribute(camelized)
	}
	for _, d := range b.runtime {
		t.fail(d.span, "v-%s cannot be used on <slot>, which is no element", d.name)
	}
	return name, b.merged()
}
