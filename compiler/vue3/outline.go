package vue3

import (
	"fmt"
	"strings"
)

// String returns an outline of the tree, with one node on each line.
func (t *Template) String() string {
	var out strings.Builder
	t.outline(&out, t.root, "")
	return out.String()
}

func (t *Template) outline(out *strings.Builder, parent *node, indent string) {
	for _, n := range parent.children {
		if n.kind == nodeIf {
			t.outline(out, n, indent)
			continue
		}
		fmt.Fprintf(out, "%s%s\n", indent, t.describe(n))
		t.outline(out, n, indent+"  ")
	}
}

func (t *Template) describe(n *node) string {
	var words []string
	switch n.kind {
	case nodeBranch, nodeFor:
		return t.session.written(n.head.span)
	case nodeComment:
		return fmt.Sprintf("comment %q", n.tag)
	case nodeText:
		for _, part := range n.parts {
			if part.expr == nil {
				words = append(words, fmt.Sprintf("%q", part.text))
			} else {
				words = append(words, "{{ "+part.expr.Code+" }}")
			}
		}
	default:
		words = append(words, "<"+n.tag+">")
		for _, a := range n.attrs {
			if n.isSlotContent() || a.directive < vIf || a.directive > vFor {
				words = append(words, t.session.written(a.span))
			}
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "\n", " ")
}
