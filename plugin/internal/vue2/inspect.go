package vue2

import (
	"fmt"
	"strings"

	"github.com/esvue/esvue/compiler"
)

// outline describes the optimized tree of a template.
func (t *compiledTemplate) outline() string {
	var out strings.Builder
	if root := t.AST.Root(); root != nil {
		describe(&out, root, "")
	}
	return out.String()
}

func describe(out *strings.Builder, node compiler.Node, indent string) {
	out.WriteString(indent)
	switch node := node.(type) {
	case *compiler.Text:
		fmt.Fprintf(out, "text %q\n", node.Value)
	case *compiler.Comment:
		fmt.Fprintf(out, "comment %q\n", node.Value)
	case *compiler.Interpolation:
		out.WriteString("interpolation")
		for _, part := range node.Parts {
			if part.Literal {
				fmt.Fprintf(out, " %q", part.Code)
				continue
			}
			out.WriteString(" {{ " + part.Code)
			for _, filter := range part.Filters {
				out.WriteString(" | " + filter.Name)
			}
			out.WriteString(" }}")
		}
		out.WriteString("\n")
	case *compiler.Element:
		describeElement(out, node, indent)
	}
}

func describeElement(out *strings.Builder, el *compiler.Element, indent string) {
	out.WriteString("<" + el.Tag)
	for _, attr := range el.Attrs {
		fmt.Fprintf(out, " %s=%q", attr.Name, attr.Value)
	}
	out.WriteString(">")
	if el.StaticRoot {
		out.WriteString(" static root")
	} else if el.Static {
		out.WriteString(" static")
	}
	if el.StaticInFor {
		out.WriteString(" static-in-for")
	}
	out.WriteString("\n")
	for _, child := range el.Children {
		describe(out, child, indent+"  ")
	}
	for _, slot := range el.ScopedSlots {
		describe(out, slot, indent+"  ")
	}
	for _, branch := range el.Branches {
		if branch.Element != el {
			describe(out, branch.Element, indent)
		}
	}
}
