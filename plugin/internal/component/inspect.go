package component

import (
	"fmt"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// Inspect compiles a file and describes its blocks, its optimized template and its modules.
func Inspect(file *source.File, name string, config *Config, files Files) (string, error) {
	b := build(file, name, config, files)
	var out strings.Builder
	out.WriteString("# Blocks\n\n")
	d := b.Descriptor
	blocks := append(append([]*sfc.Block{d.Template, d.Script, d.ScriptSetup}, d.Styles...), d.CustomBlocks...)
	for _, block := range blocks {
		if block != nil {
			first, _ := file.Position(block.TagStart)
			last, _ := file.Position(block.End)
			fmt.Fprintf(&out, "%s  lines %d-%d, bytes %d-%d\n", file.Content[block.TagStart:block.Start], first, last, block.Start, block.End)
		}
	}
	if b.template != nil && b.template.AST.Root() != nil {
		out.WriteString("\n# Template AST\n\n")
		describe(&out, b.template.AST.Root(), "")
	}
	fmt.Fprintf(&out, "\n# Module\n\n%s\n", strings.TrimSpace(b.Main.Code))
	if b.Template.Path != "" {
		fmt.Fprintf(&out, "\n# Module ?template\n\n%s", b.Template.Code.Code)
	}
	if script := strings.TrimSpace(b.Script.Code.Code); script != "" {
		fmt.Fprintf(&out, "\n# Module ?script\n\n%s\n", script)
	}
	return out.String(), b.Errors.Err()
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
