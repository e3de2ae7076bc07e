package vue2

import (
	"maps"
	"slices"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/style"
)

type compiledTemplate struct {
	compiler.Result
	html    source.Text
	imports []component.Import
	standIn string // for the render function, if that has been set aside
}

// isFunctional also takes the word of the script, as Vue then calls the render function with no instance.
func (b *builder) isFunctional() bool {
	block := b.Descriptor.Template
	return block != nil && (block.Has("functional") || slices.Contains(b.plain.Options, script.Option{Key: "functional", IsTrue: true}))
}

func (b *builder) compileTemplate() {
	text, path, ok := b.ReadTemplate(true)
	if !ok {
		return
	}
	block := b.Descriptor.Template
	options := b.compilerOptions()
	options.Functional = b.isFunctional()
	options.Server = b.Config.Server && b.target.OptimizeSSR
	options.Comments = options.Comments || block.Has("comments")
	options.UniqueKeys = b.Config.KeepLines // esbuild would print a warning before it could be dropped
	options.ScopeID = b.ScopeID()
	options.Hooks = append([]compiler.Hook{{Close: b.bundleAssets, Pure: true}}, options.Hooks...)
	tags, directives := map[string]bool{}, map[string]bool{}
	if b.Config.AutoImport != nil {
		options.Hooks = append(options.Hooks, nameCollector(tags, directives))
	}

	result, err := compiler.Compile(text.Code, options)
	b.Warn(text, result.Warnings.Err())
	if err != nil {
		b.Fail(text, err)
		return
	}
	b.template = &compiledTemplate{Result: result, html: text}
	b.template.standIn, _ = component.SetAside(b.Builder, b.functionHead(), b.freeShadowedAssets(result.Render), "}", result.Mappings[0], text)
	b.Outline = b.template.outline
	maps.Copy(b.usedNames, result.Names)
	if b.Config.AutoImport != nil {
		b.template.imports = b.Config.AutoImport(slices.Sorted(maps.Keys(tags)), slices.Sorted(maps.Keys(directives)))
	}
	b.ImportsOthers = b.usedNames["require"] || len(b.template.imports) > 0 || b.ImportsOthers
	if block.Src() != "" {
		var out source.Buffer
		out.Write("export default [")
		b.writeRenderFunctions(&out)
		out.Write("];\n")
		b.writeShadowedAssets(&out)
		b.Template = component.Module{Code: out.Text(), Path: path}
	}
}

// nameCollector returns a hook that notes the tags and the directives of a template.
func nameCollector(tags, directives map[string]bool) compiler.Hook {
	return compiler.Hook{Pure: true, Close: func(el *compiler.Element) error {
		tags[el.Tag] = true
		if el.Is != nil && el.Is.Literal {
			tags[el.Is.Code] = true
		}
		for _, d := range el.Directives {
			directives[d.Name] = true
		}
		return nil
	}}
}

func (b *builder) functionHead() string {
	if b.isFunctional() {
		return "function(_c,_vm){"
	}
	return "function(){"
}

// writeRenderFunctions writes the render function, and the list of static ones if there are any.
func (b *builder) writeRenderFunctions(out *source.Buffer) {
	t := b.template
	for i, body := range append([]string{t.Render}, t.StaticRenderFns...) {
		if i == 1 {
			out.Write(",[\n")
		} else if i > 1 {
			out.Write(",\n")
		}
		if i == 0 && t.standIn != "" {
			out.WriteFor(t.html, 0, t.standIn)
			continue
		}
		out.Write(b.functionHead())
		component.WriteMapped(out, b.freeShadowedAssets(body), t.Mappings[i], t.html)
		out.Write("}")
	}
	if len(t.StaticRenderFns) > 0 {
		out.Write("]")
	}
}

// compileVariables compiles the expressions of v-bind() in styles.
func (b *builder) compileVariables(bindings []style.Binding) {
	var out source.Buffer
	for _, binding := range bindings {
		text := binding.Expression
		if b.isFunctional() {
			b.Errors.Add(text.Errorf(0, len(text.Code), "v-bind() needs an instance, which a functional component does not have"))
			continue
		}
		result, err := compiler.CompileExpression(text.Code, b.compilerOptions())
		if err != nil {
			b.Fail(text, err)
			continue
		}
		maps.Copy(b.usedNames, result.Names)
		out.Write(source.Quote("--"+binding.Property), ":")
		component.WriteMapped(&out, result.Render, result.Mappings[0], text)
		out.Write(",")
	}
	b.variables = out.Text()
}
