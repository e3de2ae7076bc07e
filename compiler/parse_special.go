package compiler

import "strings"

// A special is a set of bits, one for each attribute that has a field of its own in Element.
// The parser asks each tag for a dozen of them, and the bits answer without a search.
type special uint32

const (
	attrPre special = 1 << iota
	attrFor
	attrIf
	attrElse
	attrElseIf
	attrOnce
	attrInlineTemplate
	attrScope
	attrSlotScope
	attrVSlot // with any argument, or as "#"

	// These can also be bound.
	attrKey
	attrRef
	attrIs
	attrSlot
	attrName
	attrType
	attrClass
	attrStyle
)

// bound returns the bit for ":name" and "v-bind:name".
func (s special) bound() special { return s << 8 }

func specialOf(name string) special {
	switch {
	case name == "" || name[0] == '@':
		return 0
	case name[0] == ':':
		return bindable(name[1:]).bound()
	case name[0] == '#':
		return attrVSlot
	case name[0] != 'v':
		return bindable(name) | unbindable(name)
	case strings.HasPrefix(name, "v-bind:"):
		return bindable(name[len("v-bind:"):]).bound()
	case strings.HasPrefix(name, "v-slot:"):
		return attrVSlot
	}
	return unbindable(name)
}

func bindable(name string) special {
	switch name {
	case "key":
		return attrKey
	case "ref":
		return attrRef
	case "is":
		return attrIs
	case "slot":
		return attrSlot
	case "name":
		return attrName
	case "type":
		return attrType
	case "class":
		return attrClass
	case "style":
		return attrStyle
	}
	return 0
}

func unbindable(name string) special {
	switch name {
	case "v-pre":
		return attrPre
	case "v-for":
		return attrFor
	case "v-if":
		return attrIf
	case "v-else":
		return attrElse
	case "v-else-if":
		return attrElseIf
	case "v-once":
		return attrOnce
	case "v-slot":
		return attrVSlot
	case "inline-template":
		return attrInlineTemplate
	case "scope":
		return attrScope
	case "slot-scope":
		return attrSlotScope
	}
	return 0
}

// findSpecials sets the bits that the take methods rely on. Attrs must not change afterwards.
func (el *Element) findSpecials() {
	el.specials = 0
	for i := range el.Attrs {
		attr := &el.Attrs[i]
		attr.special = specialOf(attr.Name)
		el.specials |= attr.special
	}
}

// take claims an attribute for a field of the element, and returns it or nil.
func (el *Element) take(name special) *Attribute {
	if el.specials&name == 0 {
		return nil
	}
	return el.claim(name, "")
}

// claim takes the attributes of a kind, or those of them that have one spelling, and returns the last.
func (el *Element) claim(name special, spelling string) (last *Attribute) {
	for i := range el.Attrs {
		if attr := &el.Attrs[i]; attr.special == name && (spelling == "" || attr.Name == spelling) {
			last = attr
			attr.taken = true
		}
	}
	return last
}

// takeFilled is take for attributes that mean nothing without a value.
func (el *Element) takeFilled(name special) *Attribute {
	if attr := el.take(name); attr != nil && attr.Value != "" {
		return attr
	}
	return nil
}

// takeBound claims ":name" or "v-bind:name", whichever is the first to have a value.
func (el *Element) takeBound(name special) *Attribute {
	name = name.bound()
	for i := 0; el.specials&name != 0 && i < len(el.Attrs); i++ {
		if el.Attrs[i].special == name {
			if attr := el.claim(name, el.Attrs[i].Name); attr.Value != "" {
				return attr
			}
		}
	}
	return nil
}
