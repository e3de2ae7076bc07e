package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

// openElement starts an element and reads the directives that its children depend on.
func (p *parser) openElement(token *html.Token) {
	el := p.elements.One()
	el.Range = Range{token.Start, token.End}
	el.Tag = token.Name
	el.Attrs = p.attributes(token.Attrs)
	if parent := p.current(); parent != nil {
		el.Parent = parent.Element
		el.foreign = parent.foreign
		el.verbatim = parent.verbatim
		el.inLoop = parent.inLoop
	}
	for _, hook := range p.options.Hooks {
		p.runHook(hook.Open, el)
	}
	isHTML := isHTMLTag(el.Tag)
	isSVG := !isHTML && isSVGTag(el.Tag)
	el.native = isHTML || isSVG
	el.foreign = el.foreign || isSVG || el.Tag == "math"
	if el.Tag == "style" || el.Tag == "script" && (el.attrValue("type") == "" || el.attrValue("type") == "text/javascript") {
		p.failWith("Move it to a top-level block of the component.", el.Range, "a template cannot hold <%s>, which has side effects", el.Tag)
	}
	el.findSpecials()
	if !el.verbatim {
		el.Pre = el.take(attrPre) != nil
		el.verbatim = el.Pre
	}
	p.inPre = p.inPre || el.Tag == "pre"

	open := openElement{Element: el, written: token.Name, firstChild: len(p.nodes)}
	if el.verbatim {
		p.verbatimAttributes(el)
		open.complete = true
	} else if el.Tag == "input" {
		open.complete = p.expandBoundType(&open)
	}
	if !open.complete && el.specials&(attrFor|attrIf|attrElse|attrElseIf|attrOnce) != 0 {
		p.loop(el)
		if condition := p.condition(&open); condition != nil {
			p.addBranch(el, condition, el)
		}
		el.Once = el.take(attrOnce) != nil
	}
	p.open = append(p.open, open)
	if p.openCount != nil {
		p.openCount[strings.ToLower(token.Name)]++
	}
}

func (p *parser) runHook(hook func(*Element) error, el *Element) {
	if hook != nil {
		if err := hook(el); err != nil {
			p.fail(el.Range, "%v", err)
		}
	}
}

// close ends the innermost element, reads the rest of its attributes and gives it to its parent.
func (p *parser) close(end int) {
	open := *p.current()
	p.open = p.open[:len(p.open)-1]
	if p.openCount != nil {
		p.openCount[strings.ToLower(open.written)]--
	}
	el := open.Element
	children := p.trimEnd(p.nodes[open.firstChild:])
	p.nodes = p.nodes[:open.firstChild]
	children = separateScopedSlots(el, children)
	if len(children) > 0 {
		el.Children = p.children.Clone(children)
	}
	if !open.complete {
		p.complete(el)
	}
	el.Children = p.trimEnd(el.Children)
	if el.InlineTemplate && (len(el.Children) != 1 || !isElement(el.Children[0])) {
		p.fail(el.Range, "a component with inline-template must have exactly one child element")
	}
	p.inPre = p.inPre && el.Tag != "pre"
	p.attach(open)
	el.End = end
	p.runCloseHooks(el)
	if open.complete {
		for _, branch := range el.alternatives() {
			p.runCloseHooks(branch.Element)
		}
	}
}

func (p *parser) runCloseHooks(el *Element) {
	tag := el.Tag
	for _, hook := range p.options.Hooks {
		p.runHook(hook.Close, el)
	}
	if el.Tag != tag {
		el.native = isNativeTag(el.Tag)
	}
}

func isElement(node Node) bool {
	_, ok := node.(*Element)
	return ok
}

func isSpace(node Node) bool {
	text, ok := node.(*Text)
	return ok && text.Value == " "
}

func (p *parser) trimEnd(children []Node) []Node {
	for !p.inPre && len(children) > 0 && isSpace(children[len(children)-1]) {
		children = children[:len(children)-1]
	}
	return children
}

// complete reads the attributes that are not structural. The order is the one that gives Vue's code.
func (p *parser) complete(el *Element) {
	el.hasData = len(el.ScopedSlots) > 0
	if len(el.Attrs) == 0 {
		return
	}
	const named = attrKey | attrRef | attrIs | attrSlot
	isSpecial := el.specials&(named|named.bound()|attrInlineTemplate|attrScope|attrSlotScope|attrVSlot) != 0
	if isSpecial {
		p.key(el)
	}
	for i := range el.Attrs {
		el.hasData = el.hasData || el.Key != nil || !el.Attrs[i].taken
	}
	if isSpecial {
		el.Ref = p.bindingOrAttribute(el, attrRef)
		p.slotContent(el)
		el.Is = p.bindingOrAttribute(el, attrIs)
		el.InlineTemplate = el.take(attrInlineTemplate) != nil
	}
	if el.Tag == "slot" {
		el.SlotName = p.bindingOrAttribute(el, attrName)
	}
	p.class(el)
	if el.specials&(attrStyle|attrStyle.bound()) != 0 {
		p.style(el)
	}
	p.remainingAttributes(el)
	if el.For != nil && el.Key == nil && el.mayBeComponent() && el.Tag != "slot" && el.Tag != "template" {
		p.warn(el.attr("v-for").Range, "a list of <%s> components made with v-for should have explicit keys", el.Tag)
	}
}

func (p *parser) attach(open openElement) {
	el := open.Element
	switch root := p.template.root; {
	case el.Parent != nil && el.alternate:
		p.attachBranch(open)
	case el.Parent != nil:
		p.nodes = append(p.nodes, el)
	case root == nil:
		p.template.root = el
		p.checkRoot(el)
	case len(root.Branches) > 0 && el.alternate:
		p.addBranch(root, open.elseIf, el)
		p.checkRoot(el)
	default:
		p.failWith("Wrap them in one element, or chain them with v-if, v-else-if and v-else.",
			el.Range, "a template must have exactly one root element")
	}
}

func (p *parser) checkRoot(el *Element) {
	if el.Tag == "slot" || el.Tag == "template" {
		p.fail(el.Range, "<%s> cannot be the root element, because it may hold several nodes", el.Tag)
	} else if attr := el.attr("v-for"); attr != nil {
		p.fail(attr.Range, "the root element cannot have v-for, which renders several elements")
	}
}
