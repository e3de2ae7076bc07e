package vue3

import (
	"cmp"
	"strings"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/js"
)

func (b *propsBuilder) model(a *attribute) {
	if b.inStrings && b.el.kind == nodeElement {
		if property := b.serverModel(b.el, a); property != nil && property.kind == codeProperty {
			b.set(property)
		}
		return
	}
	if !b.checkModelTarget(a) {
		return
	}
	update := b.modelUpdate(a.expr)
	isCached := b.canCacheHandlers() && !a.expr.usesScope
	if isCached {
		update = b.cached(update)
	}
	if !b.isComponent && !b.inStrings {
		b.setBound(b.property("onUpdate:modelValue", update), !isCached)
		b.runtime = append(b.runtime, runtimeDirective{a, b.modelDirective(b.el, a)})
		return
	}

	value := b.property(cmp.Or(a.arg, "modelValue"), b.valueOf(a.expr))
	listener := b.property("onUpdate:modelValue", update)
	modifiers := b.property("modelModifiers", b.flags(a.modifierList()))
	if a.dynamicArg != nil {
		name := b.valueOf(a.dynamicArg)
		b.add(value, name)
		b.add(listener, b.format(`"onUpdate:" + (%)`, name))
		b.add(modifiers, b.format(`(%) + "Modifiers"`, name))
	} else if a.arg != "" {
		listener.text = "onUpdate:" + names.Camelize(a.arg)
		modifiers.text = a.arg + "Modifiers"
	}
	b.setBound(value, true)
	b.setBound(listener, !isCached)
	if a.modifiers != "" {
		b.setBound(modifiers, false)
	}
}

// checkModelTarget reports whether the value of a v-model can be written to.
func (t *transformer) checkModelTarget(a *attribute) bool {
	e := a.expr
	if e.isBroken {
		return false
	}
	name := e.variable()
	kind := BindingNone
	if name != "" {
		kind = e.bindings[0]
	}
	isAsWritten := strings.Trim(a.value, spaces) == name
	switch {
	case !e.IsPlace, strings.Contains(e.Code, "?.") && !t.isAssignable(e.Code), kind == bindingGlobal:
		t.fail(e.span, "v-model needs a variable or a member that it can assign to")
	case kind == bindingLocal:
		t.failWith("Bind one of its properties, or list[index].", e.span, "v-model cannot write to %s, a variable of v-for or v-slot", name)
	case (kind == BindingProp || kind == BindingPropAlias) && isAsWritten:
		t.failWith("Declare it with defineModel(), or bind it and emit an update event.", e.span, "v-model cannot write to the prop %s", name)
	case kind == BindingConst, kind == BindingLiteral:
		t.failWith("Make it a ref.", e.span, "v-model cannot write to the constant %s", name)
	default:
		return true
	}
	return false
}

func (t *transformer) isAssignable(target string) bool {
	_, err := t.reader.Read("("+target+")=0", js.Value)
	return err == nil
}

// modelUpdate returns the function that writes to the target of a v-model.
func (t *transformer) modelUpdate(target *expression) *code {
	if name := target.variable(); name != "" && t.options.Inline {
		variable := t.raw(name)
		switch target.bindings[0] {
		case BindingLet:
			return t.format("$event => (% ? %.value = $event : % = $event)", t.call(isRef, variable), variable, variable)
		case BindingMaybeRef:
			return t.format("$event => (% ? %.value = $event : null)", t.call(isRef, variable), variable)
		}
	}
	return t.format("$event => ((%) = $event)", t.valueOf(target))
}

// modelDirective returns the directive that connects a model to an element.
func (t *transformer) modelDirective(el *node, a *attribute) helper {
	if a.hasArg() {
		t.fail(a.nameSpan(), "v-model takes an argument only on a component")
	}
	kind := t.controlOf(el, a)
	// Vue looks for a conflict only in development, and only at the first binding.
	if first := el.find(vBind); kind == vModelText && t.options.Development && first != nil && first.arg == "value" {
		t.failValueBesideModel(first)
	}
	return kind
}

func (t *transformer) failValueBesideModel(value *attribute) {
	t.fail(value.span, "%s conflicts with v-model, which binds the value itself", t.written(value.nameSpan()))
}

// controlOf returns the kind of form control that an element with v-model is, as the directive for it.
func (t *transformer) controlOf(el *node, model *attribute) helper {
	switch {
	case el.tag == "textarea":
		return vModelText
	case el.tag == "select":
		return vModelSelect
	case el.tag != "input" && !t.options.IsCustomElement(el.tag):
		t.fail(model.span, "v-model can only be used on <input>, <textarea>, <select> and components")
		return vModelDynamic
	}
	switch inputType := el.filledAttr("type"); {
	case inputType == nil && el.bindsUnknownNames(), inputType != nil && inputType.directive == vBind:
		return vModelDynamic
	case inputType == nil:
	case inputType.value == "radio":
		return vModelRadio
	case inputType.value == "checkbox":
		return vModelCheckbox
	case inputType.value == "file":
		t.failWith("Listen to its change event instead.", model.span, "v-model cannot write to a file input")
	}
	return vModelText
}
