package style

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// An outline is a statement, with those in its block.
type outline struct {
	start, end int // of the statement; for a block, up to its "{"
	kind       outlineKind
	children   []outline
	comments   bool // there are some between its children
	goesDeep   bool // its selector ends the scoping, so it keeps its own attribute
}

type outlineKind uint8

const (
	declarationOutline outlineKind = iota
	ruleOutline
	atRuleOutline // with a block
	lineOutline   // an at-rule with no block
)

// wrapDeclarations prepares a sheet for scoping at the leaves. A rule with others nested in it gets
// no attribute, so its own declarations move into a first nested rule, "& { ... }", which does.
// parents holds the offsets of such rules in the result. The sheet must scan without error.
func wrapDeclarations(text source.Text) (wrapped source.Text, parents map[int]bool) {
	w := wrapper{text: text, parents: map[int]bool{}}
	var sheet outline
	readOutline(newScanner(text), &sheet)
	for _, statement := range sheet.children {
		w.write(statement, false)
	}
	return w.out.Text(), w.parents
}

// readOutline reads statements into block, up to its end.
func readOutline(s *scanner, block *outline) {
	for previous := block.end; s.next(); previous = s.end {
		block.comments = block.comments || previous < s.start && strings.Contains(s.text.Code[previous:s.start], "/*")
		if s.kind == blockEnd {
			return
		}
		child := outline{start: s.start, end: s.end}
		switch {
		case s.kind == simple && s.atRule() != "":
			child.kind = lineOutline
		case s.kind == simple:
			child.kind = declarationOutline
		case s.atRule() != "":
			child.kind = atRuleOutline
			readOutline(s, &child)
		default:
			child.kind = ruleOutline
			child.goesDeep = s.holdsMarker(s.all(), deep|slotted)
			readOutline(s, &child)
		}
		block.children = append(block.children, child)
	}
}

func (o outline) has(kind outlineKind) bool {
	return slices.ContainsFunc(o.children, func(child outline) bool { return child.kind == kind })
}

type wrapper struct {
	text    source.Text
	out     source.Buffer
	parents map[int]bool
}

// write writes a statement. inParent says that it lies directly in a rule that gets no attribute.
func (w *wrapper) write(o outline, inParent bool) {
	isParent := o.kind == ruleOutline && !o.goesDeep && o.has(ruleOutline)
	if isParent {
		w.parents[w.out.Len()] = true
	}
	w.out.Copy(w.text, o.start, o.end)
	if o.kind == declarationOutline || o.kind == lineOutline {
		if w.text.Code[o.end-1] != ';' {
			w.out.Write(";")
		}
		return
	}
	wraps := isParent || inParent && o.kind == atRuleOutline
	if wraps && (o.comments || o.has(declarationOutline)) {
		w.out.WriteFor(w.text, o.start, "& {")
		for _, child := range o.children {
			if child.kind == declarationOutline {
				w.write(child, false)
			}
		}
		w.out.Write("}")
	}
	for _, child := range o.children {
		if !wraps || child.kind != declarationOutline {
			w.write(child, isParent)
		}
	}
	w.out.Write("}\n")
}
