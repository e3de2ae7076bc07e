package vue3

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/source"
)

// maxAttributes bounds a tag, whose attributes are compared with each other.
const maxAttributes = 1000

type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

const spaces = " \t\n\r\f"

var (
	isSpace       = setOf(spaces)
	endsTagName   = setOf(spaces + "/>")
	endsWord      = setOf(spaces + ">")
	endsAttribute = setOf(spaces + "/>=")
	isNotInName   = setOf(`"'<`)
)

func isBlank(text string) bool {
	for i := range len(text) {
		if !isSpace[text[i]] {
			return false
		}
	}
	return true
}

// until returns the offset of the next byte from start on that is in the set, or the end of the template.
func (p *parser) until(start int, set *byteSet) int {
	for i, c := range []byte(p.source[start:]) {
		if set[c] {
			return start + i
		}
	}
	return len(p.source)
}

func (p *parser) afterSpace(at int) int {
	text := p.source
	for at < len(text) && isSpace[text[at]] {
		at++
	}
	return at
}

func (p *parser) startTag() {
	nameEnd := p.until(p.at+1, &endsTagName)
	el := p.newNode(nodeElement, spanOf(p.at, nameEnd))
	el.tag = p.source[p.at+1 : nameEnd]
	if len(p.open) > source.MaxDepth {
		p.giveUp(el.span, "the template is nested deeper than the limit of %d levels", source.MaxDepth)
		return
	}
	parent := p.current()
	el.space = namespaceOf(el.tag, parent.node)
	p.at = nameEnd
	selfCloses, ok := p.attributes(el)
	if !ok {
		return
	}
	p.readDirectives(el)
	p.classify(el)
	p.allElements = append(p.allElements, el)
	p.pieces = append(p.pieces, piece{span: el.span, node: el})
	p.open = append(p.open, openElement{el, len(p.pieces)})
	if el.isPre() {
		p.preDepth++
	}
	switch {
	case selfCloses || isVoid(el.tag):
		p.closeElement()
	case parent.space == inHTML && holdsOnlyText(el.tag):
		p.rawText(el.tag)
	}
}

func (n *node) isPre() bool { return n.tag == "pre" && n.space == inHTML }

func isVoid(tag string) bool { return html.IsVoid(tag) && html.IsTag(tag) }

func holdsOnlyText(tag string) bool {
	return tag == "textarea" || tag == "title" || tag == "script" || tag == "style"
}

// rawText reads the content of an element in which "<" starts no tag.
func (p *parser) rawText(tag string) {
	findEnd := func() int {
		for at := p.at; ; at++ {
			at = p.indexFrom(at, "</")
			end := at + len("</") + len(tag)
			if end >= len(p.source) {
				return len(p.source)
			}
			if endsWord[p.source[end]] && strings.EqualFold(p.source[at+len("</"):end], tag) {
				return at
			}
		}
	}
	if tag == "script" || tag == "style" {
		end := findEnd()
		p.addText(p.source[p.at:end], end)
	} else {
		p.text(findEnd)
	}
}

// attributes reads the rest of a start tag.
func (p *parser) attributes(el *node) (selfCloses, ok bool) {
	p.attrList = p.attrList[:0]
	for {
		p.at = p.afterSpace(p.at)
		rest := p.source[p.at:]
		switch {
		case rest == "":
			p.giveUp(el.span, "the tag <%s is never closed", el.tag)
			return false, false
		case len(p.attrList) > maxAttributes:
			p.giveUp(el.span, "<%s> has more than the limit of %d attributes", el.tag, maxAttributes)
			return false, false
		case rest[0] == '>':
			p.at++
		case strings.HasPrefix(rest, "/>"):
			p.at += len("/>")
			selfCloses = true
		case strings.HasPrefix(rest, "</") && !p.endsInBareName(): // the ">" is missing, which Vue lets pass
		case rest[0] == '/':
			p.fail(spanOf(p.at, p.at+1), `a "/" in a tag must stand directly before its ">"`)
			p.at++
			continue
		default:
			p.attribute()
			continue
		}
		el.attrs = p.attrs.Clone(p.attrList)
		return selfCloses, true
	}
}

func (p *parser) endsInBareName() bool {
	return len(p.attrList) > 0 && !p.attrList[len(p.attrList)-1].hasValue
}

func (p *parser) attribute() {
	start := p.at
	end := p.until(start+1, &endsAttribute)
	name := p.source[start:end]
	if name[0] == '=' {
		p.fail(spanOf(start, end), `the name of an attribute cannot start with "="`)
	}
	for i := range p.attrList {
		if p.attrList[i].name == name {
			p.fail(spanOf(start, end), "duplicate attribute %s", name)
			break
		}
	}
	p.attrList = append(p.attrList, attribute{span: spanOf(start, end), nameEnd: int32(end), name: name})
	p.at = p.afterSpace(end)
	if p.at < len(p.source) && p.source[p.at] == '=' {
		p.at = p.afterSpace(p.at + 1)
		p.attributeValue(&p.attrList[len(p.attrList)-1])
	}
}

func (p *parser) attributeValue(a *attribute) {
	start := p.at
	if start == len(p.source) {
		return
	}
	if quote := p.source[start : start+1]; quote == `"` || quote == "'" {
		end := p.indexFrom(start+1, quote)
		a.valueAt = spanOf(start+1, end)
		p.at = min(end+1, len(p.source))
	} else {
		p.at = p.until(start, &endsWord)
		a.valueAt = spanOf(start, p.at)
		if p.at == start {
			p.fail(a.span, `%s has no value after its "="`, a.name)
		} else if bad := strings.IndexAny(p.written(a.valueAt), "\"'<=`"); bad >= 0 {
			p.failWith("Put the value in quotes.", spanOf(start+bad, p.at), "a value without quotes cannot contain %c", p.source[start+bad])
		}
	}
	a.end = int32(p.at)
	a.hasValue = true
	a.value = markup.DecodeAttribute(p.written(a.valueAt))
}

func (p *parser) endTag() {
	start := p.afterSpace(p.at + len("</"))
	closer := p.indexFrom(start, ">")
	at := spanOf(p.at, min(closer+1, len(p.source)))
	switch {
	case closer == len(p.source):
		p.giveUp(spanOf(p.at, start), "this end tag is never closed")
		return
	case closer == start:
		p.fail(at, "this end tag has no name")
	case !isLetter(p.source[start]):
		p.comment(start, closer, len(">"))
	default:
		if name := p.source[start:p.until(start, &endsWord)]; !isVoid(name) {
			p.closeNamed(name, at)
		}
	}
	p.at = int(at.end)
}

func (p *parser) closeNamed(name string, at span) {
	for depth := len(p.open) - 1; depth > 0; depth-- {
		if tag := p.open[depth].tag; tag == name || strings.EqualFold(tag, name) {
			p.closeAbove(depth)
			p.at = int(at.end)
			p.closeElement()
			return
		}
	}
	p.fail(at, "</%s> has no start tag", name)
}

// closeAbove reports and closes the elements that are open inside the one at a depth.
func (p *parser) closeAbove(depth int) {
	for len(p.open) > depth+1 {
		p.fail(p.current().span, "<%s> has no end tag", p.current().tag)
		p.closeElement()
	}
}

func (p *parser) closeElement() {
	el := p.current()
	p.open = p.open[:len(p.open)-1]
	el.end = int32(p.at)
	p.finishContent(el)
	if p.options.Development && p.isDropped(el.node) {
		p.failWith(`Move it out of the template, or write <component is="`+el.tag+`">.`, el.span, "<%s> does nothing in a template", el.tag)
	}
	if el.isPre() {
		p.preDepth--
	}
	if el.node == p.verbatim {
		p.verbatim = nil
	}
}

// classify decides what a tag is.
func (p *parser) classify(el *node) {
	const structural = 1<<vIf | 1<<vElseIf | 1<<vElse | 1<<vFor | 1<<vSlot
	switch tag := el.tag; {
	case p.verbatim != nil:
	case tag == "slot":
		el.kind = nodeOutlet
	case tag == "template" && el.directives&structural != 0:
		el.kind = nodeTemplate
	case p.options.IsCustomElement(tag):
	case tag[0] < 'a', !html.IsTag(tag) && !html.IsSVGTag(tag) && !html.IsMathTag(tag), el.componentName() != tag:
		el.kind = nodeComponent
	}
}

// namespaceOf follows HTML's rules for foreign content.
func namespaceOf(tag string, parent *node) namespace {
	space := parent.space
	switch {
	case space == inSVG && (parent.tag == "foreignObject" || parent.tag == "desc" || parent.tag == "title"):
		space = inHTML
	case space == inMath && holdsHTML(parent, tag):
		space = inHTML
	}
	switch {
	case space == inHTML && tag == "svg":
		return inSVG
	case space == inHTML && tag == "math":
		return inMath
	}
	return space
}

// holdsHTML reports whether an element of MathML takes a child with this tag for HTML.
func holdsHTML(parent *node, tag string) bool {
	switch parent.tag {
	case "annotation-xml":
		encoding := parent.attr("encoding")
		return tag == "svg" || encoding != nil && (encoding.value == "text/html" || encoding.value == "application/xhtml+xml")
	case "mi", "mo", "mn", "ms", "mtext":
		return tag != "mglyph" && tag != "malignmark"
	}
	return false
}
