package vue3

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/js"
)

// A registry lists the components or the directives that the render function looks up by name.
type registry struct {
	*session
	prefix       string // of its variables
	resolver     helper
	declarations *code
	variables    map[string]string // by name
	taken        map[string]bool
}

func (r *registry) reset(s *session, prefix string, resolver helper) {
	clear(r.variables)
	clear(r.taken)
	*r = registry{s, prefix, resolver, s.joined(""), r.variables, r.taken}
}

// variable returns the variable that holds what a name stands for.
func (r *registry) variable(name string) *code {
	if variable, ok := r.variables[name]; ok {
		return r.raw(variable)
	}
	if r.variables == nil {
		r.variables = map[string]string{}
		r.taken = map[string]bool{}
	}
	spelled := append(make([]byte, 0, 64), r.prefix...)
	for _, c := range name {
		switch {
		case c == '-':
			spelled = append(spelled, '_')
		case c < utf8.RuneSelf && names.IsWordByte(byte(c)):
			spelled = append(spelled, byte(c))
		default:
			spelled = strconv.AppendInt(spelled, int64(c), 10)
		}
	}
	variable := string(spelled)
	if r.taken[variable] { // as by both a-b and a_b
		variable += "$" + strconv.Itoa(len(r.variables))
	}
	r.taken[variable] = true
	r.variables[name] = variable
	lookUp := r.call(r.resolver, r.quoted(name))
	if r.resolver == resolveComponent && r.isOwnName(name) {
		r.add(lookUp, r.raw("true"))
	}
	r.add(r.declarations, r.format("const % = %;\n", r.raw(variable), lookUp))
	return r.raw(variable)
}

// builtIn returns the component of Vue's that a component's type is, or noHelper.
func (c *code) builtIn() helper {
	if c.kind == codeHelper {
		return helper(c.text)
	}
	return noHelper
}

// componentType returns the code for the component that a tag stands for.
func (t *transformer) componentType(n *node) *code {
	if is := n.filledAttr("is"); is != nil && isComponentTag(n.tag) {
		return t.call(resolveDynamicComponent, t.attrValue(is))
	}
	name := n.componentName()
	if h := builtIn(name); h != noHelper {
		return t.use(h)
	}
	if c := t.fromSetup(name); c != nil {
		return c
	}
	if owner, members, ok := strings.Cut(name, "."); ok {
		if c := t.fromSetup(owner); c != nil {
			return t.members(c, members)
		}
	}
	return t.components.variable(name)
}

func (t *transformer) members(owner *code, path string) *code {
	c := t.joined("", owner)
	for member := range strings.SplitSeq(path, ".") {
		if js.IsWord(member) {
			t.add(c, t.format(".%", t.raw(member)))
		} else {
			t.add(c, t.format("[%]", t.quoted(member)))
		}
	}
	return c
}

// isOwnName reports whether a tag is named like the component's file.
func (s *session) isOwnName(tag string) bool {
	file := s.options.Filename
	file = file[strings.LastIndexAny(file, `/\`)+1:]
	file, _, _ = strings.Cut(file, "?")
	dot := strings.LastIndexByte(file, '.')
	return dot > 0 && names.Pascalize(file[:dot]) == names.Pascalize(tag)
}

// setupPreference ranks the kinds of binding that a tag or a directive can refer to. The highest wins.
var setupPreference = [...]int{
	BindingConst: 8, BindingReactive: 7, BindingLiteral: 6, BindingLet: 5, BindingRef: 4, BindingMaybeRef: 3,
	BindingProp: 2, BindingPropAlias: 1,
}

// fromSetup returns the binding of <script setup> that is spelled name, myName or MyName, or nil.
func (t *transformer) fromSetup(name string) *code {
	if !t.options.ScriptSetup {
		return nil
	}
	kind := t.options.Bindings[name]
	found := name
	var buffer [64]byte
	for _, capital := range [...]bool{false, true} {
		spelled := names.AppendCamelized(buffer[:0], name, capital)
		if string(spelled) == name {
			continue
		}
		if other := t.options.Bindings[string(spelled)]; setupPreference[other] > setupPreference[kind] {
			kind, found = other, string(spelled)
		}
	}
	if kind == BindingPropAlias {
		kind, found = BindingProp, t.options.PropKeys[found]
	}
	switch {
	case setupPreference[kind] == 0:
		return nil
	case kind == BindingProp && t.options.Inline:
		return t.call(unref, t.format("__props[%]", t.quoted(found)))
	case kind == BindingProp:
		return t.call(unref, t.format("$props[%]", t.quoted(found)))
	case !t.options.Inline:
		return t.format("$setup[%]", t.quoted(found))
	case kind == BindingConst, kind == BindingReactive, kind == BindingLiteral:
		return t.raw(found)
	}
	return t.call(unref, t.raw(found))
}

func (t *transformer) visitComponentChildren(n *node) {
	if builtIn(n.tag) == transition && len(n.children) > 0 {
		n.children = slices.DeleteFunc(slices.Clone(n.children), (*node).isFiller)
		if t.options.Development && len(n.children) > 0 && !rendersOne(n.children) {
			t.fail(spanOfAll(n.children), "<%s> needs exactly one element or component inside it", n.tag)
		}
	}
	t.inScopeOf(n, func() {
		for _, child := range n.children {
			t.visit(child)
		}
	})
}

// rendersOne reports whether nodes make a single vnode, whichever branches are taken.
func rendersOne(list []*node) bool {
	single := only(list)
	if single == nil || single.kind == nodeFor {
		return false
	}
	return single.kind != nodeIf || !slices.ContainsFunc(single.children, func(branch *node) bool { return !rendersOne(branch.children) })
}

// attrsOf returns a tag's attributes, with the one that tells <Transition> that its child has v-show.
func (t *transformer) attrsOf(n *node) []attribute {
	if n.kind == nodeComponent && len(n.children) > 0 && n.children[0].has(vShow) && builtIn(n.tag) == transition {
		return append(slices.Clip(n.attrs), attribute{name: "persisted"})
	}
	return n.attrs
}

// rawChildren gives <Teleport> and <KeepAlive> their children, which are not slots.
func (t *transformer) rawChildren(n *node, v *vnode) {
	for _, child := range n.children {
		if child.isSlotContent() {
			t.fail(child.find(vSlot).span, "<%s> has no slots", n.tag)
		}
	}
	v.children = t.arrayOf(n.children)
	if v.tag.builtIn() != keepAlive {
		return
	}
	v.isBlock = true
	v.flag |= dynamicSlots
	if t.options.Development && len(n.children) > 1 {
		t.fail(spanOfAll(n.children), "<%s> needs exactly one component inside it", n.tag)
	}
}
