package component

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
	"github.com/esvue/esvue/sfc"
)

// maxPadded bounds the style blocks that are put on their own lines, as each costs the size of what precedes it.
const maxPadded = 16

func (b *builder) readStyles() {
	var variables source.Buffer
	written := map[string]bool{}
	for _, block := range b.Descriptor.Styles {
		if block.Src() == "" && strings.TrimSpace(block.Content) == "" && !block.Has("module") {
			continue
		}
		s, bindings, ok := b.readStyle(block)
		if !ok {
			continue
		}
		b.Styles = append(b.Styles, s)
		for _, binding := range bindings {
			if !written[binding.Property] {
				written[binding.Property] = true
				b.writeVariable(&variables, binding)
			}
		}
	}
	b.variables = variables.Text()
}

func (b *builder) readStyle(block *sfc.Block) (s Style, bindings []style.Binding, ok bool) {
	s = Style{Lang: block.Lang(), Scoped: block.Has("scoped")}
	if attr, isModule := block.Attr("module"); isModule {
		s.ModuleName = cmp.Or(attr.Value, "$style")
	}
	isIndented := s.Lang == "sass" || s.Lang == "stylus" || s.Lang == "styl"
	if s.Text, s.Path, ok = b.content(block, isIndented); !ok {
		return s, nil, false
	}
	var fileLang string
	if block.Src() != "" {
		fileLang = strings.TrimPrefix(filepath.Ext(s.Path), ".")
	}
	s.Lang = cmp.Or(s.Lang, fileLang, "css")

	var err error
	s.Text, bindings, err = style.ReplaceBindings(s.Text, s.Lang, b.property)
	if b.Errors.Add(err); err != nil {
		return s, nil, false
	}
	isShared := !s.Scoped && s.ModuleName == "" && len(bindings) == 0 && !b.config.injectsStyles()
	if isShared && (s.Lang == fileLang || s.Lang == "stylus" && fileLang == "styl") {
		s.direct = specifierOf(block.Src())
	} else if s.Lang == "css" && block.Src() == "" && len(b.Styles) < maxPadded {
		s.Text = b.inPlace(block, s.Text)
	}
	return s, bindings, true
}

// injectsStyles reports whether styles wait for an instance to say where they go.
func (c *Config) injectsStyles() bool { return c.Server || c.ShadowMode }

// property names the custom property that holds an expression of v-bind().
func (b *builder) property(expression string) string {
	hash := xxhash.New()
	_, _ = hash.WriteString(b.ID + expression) // never fails
	return "v" + shortHash(hash)
}

func (b *builder) writeVariable(out *source.Buffer, binding style.Binding) {
	text := binding.Expression
	if b.isFunctional() {
		b.Errors.Add(text.Errorf(0, len(text.Code), "v-bind() needs an instance, which a functional component does not have"))
		return
	}
	result, err := compiler.CompileExpression(text.Code, b.compilerOptions())
	if b.report(&b.Errors, text, err); err != nil {
		return
	}
	maps.Copy(b.usedNames, result.Names)
	out.Write(source.Quote("--"+binding.Property), ":")
	mapped(out, result.Render, result.Mappings[0], text)
	out.Write(",")
}
