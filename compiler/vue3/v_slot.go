package vue3

import (
	"cmp"
	"slices"
	"strconv"
)

// A slot is content that is given to a component.
type slot struct {
	owner   *node // the <template v-slot>, or the component itself
	head    *attribute
	content []*node
}

func (s slot) isDefault() bool { return s.head == nil || !s.head.hasArg() || s.head.arg == "default" }

// What the runtime may assume of a set of slots.
const (
	stableSlots    = 1
	changingSlots  = 2
	forwardedSlots = 3 // as stable as those of the component around them
)

func (s *session) failMisplacedSlot(a *attribute) {
	s.fail(a.span, "v-slot can only be used on a component, or on a <template> directly inside one")
}

func (s *session) refuseSlots(list []*node) {
	for _, n := range list {
		if n.isSlotContent() {
			s.failMisplacedSlot(n.find(vSlot))
		}
	}
}

// inScopeOf runs visit inside the v-slot and the slot's v-for that a tag may have.
func (t *transformer) inScopeOf(n *node, visit func()) {
	outer := t.slotDepth
	if a := n.find(vSlot); a != nil && a.expr != nil {
		t.slotDepth++
	}
	if n.isSlotContent() && n.has(vFor) {
		t.looping(&loop{isOfSlots: true}, visit)
	} else {
		visit()
	}
	t.slotDepth = outer
}

// A slotWriter returns the function of a slot, for the browser or for the server.
type slotWriter func(*transformer, slot) *code

// slots returns the slots of a component whose children have been visited, and whether they can change by themselves.
func (t *transformer) slots(n *node, function slotWriter) (slots *code, isDynamic bool) {
	b := slotsBuilder{transformer: t, function: function, fixed: t.object(), isDynamic: n.slotsUseScope}
	if t.inStrings {
		b.isDynamic = t.slotDepth > 0 || t.inLoop()
	}
	own := n.find(vSlot)
	if own != nil || !slices.ContainsFunc(n.children, (*node).isSlotContent) {
		for _, child := range n.children {
			if child.isSlotContent() {
				t.failWith("Put each slot in a <template> of its own.", child.find(vSlot).span, "v-slot cannot be on both a component and a <template> inside it")
			}
		}
		b.addFixed(slot{n, own, n.children})
	} else {
		b.addTemplates(n)
	}

	flag := int32(stableSlots)
	if b.isDynamic {
		flag = changingSlots
	} else if n.hasOutlet {
		flag = forwardedSlots
	}
	t.add(b.fixed, t.property("_", t.number(flag)))
	if b.computed == nil {
		return b.fixed, b.isDynamic
	}
	return t.call(createSlots, b.fixed, b.computed), true
}

// slotFunction returns the function of a slot for the browser.
func (t *transformer) slotFunction(s slot) *code {
	content := t.arrayOf(s.content)
	isWhole := len(s.content) == len(s.owner.children)
	if s.owner.kind == nodeTemplate && s.head.hasArg() || s.owner.kind == nodeComponent && s.isDefault() && isWhole {
		s.owner.content = content
	}
	return t.call(withCtx, t.format("(%) => %", t.slotParameters(s, ""), content))
}

func (t *transformer) slotParameters(s slot, otherwise string) *code {
	if s.head == nil || !s.head.hasExpression() {
		return t.raw(otherwise)
	}
	return t.valueOf(s.head.expr)
}

type slotsBuilder struct {
	*transformer
	function  slotWriter
	fixed     *code  // an object
	computed  *code  // an array of the slots with v-if or v-for, or nil
	otherwise **code // where a v-else would go, or nil
	branches  int
	isDynamic bool
}

func (b *slotsBuilder) addFixed(s slot) {
	switch {
	case s.isDefault():
		b.add(b.fixed, b.property("default", b.function(b.transformer, s)))
	case s.head.dynamicArg == nil:
		b.add(b.fixed, b.property(s.head.arg, b.function(b.transformer, s)))
	default:
		b.add(b.fixed, b.keyed("", b.argument(s.head), b.function(b.transformer, s)))
		b.isDynamic = true
	}
}

func (b *slotsBuilder) addTemplates(component *node) {
	var loose []*node // what stands in no <template>
	seen := map[string]bool{}
	for _, child := range component.children {
		if !child.isSlotContent() {
			if child.kind != nodeComment {
				loose = append(b.nodeLists.Grow(loose), child)
			}
			if !child.isFiller() {
				b.otherwise = nil
			}
			continue
		}
		s := slot{child, child.find(vSlot), child.children}
		if child.condition() != nil || child.has(vFor) {
			b.addComputed(s)
			continue
		}
		b.otherwise = nil
		if name := cmp.Or(s.head.arg, "default"); s.head.dynamicArg == nil {
			if seen[name] {
				b.fail(s.head.span, "the slot %s is given twice", name)
			}
			seen[name] = true
		}
		b.addFixed(s)
	}
	if !slices.ContainsFunc(loose, func(n *node) bool { return !n.isWhitespace() }) {
		return
	}
	if seen["default"] {
		b.failWith("Move it into that <template>.", loose[0].span, "this content would never be shown, as a <template> gives the default slot")
	}
	b.addFixed(slot{owner: component, content: loose})
}

// addComputed adds a slot that has a condition or a loop.
func (b *slotsBuilder) addComputed(s slot) {
	if b.computed == nil {
		b.computed = b.array()
	}
	b.isDynamic = true
	name := b.quoted("default")
	if s.head.hasArg() {
		name = b.argument(s.head)
	}
	entry := b.object(b.property("name", name), b.property("fn", b.function(b.transformer, s)))
	condition := s.owner.condition()
	if condition != nil {
		b.add(entry, b.property("key", b.quoted(strconv.Itoa(b.branches))))
		b.branches++
	}
	place := b.otherwise
	b.otherwise = nil
	if condition != nil && condition.directive != vElse {
		entry = b.format("(%)\n? %\n: %", b.valueOf(condition.expr), entry, b.raw("undefined"))
		b.otherwise = &entry.list[2]
	}
	if head := s.owner.find(vFor); head != nil {
		entry = b.call(renderList, b.valueOf(head.expr), b.format("(%) => {\nreturn %\n}", b.loopParameters(head, 0), entry))
		if condition != nil { // it is tested for each item, and createSlots cannot skip those that fail
			entry = b.format("%.filter(Boolean)", entry)
		}
		b.otherwise = nil
	}
	switch {
	case condition == nil || condition.directive == vIf:
		b.add(b.computed, entry)
	case place == nil:
		b.fail(condition.span, "v-%s has no v-if or v-else-if directly before it", condition.name)
	default:
		*place = entry
	}
}
