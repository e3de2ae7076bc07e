package compiler

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A modelKind says how v-model reads and writes an element.
type modelKind uint8

const (
	modelComponent modelKind = iota
	modelText
	modelCheckbox
	modelRadio
	modelSelect
)

func modelKindOf(el *Element) modelKind {
	switch kind := el.attrValue("type"); {
	case el.Is != nil:
	case el.Tag == "select":
		return modelSelect
	case el.Tag == "input" && kind == "checkbox":
		return modelCheckbox
	case el.Tag == "input" && kind == "radio":
		return modelRadio
	case el.Tag == "input" || el.Tag == "textarea":
		return modelText
	}
	return modelComponent
}

func (p *parser) model(el *Element, d *Directive) {
	d.model = p.target(d.Value, "v-model")
	for outer := el; outer != nil && outer.inLoop; outer = outer.Parent {
		if outer.For != nil && outer.For.alias == d.Value.Code {
			p.failWith("Loop over objects, and bind one of their properties.", d.Range,
				"v-model cannot write to %s, a local variable of v-for", d.Value.Code)
		}
	}
	if el.Tag == "input" && el.attrValue("type") == "file" {
		p.failWith("Listen to its change event instead.", d.Range, "v-model cannot write to a file input")
	}
	switch kind := modelKindOf(el); {
	case kind == modelText && el.attrValue(":type") == "" && el.attrValue("v-bind:type") == "":
		for _, name := range []string{":value", "v-bind:value"} {
			if el.attrValue(name) != "" {
				p.fail(el.attr(name).Range, "%s conflicts with v-model, which binds the value itself", name)
			}
		}
	case kind == modelComponent && el.native && el.attr("is") == nil && el.Is == nil && el.Tag != "template":
		p.warn(d.Range, "v-model does nothing on <%s>, unless a component has that name", el.Tag)
	}
}

// expandBoundType turns an <input v-model> whose type is only known at run time into a chain
// of a checkbox, a radio button and any other input. It reports whether it did.
func (p *parser) expandBoundType(open *openElement) bool {
	el := open.Element
	if el.attrValue("v-model") == "" {
		return false
	}
	var bound Attribute
	boundType := el.takeBound(attrType)
	switch object := el.attr("v-bind"); {
	case boundType != nil && !isBlank(boundType.Value):
		bound = *boundType
	case object != nil && object.Value != "" && el.attrValue("type") == "":
		bound = *object
		bound.Value = "(" + p.expression(object.Value, object.valueRange(), js.Value).script() + ").type"
	default:
		return false
	}
	bound.Name = ":type"
	bound.taken = false
	inputType := p.filtered(bound.Value, bound.valueRange())
	condition := p.condition(open)
	outerLoop := el.inLoop
	p.loop(el)

	shared := slices.Clip(el.Attrs)
	for _, typeName := range []string{"checkbox", "radio", ""} {
		branch := Branch{Condition: condition, Element: el, inputType: inputType, typeName: typeName}
		last := Attribute{Range: bound.Range, Name: "type", Value: typeName}
		if typeName == "" {
			branch.inputType = nil
			last = bound
		}
		if len(el.Branches) > 0 {
			branch.Element = &Element{Range: el.Range, Tag: el.Tag, Parent: el.Parent, native: true, foreign: el.foreign, inLoop: outerLoop}
		}
		branch.Element.Attrs = append(slices.DeleteFunc(slices.Clone(shared), func(a Attribute) bool {
			return a.taken && a.special == attrType.bound()
		}), last)
		branch.Element.findSpecials()
		el.Branches = append(el.Branches, branch)
		p.complete(branch.Element)
	}
	return true
}
