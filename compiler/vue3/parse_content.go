package vue3

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
)

// maxChain bounds the branches of a v-if and the parts of a text, as each nests the code one level deeper.
const maxChain = 100_000

// finishContent turns the pieces of an element into its children. It settles white space,
// joins text and interpolations into runs, and makes nodes of v-if and v-for.
func (p *parser) finishContent(parent openElement) {
	pieces := p.pieces[parent.firstPiece:]
	p.pieces = p.pieces[:parent.firstPiece]
	p.siblings = p.siblings[:0]
	p.run = p.run[:0]
	var runAt span
	var branches int32
	for i := 0; i < len(pieces); {
		first := &pieces[i]
		next := i + 1
		if first.node != nil {
			if !p.isDropped(first.node) || first.node.directives != 0 {
				p.finishRun(runAt)
				branches += p.place(first.node, parent.node, branches)
			}
			i = next
			continue
		}
		part := first.textPart
		isKept := true
		if part.expr == nil {
			part.text, next = joinText(pieces, i)
			part.text, isKept = p.settleSpace(part.text, parent.node, pieces[:i], pieces[next:])
		}
		if isKept {
			if len(p.run) == 0 {
				runAt.start = first.start
			}
			runAt.end = pieces[next-1].end
			p.run = append(p.run, part)
		}
		i = next
	}
	p.finishRun(runAt)
	parent.children = p.nodeLists.Clone(p.siblings)
}

// joinText returns the text of the pieces from start on, which dropped comments have split, and the index after them.
func joinText(pieces []piece, start int) (text string, end int) {
	end = start + 1
	for end < len(pieces) && pieces[end].text != "" {
		end++
	}
	if end == start+1 {
		return pieces[start].text, end
	}
	var joined strings.Builder
	for _, piece := range pieces[start:end] {
		joined.WriteString(piece.text)
	}
	return joined.String(), end
}

// settleSpace returns what becomes of a text, given the pieces on each side of it.
func (p *parser) settleSpace(text string, parent *node, before, after []piece) (settled string, isKept bool) {
	if isRaw := parent.space == inHTML && holdsOnlyText(parent.tag); isRaw || p.preDepth > 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		if len(before) == 0 && parent.space == inHTML && (parent.tag == "pre" || parent.tag == "textarea") {
			text = strings.TrimPrefix(text, "\n")
		}
		return text, true
	}
	switch hasWords := !isBlank(text); {
	case hasWords && p.options.KeepWhitespace:
		return text, true
	case hasWords:
		return markup.Condense(text, markup.IsSpace), true
	case len(before) == 0 || len(after) == 0:
		return "", false
	}
	previous, next := before[len(before)-1].node, after[0].node
	if p.options.KeepWhitespace || previous == nil || next == nil {
		return " ", true
	}
	return " ", previous.isTag() && next.isTag() && strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0
}

func (p *parser) finishRun(at span) {
	if len(p.run) == 0 {
		return
	}
	if len(p.run) > maxChain {
		p.fail(at, "a text cannot have more than %d parts", maxChain)
	}
	n := p.newNode(nodeText, at)
	n.parts = p.parts.Clone(p.run)
	p.siblings = append(p.siblings, n)
	p.run = p.run[:0]
}

// isDropped reports whether an element is one that Vue leaves out in the browser.
func (p *parser) isDropped(el *node) bool {
	return el.kind == nodeElement && (el.tag == "script" || el.tag == "style") && !p.options.Server
}

// place adds a tag or a comment to the siblings. It returns the number of branches that this adds to the count so far.
func (p *parser) place(el, parent *node, branches int32) int32 {
	if el.directives == 0 || el.isSlotContent() {
		p.siblings = append(p.siblings, el)
		return 0
	}
	content := el.children
	if p.isDropped(el) {
		content = nil
	} else if el.kind != nodeTemplate {
		content = p.listOf(el)
	}
	if loop := el.find(vFor); loop != nil {
		content = p.listOf(p.wrap(nodeFor, loop, el, content))
	}
	condition := el.condition()
	if condition == nil {
		for _, n := range content {
			n.isOnce = el.has(vOnce)
			p.siblings = append(p.siblings, n)
		}
		return 0
	}
	branch := p.wrap(nodeBranch, condition, el, content)
	branch.key = branches
	branch.isOnce = el.has(vOnce)
	if condition.directive == vIf {
		p.siblings = append(p.siblings, p.wrap(nodeIf, condition, el, p.listOf(branch)))
	} else {
		p.attachBranch(branch, parent)
	}
	return 1
}

func (s *session) listOf(n *node) []*node { return s.nodeLists.Clone([]*node{n}) }

func (p *parser) wrap(kind nodeKind, head *attribute, el *node, content []*node) *node {
	n := p.newNode(kind, el.span)
	n.head = head
	n.element = el
	n.children = content
	return n
}

// attachBranch adds v-else or v-else-if to the chain before it.
func (p *parser) attachBranch(branch, parent *node) {
	last := len(p.siblings) - 1
	for last >= 0 && p.siblings[last].isFiller() {
		last--
	}
	if last < 0 || p.siblings[last].kind != nodeIf {
		p.fail(branch.span, "v-%s has no v-if or v-else-if directly before it", branch.head.name)
		p.siblings = append(p.siblings, p.wrap(nodeIf, branch.head, branch.element, p.listOf(branch)))
		return
	}
	chain := p.siblings[last]
	if chain.children[len(chain.children)-1].head.directive == vElse {
		p.fail(branch.span, "v-%s cannot follow v-else", branch.head.name)
	}
	if len(chain.children) == maxChain {
		p.fail(branch.span, "a v-if cannot have more than %d branches", maxChain)
	}
	// The comments in between go with the branch, except where <Transition> needs a single node.
	if p.options.Development && builtIn(parent.tag) != transition {
		comments := slices.DeleteFunc(slices.Clone(p.siblings[last+1:]), (*node).isWhitespace)
		branch.children = append(comments, branch.children...)
	}
	p.siblings = p.siblings[:last+1]
	chain.children = append(p.nodeLists.Grow(chain.children), branch)
	chain.end = branch.end
}
