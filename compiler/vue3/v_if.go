package vue3

// chain transforms a v-if with its other branches.
func (t *transformer) chain(n *node) *code {
	t.checkKeys(n)
	label := ""
	if t.options.Development {
		label = "v-if"
	}
	var whole *code
	rest := &whole // where the next branch goes
	for i, branch := range n.children {
		place := rest
		isOnce := t.enterOnce(branch)
		c := t.branch(branch)
		if isOnce && i > 0 {
			c = t.leaveOnceInBlock(c)
		}
		if branch.head.directive != vElse {
			c = t.format("(%)\n? %\n: %", t.valueOf(branch.head.expr), c, t.call(createCommentVNode, t.quoted(label), t.raw("true")))
			rest = &c.list[2]
		}
		if isOnce && i == 0 { // it covers the whole chain
			c = t.leaveOnce(c)
		}
		*place = c
	}
	return whole
}

// branch returns the block of a branch, with a key that keeps it from being patched into another.
func (t *transformer) branch(n *node) *code {
	t.visitAll(n.children)
	key := t.number(n.key)
	if len(n.children) == 1 && (n.children[0].isTag() || n.children[0].kind == nodeFor) {
		c := n.children[0].code
		inner := c
		if c.calls(withMemo) {
			inner = c.value
		}
		if inner.kind == codeVNode {
			inner.vnode.isBlock = true
		}
		if inner.kind == codeVNode || inner.calls(renderSlot) {
			t.setKey(inner, key)
			return c
		}
	}
	return t.fragmentOf(n, key, n.element.kind != nodeTemplate && onlyBesideComments(n.children) != nil)
}

// checkKeys refuses branches that have the same key.
func (t *transformer) checkKeys(chain *node) {
	if len(chain.children) == 1 {
		return
	}
	type spelling struct {
		directive directive
		value     string
	}
	seen := map[spelling]bool{}
	for _, branch := range chain.children {
		key := branch.element.filledAttr("key")
		if key == nil {
			continue
		}
		if seen[spelling{key.directive, key.value}] {
			t.fail(key.span, "another branch of this v-if has the same key")
		}
		// Vue compares with the earlier key as it has rewritten it, so a name of the instance never matches.
		if key.directive == plain || branch.element.kind == nodeTemplate || t.isUnchanged(key.expr) {
			seen[spelling{key.directive, key.value}] = true
		}
	}
}

// isUnchanged reports whether an expression is an atom that goes into the code as it is written.
func (t *transformer) isUnchanged(e *expression) bool {
	return e.isAtom() && (len(e.bindings) == 0 || t.staysAsWritten(e.bindings[0]))
}
