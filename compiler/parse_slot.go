package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// separateScopedSlots moves the children that are scoped slots to el.ScopedSlots, and returns
// the others. Of two slots with one name the later wins.
func separateScopedSlots(el *Element, children []Node) []Node {
	type slotName struct {
		code    string
		dynamic bool
	}
	var positions map[slotName]int
	others := children[:0]
	for _, child := range children {
		slot, ok := child.(*Element)
		if !ok || slot.SlotScope == nil {
			others = append(others, child)
			continue
		}
		name := slotName{code: "default"}
		if slot.SlotTarget != nil {
			name = slotName{slot.SlotTarget.Code, !slot.SlotTarget.Literal}
		}
		if i, ok := positions[name]; ok {
			el.ScopedSlots[i] = slot
			continue
		}
		if positions == nil {
			positions = map[slotName]int{}
		}
		positions[name] = len(el.ScopedSlots)
		el.ScopedSlots = append(el.ScopedSlots, slot)
	}
	return others
}

// slotContent reads the attributes that make an element the content of a slot, in both syntaxes.
func (p *parser) slotContent(el *Element) {
	p.legacySlot(el)
	i := slices.IndexFunc(el.Attrs, func(a Attribute) bool { return a.special == attrVSlot })
	if i < 0 {
		return
	}
	attr := &el.Attrs[i]
	attr.taken = true
	if el.SlotTarget != nil || el.SlotScope != nil {
		p.fail(attr.Range, "%s cannot be used together with slot or slot-scope", attr.Name)
	}

	slot := el
	if el.Tag != "template" {
		slot = p.wrapChildrenInSlot(el, attr)
	} else if el.Parent != nil && !canReceiveSlots(el.Parent) {
		p.fail(attr.Range, "<template %s> must be a direct child of the component that receives it", attr.Name)
	}
	slot.SlotTarget = p.slotName(attr)
	slot.SlotScope = &Expression{Range: attr.Range, read: true}
	if attr.Value != "" {
		slot.SlotScope = p.expression(attr.Value, attr.valueRange(), js.Params)
	}
}

func (p *parser) legacySlot(el *Element) {
	var scope *Attribute
	if el.Tag == "template" {
		scope = el.takeFilled(attrScope)
		if scope != nil {
			p.warn(scope.Range, "the scope attribute is deprecated; use slot-scope or v-slot")
		}
	}
	if scope == nil {
		scope = el.takeFilled(attrSlotScope)
		if scope != nil && el.Tag != "template" && el.attrValue("v-for") != "" {
			p.warn(scope.Range, "slot-scope and v-for on one <%s> are ambiguous, and v-for comes first; put slot-scope on a <template> around it", el.Tag)
		}
	}
	if scope != nil {
		el.SlotScope = p.expression(scope.Value, scope.valueRange(), js.Params)
	}
	written := p.bindingOrAttribute(el, attrSlot)
	el.SlotTarget = written
	if written == nil {
		return
	}
	if written.Literal && written.Code == "" {
		el.SlotTarget = &Expression{Range: written.Range, Code: "default", Literal: true}
	}
	if el.Tag != "template" && scope == nil { // kept as an attribute too, for native shadow DOM
		p.addBinding(el, Binding{Argument: Argument{Name: "slot"}, Value: written})
	}
}

// wrapChildrenInSlot handles v-slot on a component itself.
func (p *parser) wrapChildrenInSlot(el *Element, attr *Attribute) *Element {
	if !canReceiveSlots(el) {
		p.fail(attr.Range, "%s can only be used on a component or a <template>", attr.Name)
	}
	if len(el.ScopedSlots) > 0 {
		p.fail(attr.Range, "beside other slots, this one needs a <template> of its own, or its scope would be ambiguous")
	}
	slot := &Element{Range: el.Range, Tag: "template", Parent: el, Children: el.Children, native: true}
	for _, child := range slot.Children {
		if child, ok := child.(*Element); ok {
			child.Parent = slot
		}
	}
	el.Children = nil
	el.ScopedSlots = append(el.ScopedSlots, slot)
	return slot
}

func (p *parser) slotName(attr *Attribute) *Expression {
	name, isShorthand := strings.CutPrefix(attr.Name, "#")
	if !isShorthand {
		_, name, _ = strings.Cut(name, ":")
	} else if name == "" {
		p.failWith("Write #default.", attr.Range, "# needs the name of a slot")
	}
	if name == "" {
		name = "default"
	}
	end := attr.Start + len(attr.Name)
	if dynamic := p.argument(name, end).Dynamic; dynamic != nil {
		return dynamic
	}
	return &Expression{Range: Range{attr.Start, end}, Code: name, Literal: true}
}

// canReceiveSlots goes by the attributes, as el may still be open.
func canReceiveSlots(el *Element) bool {
	if is := el.attrValue("is"); is != "" && !isNativeTag(is) {
		return true
	}
	return !el.native || el.attrValue(":is") != "" || el.attrValue("v-bind:is") != ""
}
