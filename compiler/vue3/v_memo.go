package vue3

// memoOf returns the v-memo of a tag, if it has one that counts.
func (t *transformer) memoOf(el *node) *attribute {
	if t.options.Server {
		return nil
	}
	return el.find(vMemo)
}

// checkMemo warns of a v-memo that is rendered for several items, as Vue keeps one vnode for them all.
// The node is the tag itself, or the loop that its v-for makes.
func (t *transformer) checkMemo(n, el *node) {
	if a := t.memoOf(el); a != nil && n.usesScope {
		t.warn("Move it to the element with the outermost v-for, or into a component of its own.", a.nameSpan(),
			"this v-memo has one cache for all items of the v-for or scoped slot around it, so an item can show another's content")
	}
}

// memo returns code that runs c only when the values in the tag's v-memo have changed.
func (t *transformer) memo(el *node, c *code) *code {
	a := t.memoOf(el)
	if a == nil || c.kind != codeVNode {
		return c
	}
	if el.kind != nodeComponent {
		c.vnode.isBlock = true
	}
	return t.memoized(t.valueOf(a.expr), c, t.raw("_cache"))
}

func (t *transformer) memoized(values, c, cache *code) *code {
	call := t.call(withMemo, values, t.format("() => %", c), cache, t.reserveCache())
	call.value = c
	return call
}
