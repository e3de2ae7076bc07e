package vue3

import "slices"

// A loop is a v-for that the transformer is inside.
type loop struct {
	isOfSlots bool // it stands on <template v-slot>
	// needsCache says that each item needs a cache of its own, for a v-once inside it.
	needsCache bool
}

func (t *transformer) inLoop() bool {
	return slices.ContainsFunc(t.loops, func(l *loop) bool { return !l.isOfSlots })
}

// looping runs visit inside a loop.
func (t *transformer) looping(l *loop, visit func()) {
	t.loops = append(t.loops, l)
	visit()
	t.loops = t.loops[:len(t.loops)-1]
}

func (t *transformer) loop(n *node) *code {
	var state loop
	t.looping(&state, func() { t.visitAll(n.children) })

	el := n.element
	var key *code
	if a := el.filledAttr("key"); a != nil {
		key = t.attrValue(a)
	}
	items := t.valueOf(n.head.expr)
	isStable := items.constant != varies
	v := vnode{tag: t.use(fragment), flag: unkeyedFragment, isBlock: true, isUntracked: !isStable}
	if isStable {
		v.flag = stableFragment
	} else if el.attr("key") != nil {
		v.flag = keyedFragment
	}

	item := t.loopItem(n, key, isStable)
	if t.memoOf(el) == nil && !state.needsCache {
		v.children = t.call(renderList, items, t.format("(%) => {\nreturn %\n}", t.loopParameters(n.head, 0), item))
	} else {
		v.children = t.rememberingLoop(n, item, key, state.needsCache)
	}
	return t.newVNode(n.span, v)
}

// loopItem returns the vnode of one item.
func (t *transformer) loopItem(n *node, key *code, isStable bool) *code {
	isTemplate := n.element.kind == nodeTemplate
	for _, child := range n.children {
		if own := child.filledAttr("key"); isTemplate && own != nil {
			t.failWith("Move it to the <template>.", own.span, "the key of <template v-for> cannot stand on a child")
		}
	}
	if len(n.children) != 1 || !n.children[0].isTag() || n.children[0].isOnce { // the key must stay outside of what is kept
		return t.fragmentOf(n, key, false)
	}
	item := n.children[0].code
	if isTemplate && key != nil && item.kind != codeRaw {
		t.setKey(item, key)
	}
	if v := item.vnode; v != nil {
		v.isBlock = !isStable || v.mustBeBlock
		if !v.isBlock && v.needsPatch {
			v.flag |= needsPatch
		}
	}
	return item
}

// loopParameters returns the aliases of a v-for, and at least count parameters.
func (t *transformer) loopParameters(head *attribute, count int) *code {
	for i, alias := range head.aliases {
		if alias != nil {
			count = max(count, i+1)
		}
	}
	parameters := t.joined(", ")
	for i := range count {
		if i < len(head.aliases) && head.aliases[i] != nil {
			t.add(parameters, t.valueOf(head.aliases[i]))
		} else {
			t.add(parameters, t.raw("___"[:i+1]))
		}
	}
	return parameters
}

// rememberingLoop returns a call of renderList that hands each item the vnode that stood in its place before.
func (t *transformer) rememberingLoop(n *node, item, key *code, needsCache bool) *code {
	el := n.element
	memo := t.memoOf(el)
	isSameItem := t.raw("_cached && _cached.el")
	if key != nil {
		isSameItem = t.format("% && _cached.key === (%)", isSameItem, key)
	}
	body := t.joined(";\n")
	if memo != nil {
		t.add(body, t.format("const _memo = (%)", t.valueOf(memo.expr)))
		t.add(body, t.format("if (% && %(_cached, _memo)) return _cached", isSameItem, t.use(isMemoSame)))
	}
	cache := t.raw("_cache")
	if needsCache {
		cache = t.itemCache(len(t.loops))
		t.add(body, t.format("const % = % && _cached.once || []", t.itemCache(len(t.loops)+1), isSameItem))
	}
	t.add(body, t.format("const _item = %", item))
	if memo != nil {
		t.add(body, t.raw("_item.memo = _memo"))
	}
	if needsCache {
		t.add(body, t.format("_item.once = %", t.itemCache(len(t.loops)+1)))
	}
	function := t.format("(%, _cached) => {\n%;\nreturn _item\n}", t.loopParameters(n.head, 3), body)
	list := t.call(renderList, t.valueOf(n.head.expr), function, cache, t.reserveCache())

	// Vue also treats the element as it would without the loop, and then drops the result.
	// That still makes it a block, takes an index, and keeps its children from being cached as one.
	if el.kind == nodeTemplate && memo != nil {
		t.reserveCache()
	} else if len(n.children) == 1 {
		el.code = t.memo(el, item)
	}
	return list
}
