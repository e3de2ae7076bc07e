package compiler

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
)

// condition claims v-if, v-else-if or v-else, and returns the condition of v-if.
func (p *parser) condition(open *openElement) *Expression {
	if attr := open.takeFilled(attrIf); attr != nil {
		return p.expression(attr.Value, attr.valueRange(), js.Value)
	}
	open.alternate = open.take(attrElse) != nil
	if attr := open.takeFilled(attrElseIf); attr != nil {
		open.alternate = true
		open.elseIf = p.expression(attr.Value, attr.valueRange(), js.Value)
	}
	return nil
}

func (p *parser) addBranch(first *Element, condition *Expression, el *Element) {
	first.Branches = append(p.branches.Grow(first.Branches), Branch{Condition: condition, Element: el})
}

// maxBranches bounds a chain, as each branch nests the generated code one level deeper.
const maxBranches = 100_000

// attachBranch adds an element to the chain of the element before it.
func (p *parser) attachBranch(open openElement) {
	for first := p.current().firstChild; len(p.nodes) > first; p.nodes = p.nodes[:len(p.nodes)-1] {
		node := p.nodes[len(p.nodes)-1]
		if previous, ok := node.(*Element); ok {
			if len(previous.Branches) == 0 {
				break
			}
			if len(previous.Branches) == maxBranches {
				p.fail(open.Range, "a v-if cannot have more than %d branches", maxBranches)
			}
			p.addBranch(previous, open.elseIf, open.Element)
			return
		}
		if !isSpace(node) {
			at := node.Position()
			_, at = trimmed(p.template.Source[at.Start:at.End], at)
			p.fail(at, "text between v-if and v-else or v-else-if would never be shown")
		}
	}
	attr := open.attr("v-else")
	if open.elseIf != nil {
		attr = open.attr("v-else-if")
	}
	p.fail(attr.Range, "%s on <%s> has no v-if before it", attr.Name, open.Tag)
}

func (p *parser) loop(el *Element) {
	attr := el.takeFilled(attrFor)
	if attr == nil {
		return
	}
	keyword := markup.LoopKeyword(attr.Value)
	head := ""
	if keyword >= 0 {
		head, _ = html.Trim(attr.Value[:keyword])
		head = strings.TrimSuffix(strings.TrimPrefix(head, "("), ")")
	}
	if isBlank(head) {
		p.failWith(`Write it as "item in list".`, attr.Range, "invalid v-for expression")
		return
	}
	cut := p.cutter(attr.Value, attr.valueRange())
	headStart := strings.Index(attr.Value, head)
	names := splitIterators(head)
	source, sourceAt := trimmed(attr.Value[keyword+2:], cut(keyword+2, len(attr.Value)))
	el.inLoop = true
	el.For = &Loop{
		Params: p.expression(strings.Join(names, ","), cut(headStart, headStart+len(head)), js.Params),
		Source: p.expression(source, sourceAt, js.Value),
		alias:  names[0],
	}
	if len(names) > 1 {
		el.For.index = names[len(names)-1]
	}
}

// splitIterators peels up to two plain names off the end of a v-for's parameters.
func splitIterators(params string) []string {
	names := make([]string, 3)
	first := len(names) - 1
	for ; first > 0; first-- {
		comma := strings.LastIndexByte(params, ',')
		name, _ := html.Trim(params[comma+1:])
		if comma < 0 || !js.IsName(name) {
			break
		}
		names[first] = name
		params, _ = html.Trim(params[:comma])
	}
	names[first] = params
	return names[first:]
}
