package vue3

// content handles v-text and v-html.
func (b *propsBuilder) content(a *attribute) {
	if b.inStrings {
		return
	}
	if len(b.el.children) > 0 {
		b.fail(a.span, "v-%s would replace the content of <%s>", a.name, b.el.tag)
	}
	value := b.valueOf(a.expr)
	changes := a.expr.constant == varies
	switch {
	case a.directive == vHTML:
		b.setBound(b.property("innerHTML", value), changes)
	case changes:
		b.setBound(b.property("textContent", b.call(toDisplayString, value)), true)
	default:
		b.setBound(b.property("textContent", value), false)
	}
}
