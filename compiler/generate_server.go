package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/html"
)

// serverElement writes an element for vue-server-renderer, with as much as possible joined into strings.
func (g *generator) serverElement(el *Element, wrote wrappers) {
	switch {
	case el.needsFor(wrote):
		g.loop("_l((", el, wrote, (*generator).serverElement)
	case el.needsIf(wrote):
		g.chain(el, wrote, (*generator).serverElement, "")
	case el.Tag == "template" && el.SlotTarget == nil:
		if el.server == serverString && len(el.Children) > 0 {
			g.contentNode(el)
		} else {
			g.childrenOr("void 0", groupStrings(el), (*generator).serverElement)
		}
	case el.server == serverNodes:
		g.element(el, wrote)
	case el.server == serverString:
		g.helper("_ssrNode(")
		g.elementString(el, wrote)
		g.write(")")
	case el.server == serverStringTag:
		g.helper("_ssrNode(")
		s := concatenation{g: g}
		s.startTag(el)
		s.end()
		g.write(",")
		g.quote("</" + el.Tag + ">")
		g.childArguments(groupStrings(el), (*generator).serverElement)
		g.write(")")
	case el.server == serverStringInside:
		g.openCreate(el)
		g.write(",[")
		if len(el.Children) > 0 {
			g.contentNode(el)
		}
		g.write("])")
	default:
		g.openCreate(el)
		g.childArguments(groupStrings(el), (*generator).serverElement)
		g.write(")")
	}
}

// groupStrings returns el's children with each run that can be one string inside a <template>.
func groupStrings(el *Element) []Node {
	if el.server == serverNodes {
		return el.Children
	}
	var grouped []Node
	var run *Element
	for _, child := range el.Children {
		if element, ok := child.(*Element); ok && element.server != serverString {
			grouped = append(grouped, child)
			run = nil
			continue
		}
		if run == nil {
			run = &Element{Tag: "template", Parent: el, native: true, server: serverString}
			grouped = append(grouped, run)
		}
		run.Children = append(run.Children, child)
	}
	return grouped
}

func (g *generator) contentNode(el *Element) {
	g.helper("_ssrNode(")
	s := concatenation{g: g}
	s.content(el)
	s.end()
	g.write(")")
}

func (g *generator) elementString(el *Element, wrote wrappers) {
	g.write("(")
	s := concatenation{g: g}
	s.element(el, wrote)
	s.end()
	g.write(")")
}

// A concatenation writes an expression that joins HTML with "+".
type concatenation struct {
	g       *generator
	pending []byte // HTML that has not been written yet
	started bool
}

func (s *concatenation) html(parts ...string) {
	for _, part := range parts {
		s.pending = append(s.pending, part...)
	}
}

// operand writes the pending HTML, and the "+" before the code that follows.
func (s *concatenation) operand() {
	if len(s.pending) > 0 {
		s.end()
	}
	if s.started {
		s.g.write("+")
	}
	s.started = true
}

func (s *concatenation) end() {
	if len(s.pending) == 0 && s.started {
		return
	}
	if s.started {
		s.g.write("+")
	}
	s.g.quote(string(s.pending))
	s.pending = s.pending[:0]
	s.started = true
}

// code adds an operand that yields HTML: a helper's call, or whatever write writes if helper is empty.
func (s *concatenation) code(helper string, write func()) {
	s.operand()
	s.g.write("(")
	if helper != "" {
		s.g.helper(helper)
	}
	write()
	if helper != "" {
		s.g.write(")")
	}
	s.g.write(")")
}

// text adds an operand that yields text.
func (s *concatenation) text(write func()) {
	s.operand()
	s.g.helper("_ssrEscape(")
	write()
	s.g.write(")")
}

var htmlEscaper = strings.NewReplacer("<", "&lt;", ">", "&gt;", `"`, "&quot;", "&", "&amp;")

func (s *concatenation) element(el *Element, wrote wrappers) {
	switch {
	case el.needsFor(wrote):
		s.code("", func() { s.g.loop("_ssrList((", el, wrote, (*generator).elementString) })
	case el.needsIf(wrote):
		s.code("", func() { s.g.chain(el, wrote, (*generator).elementString, `"<!---->"`) })
	case el.Tag == "template":
		s.content(el)
	default:
		s.startTag(el)
		s.content(el)
		if !html.IsVoid(el.Tag) {
			s.html("</", el.Tag, ">")
		}
	}
}

func (s *concatenation) content(el *Element) {
	if d := serverContent(el); d != nil {
		if write := func() { s.g.stringOf(d.Value) }; d.Name == "html" {
			s.code("", write)
		} else {
			s.text(write)
		}
		return
	}
	for _, child := range el.Children {
		switch child := child.(type) {
		case *Element:
			s.element(child, 0)
		case *Interpolation:
			s.text(func() { s.g.interpolation(child) })
		case *Text:
			s.html(htmlEscaper.Replace(child.Value))
		case *Comment:
			s.html("<!--", htmlEscaper.Replace(child.Value), "-->")
		}
	}
}

func (s *concatenation) startTag(el *Element) {
	g := s.g
	s.html("<", el.Tag)
	for _, b := range el.Bindings {
		s.attribute(b.Name, b.Value)
	}
	rendered := func(name string) bool {
		return isRenderedProperty(name) && !slices.ContainsFunc(el.Bindings, func(b Binding) bool { return b.Name == name })
	}
	for _, b := range el.Props {
		if name := names.Attribute(b.Name); rendered(name) {
			s.attribute(name, b.Value)
		}
	}
	if d := el.directive("model"); d != nil && el.Tag != "textarea" {
		if name := propertyOf(el, d); rendered(name) {
			s.code(`_ssrAttr("`+name+`",`, func() { g.modelProperty(el, d) })
		}
	}
	if d := el.directive("bind"); d != nil && d.Value != nil {
		helper := "_ssrAttrs("
		if d.has("prop") {
			helper = "_ssrDOMProps("
		}
		s.code(helper, func() { g.item(d.Value) })
	}
	s.class(el)
	s.style(el)
	if g.options.ScopeID != "" {
		s.html(" ", g.options.ScopeID)
	}
	s.html(">")
}

func (s *concatenation) attribute(name string, value *Expression) {
	text := value.Code
	switch {
	case !value.Literal:
		s.code("_ssrAttr(", func() {
			s.g.quote(name)
			s.g.write(",")
			s.g.item(value)
		})
		return
	case isBooleanAttribute(name):
		text = name
	case (name == "contenteditable" && !slices.Contains(editableModes, text) || name == "draggable" || name == "spellcheck") && text != "false":
		text = "true"
	}
	s.html(" ", name)
	if text != "" {
		s.html(`="`, htmlEscaper.Replace(text), `"`)
	}
}

func (s *concatenation) class(el *Element) {
	if el.Class != nil {
		s.code("_ssrClass(", func() {
			s.g.optionalItem(el.StaticClass, "null")
			s.g.write(",")
			s.g.item(el.Class)
		})
	} else if el.StaticClass != nil {
		s.html(` class="`, htmlEscaper.Replace(el.StaticClass.Code), `"`)
	}
}

func (s *concatenation) style(el *Element) {
	g := s.g
	show := el.directive("show")
	if show != nil && show.Value == nil {
		show = nil
	}
	if el.Style == nil && show == nil {
		if el.StaticStyle != nil {
			s.html(` style="`, htmlEscaper.Replace(el.attrValue("style")), `"`)
		}
		return
	}
	s.code("_ssrStyle(", func() {
		if el.StaticStyle == nil {
			g.write("null")
		} else {
			g.staticStyle(el.StaticStyle)
		}
		g.write(",")
		g.optionalItem(el.Style, "null")
		if show == nil {
			g.write(", null")
			return
		}
		g.write(", { display: ")
		g.grouped(show.Value)
		g.write(" ? '' : 'none' }")
	})
}
