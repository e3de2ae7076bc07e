package vue3

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/vue3/setup"
)

func (b *builder) readScript() {
	input, ok := b.ReadScripts()
	if !ok {
		return
	}
	if b.Descriptor.ScriptSetup == nil && isCommonJS(input.Plain.Code, b.Script.Dialect) {
		b.Script.Code = b.InPlace(b.Descriptor.Script, input.Plain)
		return
	}
	input.Types.GlobalFiles = b.target.GlobalTypeFiles
	parsed, err := setup.Parse(setup.Input{
		Input: input, HasSetup: b.Descriptor.ScriptSetup != nil,
		Server: b.Config.Server, CustomElement: b.isCustomElement, Version: b.target.Compiler.Version,
	})
	if err != nil {
		b.Errors.Add(err)
		return
	}
	b.script = parsed
	b.plain = input.Plain
}

// isCommonJS reports whether a script exports its component through module.exports, as webpack allows.
func isCommonJS(code string, dialect js.Dialect) bool {
	if !strings.Contains(code, "exports") {
		return false
	}
	tokens, err := js.ScanModule(code, dialect)
	for i := range tokens.List {
		if tokens.Text(i) == "export" && !tokens.IsMember(i) {
			return false
		}
	}
	return err == nil && script.Summarize(code, dialect).HasDefault
}

func (b *builder) hasSetup() bool { return b.script != nil && b.Descriptor.ScriptSetup != nil }

// importsScript reports whether the script must be a module of its own, just as it is.
func (b *builder) importsScript() bool {
	return b.HasScriptSource() || b.script == nil && b.Script.Code.Code != ""
}

// isPrivate reports whether nothing but the main module can hold the component. Only then may it be
// dropped when unused: a component that its script registers still needs its render function.
func (b *builder) isPrivate() bool {
	return !b.importsScript() && (b.script == nil || b.script.IsPrivate)
}

// writeScript writes the scripts so that they declare the component as [component.ScriptName].
// fields are further options for a component that has <script setup>.
func (b *builder) writeScript(out *source.Buffer, fields string) {
	output := setup.Output{
		Name: component.ScriptName, Fields: fields,
		Used: func(name string) bool { return b.usedNames == nil || b.usedNames[name] },
	}
	if b.hasSetup() && b.Config.ClientGlobal == "" {
		output.CSSVars = b.variables
	}
	if b.isInline() && b.template != nil {
		var render source.Buffer
		render.Grow(len(b.template.Render.Text))
		render.GrowSpans(2 * len(b.template.Render.Mappings))
		b.template.writeRender(&render)
		output.Render = render.Text()
	}
	first := b.Descriptor.Script
	if second := b.Descriptor.ScriptSetup; first == nil || second != nil && second.Start < first.Start {
		first = second
	}
	out.Write(b.PaddingBefore(first))
	b.helpers = append(b.helpers, b.script.Write(out, output)...)
	out.Write("\n")
}

// scriptDialect returns the dialect of a module that holds the scripts. The strings of a render function
// often hold tags, so where the scripts have none it says that there is no JSX to look for.
func (b *builder) scriptDialect() js.Dialect {
	hasTags := func(code string) bool { return strings.Contains(code, "</") || strings.Contains(code, "/>") }
	if block := b.Descriptor.ScriptSetup; b.isTypeScript || hasTags(b.plain.Code) || block != nil && hasTags(block.Content) {
		return b.Script.Dialect
	}
	return 0
}
