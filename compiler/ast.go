package compiler

import (
	"slices"
	"sync"

	"github.com/esvue/esvue/internal/js"
)

// A Template is the result of [Parse], and the AST of a [Result].
type Template struct {
	Source   string
	Warnings Diagnostics

	root     *Element
	recycled bool // Compile has taken back the memory of the tree
	options  Options
	rebuild  sync.Once
}

// Root returns the root element, or nil if the template is empty. Few callers of [Compile] want
// the tree, so it reuses the tree's memory, and the first call of Root then parses Source again.
func (t *Template) Root() *Element {
	if t.recycled {
		t.rebuild.Do(func() {
			again, _ := Parse(t.Source, t.options) // Compile has returned the faults
			if !t.options.NoOptimize {
				Optimize(again)
			}
			t.root = again.root
		})
	}
	return t.root
}

// A Range is a span of the template in bytes.
type Range struct{ Start, End int }

// Position returns the range itself; nodes have the method by embedding.
func (r Range) Position() Range { return r }

// A Node is an *Element, a *Text, an *Interpolation or a *Comment.
type Node interface {
	Position() Range
	node()
}

func (*Element) node()       {}
func (*Text) node()          {}
func (*Interpolation) node() {}
func (*Comment) node()       {}

// Text is text with no interpolation, with its entities decoded.
type Text struct {
	Range
	Value string
}

// An Interpolation is a run of text with at least one {{ }} in it.
type Interpolation struct {
	Range
	Parts []*Expression // the text between the braces is Literal
}

// A Comment is in the tree only if Options.Comments is set.
type Comment struct {
	Range
	Value string
}

// An Element is an HTML element, a component, a <template> or a <slot>.
type Element struct {
	Range
	Tag      string
	Attrs    []Attribute // as written; the fields below say what they mean
	Parent   *Element
	Children []Node // without scoped slots and the later branches of v-if chains

	For      *Loop
	Branches []Branch // the chain that this element's v-if starts; its own branch is the first

	Key, Ref    *Expression
	Is          *Expression
	StaticClass *Expression
	Class       *Expression
	StaticStyle []Declaration
	Style       *Expression
	Bindings    []Binding // attributes and component props
	Props       []Binding // DOM properties
	Data        []Binding // further fields of the virtual node's data; only hooks add them
	Listeners   []Listener
	Directives  []Directive // v-model, v-text, v-html, v-show, object v-bind and v-on, and custom ones

	SlotName    *Expression // of a <slot>
	SlotTarget  *Expression // the slot that this element fills
	SlotScope   *Expression // the parameters of a scoped slot; its Code may be empty
	ScopedSlots []*Element

	Once, Pre, InlineTemplate bool

	// Optimize sets these.
	Static, StaticRoot, StaticInFor bool

	native    bool // an HTML or SVG tag
	foreign   bool // in the SVG or MathML namespace
	verbatim  bool // has v-pre, or is inside an element that has
	inLoop    bool // has v-for, or is inside an element that has
	alternate bool // has v-else or v-else-if
	hasData   bool // has attributes, even if none of them yields code
	server    serverMode
	specials  special
}

// An Attribute is a name and a value with its entities decoded.
type Attribute struct {
	Range
	Name, Value string

	valueStart, valueLength int32
	special                 special
	taken                   bool // a field of Element stands for it
}

// An Expression is JavaScript or, if Literal is set, a plain string.
// To change one in a hook, replace it with a new one.
type Expression struct {
	Range
	Code    string
	Filters []Filter
	Literal bool

	read     bool
	shape    js.Shape
	fragment *js.Fragment // nil if it would hold nothing but Code
}

// script returns the expression as JavaScript.
func (e *Expression) script() string {
	if e.fragment != nil {
		return e.fragment.Code
	}
	return e.Code
}

func (e *Expression) parsed() js.Fragment {
	if e.fragment != nil {
		return *e.fragment
	}
	return js.Fragment{Code: e.Code}
}

// A Filter is one step of "value | name(arguments)".
type Filter struct {
	Name      string
	Arguments *Expression // with their parentheses; nil if there are none
}

// A Loop is a v-for.
type Loop struct {
	Params *Expression // the alias and the iterators, as a parameter list
	Source *Expression

	alias, index string // the first parameter, and the last of two or three
}

// A Branch is one arm of a v-if chain.
type Branch struct {
	Condition *Expression // nil for v-else
	Element   *Element

	// An <input v-model> whose type is bound becomes a chain that also tests inputType against typeName.
	inputType *Expression
	typeName  string
}

// A Declaration is a part of a static style attribute.
type Declaration struct{ Property, Value string }

// An Argument is what follows the colon of a directive.
type Argument struct {
	Name    string
	Dynamic *Expression // set if the name is in brackets
}

// A Binding is a plain attribute or a v-bind.
type Binding struct {
	Argument
	Value *Expression
	// Constant says that the value is the same on each render, so the element can be hoisted.
	Constant bool
}

// A Listener is a v-on, or the update that v-bind.sync adds.
type Listener struct {
	Argument
	Modifiers []string
	Handler   *Expression // for .sync, what is assigned to

	sync *target
}

// A Directive is any directive that has no field of its own in [Element].
type Directive struct {
	Range
	Name      string // without "v-"
	RawName   string // the whole attribute name
	Argument  Argument
	Modifiers []string
	Value     *Expression // nil if there is none

	model *target
}

func (d *Directive) has(modifier string) bool { return slices.Contains(d.Modifiers, modifier) }

func (l *Listener) has(modifier string) bool { return slices.Contains(l.Modifiers, modifier) }

// attr returns the last attribute with a name, or nil.
func (el *Element) attr(name string) *Attribute {
	for i := len(el.Attrs) - 1; i >= 0; i-- {
		if el.Attrs[i].Name == name {
			return &el.Attrs[i]
		}
	}
	return nil
}

// attrValue returns the value of an attribute, or "".
func (el *Element) attrValue(name string) string {
	if attr := el.attr(name); attr != nil {
		return attr.Value
	}
	return ""
}

// directive returns the last directive with a name, or nil.
func (el *Element) directive(name string) *Directive {
	for i := len(el.Directives) - 1; i >= 0; i-- {
		if el.Directives[i].Name == name {
			return &el.Directives[i]
		}
	}
	return nil
}

// alternatives returns the branches after the element's own.
func (el *Element) alternatives() []Branch { return el.Branches[min(1, len(el.Branches)):] }

func (el *Element) mayBeComponent() bool { return el.Is != nil || !el.native }
