package component

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/style"
	"github.com/esvue/esvue/sfc"
)

// maxPadded bounds the style blocks that are put on their own lines, as each costs the size of what precedes it.
const maxPadded = 16

// ReadStyles fills b.Styles, and returns each distinct v-bind() in them. owned says that the component
// delivers its styles itself, so that it cannot import a file that src names as any script would.
func (b *Builder) ReadStyles(owned bool) (bindings []style.Binding) {
	seen := map[string]bool{}
	for _, block := range b.Descriptor.Styles {
		if block.Src() == "" && strings.TrimSpace(block.Content) == "" && !block.Has("module") {
			continue
		}
		for _, binding := range b.readStyle(block, owned) {
			if !seen[binding.Property] {
				seen[binding.Property] = true
				bindings = append(bindings, binding)
			}
		}
	}
	return bindings
}

func (b *Builder) readStyle(block *sfc.Block, owned bool) []style.Binding {
	lang := block.Lang()
	text, path, ok := b.content(block, lang == "sass" || lang == "sss" || lang == "stylus" || lang == "styl")
	if !ok {
		return nil
	}
	var fileLang string
	if block.Src() != "" {
		fileLang = strings.TrimPrefix(filepath.Ext(path), ".")
	}
	lang = cmp.Or(lang, fileLang, "css")
	text, bindings, err := style.ReplaceBindings(text, lang, b.property)
	if err != nil {
		b.Errors.Add(err)
		return nil
	}

	s := Style{Text: text, Path: path, Lang: lang, Scoped: block.Has("scoped")}
	if attr, isModule := block.Attr("module"); isModule {
		s.ModuleName = cmp.Or(attr.Value, "$style")
	}
	isShared := !s.Scoped && s.ModuleName == "" && len(bindings) == 0 && !owned
	if isShared && (lang == fileLang || lang == "stylus" && fileLang == "styl") {
		s.direct = RequestOf(block.Src())
	} else if lang == "css" && block.Src() == "" && len(b.Styles) < maxPadded {
		s.Text = b.InPlace(block, text)
	}
	b.Styles = append(b.Styles, s)
	return bindings
}

// ModuleNames returns the members that get the class names of CSS modules, sorted and each once.
func (c *Component) ModuleNames() (names []string) {
	for _, s := range c.Styles {
		if s.ModuleName != "" {
			names = append(names, s.ModuleName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// property names the custom property that holds an expression of v-bind().
func (b *Builder) property(expression string) string { return "v" + shortHash(b.ID, expression) }
