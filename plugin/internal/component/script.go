package component

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/sfc"
)

func (b *builder) readScript() {
	plain, setup := b.Descriptor.Script, b.Descriptor.ScriptSetup
	if plain == nil && setup == nil || !b.checkLanguage(plain) || !b.checkLanguage(setup) {
		return
	}
	b.Script.Path, b.Script.Dialect = b.File.Path, js.DialectOf(cmp.Or(setup, plain).Lang())
	if setup == nil {
		if plain.Src() == "" && b.checkNesting(plain) {
			b.Script.Code = b.File.Slice(plain.Start, plain.End)
		}
		return
	}

	input := script.SetupInput{
		Path: b.File.Path, Setup: b.File.Slice(setup.Start, setup.End), Dialect: b.Script.Dialect,
		Production: b.config.Production, Import: b.files.Types, Types: &b.config.Types,
	}
	for _, block := range []*sfc.Block{plain, setup} {
		if block != nil && block.Src() != "" {
			b.failAt(block, "src", "a component that has <script setup> cannot take a script from another file")
			return
		}
	}
	if plain != nil {
		if js.DialectOf(plain.Lang()) != input.Dialect {
			b.failAt(setup, "lang", "<script> and <script setup> must have the same lang")
			return
		}
		input.Plain = b.File.Slice(plain.Start, plain.End)
	}
	if !b.checkNesting(setup) || plain != nil && !b.checkNesting(plain) {
		return
	}
	parsed, err := script.ParseSetup(input)
	if b.Errors.Add(err); err == nil {
		b.setup = parsed
		b.Warnings.Add(parsed.Warnings.Err())
	}
}

func (b *builder) checkNesting(block *sfc.Block) bool {
	fault := js.CheckNesting(block.Content, b.Script.Dialect)
	if fault != nil {
		at := block.Start + fault.Offset
		b.Errors.Add(b.File.Errorf(at, at+1, "%s", fault.Message))
	}
	return fault == nil
}

func (b *builder) checkLanguage(block *sfc.Block) bool {
	if block == nil || block.Src() != "" {
		return true
	}
	switch block.Lang() {
	case "", "js", "jsx", "ts", "tsx", "javascript", "typescript", "babel", "es6":
		return true
	}
	b.failAt(block, "lang", "scripts can be js, jsx, ts or tsx, but not %s", block.Lang())
	return false
}

// compilerOptions returns the options for the template and for v-bind() in styles.
func (b *builder) compilerOptions() compiler.Options {
	options := b.config.Compiler
	options.Module, options.TypeScript, options.Setup = true, b.Script.Dialect&js.TS != 0, nil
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
	if b.setup != nil || b.Script.Dialect&js.TS != 0 || !exports.private || b.config.Hot != "" || len(b.Errors) > 0 {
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
	out.Write(b.paddingBefore(b.Descriptor.Script))
	out.Copy(b.Script.Code, 0, at)
	out.WriteFor(b.Script.Code, at, "var "+ScriptName+" = ")
	out.Copy(b.Script.Code, at+len("export default "), len(code))
	out.Write("\n") // an import or an export follows, which no unfinished statement can take in
	b.Script, b.MainHoldsScript = Module{}, true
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
