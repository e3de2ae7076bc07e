package vue3

import (
	"cmp"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

func (t *transformer) serverComponent(n *node, at placement) *code {
	component := t.componentType(n)
	t.checkVersion(n, component.builtIn())
	if component.builtIn() != noHelper {
		var c *code
		t.inScopeOf(n, func() { c = t.serverBuiltIn(n, component.builtIn(), at) })
		return c
	}

	wasInSlot := t.inSlot
	t.inSlot = true
	t.inScopeOf(n, func() { t.serverVisit(n.children, placement{inSlot: true}) })
	t.inSlot = wasInSlot
	slots := t.raw("null")
	if len(n.children) > 0 {
		slots, _ = t.slots(n, (*transformer).serverSlotFunction)
	}
	isDynamic := component.calls(resolveDynamicComponent)
	props := cmp.Or(t.serverProps(t.buildProps(n, n.attrs, isDynamic)), t.raw("null"))

	c := t.call(ssrRenderComponent, component, props, slots, t.raw("_parent"))
	if isDynamic {
		c = t.call(ssrRenderVNode, t.raw("_push"), t.call(createVNode, component, props, slots), t.raw("_parent"))
	}
	if t.inSlot {
		t.add(c, t.raw("_scopeId"))
	}
	if isDynamic {
		return c
	}
	return t.format("_push(%)", c)
}

// serverProps returns props with those that the directives add on the server, or nil.
func (t *transformer) serverProps(b *propsBuilder) *code {
	b.finishObject()
	if len(b.sources) == 1 && b.sources[0].calls(toHandlers) { // Vue passes a lone v-on="object" as it is
		b.sources[0] = b.sources[0].list[0]
	}
	for _, d := range b.runtime {
		arguments := t.directiveArguments(d)
		t.prepend(arguments, t.raw("_ctx"))
		b.addSource(t.call(ssrGetDirectiveProps, arguments.list...))
	}
	return b.merged()
}

// serverSlotFunction returns a slot that pushes strings or, for a component with a render function of its own, returns vnodes.
func (t *transformer) serverSlotFunction(s slot) *code {
	if s.head != nil && s.head.hasExpression() && !isOneParameter(s.head.expr.Code) { // _push must be the second
		t.fail(s.head.expr.span, "on the server, a slot takes one name or pattern, with no comma after it and no ... before it")
	}
	pushes := t.body(t.groupOf(s.content))
	content := t.joinTexts(s.content)
	t.inStrings = false
	for _, n := range content {
		t.visit(n)
	}
	t.inStrings = true
	const function = "(%, _push, _parent, _scopeId) => {\nif (_push) % else {\nreturn %\n}\n}"
	return t.call(withCtx, t.format(function, t.slotParameters(s, "_"), pushes, t.arrayOf(content)))
}

func isOneParameter(code string) bool {
	tokens, _ := js.Scan(code, 0) // the parser has reported any fault
	whole := js.Range{To: len(tokens.List)}
	return tokens.Type(0) != syntax.EllipsisToken && tokens.Find(whole, syntax.CommaToken) == whole.To
}

// joinTexts joins the texts of a default slot between which a <template v-slot> stood.
func (t *transformer) joinTexts(list []*node) []*node {
	joined := t.nodeLists.Take(len(list))[:0]
	for _, n := range list {
		last := len(joined) - 1
		switch {
		case n.kind != nodeText:
			joined = append(joined, n)
		case last >= 0 && joined[last].kind == nodeText:
			joined[last].parts = append(joined[last].parts, n.parts...)
		default:
			text := t.newNode(nodeText, n.span)
			text.parts = n.parts
			joined = append(joined, text)
		}
	}
	return joined
}

func (t *transformer) serverBuiltIn(n *node, component helper, at placement) *code {
	switch component {
	case teleport:
		return t.serverTeleport(n)
	case suspense:
		return t.serverSuspense(n)
	case transitionGroup:
		return t.serverTransitionGroup(n)
	}
	c := t.group()
	if at.inSlot {
		t.add(c, t.markup("")) // a slot that pushes nothing would give way to its fallback
	}
	if component != transition {
		t.add(c, t.builtInContent(n.children, placement{}))
		return c
	}
	children := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child.kind == nodeComment })
	content := t.builtInContent(children, placement{isFlat: true, inTransition: true})
	if n.attr("appear") != nil { // the browser shows it once the transition can run
		content = t.group(t.markup("<template>"), content, t.markup("</template>"))
	}
	t.add(c, content)
	return c
}

// builtInContent transforms the children of a component that only passes them on, as its default slot or not.
func (t *transformer) builtInContent(children []*node, at placement) *code {
	if template := only(children); template != nil && template.isSlotContent() && template.condition() == nil && !template.has(vFor) {
		children = template.children
	}
	return t.serverNodes(children, at)
}

func (t *transformer) serverTeleport(n *node) *code {
	content := t.body(t.serverNodes(n.children, placement{}))
	target := n.filledAttr("to")
	if target == nil {
		t.fail(n.span, `<%s> needs a "to" attribute`, n.tag)
		return content
	}
	disabled := t.raw("false")
	if a := n.attr("disabled"); a != nil && a.directive == plain {
		disabled = t.raw("true")
	} else if a != nil {
		disabled = t.valueOf(a.expr)
	}
	return t.call(ssrRenderTeleport, t.raw("_push"), t.format("(_push) => %", content), t.attrValue(target), disabled, t.raw("_parent"))
}

func (t *transformer) serverSuspense(n *node) *code {
	if len(n.children) == 0 {
		return t.group()
	}
	t.serverVisit(n.children, placement{})
	slots, _ := t.slots(n, func(t *transformer, s slot) *code { return t.format("() => %", t.body(t.groupOf(s.content))) })
	return t.call(ssrRenderSuspense, t.raw("_push"), slots)
}

func (t *transformer) serverTransitionGroup(n *node) *code {
	content := t.builtInContent(n.children, placement{isFlat: true, dropsComments: true, inTransition: true})
	tag := n.filledAttr("tag")
	if tag == nil {
		return t.marked(content)
	}
	name := t.markup(tag.value)
	if tag.directive == vBind {
		name = t.embed(t.valueOf(tag.expr))
	}
	b := t.newProps(n)
	for i := range n.attrs {
		if a := &n.attrs[i]; a != tag {
			b.attribute(a)
		}
	}
	c := t.group(t.markup("<"), name)
	if props := t.serverProps(b); props != nil {
		t.add(c, t.embed(t.call(ssrRenderAttrs, props)))
	}
	t.add(c, t.scopeMarkup(), t.markup(">"), content, t.markup("</"), name, t.markup(">"))
	return c
}

func (t *transformer) scopeMarkup() *code {
	if t.options.ScopeID == "" {
		return t.group()
	}
	return t.group(t.markup(" "), t.markup(t.options.ScopeID))
}
