package vue3

import "slices"

// reserveCache returns a new index in the render cache.
func (t *transformer) reserveCache() *code {
	t.cacheSize++
	return t.number(t.cacheSize - 1)
}

// cached returns code that runs c once, and keeps its value in the render cache.
func (t *transformer) cached(c *code) *code {
	index := t.reserveCache()
	return t.format("_cache[%] || (_cache[%] = %)", index, index, c)
}

// hoisted moves code to the top of the module, and returns its name.
func (t *transformer) hoisted(c *code) *code {
	name := t.format("_hoisted_%", t.number(int32(len(t.hoists.list)+1)))
	t.add(t.hoists, t.format("const % = %;\n", name, c))
	return name
}

// cacheStatic changes the code of what is inside parent, so that what cannot change is made only once.
// A child that must stay a block, as the only one of a branch or a loop does, is not cached itself.
func (t *transformer) cacheStatic(parent *node, keepsBlock, inComponent bool) {
	if t.holdsText(parent) {
		return
	}
	isStatic := func(n *node) bool { return !keepsBlock && t.constancy(n) >= cacheable }
	count := 0
	for _, child := range parent.children {
		if isStatic(child) && child.kind != nodeComment {
			t.markCached(child)
			count++
			continue
		}
		if child.kind == nodeElement && (keepsBlock || t.constancy(child) == varies) {
			t.hoistProps(child.code.vnode)
		}
		if child.content != nil && child.isSlotContent() && (parent.code.vnode == nil || parent.code.vnode.children.calls(createSlots)) {
			child.content = nil // Vue caches a whole slot only where the component and its slots are plain
		}
		isBlock := (child.kind == nodeFor || child.kind == nodeBranch) && len(child.children) == 1
		t.cacheStatic(child, isBlock, inComponent || child.kind == nodeComponent)
	}

	asWhole := count == len(parent.children) && parent.content != nil && (parent.kind == nodeTemplate || parent.code.kind == codeVNode)
	if count == 0 && !asWhole {
		return
	}
	if !inComponent { // a slot can be rendered by hand, which must get real vnodes
		parent.children = t.stringifyRuns(parent.children, isStatic)
	}
	if asWhole {
		// The runtime changes the array that it is given, so each render gets a copy.
		*parent.content = *t.format("[...(%)]", t.cached(t.detach(parent.content)))
		return
	}
	for _, child := range parent.children {
		if isStatic(child) && child.kind != nodeComment {
			*child.code = *t.cached(t.detach(child.code))
		}
	}
}

func (t *transformer) markCached(n *node) {
	if n.kind == nodeElement {
		n.code.vnode.flag = isCached
		return
	}
	if len(n.code.list) == 0 {
		t.add(n.code, t.quoted(" "))
	}
	t.add(n.code, t.number(int32(isCached)))
}

// hoistProps moves the constant parts of an element that is not constant to the top of the module.
func (t *transformer) hoistProps(v *vnode) {
	if v == nil {
		return
	}
	if v.props != nil && (v.flag == 0 || v.flag == needsPatch || v.flag == patchText) && propsConstancy(v.props) >= cacheable {
		v.props = t.hoisted(v.props)
	}
	if v.dynamicProps != nil {
		v.dynamicProps = t.hoisted(v.dynamicProps)
	}
}

func propsConstancy(props *code) constancy {
	if props == nil {
		return literal
	}
	if props.kind != codeObject {
		return varies
	}
	constant := literal
	for _, p := range props.list {
		constant = min(constant, p.value.constant)
	}
	return constant
}

func (t *transformer) constancy(n *node) constancy {
	if !n.knowsConstant {
		n.knowsConstant = true
		switch n.kind {
		case nodeText:
			n.constant = textConstancy(n)
		case nodeComment:
			n.constant = literal
		case nodeElement:
			n.constant = t.elementConstancy(n)
		}
	}
	return n.constant
}

func (t *transformer) elementConstancy(n *node) constancy {
	v := n.code.vnode
	if v == nil || v.flag != 0 || v.isBlock && (!startsNamespace(n.tag) || hasBinding(n)) {
		return varies
	}
	constant := propsConstancy(v.props)
	for _, child := range n.children {
		if constant == varies {
			break
		}
		constant = min(constant, t.constancy(child))
	}
	if constant != varies {
		v.isBlock = false // nothing inside the <svg> is ever patched
	}
	return constant
}

// hasBinding reports whether a tag has a directive, or an attribute that is compiled as one.
func hasBinding(n *node) bool {
	return slices.ContainsFunc(n.attrs, func(a attribute) bool { return a.directive != plain || a.name == "style" && a.hasValue })
}
