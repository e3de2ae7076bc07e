package vue3

import (
	"cmp"
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// This file and its siblings hold the server form: statements that push strings of markup.

func (t *transformer) markup(text string) *code { return t.newCode(codeMarkup, text, nil) }

func (t *transformer) embed(value *code) *code {
	c := t.newCode(codeEmbed, "", nil)
	c.value = value
	return c
}

func (t *transformer) group(list ...*code) *code { return t.newCode(codeGroup, "", list) }

func (t *transformer) body(content *code) *code { return t.format("{\n%}", t.group(content)) }

// A placement says what the parent of some nodes does with them in the browser, which hydration must match.
type placement struct {
	// isFlat says that the parent flattens fragments, so that lists and branches get no markers.
	isFlat bool
	// dropsComments says that it also drops comments, those that stand for a false v-if included.
	dropsComments bool
	// inTransition says that a <slot> here is the one child of a transition.
	inTransition bool
	// inSlot says that the nodes are the whole content of a slot.
	inSlot bool
}

func (t *transformer) serverRoot(root *node) *code {
	t.inStrings = true
	t.passAttrs(root)
	variables := t.group()
	if t.options.CSSVars != "" {
		e := t.expression(t.options.CSSVars, span{}, js.Value)
		t.resolveExpression(e)
		t.add(variables, t.format("const _cssVars = { style: % }", t.valueOf(e)))
		t.passVariables(root)
	}
	content := t.serverNodes(root.children, placement{})
	if len(root.children) > 1 {
		content = t.marked(content)
	}
	return t.group(variables, content)
}

// marked puts content between the comments that hydration takes for the ends of a fragment.
func (t *transformer) marked(content *code) *code {
	return t.group(t.markup("<!--[-->"), content, t.markup("<!--]-->"))
}

// bindObject adds v-bind="name" to an element or a component.
func (t *transformer) bindObject(el *node, name string) {
	if el.kind == nodeElement || el.kind == nodeComponent {
		el.attrs = append(slices.Clip(el.attrs), attribute{directive: vBind, expr: t.generated(name, el.span)})
	}
}

// passAttrs binds the attributes that fall through to the root element, or to that of each branch.
func (t *transformer) passAttrs(root *node) {
	single := only(root.children)
	switch {
	case single == nil:
	case single.kind == nodeIf:
		for _, branch := range single.children {
			t.passAttrsToOnly(branch.children)
		}
	case single.kind == nodeComponent && (builtIn(single.tag) == transition || builtIn(single.tag) == keepAlive):
		t.passAttrsToOnly(single.children)
	default:
		t.bindObject(single, "_attrs")
	}
}

func (t *transformer) passAttrsToOnly(list []*node) {
	single := only(list)
	if single != nil && single.kind == nodeIf && len(single.children) == 1 {
		single = single.element
	}
	if single != nil && !single.has(vFor) {
		t.bindObject(single, "_attrs")
	}
}

// passVariables binds the CSS variables to each element at the top of the component's markup.
func (t *transformer) passVariables(parent *node) {
	for _, n := range parent.children {
		isTransparent := builtIn(n.tag) != noHelper && builtIn(n.tag) != transitionGroup
		if n.kind == nodeElement || n.kind == nodeComponent && !isTransparent {
			t.bindObject(n, "_cssVars")
		} else if n.kind != nodeOutlet {
			t.passVariables(n)
		}
	}
}

// serverNodes transforms nodes among which a <template v-slot> has no place.
func (t *transformer) serverNodes(list []*node, at placement) *code {
	t.refuseSlots(list)
	t.serverVisit(list, at)
	return t.groupOf(list)
}

func (t *transformer) groupOf(list []*node) *code {
	c := t.arrayOf(list)
	c.kind = codeGroup
	return c
}

func (t *transformer) serverVisit(list []*node, at placement) {
	model := t.selectModel
	for i, n := range list {
		if n.isTag() && n.tag != "option" && n.tag != "optgroup" {
			t.selectModel = nil
		}
		switch n.kind {
		case nodeText:
			n.code = t.serverText(n.parts...)
		case nodeComment:
			n.code = t.group()
			if !at.dropsComments {
				n.code = t.markup("<!--" + n.tag + "-->")
			}
		case nodeIf:
			n.code = t.serverChain(n, at)
		case nodeFor:
			n.code = t.serverLoop(n, at)
		case nodeOutlet:
			n.code = t.serverOutlet(n, at.inTransition && isOnlyTag(list, i))
		case nodeTemplate:
			t.inScopeOf(n, func() { n.code = t.serverNodes(n.children, placement{inSlot: at.inSlot}) })
		case nodeComponent:
			n.code = t.serverComponent(n, at)
		default:
			n.code = t.serverElement(n)
		}
		t.selectModel = model
	}
}

// isOnlyTag is Vue's test for a <slot> that is alone in a transition. It overlooks chains and loops before the slot.
func isOnlyTag(list []*node, index int) bool {
	for i := index - 1; i >= 0; i-- {
		if list[i].isTag() {
			return false
		}
	}
	return !slices.ContainsFunc(list[index+1:], func(n *node) bool { return n.kind != nodeText && n.kind != nodeComment })
}

func (t *transformer) serverText(parts ...textPart) *code {
	c := t.group()
	for _, part := range parts {
		if part.expr == nil {
			t.add(c, t.markup(escapeHTML(part.text)))
		} else {
			t.add(c, t.embed(t.call(ssrInterpolate, t.valueOf(part.expr))))
		}
	}
	return c
}

func (t *transformer) serverChain(n *node, at placement) *code {
	t.checkKeys(n)
	chain := t.joined(" else ")
	for _, branch := range n.children {
		list := branch.children
		content := t.serverNodes(list, placement{inTransition: at.inTransition && len(list) > 0 && list[0].kind == nodeOutlet})
		if !at.isFlat && (len(list) != 1 || !list[0].isTag() && list[0].kind != nodeFor) {
			content = t.marked(content)
		}
		if branch.head.directive == vElse {
			t.add(chain, t.body(content))
			return chain
		}
		t.add(chain, t.format("if (%) %", t.valueOf(branch.head.expr), t.body(content)))
	}
	if !at.dropsComments {
		t.add(chain, t.body(t.markup("<!---->")))
	}
	return chain
}

func (t *transformer) serverLoop(n *node, at placement) *code {
	var content *code
	t.looping(&loop{}, func() { content = t.serverNodes(n.children, placement{}) })
	if !at.isFlat && (len(n.children) != 1 || !n.children[0].isTag()) {
		content = t.marked(content)
	}
	list := t.call(ssrRenderList, t.valueOf(n.head.expr), t.format("(%) => %", t.loopParameters(n.head, 0), t.body(content)))
	if at.isFlat {
		return list
	}
	return t.marked(list)
}

func (t *transformer) serverOutlet(n *node, inTransition bool) *code {
	name, props := t.outletArguments(n)
	fallback := t.raw("null")
	if len(n.children) > 0 {
		fallback = t.format("() => %", t.body(t.serverNodes(n.children, placement{})))
	}
	c := t.call(ssrRenderSlot, t.raw("_ctx.$slots"), name, cmp.Or(props, t.raw("{}")), fallback, t.raw("_push, _parent"))

	var scopeID *code
	if t.options.ScopeID != "" && t.options.Slotted {
		scopeID = t.quoted(t.options.ScopeID + "-s")
	} else if inTransition {
		scopeID = t.raw("null")
	}
	switch {
	case t.inSlot && scopeID != nil:
		t.add(c, t.format("% + _scopeId", scopeID))
	case t.inSlot:
		t.add(c, t.raw("_scopeId"))
	case scopeID != nil:
		t.add(c, scopeID)
	}
	if inTransition {
		c.text = string(ssrRenderSlotInner)
		t.add(c, t.raw("true"))
	}
	return c
}
