package component

import (
	"fmt"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// Inspect compiles a file and describes its blocks, its template's tree and its modules.
func Inspect(file *source.File, name string, config *Config, files Files) (string, error) {
	b := build(file, name, config, files)
	var out strings.Builder
	out.WriteString("# Blocks\n\n")
	d := b.Descriptor
	for _, block := range slices.Concat([]*sfc.Block{d.Template, d.Script, d.ScriptSetup}, d.Styles, d.CustomBlocks) {
		if block != nil {
			first, _ := file.Position(block.TagStart)
			last, _ := file.Position(block.End)
			fmt.Fprintf(&out, "%s  lines %d-%d, bytes %d-%d\n", file.Content[block.TagStart:block.Start], first, last, block.Start, block.End)
		}
	}
	section := func(title, text string) {
		if strings.TrimSpace(text) != "" {
			fmt.Fprintf(&out, "\n# %s\n\n%s\n", title, strings.TrimSpace(text))
		}
	}
	if b.Outline != nil {
		section("Template AST", b.Outline())
	}
	section("Module", b.Main.Code.Code)
	section("Module ?template", b.Template.Code.Code)
	section("Module ?script", b.Script.Code.Code)
	return out.String(), b.Errors.Err()
}
