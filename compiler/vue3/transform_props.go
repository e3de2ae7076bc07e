package vue3

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
)

// A propsBuilder turns the attributes of one tag into its props, and notes what about them can change.
type propsBuilder struct {
	*transformer
	el          *node
	isComponent bool
	isDynamic   bool // the tag is <component is>

	properties   []*code // of the object that is being filled
	sources      []*code // finished objects and v-bind="object", in the order in which they merge
	runtime      []runtimeDirective
	dynamicNames []string
	flag         patchFlag

	hasUnknownNames, hasLifecycle, hasPropModifier bool
	isBlock, mustBeBlock                           bool
}

// A runtimeDirective is a directive with a part at run time: one of Vue's, or else the user's.
type runtimeDirective struct {
	*attribute
	helper helper
}

// buildProps reads attributes. The builder is valid until the next call.
func (t *transformer) buildProps(el *node, attrs []attribute, isDynamic bool) *propsBuilder {
	b := t.newProps(el)
	b.isDynamic = isDynamic
	for i := range attrs {
		b.attribute(&attrs[i])
	}
	return b
}

func (t *transformer) newProps(el *node) *propsBuilder {
	b := &t.props
	*b = propsBuilder{
		transformer: t, el: el, isComponent: el.kind == nodeComponent,
		properties: b.properties[:0], sources: b.sources[:0], runtime: b.runtime[:0], dynamicNames: b.dynamicNames[:0],
	}
	return b
}

func (b *propsBuilder) attribute(a *attribute) {
	switch a.directive {
	case plain:
		b.plainAttribute(a)
	case vBind:
		b.bind(a)
	case vOn:
		b.on(a)
	case vModel:
		b.model(a)
	case vShow:
		b.show(a)
	case vHTML, vText:
		b.content(a)
	case vSlot:
		if !b.isComponent {
			b.failMisplacedSlot(a)
		}
	case vCustom:
		b.runtime = append(b.runtime, runtimeDirective{attribute: a})
		b.needBlockForHooks()
	}
}

// needBlockForHooks makes an element with children a block, so that its hooks run before theirs.
func (b *propsBuilder) needBlockForHooks() {
	if len(b.el.children) > 0 {
		b.isBlock = true
		b.mustBeBlock = true
	}
}

func (b *propsBuilder) plainAttribute(a *attribute) {
	value := b.quoted(a.value)
	switch a.name {
	case "is":
		if isComponentTag(b.el.tag) || strings.HasPrefix(a.value, "vue:") {
			return
		}
	case "style":
		if a.hasValue && b.el.kind != nodeOutlet {
			value = b.styleObject(a.value)
		}
	case "ref":
		b.hasLifecycle = true
		b.markLoopRef()
		if kind := b.options.Bindings[a.value]; b.options.Inline && (kind == BindingLet || kind == BindingRef || kind == BindingMaybeRef) {
			b.set(b.property("ref_key", value))
			value = b.raw(a.value)
		}
	}
	b.set(b.property(a.name, value))
}

func (t *transformer) styleObject(style string) *code {
	object := t.object()
	for _, d := range markup.Declarations(style) {
		t.add(object, t.property(d.Property, t.quoted(d.Value)))
	}
	object.constant = literal
	return object
}

// markLoopRef tells the runtime that a ref here collects a list.
func (b *propsBuilder) markLoopRef() {
	if b.inLoop() {
		b.set(b.property("ref_for", b.raw("true")))
	}
}

// set adds a property. Classes, styles and listeners add up; of any other name, the first wins.
func (b *propsBuilder) set(p *code) {
	var earlier *code
	if !p.isComputed() {
		earlier = named(b.properties, p.text)
	}
	switch {
	case earlier == nil:
		b.properties = append(b.properties, p)
	case p.text != "class" && p.text != "style" && !isListenerName(p.text):
	case earlier.value.kind == codeArray:
		b.add(earlier.value, p.value)
	default:
		earlier.value = b.array(earlier.value, p.value)
	}
}

// setBound adds a property that a directive has made, and notes what the runtime must compare.
func (b *propsBuilder) setBound(p *code, changes bool) {
	b.set(p)
	name := p.text
	if p.isComputed() {
		b.hasUnknownNames = true
		return
	}
	switch {
	case name == "ref", isVNodeHook(name):
		b.hasLifecycle = true
	case !isListenerName(name), b.isComponent && !b.isDynamic:
	case name != "onUpdate:modelValue" && !strings.EqualFold(name, "onClick"): // hydration always attaches those
		b.flag |= needsHydration
	}
	if !changes || name == "ref" || name == "key" {
		return
	}
	switch name {
	case "class":
		b.flag |= patchClass
	case "style":
		b.flag |= patchStyle
	}
	if (b.isComponent || name != "class" && name != "style") && !slices.Contains(b.dynamicNames, name) {
		b.dynamicNames = append(b.dynamicNames, name)
	}
}

func isListenerName(name string) bool {
	return len(name) > 2 && name[0] == 'o' && name[1] == 'n' && name[2]-'a' >= 26
}

func isVNodeHook(name string) bool {
	switch name {
	case "onVnodeBeforeMount", "onVnodeMounted", "onVnodeBeforeUpdate", "onVnodeUpdated", "onVnodeBeforeUnmount", "onVnodeUnmounted":
		return true
	}
	return false
}

// finishObject makes a source of the properties so far.
func (b *propsBuilder) finishObject() {
	if len(b.properties) > 0 {
		b.sources = append(b.sources, b.object(b.properties...))
		b.properties = b.properties[:0]
	}
}

// addSource merges in an object whose names are only known at run time.
func (b *propsBuilder) addSource(object *code) {
	b.finishObject()
	b.sources = append(b.sources, object)
	b.hasUnknownNames = true
}

// merged returns the props, or nil if there are none.
func (b *propsBuilder) merged() *code {
	b.finishObject()
	switch {
	case len(b.sources) == 0:
		return nil
	case len(b.sources) > 1:
		return b.call(mergeProps, b.sources...)
	case b.options.Server:
		return b.sources[0]
	}
	return b.normalized(b.sources[0])
}

// normalized turns classes and styles into the form that the runtime compares, as mergeProps would.
func (b *propsBuilder) normalized(props *code) *code {
	switch props.kind {
	case codeCall:
		return props
	case codeExpression:
		return b.call(normalizeProps, b.call(guardReactiveProps, props))
	}
	if slices.ContainsFunc(props.list, func(p *code) bool { return p.isComputed() && !p.isListener }) {
		return b.call(normalizeProps, props)
	}
	wrap := func(p *code, h helper) {
		constant := p.value.constant
		p.value = b.call(h, p.value)
		p.value.constant = constant
	}
	if class := named(props.list, "class"); class != nil && class.value.kind != codeString {
		wrap(class, normalizeClass)
	}
	if style := named(props.list, "style"); style != nil && (b.flag&patchStyle != 0 || isArray(style.value)) {
		wrap(style, normalizeStyle)
	}
	return props
}

func isArray(c *code) bool {
	return c.kind == codeArray || c.kind == codeExpression && strings.HasPrefix(strings.TrimLeft(c.expr.Code, spaces), "[")
}

// applyTo gives a vnode its props, its directives and the flags for both.
func (b *propsBuilder) applyTo(v *vnode) {
	v.props = b.merged()
	v.flag = b.flag
	if len(b.dynamicNames) > 0 {
		v.dynamicProps = b.quotedList(b.dynamicNames)
		v.flag |= patchProps
	}
	if b.isComponent {
		v.flag &^= patchClass | patchStyle
	}
	if b.hasUnknownNames {
		v.flag = patchAllProps
	}
	if b.hasPropModifier {
		v.flag |= needsHydration
	}
	v.needsPatch = v.flag&^needsHydration == 0 && (b.hasLifecycle || len(b.runtime) > 0)
	if v.needsPatch && !b.isBlock {
		v.flag |= needsPatch
	}
	v.isBlock = v.isBlock || b.isBlock
	v.mustBeBlock = v.mustBeBlock || b.mustBeBlock
	if len(b.runtime) > 0 {
		v.directives = b.array()
		for _, d := range b.runtime {
			b.add(v.directives, b.directiveArguments(d))
		}
	}
}

// directiveArguments returns [directive, value, argument, modifiers], as far as they are given.
func (t *transformer) directiveArguments(d runtimeDirective) *code {
	var parts [4]*code
	if d.helper != noHelper {
		parts[0] = t.use(d.helper)
	} else {
		parts[0] = t.fromSetup("v-" + d.name)
	}
	if parts[0] == nil {
		parts[0] = t.directives.variable(d.name)
	}
	if d.hasExpression() {
		parts[1] = t.valueOf(d.expr)
	}
	if d.hasArg() {
		parts[2] = t.argument(d.attribute)
	}
	if d.modifiers != "" {
		parts[3] = t.flags(d.modifierList())
	}
	list := parts[:]
	for list[len(list)-1] == nil {
		list = list[:len(list)-1]
	}
	for i, c := range list {
		if c == nil {
			list[i] = t.raw("void 0")
		}
	}
	return t.array(list...)
}

// argument returns a directive's argument as a value.
func (t *transformer) argument(a *attribute) *code {
	if a.dynamicArg != nil {
		return t.valueOf(a.dynamicArg)
	}
	return t.quoted(a.arg)
}
