package vue3

import (
	"slices"
	"strings"
)

// A transformer turns nodes into code. Each node keeps its own in node.code.
type transformer struct {
	*session
	components, directives registry
	hoists                 *code // the declarations for the top of the module
	cacheSize              int32
	temporaries            []string
	steps                  int

	// What is around the node that is being transformed.
	loops       []*loop
	inOnce      bool
	inStrings   bool // the server form is being written, and not its fallback to vnodes
	slotDepth   int  // how many v-slot with parameters
	inSlot      bool // for the server form: inside a slot's function, which has a _scopeId
	selectModel *expression

	props propsBuilder
}

// transform returns the body of the render function.
func (s *session) transform(root *node) *code {
	t := &s.transformer
	*t = transformer{session: s, components: t.components, directives: t.directives, hoists: s.joined(""), props: t.props}
	t.components.reset(s, "_component_", resolveComponent)
	t.directives.reset(s, "_directive_", resolveDirective)
	if !s.options.Server {
		return t.group(t.format("%%return %", t.components.declarations, t.directives.declarations, t.root(root)))
	}
	content := t.serverRoot(root)
	if len(t.temporaries) > 0 {
		content = t.group(t.raw("let "+strings.Join(t.temporaries, ", ")+";"), content)
	}
	return t.joined("", t.components.declarations, t.directives.declarations, content)
}

func (t *transformer) root(root *node) *code {
	switch children := root.children; {
	case len(children) == 0:
		return t.raw("null")
	case len(children) == 1 && children[0].kind == nodeText:
		return t.text(children[0])
	}
	t.visitAll(root.children)
	// Attributes fall through to a single root, so it cannot be cached.
	single := onlyBesideComments(root.children)
	t.cacheStatic(root, single != nil && single.isTag() && single.kind != nodeOutlet, false)
	if len(root.children) > 1 { // a run of them may have become one
		return t.fragmentOf(root, nil, onlyBesideComments(root.children) != nil)
	}
	c := root.children[0].code
	if c.kind == codeVNode {
		c.vnode.isBlock = true
	}
	return c
}

// onlyBesideComments returns the one node of a list that is no comment, or nil.
func onlyBesideComments(list []*node) *node {
	if single := only(list); single != nil && !slices.ContainsFunc(list, (*node).isWhitespace) {
		return single
	}
	return nil
}

// fragmentOf returns a block of the children of a node. Its key may be nil.
func (t *transformer) fragmentOf(n *node, key *code, isForComments bool) *code {
	v := vnode{tag: t.use(fragment), children: t.arrayOf(n.children), flag: stableFragment, isBlock: true}
	if key != nil {
		v.props = t.object(t.property("key", key))
	}
	if isForComments && t.options.Development {
		v.flag |= developmentRoot
	}
	return t.newVNode(n.span, v)
}

// arrayOf returns the array of nodes that have been visited.
func (t *transformer) arrayOf(list []*node) *code {
	c := t.array()
	c.list = t.codeLists.Take(len(list))
	for i, n := range list {
		c.list[i] = n.code
	}
	return c
}

// visitAll transforms nodes among which a <template v-slot> has no place.
func (t *transformer) visitAll(list []*node) {
	t.refuseSlots(list)
	for _, n := range list {
		t.visit(n)
	}
}

// maxSteps bounds the server form, which repeats the content of a slot for each component around it.
const maxSteps = 8_000_000

func (t *transformer) visit(n *node) {
	t.steps++
	if t.steps > maxSteps && t.options.Server {
		t.fail(span{}, "the template's components are nested too deeply for its size to be compiled for the server")
		n.code = t.raw("null")
		return
	}
	isOnce := t.enterOnce(n)
	switch n.kind {
	case nodeText:
		n.code = t.textVNode(n)
	case nodeComment:
		n.code = t.call(createCommentVNode, t.quoted(n.tag))
	case nodeIf:
		n.code = t.chain(n)
	case nodeFor:
		t.checkMemo(n, n.element)
		n.code = t.loop(n)
	case nodeOutlet:
		n.code = t.outlet(n)
	case nodeTemplate:
		t.inScopeOf(n, func() { t.visitAll(n.children) })
		n.code = t.raw("null")
	default:
		n.code = t.element(n)
		if !n.has(vFor) {
			t.checkMemo(n, n)
			n.code = t.memo(n, n.code)
		}
	}
	if isOnce {
		n.code = t.leaveOnce(n.code)
	}
}

// text returns the string that a run of text makes.
func (t *transformer) text(n *node) *code {
	if n.isPlainText() {
		return t.quoted(n.parts[0].text)
	}
	sum := t.joined(" + ")
	for _, part := range n.parts {
		if part.expr == nil {
			t.add(sum, t.quoted(part.text))
		} else {
			t.add(sum, t.call(toDisplayString, t.valueOf(part.expr)))
		}
	}
	return sum
}

func textConstancy(n *node) constancy {
	constant := literal
	for _, part := range n.parts {
		if part.expr != nil {
			constant = min(constant, part.expr.constant)
		}
	}
	return constant
}

func (t *transformer) textVNode(n *node) *code {
	switch {
	case n.isPlainText() && n.parts[0].text == " ":
		return t.call(createTextVNode)
	case textConstancy(n) == varies:
		return t.call(createTextVNode, t.text(n), t.number(int32(patchText)))
	}
	return t.call(createTextVNode, t.text(n))
}

// element transforms an element or a component.
func (t *transformer) element(n *node) *code {
	v := vnode{isComponent: n.kind == nodeComponent}
	holdsText := t.holdsText(n)
	switch {
	case v.isComponent:
		t.visitComponentChildren(n)
		v.tag = t.componentType(n)
	case holdsText:
		v.tag = t.quoted(n.tag)
	default:
		t.visitAll(n.children)
		v.tag = t.quoted(n.tag)
	}
	isDynamic := v.tag.calls(resolveDynamicComponent) // and so perhaps an element
	builtIn := v.tag.builtIn()
	v.mustBeBlock = !v.isComponent && startsNamespace(n.tag)
	v.isBlock = v.mustBeBlock || isDynamic || builtIn == teleport || builtIn == suspense
	t.checkVersion(n, builtIn)
	if attrs := t.attrsOf(n); len(attrs) > 0 {
		t.buildProps(n, attrs, isDynamic).applyTo(&v)
	}

	switch {
	case len(n.children) == 0:
	case holdsText:
		v.children = t.text(n.children[0])
		if textConstancy(n.children[0]) == varies {
			v.flag |= patchText
		}
	case !v.isComponent:
		v.children = t.arrayOf(n.children)
		n.content = v.children
	case builtIn == teleport, builtIn == keepAlive:
		t.rawChildren(n, &v)
	default:
		var isDynamic bool
		v.children, isDynamic = t.slots(n, (*transformer).slotFunction)
		if isDynamic {
			v.flag |= dynamicSlots
		}
	}
	v.needsPatch = v.needsPatch && v.flag&^needsHydration == 0
	return t.newVNode(n.span, v)
}

// startsNamespace reports whether the runtime must see a tag as a block, to create what is inside it rightly.
func startsNamespace(tag string) bool { return tag == "svg" || tag == "foreignObject" || tag == "math" }

// holdsText reports whether an element's content can be set as one string. A directive might add nodes of its own.
func (t *transformer) holdsText(n *node) bool {
	const others = 1<<vOnce | 1<<vMemo | 1<<vSlot | 1<<vIs | 1<<vCustom
	return n.kind == nodeElement && len(n.children) == 1 && n.children[0].kind == nodeText && n.directives&others == 0 && n.tag != "template"
}

// checkVersion refuses what the project's Vue would silently get wrong.
func (t *transformer) checkVersion(n *node, builtIn helper) {
	version := t.options.Version
	if n.kind == nodeElement && n.tag == "math" && version.before(4, 0) {
		t.fail(n.span, "MathML needs Vue 3.4, and this project has %s", version)
	}
	if builtIn == teleport && version.before(5, 0) && n.attr("defer") != nil {
		t.fail(n.attr("defer").span, "<Teleport defer> needs Vue 3.5, and this project has %s", version)
	}
}
