package compiler

import (
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

func (g *generator) slotOutlet(el *Element) {
	g.mark(el.Start)
	g.helper("_t(")
	g.optionalItem(el.SlotName, `"default"`)
	var object *Expression
	for _, d := range el.Directives {
		if d.RawName == "v-bind" {
			object = d.Value
		}
	}
	if len(el.Children) > 0 {
		g.write(",")
		g.openCallback(nil)
		g.children(el.Children, (*generator).element)
		g.closeCallback(nil)
	} else if len(el.Bindings) > 0 || object != nil {
		g.write(",null")
	}
	if len(el.Bindings) > 0 {
		g.write(",")
		g.object(el.Bindings, true, nil)
	} else if object != nil {
		g.write(",null")
	}
	if object != nil {
		g.write(",")
		g.item(object)
	}
	g.write(")")
}

func (g *generator) scopedSlots(el *Element) {
	if len(el.ScopedSlots) == 0 {
		return
	}
	g.write("scopedSlots:")
	g.helper("_u([")
	start := len(g.out)
	for _, slot := range el.ScopedSlots {
		g.scopedSlot(slot, 0)
		g.write(",")
	}
	g.closeList("]")
	if unstable, conditional := slotStability(el); unstable {
		g.write(",null,true")
	} else if conditional {
		key := uint32(xxhash.Sum64(g.out[start:]))
		g.write(",null,false,")
		g.out = strconv.AppendUint(g.out, uint64(key), 10)
	}
	g.write("),")
}

// slotStability describes the scoped slots that el gives to its component. Unstable slots make the
// component render whenever its parent does. Conditional slots stand under a v-if: Vue may reuse the
// component for another branch, so they need a key that tells them from that branch's.
func slotStability(el *Element) (unstable, conditional bool) {
	unstable = el.For != nil || slices.ContainsFunc(el.ScopedSlots, func(slot *Element) bool {
		return slot.SlotTarget != nil && !slot.SlotTarget.Literal || len(slot.Branches) > 0 || slot.For != nil || holdsOutlet(slot)
	})
	for outer := el; outer != nil && !unstable; outer = outer.Parent {
		conditional = conditional || len(outer.Branches) > 0 || outer.alternate
		unstable = outer.For != nil || outer != el && outer.SlotScope != nil && outer.SlotScope.Code != ""
	}
	return unstable, conditional
}

func holdsOutlet(node Node) bool {
	el, ok := node.(*Element)
	return ok && (el.Tag == "slot" || slices.ContainsFunc(el.Children, holdsOutlet))
}

func (g *generator) scopedSlot(el *Element, wrote wrappers) {
	// With slot-scope, v-if is inside the function, so that it can use the slot's props.
	ifInside := el.attrValue("slot-scope") != ""
	if el.needsIf(wrote) && !ifInside {
		g.chain(el, wrote, (*generator).scopedSlot, "null")
		return
	}
	if el.needsFor(wrote) {
		g.loop("_l((", el, wrote, (*generator).scopedSlot)
		return
	}
	params := el.SlotScope
	if params == nil { // a later branch that is no scoped slot itself
		params = &Expression{Range: Range{el.Start, el.Start}, Code: "undefined"}
	}
	g.write("{key:")
	g.optionalItem(el.SlotTarget, `"default"`)
	g.write(",fn:")
	g.openCallback(params)
	switch {
	case el.Tag != "template":
		g.element(el, wrote)
	case ifInside && len(el.Branches) > 0:
		g.grouped(el.Branches[0].Condition)
		g.write("?")
		g.childrenOr("undefined", el.Children, (*generator).element)
		g.write(":undefined")
	default:
		g.childrenOr("undefined", el.Children, (*generator).element)
	}
	g.closeCallback(params)
	if params.Code == "" {
		g.write(",proxy:true") // also reachable as $slots.name
	}
	g.write("}")
}
