package component

import (
	"maps"
	"slices"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

type compiledTemplate struct {
	compiler.Result
	html    source.Text
	imports []Import
}

func (c *Component) isFunctional() bool {
	return c.Descriptor.Template != nil && c.Descriptor.Template.Has("functional")
}

func (c *Component) isScoped() bool {
	return slices.ContainsFunc(c.Descriptor.Styles, func(s *sfc.Block) bool { return s.Has("scoped") })
}

func (b *builder) compileTemplate() {
	block := b.Descriptor.Template
	if block == nil {
		return
	}
	text, path, ok := b.content(block, true)
	if lang := block.Lang(); ok && lang != "" && lang != "html" {
		var err error
		text, err = b.files.Template(text, path, lang)
		b.Errors.Add(err)
		ok = err == nil
	}
	if !ok {
		return
	}

	options := b.compilerOptions()
	options.Functional, options.Server = b.isFunctional(), b.config.Server && b.config.OptimizeSSR
	options.Comments = options.Comments || block.Has("comments")
	if options.ScopeID = ""; b.isScoped() {
		options.ScopeID = "data-v-" + b.ID
	}
	options.Hooks = append([]compiler.Hook{{Close: b.bundleAssets, Pure: true}}, options.Hooks...)
	var names usedNames
	if b.config.AutoImport != nil {
		options.Hooks = append(options.Hooks, names.collector())
	}

	result, err := compiler.Compile(text.Code, options)
	b.report(&b.Warnings, text, result.Warnings.Err())
	if b.report(&b.Errors, text, err); err != nil {
		return
	}
	b.template = &compiledTemplate{Result: result, html: text}
	maps.Copy(b.usedNames, result.Names)
	if b.config.AutoImport != nil {
		b.template.imports = b.config.AutoImport(slices.Sorted(maps.Keys(names.tags)), slices.Sorted(maps.Keys(names.directives)))
	}
	if block.Src() != "" {
		var out source.Buffer
		out.Write("export default [")
		b.writeRenderFunctions(&out)
		out.Write("];\n")
		b.Template = Module{Code: out.Text(), Path: path}
	}
}

// usedNames holds the tags and the directives of a template.
type usedNames struct{ tags, directives map[string]bool }

func (u *usedNames) collector() compiler.Hook {
	u.tags, u.directives = map[string]bool{}, map[string]bool{}
	return compiler.Hook{Pure: true, Close: func(el *compiler.Element) error {
		u.tags[el.Tag] = true
		if el.Is != nil && el.Is.Literal {
			u.tags[el.Is.Code] = true
		}
		for _, d := range el.Directives {
			u.directives[d.Name] = true
		}
		return nil
	}}
}

// writeRenderFunctions writes the render function, and the list of static ones if there are any.
func (b *builder) writeRenderFunctions(out *source.Buffer) {
	t := b.template
	head := "function(){"
	if b.isFunctional() {
		head = "function(_c,_vm){"
	}
	for i, body := range append([]string{t.Render}, t.StaticRenderFns...) {
		switch i {
		case 0:
			out.Write(head)
		case 1:
			out.Write(",[\n", head)
		default:
			out.Write(",\n", head)
		}
		mapped(out, body, t.Mappings[i], t.html)
		out.Write("}")
	}
	if len(t.StaticRenderFns) > 0 {
		out.Write("]")
	}
}

// mapped appends compiled code to out, with its origins in input.
func mapped(out *source.Buffer, code string, mappings []compiler.Mapping, input source.Text) {
	at := 0
	for i, m := range mappings {
		out.Write(code[at:m.Generated])
		if at = m.Generated + m.Length; m.Length > 0 {
			out.Copy(input, m.Original, m.Original+m.Length)
			continue
		}
		if at = len(code); i+1 < len(mappings) {
			at = mappings[i+1].Generated
		}
		out.WriteFor(input, m.Original, code[m.Generated:at])
	}
	out.Write(code[at:])
}
