package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

// assign writes code that stores a value in a target.
func (g *generator) assign(t *target, value func()) {
	if !t.isMember {
		g.expression(t.Expression)
		g.write("=")
		value()
		return
	}
	g.mark(t.Start)
	g.method("$set(")
	_, indent := html.Trim(t.script())
	g.code(t.Expression, indent, t.objectEnd)
	g.write(", ")
	if t.computed {
		g.code(t.Expression, t.keyStart, t.keyEnd)
	} else {
		g.quote(t.script()[t.keyStart:t.keyEnd])
	}
	g.write(", ")
	value()
	g.write(")")
}

func (g *generator) assignCode(t *target, value string) { g.assign(t, func() { g.write(value) }) }

func (g *generator) assignAndReturn(t *target, value string) {
	g.returnIfPlain(t, !strings.Contains(value, ")"))
	g.assignCode(t, value)
}

// returnIfPlain writes "return" where Vue takes an assignment for a plain call: $set with no other parentheses.
func (g *generator) returnIfPlain(t *target, valueIsPlain bool) {
	if valueIsPlain && t.isMember && !strings.Contains(t.script(), ")") {
		g.write("return ")
	}
}

// toNumber wraps code in the conversion of the .number modifier, if the directive has it.
func (g *generator) toNumber(d *Directive, code string) string {
	switch {
	case !d.has("number"):
		return code
	case g.options.Module:
		return "_vm._n(" + code + ")"
	}
	return "_n(" + code + ")"
}

func (g *generator) componentModel(d *Directive) {
	value := "$$v"
	if d.has("trim") {
		value = "(typeof $$v === 'string'? $$v.trim(): $$v)"
	}
	g.write("model:{value:")
	g.grouped(d.Value)
	g.write(",callback:function ($$v) {")
	g.assignCode(d.model, g.toNumber(d, value))
	g.write("},expression:")
	g.quote(d.Value.Code)
	g.write("},")
}

// boundValue returns the value that an element has for an attribute, bound or plain, or nil.
func boundValue(el *Element, name string) (found *Expression) {
	for _, bindings := range [][]Binding{el.Bindings, el.Props} {
		for _, b := range bindings {
			if b.Name == name && b.Dynamic == nil && (found == nil || found.Literal) {
				found = b.Value
			}
		}
	}
	return found
}

// inputValue writes the value that a checkbox or a radio button stands for.
func (g *generator) inputValue(el *Element, asNumber bool) {
	if asNumber {
		g.helper("_n(")
	}
	g.optionalItem(boundValue(el, "value"), "null")
	if asNumber {
		g.write(")")
	}
}

// modelProperty writes the value of the DOM property that shows the model.
func (g *generator) modelProperty(el *Element, d *Directive) {
	call := func(helper string) {
		g.helper(helper)
		g.item(d.Value)
		g.write(",")
	}
	switch modelKindOf(el) {
	case modelRadio:
		call("_q(")
		g.inputValue(el, d.has("number"))
		g.write(")")
	case modelCheckbox:
		g.useName("Array")
		g.write("Array.isArray")
		g.grouped(d.Value)
		g.write("?")
		call("_i(")
		g.inputValue(el, false)
		g.write(")>-1:")
		if on := boundValue(el, "true-value"); on != nil && (on.Literal || on.Code != "true" || len(on.Filters) > 0) {
			call("_q(")
			g.item(on)
			g.write(")")
			return
		}
		fallthrough
	default:
		g.grouped(d.Value)
	}
}

func modelEvent(el *Element, d *Directive) string {
	switch {
	case modelKindOf(el) != modelText || d.has("lazy"):
		return "change"
	case el.attrValue("type") == "range":
		return "__r" // the runtime picks the event that the browser fires
	}
	return "input"
}

// modelHandler writes the body of the function that updates the model.
func (g *generator) modelHandler(el *Element, d *Directive) {
	switch modelKindOf(el) {
	case modelCheckbox:
		g.checkboxHandler(el, d)
	case modelRadio:
		value := boundValue(el, "value")
		g.returnIfPlain(d.model, !d.has("number") && (value == nil || len(value.Filters) == 0 && !strings.Contains(value.Code, ")")))
		g.assign(d.model, func() { g.inputValue(el, d.has("number")) })
	case modelSelect:
		g.useName("Array")
		g.write(`var $$selectedVal = Array.prototype.filter.call($event.target.options,function(o){return o.selected})` +
			`.map(function(o){var val = "_value" in o ? o._value : o.value;return ` + g.toNumber(d, "val") + "}); ")
		g.assignCode(d.model, "$event.target.multiple ? $$selectedVal : $$selectedVal[0]")
	default:
		value := "$event.target.value"
		if d.has("trim") {
			value += ".trim()"
		}
		if modelEvent(el, d) == "input" {
			g.write("if($event.target.composing)return;")
			g.assignCode(d.model, g.toNumber(d, value))
		} else {
			g.assignAndReturn(d.model, g.toNumber(d, value))
		}
	}
}

// checkboxHandler adds the value to a model that is a list or removes it, and otherwise sets the model.
func (g *generator) checkboxHandler(el *Element, d *Directive) {
	g.write("var $$a=")
	g.item(d.Value)
	g.write(",$$el=$event.target,$$c=$$el.checked?(")
	g.optionalItem(boundValue(el, "true-value"), "true")
	g.write("):(")
	g.optionalItem(boundValue(el, "false-value"), "false")
	g.write(");if(Array.isArray($$a)){var $$v=")
	g.inputValue(el, d.has("number"))
	g.write(",$$i=")
	g.helper("_i($$a,$$v);if($$el.checked){$$i<0&&(")
	g.assignCode(d.model, "$$a.concat([$$v])")
	g.write(")}else{$$i>-1&&(")
	g.assignCode(d.model, "$$a.slice(0,$$i).concat($$a.slice($$i+1))")
	g.write(")}}else{")
	g.assignCode(d.model, "$$c")
	g.write("}")
}
