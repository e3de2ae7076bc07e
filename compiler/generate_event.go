package compiler

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// An event is a key of "on" or "nativeOn", with all that listens to it.
type event struct {
	eventKey
	handlers []handler
}

type eventKey struct {
	name    string // with the prefixes that mark capture, once and passive
	dynamic bool
	native  bool
}

// A handler is a listener, or a part of v-model.
type handler struct {
	listener *Listener
	model    *Directive // with no listener and no model, it forces an update
}

// listenerOptions are the modifiers that become a prefix of the event's name, innermost first.
var listenerOptions = [...]struct{ modifier, prefix string }{{"capture", "!"}, {"once", "~"}, {"passive", "&"}}

// clickAlias returns the event that stands in for a click with another button, which fires no click.
func (l *Listener) clickAlias() string {
	switch {
	case l.Dynamic == nil && l.Name != "click":
	case l.has("right"):
		return "contextmenu"
	case l.has("middle"):
		return "mouseup"
	}
	return ""
}

func (l *Listener) key() eventKey {
	key := eventKey{name: l.Name, dynamic: l.Dynamic != nil, native: l.has("native")}
	if alias := l.clickAlias(); alias != "" && key.dynamic {
		key.name += " " + alias
	} else if alias != "" {
		key.name = alias
	}
	for _, option := range listenerOptions {
		if l.has(option.modifier) {
			key.name = option.prefix + key.name
		}
	}
	return key
}

// eventsOf groups an element's handlers by event, in order of first use.
func eventsOf(el *Element) []event {
	events := make([]event, 0, len(el.Listeners)+2)
	positions := map[eventKey]int{}
	group := func(key eventKey) *event {
		if _, ok := positions[key]; !ok {
			positions[key] = len(events)
			events = append(events, event{eventKey: key})
		}
		return &events[positions[key]]
	}
	for i := range el.Listeners {
		e := group(el.Listeners[i].key())
		e.handlers = append(e.handlers, handler{listener: &el.Listeners[i]})
	}
	for i := range el.Directives {
		d := &el.Directives[i]
		if d.model == nil || modelKindOf(el) == modelComponent {
			continue
		}
		// The model is updated before the element's other handlers run.
		e := group(eventKey{name: modelEvent(el, d)})
		e.handlers = slices.Insert(e.handlers, 0, handler{model: d})
		if modelKindOf(el) == modelText && (d.has("trim") || d.has("number")) {
			e = group(eventKey{name: "blur"})
			e.handlers = append(e.handlers, handler{})
		}
	}
	return events
}

func (g *generator) listeners(el *Element) {
	var events []event
	switch hasModel := el.directive("model") != nil; {
	case len(el.Listeners) == 1 && !hasModel: // the usual case needs no grouping
		events = []event{{el.Listeners[0].key(), []handler{{listener: &el.Listeners[0]}}}}
	case len(el.Listeners) > 1 || hasModel:
		events = eventsOf(el)
	default:
		return
	}
	g.events("on:", el, events, false)
	g.events("nativeOn:", el, events, true)
}

func (g *generator) events(field string, el *Element, events []event, native bool) {
	var hasStatic, hasDynamic bool
	for _, e := range events {
		if e.native == native {
			hasStatic = hasStatic || !e.dynamic
			hasDynamic = hasDynamic || e.dynamic
		}
	}
	if !hasStatic && !hasDynamic {
		return
	}
	g.write(field)
	if hasDynamic {
		g.helper("_d(")
	}
	g.write("{")
	for _, e := range events {
		if e.native == native && !e.dynamic {
			g.quote(e.name)
			g.write(":")
			g.handlers(el, e.handlers)
		}
	}
	g.closeList("},")
	if !hasDynamic {
		return
	}
	g.write("[")
	for _, e := range events {
		if e.native == native && e.dynamic {
			g.dynamicEventName(e.handlers[0].listener)
			g.write(",")
			g.handlers(el, e.handlers)
		}
	}
	g.closeList("]),")
}

func (g *generator) dynamicEventName(l *Listener) {
	for _, option := range listenerOptions {
		if l.has(option.modifier) {
			g.helper("_p(")
		}
	}
	if alias := l.clickAlias(); alias != "" {
		g.grouped(l.Dynamic)
		g.write("==='click'?'" + alias + "':")
		g.grouped(l.Dynamic)
	} else if l.sync != nil {
		g.write(`"update:"+`)
		g.grouped(l.Dynamic)
	} else {
		g.item(l.Dynamic)
	}
	for _, option := range listenerOptions {
		if l.has(option.modifier) {
			g.write(`,"` + option.prefix + `")`)
		}
	}
}

// handlers writes one function or a list of them, and a comma.
func (g *generator) handlers(el *Element, handlers []handler) {
	if len(handlers) > 1 {
		g.write("[")
	}
	for _, h := range handlers {
		g.handler(el, h)
		g.write(",")
	}
	if len(handlers) > 1 {
		g.closeList("],")
	}
}

func (g *generator) handler(el *Element, h handler) {
	l := h.listener
	if l != nil && l.sync == nil && len(l.Modifiers) == 0 {
		if shape := g.read(l.Handler, js.Statements).shape; shape == js.Path || shape == js.Function {
			g.expression(l.Handler)
			return
		}
	}
	g.write("function($event){")
	g.declare(1, "$event")
	switch {
	case h.model != nil:
		g.modelHandler(el, h.model)
	case l == nil:
		g.write("return ")
		g.method("$forceUpdate()")
	case l.sync != nil:
		g.assignAndReturn(l.sync, "$event")
	default:
		g.guards(l)
		g.handlerBody(g.read(l.Handler, js.Statements))
	}
	g.declare(-1, "$event")
	g.write("}")
}

func (g *generator) handlerBody(e *Expression) {
	before, after := "", ""
	switch e.shape {
	case js.Path:
		before, after = "return ", ".apply(null, arguments)"
	case js.Function:
		before, after = "return (", ").apply(null, arguments)"
	case js.Call:
		before = "return " // so that Vue sees a promise that is rejected
	}
	g.write(before)
	g.expression(e)
	g.write(after)
}

// guards writes what the modifiers do before the handler runs. A guard returns null,
// which tells Vue to keep a listener that has .once.
func (g *generator) guards(l *Listener) {
	var actions strings.Builder
	opener := "if(!$event.type.indexOf('key')"
	for _, modifier := range l.Modifiers {
		action, isKey := l.actionOf(modifier)
		actions.WriteString(action)
		if isKey {
			g.write(opener)
			opener = ""
			g.keyTest(modifier)
		}
	}
	if opener == "" {
		g.write(")return null;")
	}
	g.write(actions.String())
}

// actionOf returns the code for a modifier, and whether the modifier names a key.
func (l *Listener) actionOf(modifier string) (code string, isKey bool) {
	unless := func(condition string) string { return "if(" + condition + ")return null;" }
	switch modifier {
	case "capture", "once", "passive", "native":
		return "", false
	case "stop":
		return "$event.stopPropagation();", false
	case "prevent":
		return "$event.preventDefault();", false
	case "self":
		return unless("$event.target !== $event.currentTarget"), false
	case "ctrl", "shift", "alt", "meta":
		return unless("!$event." + modifier + "Key"), false
	case "left", "middle", "right":
		if modifier == "right" && l.Dynamic == nil && l.Name == "click" {
			return "", false // it has become contextmenu
		}
		button := slices.Index([]string{"left", "middle", "right"}, modifier)
		return unless("'button' in $event && $event.button !== " + strconv.Itoa(button)), modifier != "middle"
	case "exact":
		var others []string
		for _, key := range []string{"ctrl", "shift", "alt", "meta"} {
			if !l.has(key) {
				others = append(others, "$event."+key+"Key")
			}
		}
		if len(others) == 0 {
			return "", false
		}
		return unless(strings.Join(others, "||")), false
	}
	return "", true
}

func (g *generator) keyTest(key string) {
	digits := key[:len(key)-len(strings.TrimLeft(key, "0123456789"))]
	if code := strings.TrimLeft(digits, "0"); code != "" {
		g.write("&&$event.keyCode!==" + code)
		return
	}
	alias := keyAliases[key]
	g.write("&&")
	g.helper("_k($event.keyCode,")
	g.quote(key)
	g.write("," + cmp.Or(alias.codes, "undefined") + ",$event.key," + cmp.Or(alias.names, "undefined") + ")")
}

// keyAliases holds the key codes and the key names, old browsers' too, that a modifier stands for.
var keyAliases = map[string]struct{ codes, names string }{
	"delete": {"[8,46]", `["Backspace","Delete","Del"]`},
	"tab":    {"9", `"Tab"`},
	"enter":  {"13", `"Enter"`},
	"esc":    {"27", `["Esc","Escape"]`},
	"space":  {"32", `[" ","Spacebar"]`},
	"left":   {"37", `["Left","ArrowLeft"]`},
	"up":     {"38", `["Up","ArrowUp"]`},
	"right":  {"39", `["Right","ArrowRight"]`},
	"down":   {"40", `["Down","ArrowDown"]`},
}
