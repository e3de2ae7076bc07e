package vue3

func (b *propsBuilder) show(a *attribute) {
	if b.inStrings {
		b.set(b.property("style", b.shownStyle(a)))
	} else {
		b.runtime = append(b.runtime, runtimeDirective{a, showDirective})
	}
}

// shownStyle returns the style that stands for v-show on the server.
func (t *transformer) shownStyle(a *attribute) *code {
	if a.expr.isBlank {
		return t.raw(`{ display: "none" }`)
	}
	return t.format(`(%) ? null : { display: "none" }`, t.valueOf(a.expr))
}
