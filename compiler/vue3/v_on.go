package vue3

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/js"
)

// hasStatements is Vue's test for a handler that is a function body and not an expression.
func hasStatements(handler string) bool { return strings.IndexByte(handler, ';') >= 0 }

// isMethodHandler reports whether a handler names a function, as in @click="form.save".
func isMethodHandler(a *attribute) bool { return a.expr.IsPlace && !hasStatements(a.value) }

// isInlineHandler reports whether a handler is code to run, as in @click="save($event)".
func isInlineHandler(a *attribute) bool { return !isMethodHandler(a) && a.expr.Shape != js.Function }

func (b *propsBuilder) on(a *attribute) {
	if b.inStrings && (b.el.kind == nodeElement || builtIn(b.el.tag) == transitionGroup) { // markup has no listeners
		return
	}
	if !a.hasArg() {
		listeners := b.call(toHandlers, b.valueOf(a.expr))
		if !b.isComponent {
			b.add(listeners, b.raw("true")) // keep the case of the names
		}
		b.addSource(listeners)
		return
	}
	if strings.HasPrefix(a.arg, "vue:") && names.Camelize(a.arg) == "vue:beforeUpdate" {
		b.needBlockForHooks()
	}
	handler, isCached := b.handler(a)
	listener := b.property("", handler)
	if a.dynamicArg != nil {
		b.add(listener, b.call(toHandlerKey, b.valueOf(a.dynamicArg)))
		listener.isListener = true
	} else {
		listener.text = b.listenerName(a)
	}
	guards := 0
	if !b.inStrings {
		guards = b.applyModifiers(listener, a.modifierList())
	}
	if isCached {
		listener.value = b.cached(listener.value)
	}
	if a.dynamicArg != nil {
		b.addSource(b.object(listener))
		return
	}
	isConstant := a.hasExpression() && a.expr.constant != varies && guards < 2
	b.setBound(listener, !isCached && !isConstant)
}

func (b *propsBuilder) listenerName(a *attribute) string {
	event := a.arg
	if strings.HasPrefix(event, "vnode") && b.options.Development && !b.options.Version.before(4, 0) {
		b.failWith("Write @vue:mounted for @vnode-mounted.", a.nameSpan(), "Vue 3.4 has removed the @vnode-* hooks")
	}
	if hook, ok := strings.CutPrefix(event, "vue:"); ok {
		event = "vnode-" + hook
	}
	// The events of a custom element can have capitals, which must stay.
	if b.el.kind == nodeElement && !strings.HasPrefix(event, "vnode") && strings.ContainsFunc(event, func(r rune) bool { return r >= 'A' && r <= 'Z' }) {
		return "on:" + event
	}
	return string(names.AppendCamelized(append(make([]byte, 0, 64), "on"...), event, true))
}

// canCacheHandlers reports whether a function may be kept from one render to the next.
func (t *transformer) canCacheHandlers() bool { return !t.options.Server && !t.inOnce }

// handler returns the function for a listener, and whether to cache it.
func (b *propsBuilder) handler(a *attribute) (function *code, isCached bool) {
	if !a.hasExpression() {
		return b.raw("() => {}"), b.canCacheHandlers()
	}
	value := b.valueOf(a.expr)
	isMethod := isMethodHandler(a)
	// A component gets a method as it is, as <Transition> looks at the number of its parameters.
	isCached = b.canCacheHandlers() && value.constant == varies && !a.expr.usesScope && (!isMethod || !b.isComponent)
	switch {
	case isMethod && isCached:
		return b.format("(...args) => (% && %(...args))", value, value), true
	case !isInlineHandler(a):
		return value, isCached
	case hasStatements(a.value):
		return b.format("$event => {%}", value), isCached
	}
	return b.format("$event => (%)", value), isCached
}

// applyModifiers changes a listener's name and wraps its function. It returns the number of wrappers.
func (b *propsBuilder) applyModifiers(listener *code, modifiers []string) (wrappers int) {
	if len(modifiers) == 0 {
		return 0
	}
	name := strings.ToLower(listener.text)
	isKeyboard := name == "onkeyup" || name == "onkeydown" || name == "onkeypress"
	var keys, guards, options []string
	for _, modifier := range modifiers {
		switch modifier {
		case "passive", "once", "capture":
			options = append(options, names.Pascalize(modifier))
		case "stop", "prevent", "self", "ctrl", "shift", "alt", "meta", "exact", "middle":
			guards = append(guards, modifier)
		case "left", "right": // a key or a button
			keys = append(keys, modifier)
			if !isKeyboard {
				guards = append(guards, modifier)
			}
		default:
			keys = append(keys, modifier)
		}
	}
	if slices.Contains(guards, "right") {
		b.replaceClick(listener, "onContextmenu")
	}
	if slices.Contains(guards, "middle") {
		b.replaceClick(listener, "onMouseup")
	}
	if len(guards) > 0 {
		listener.value = b.call(withModifiers, listener.value, b.quotedList(guards))
		wrappers++
	}
	if len(keys) > 0 && (isKeyboard || listener.isComputed()) {
		listener.value = b.call(withKeys, listener.value, b.quotedList(keys))
		wrappers++
	}
	if suffix := strings.Join(options, ""); !listener.isComputed() {
		listener.text += suffix
	} else if suffix != "" {
		listener.list[0] = b.format("(%) + %", listener.list[0], b.quoted(suffix))
	}
	return wrappers
}

// replaceClick listens to another event for the buttons that fire no click.
func (b *propsBuilder) replaceClick(listener *code, other string) {
	if listener.isComputed() {
		key := listener.list[0]
		listener.list[0] = b.format(`(%) === "onClick" ? % : (%)`, key, b.quoted(other), key)
	} else if strings.EqualFold(listener.text, "onClick") {
		listener.text = other
	}
}
