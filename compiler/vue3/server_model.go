package vue3

import "slices"

// serverModel returns what shows a model in the start tag of an element: a property, code for markup, or nil.
func (t *transformer) serverModel(el *node, a *attribute) *code {
	model := t.valueOf(a.expr)
	value := t.controlValue(el, "undefined")
	var inputType *code
	switch t.controlOf(el, a) {
	case vModelSelect:
		return nil
	case vModelText:
		if own := el.filledAttr("value"); own != nil {
			t.failValueBesideModel(own)
		}
		if el.tag == "textarea" {
			return nil
		}
		return t.property("value", model)
	case vModelRadio:
		return t.property("checked", t.call(ssrLooseEqual, model, value))
	case vModelCheckbox:
		inputType = t.quoted("checkbox")
	default:
		bound := el.filledAttr("type")
		if bound == nil {
			return nil
		}
		inputType = t.attrValue(bound)
	}
	trueValue := el.filledAttr("true-value")
	switch {
	case trueValue == nil:
		return t.call(ssrRenderDynamicModel, inputType, model, value)
	case inputType.kind == codeString && t.options.Version.before(5, 49): // which may not take a true value
		return t.property("checked", t.call(ssrLooseEqual, model, t.attrValue(trueValue)))
	}
	return t.call(ssrRenderDynamicModel, inputType, model, value, t.attrValue(trueValue))
}

func (t *transformer) controlValue(el *node, otherwise string) *code {
	if a := el.filledAttr("value"); a != nil {
		return t.attrValue(a)
	}
	return t.raw(otherwise)
}

// selectedMarkup marks an <option> as selected if the model of its <select> holds its value.
func (t *transformer) selectedMarkup(option *node, selectModel *expression) *code {
	if slices.ContainsFunc(option.attrs, func(a attribute) bool { return a.name == "selected" }) {
		return t.group()
	}
	model := t.valueOf(selectModel)
	value := t.controlValue(option, "null")
	test := t.format("(Array.isArray(%)) ? % : %", model, t.call(ssrLooseContain, model, value), t.call(ssrLooseEqual, model, value))
	return t.switchMarkup("selected", test)
}
