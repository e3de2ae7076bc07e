package component

import (
	"cmp"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
	"github.com/esvue/esvue/sfc"
)

// ReadScripts checks the <script> and <script setup> blocks, sets the path and the dialect of b.Script,
// and returns them for compiling. It reports false if the file holds no script that can be compiled.
func (b *Builder) ReadScripts() (input scriptsetup.Input, ok bool) {
	plain, setup := b.Descriptor.Script, b.Descriptor.ScriptSetup
	if plain == nil && setup == nil || !b.checkLanguage(plain) || !b.checkLanguage(setup) {
		return input, false
	}
	b.Script.Path = b.File.Path
	b.Script.Dialect = js.DialectOf(cmp.Or(setup, plain).Lang())
	if setup != nil && !b.checkPair(plain, setup) || b.HasScriptSource() {
		return input, false
	}
	input = scriptsetup.Input{
		Path: b.File.Path, Dialect: b.Script.Dialect, Production: b.Config.Production,
		Types: tstype.Loader{Import: b.Files.Types, Cache: &b.Config.Types},
	}
	if plain != nil {
		input.Plain = b.File.Slice(plain.Start, plain.End)
	}
	if setup != nil {
		input.Setup = b.File.Slice(setup.Start, setup.End)
	}
	err := cmp.Or(script.Check(input.Setup, input.Dialect), script.Check(input.Plain, input.Dialect))
	b.Errors.Add(err)
	return input, err == nil
}

// HasScriptSource reports whether the script is in a file that src names.
func (b *Builder) HasScriptSource() bool {
	return b.Descriptor.Script != nil && b.Descriptor.Script.Src() != ""
}

// checkPair checks a <script setup> block and the <script> beside it, which may be nil.
func (b *Builder) checkPair(plain, setup *sfc.Block) bool {
	for _, block := range []*sfc.Block{plain, setup} {
		if block != nil && block.Src() != "" {
			b.FailAt(block, "src", "a component that has <script setup> cannot take a script from another file")
			return false
		}
	}
	if plain != nil && js.DialectOf(plain.Lang()) != b.Script.Dialect {
		b.FailAt(setup, "lang", "<script> and <script setup> must have the same lang")
		return false
	}
	return true
}

func (b *Builder) checkLanguage(block *sfc.Block) bool {
	if block == nil || block.Src() != "" {
		return true
	}
	switch block.Lang() {
	case "", "js", "jsx", "ts", "tsx", "javascript", "typescript", "babel", "es6":
		return true
	}
	b.FailAt(block, "lang", "scripts can be js, jsx, ts or tsx, but not %s", block.Lang())
	return false
}
