package vue2

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/script"
)

func (b *builder) readScript() {
	plain, setup, ok := b.ReadScripts()
	if !ok {
		return
	}
	if b.Descriptor.ScriptSetup == nil {
		b.Script.Code = plain
		return
	}
	parsed, err := script.ParseSetup(script.SetupInput{
		Path: b.File.Path, Plain: plain, Setup: setup, Dialect: b.Script.Dialect,
		Production: b.Config.Production, Import: b.Files.Types, Types: &b.Config.Types,
	})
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

// scriptExports says what the main module can take from the script.
type scriptExports struct {
	hasDefault, hasNamed bool
	// private says that nothing else can hold the default export. Only then may the main module be
	// dropped when unused: a component that registers itself still needs its render function.
	private bool
}

func (b *builder) scriptExports() scriptExports {
	plain := b.Descriptor.Script
	switch {
	case plain != nil && plain.Src() != "":
		return scriptExports{hasDefault: true, hasNamed: true}
	case plain == nil || b.Script.Code.Code == "":
		return scriptExports{hasDefault: b.setup != nil, private: true}
	}
	// Beside a setup block there is a default export anyway, and assuming one of its own is safe.
	ownDefault := b.setup != nil && strings.Contains(plain.Content, "default") ||
		b.setup == nil && script.HasDefaultExport(plain.Content, b.Script.Dialect)
	at, value := source.Index(plain.Content, "export default"), ""
	if at >= 0 {
		value = strings.TrimLeft(plain.Content[at+len("export default"):], " \t\r\n")
	}
	isFresh := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "defineComponent(") || strings.HasPrefix(value, "Vue.extend(")
	return scriptExports{
		hasDefault: ownDefault || b.setup != nil,
		hasNamed:   at < 0 || !ownDefault || source.Contains(plain.Content[:at], "export") || source.Contains(value, "export"),
		private:    !ownDefault || isFresh && !source.Contains(value, "export default"),
	}
}

// joinScript starts the main module with the script itself where that is plainly safe, as it is for
// most components. Each module that esbuild need not load saves more than its template takes to compile.
func (b *builder) joinScript(out *source.Buffer, exports scriptExports) bool {
	code := b.Script.Code.Code
	if b.setup != nil || b.Script.Dialect&js.TS != 0 || !exports.private || b.Config.Hot != "" || len(b.Errors) > 0 {
		return false
	}
	at := script.PlainDefaultExport(code, b.Script.Dialect)
	if at < 0 || hasReservedName(code) || !endsCleanly(code) {
		return false
	}
	for global := range b.usedNames {
		if global != "undefined" && source.Contains(code, global) { // the script may declare its own
			return false
		}
	}
	out.Write(b.PaddingBefore(b.Descriptor.Script))
	out.Copy(b.Script.Code, 0, at)
	out.WriteFor(b.Script.Code, at, "var "+component.ScriptName+" = ")
	out.Copy(b.Script.Code, at+len("export default "), len(code))
	out.Write("\n") // an import or an export follows, which no unfinished statement can take in
	b.Script = component.Module{}
	b.MainHoldsScript = true
	return true
}

// endsCleanly reports whether nothing that code leaves unfinished could take in the code that follows it.
func endsCleanly(code string) bool {
	return strings.Count(code, "`")%2 == 0 && !script.MayEndInComment(code)
}

// hasReservedName reports whether a word of code starts with "__", as the main module's own names do.
func hasReservedName(code string) bool {
	for {
		before, after, found := strings.Cut(code, "__")
		if !found {
			return false
		}
		if last, _ := utf8.DecodeLastRuneInString(before); !unicode.IsLetter(last) && !unicode.IsDigit(last) {
			return true
		}
		code = after
	}
}
