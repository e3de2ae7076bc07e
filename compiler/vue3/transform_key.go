package vue3

// setKey gives a vnode, or a call that makes one, the key of its branch or its loop. A key of its own wins.
func (t *transformer) setKey(c, key *code) {
	switch {
	case c.kind == codeVNode:
		c.vnode.props = t.withKey(c.vnode.props, key)
	case c.calls(renderSlot) && t.options.Version.before(5, 49): // which may not take the key as an argument
		t.padArguments(c, 3)
		if c.list[2].kind == codeRaw {
			c.list[2] = nil
		}
		c.list[2] = t.withKey(c.list[2], key)
	case len(c.list) > 2 && hasKey(c.list[2]):
	default:
		t.padArguments(c, 5)
		c.list = c.list[:5]
		t.add(c, key)
	}
}

// padArguments lengthens a call of renderSlot with the defaults of its arguments.
func (t *transformer) padArguments(call *code, count int) {
	if len(call.list) == 2 && count > 2 {
		t.add(call, t.raw("{}"))
	}
	for len(call.list) < count {
		t.add(call, t.raw("undefined"))
	}
}

func hasKey(props *code) bool {
	if props.calls(normalizeProps) {
		props = props.list[0]
	}
	return props.kind == codeObject && named(props.list, "key") != nil
}

func (t *transformer) withKey(props, key *code) *code {
	switch {
	case props == nil:
		return t.object(t.property("key", key))
	case props.calls(normalizeProps):
		props.list[0] = t.withKey(props.list[0], key)
	case props.calls(guardReactiveProps):
		return t.withKey(props.list[0], key)
	case props.calls(mergeProps) && props.list[0].kind == codeObject:
		t.withKey(props.list[0], key)
	case props.calls(mergeProps):
		t.prepend(props, t.withKey(nil, key))
	case props.kind != codeObject:
		return t.call(mergeProps, t.withKey(nil, key), props)
	case !hasKey(props):
		t.prepend(props, t.property("key", key))
	}
	return props
}
