package vue2

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/vue2/setup"
)

func (b *builder) readScript() {
	input, ok := b.ReadScripts()
	if !ok {
		return
	}
	if input.Plain.Code != "" {
		b.plain = script.Summarize(input.Plain.Code, b.Script.Dialect)
	}
	if b.Descriptor.ScriptSetup == nil {
		b.Script.Code = input.Plain
		return
	}
	parsed, err := setup.Parse(input)
	if err != nil {
		b.Errors.Add(err)
		return
	}
	b.setup = parsed
	b.Warnings.Add(parsed.Warnings.Err())
}

// compilerOptions returns the options for the template and for v-bind() in styles.
func (b *builder) compilerOptions() compiler.Options {
	options := b.target.Compiler
	options.Module = true
	options.TypeScript = b.Script.Dialect&js.TS != 0
	if b.setup != nil {
		options.Setup = func(name string) compiler.SetupBinding {
			switch {
			case !b.setup.Has(name):
				return compiler.SetupNone
			case b.setup.IsImport(name):
				return compiler.SetupImport
			}
			return compiler.SetupLocal
		}
	}
	return options
}

// isPrivate reports whether nothing but the main module can hold the script's default export. Only then
// may the main module be dropped when unused: a component that registers itself still needs its render function.
func (b *builder) isPrivate() bool {
	return !b.HasScriptSource() && (!b.plain.HasDefault || b.plain.IsFresh)
}

// importScript returns the expression for what the script exports as the component.
func (b *builder) importScript(out *source.Buffer) string {
	switch {
	case b.HasScriptSource():
		return b.ImportScript(out, true, true)
	case b.Script.Code.Code == "":
		return "{}"
	case b.canJoinScript():
		b.joinScript(out)
		return component.ScriptName
	}
	return b.ImportScript(out, b.plain.HasDefault || b.setup != nil, b.plain.HasNamed)
}

// canJoinScript reports whether the main module can hold the script itself, as it can for most components.
// Each module that esbuild need not load saves more than its template takes to compile.
func (b *builder) canJoinScript() bool {
	if b.setup != nil || b.Script.Dialect&js.TS != 0 || !b.plain.IsFresh || b.Config.ClientGlobal != "" || len(b.Errors) > 0 {
		return false
	}
	// The main module's own names start with "__", and the template must still find the globals that it uses.
	return !slices.ContainsFunc(b.plain.Declared, func(name string) bool { return strings.HasPrefix(name, "__") || b.usedNames[name] })
}

func (b *builder) joinScript(out *source.Buffer) {
	code := b.Script.Code
	out.Write(b.PaddingBefore(b.Descriptor.Script))
	out.Copy(code, 0, b.plain.Start)
	out.WriteFor(code, b.plain.Start, "var "+component.ScriptName+" =")
	out.Copy(code, b.plain.End, len(code.Code))
	out.Write("\n") // an import or an export follows, which no unfinished statement can take in
	b.Script = component.Module{}
	b.MainHoldsScript = true
}
