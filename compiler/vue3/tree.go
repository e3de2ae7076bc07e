package vue3

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A span is a range of bytes in the template.
type span struct{ start, end int32 }

func spanOf(start, end int) span { return span{int32(start), int32(end)} }

// spanOfAll returns the range from the first node to the last.
func spanOfAll(list []*node) span { return span{list[0].start, list[len(list)-1].end} }

type nodeKind uint8

// The first four are written as tags.
const (
	nodeElement   nodeKind = iota
	nodeComponent          // any tag that is not native, and <component>
	nodeOutlet             // <slot>
	nodeTemplate           // <template> with v-if, v-else, v-for or v-slot
	nodeText               // a run of text and interpolations
	nodeComment
	nodeIf     // its children are branches
	nodeBranch // its children are its element or, for a <template>, what that holds
	nodeFor    // likewise
	nodeRoot
)

type namespace uint8

const (
	inHTML namespace = iota
	inSVG
	inMath
)

// A node is a part of the template's tree.
type node struct {
	span
	kind       nodeKind
	space      namespace
	directives uint32 // a bit for each directive in attrs
	isOnce     bool   // v-once applies here: to the v-if or the v-for of its element, if there is one
	tag        string // or a comment's text
	attrs      []attribute
	children   []*node
	parts      []textPart

	// For a branch or a loop: the directive, and the tag on which it stands.
	head    *attribute
	element *node
	key     int32 // tells a branch from those of all chains beside it

	// Set by resolve.
	usesScope     bool // it reads a variable of a v-for or a v-slot around it
	slotsUseScope bool // what is inside it does
	hasOutlet     bool // there is a <slot> inside it

	// Set by transform.
	constant      constancy
	knowsConstant bool
	code          *code
	content       *code // the array of its children, if that can be cached as a whole
}

// A textPart is plain text, or an interpolation if expr is set.
type textPart struct {
	text string
	expr *expression
}

func (n *node) isTag() bool { return n.kind <= nodeTemplate }

func (n *node) isPlainText() bool {
	return n.kind == nodeText && len(n.parts) == 1 && n.parts[0].expr == nil
}

func (n *node) isWhitespace() bool { return n.isPlainText() && isBlank(n.parts[0].text) }

// isFiller reports whether a node is a comment or white space.
func (n *node) isFiller() bool { return n.kind == nodeComment || n.isWhitespace() }

// only returns the one node of a list that is not filler, or nil.
func only(list []*node) *node {
	var found *node
	for _, n := range list {
		if n.isFiller() {
			continue
		}
		if found != nil {
			return nil
		}
		found = n
	}
	return found
}

// A directive is the kind of an attribute.
type directive uint8

const (
	plain directive = iota
	vBind
	vOn
	vModel
	vShow
	vHTML
	vText
	vCloak
	vIf
	vElseIf
	vElse
	vFor
	vSlot
	vOnce
	vMemo
	vPre
	vIs
	vCustom
)

// An attribute is a plain attribute or a directive, as in v-name:arg.modifiers="value".
type attribute struct {
	span
	nameEnd    int32
	valueAt    span
	directive  directive
	hasValue   bool
	isProperty bool        // it is written as .name, which is short for :name.prop
	name       string      // for a directive, without "v-"
	arg        string      // empty if there is none, or if it is dynamic
	dynamicArg *expression // what stands in the brackets of :[name]
	modifiers  string      // each with its dot
	value      string      // with character references decoded
	expr       *expression // the value of a directive; for v-for, what it loops over
	aliases    []*expression
}

func (a *attribute) nameSpan() span { return span{a.start, a.nameEnd} }

func (a *attribute) hasArg() bool { return a.arg != "" || a.dynamicArg != nil }

// hasExpression reports whether a directive has a value that is not blank.
func (a *attribute) hasExpression() bool { return a.expr != nil && !a.expr.isBlank }

func (a *attribute) modifierList() []string {
	if a.modifiers == "" {
		return nil
	}
	return strings.Split(a.modifiers[1:], ".")
}

func (a *attribute) hasModifier(name string) bool {
	return a.modifiers != "" && slices.Contains(a.modifierList(), name)
}

// sets reports whether the attribute is name, plain or bound.
func (a *attribute) sets(name string) bool {
	return a.directive == plain && a.name == name || a.directive == vBind && a.arg == name
}

func (n *node) has(d directive) bool { return n.directives&(1<<d) != 0 }

// find returns the first directive of a kind, or nil.
func (n *node) find(d directive) *attribute {
	if n.has(d) {
		for i := range n.attrs {
			if n.attrs[i].directive == d {
				return &n.attrs[i]
			}
		}
	}
	return nil
}

// condition returns the v-if, v-else-if or v-else of a tag, or nil.
func (n *node) condition() *attribute { return cmp.Or(n.find(vIf), n.find(vElseIf), n.find(vElse)) }

// attr returns the first attribute that sets name, or nil.
func (n *node) attr(name string) *attribute {
	for i := range n.attrs {
		if n.attrs[i].sets(name) {
			return &n.attrs[i]
		}
	}
	return nil
}

// filledAttr is attr for one that has a value.
func (n *node) filledAttr(name string) *attribute {
	for i := range n.attrs {
		if a := &n.attrs[i]; a.sets(name) && (a.hasValue || a.expr != nil) {
			return a
		}
	}
	return nil
}

// bindsUnknownNames reports whether a tag has v-bind="object" or :[name].
func (n *node) bindsUnknownNames() bool {
	for i := range n.attrs {
		if n.attrs[i].directive == vBind && n.attrs[i].arg == "" {
			return true
		}
	}
	return false
}

// isSlotContent reports whether a node is <template v-slot>.
func (n *node) isSlotContent() bool { return n.kind == nodeTemplate && n.has(vSlot) }

func isComponentTag(tag string) bool { return tag == "component" || tag == "Component" }

// componentName returns the tag, or the name in is="vue:name".
func (n *node) componentName() string {
	if is := n.attr("is"); is != nil && is.directive == plain && !isComponentTag(n.tag) && strings.HasPrefix(is.value, "vue:") {
		return is.value[len("vue:"):]
	}
	return n.tag
}

// A constancy says how far a value is known before the code runs. Each level includes those below it.
type constancy uint8

const (
	varies    constancy = iota
	unchanged           // it is the same in every render of an instance, so it needs no patch
	cacheable           // it is the same in every instance
	literal             // the compiler can work it out
)

// An expression is a piece of JavaScript in the template.
type expression struct {
	span
	js.Fragment
	isBlank  bool
	isWord   bool // it is a single name or keyword, with no space around it
	isBroken bool // a fault has been reported

	// Set by resolve.
	bindings  []Binding // of each of Free
	constant  constancy
	usesScope bool
}

// isAtom reports whether an expression is one word, or has no names at all. Vue hoists only those.
func (e *expression) isAtom() bool { return e.isWord || len(e.Free)+len(e.Inner) == 0 }

// variable returns the name that the expression consists of, apart from parentheses and types, or "".
func (e *expression) variable() string {
	if !e.IsPlace || len(e.Free) != 1 {
		return ""
	}
	name := e.Code[e.Free[0].Start:e.Free[0].End]
	if strings.Trim(e.Code, "() \t\r\n") != name {
		return ""
	}
	return name
}
