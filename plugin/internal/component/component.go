// Package component turns one .vue file into modules. It joins what the template compiler
// and the script and style stages make of each block, and touches no file itself.
//
// The file loads as the main module, which holds the render functions and imports the other
// modules from the same path with a suffix: ?script, ?style=N, ?block=N, ?template and ?errors.
package component

import (
	"encoding/hex"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/sfc"
)

// Config is the same for every component of a build.
type Config struct {
	Compiler  compiler.Options
	AssetURLs map[string][]string // by tag; replaces the default for that tag
	Seed      string              // the project's identity

	Production     bool
	ExposeFilename bool
	Server         bool // components register with the render context, and add their styles to it
	OptimizeSSR    bool
	ShadowMode     bool // components add their styles to a shadow root
	// MarkAsModule exports __esModule. Without code splitting, esbuild's import() yields
	// an object that Vue would otherwise not take for a module.
	MarkAsModule bool
	// KeepLines pads blocks to their own lines, for messages that esbuild prints before they can be moved there.
	KeepLines bool
	// Hot, if set, names the global object of a development server's client.
	Hot string

	HandlesBlock func(tag string) bool
	// AutoImport, if set, returns what to register for the tags and directives of a template.
	AutoImport func(tags, directives []string) []Import
	Types      script.TypeCache
}

// An Import is a component or directive to register under Name.
type Import struct {
	Name      string // such as "VBtn" or "Ripple"
	From      string // the module
	Export    string // its export, which may be "default"
	Directive bool
}

// Files is all that a component reads besides its own file.
type Files interface {
	// Source returns the file that a src attribute names.
	Source(specifier string) (*source.File, error)
	// Types returns a file that a script imports types from.
	Types(specifier, importer string) (*source.File, error)
	// Template compiles a template in another language to HTML.
	Template(text source.Text, path, lang string) (source.Text, error)
}

// A Component is a compiled file.
type Component struct {
	ID         string // scopes its styles
	File       *source.File
	Descriptor *sfc.Descriptor

	Main            source.Text
	MainHoldsScript bool

	Script   Module // unless Main holds it
	Template Module // only for a template with src; any other is part of Main
	Styles   []Style
	Blocks   []Block // the custom blocks that have a handler

	// Errors does not keep Main from loading, so that the bundler goes on to find those of the
	// other blocks. Main imports ?errors, which must fail with them.
	Errors   source.Diagnostics
	Warnings source.Diagnostics
}

// A Module is code whose imports start from the folder of Path.
type Module struct {
	Code    source.Text
	Path    string
	Dialect js.Dialect
}

// A Style is a style block, ready for its preprocessor.
type Style struct {
	Text       source.Text
	Path, Lang string
	Scoped     bool
	ModuleName string // the member that gets its class names; empty unless it is a CSS module

	direct string // the specifier of a file that needs no work for this component
}

// A Block is a custom block.
type Block struct {
	*sfc.Block
	Text source.Text
}

// Compile compiles a file. name is its path within the project, with forward slashes.
func Compile(file *source.File, name string, config *Config, files Files) *Component {
	return build(file, name, config, files).Component
}

// A builder holds what the steps of one compilation pass to each other.
type builder struct {
	*Component
	name   string
	config *Config
	files  Files

	setup     *script.Setup
	usedNames map[string]bool // the globals and the setup bindings that the template and the styles use
	template  *compiledTemplate
	variables source.Text // the fields of the object that gives v-bind() its values
}

func build(file *source.File, name string, config *Config, files Files) *builder {
	b := &builder{Component: &Component{File: file, ID: identify(file, name, config)}, name: name, config: config, files: files}
	b.usedNames = map[string]bool{}
	var err error
	b.Descriptor, err = sfc.Parse(file.Content)
	b.report(&b.Errors, file.Text(), err)
	b.checkEncoding()
	b.readScript()
	b.compileTemplate()
	b.readStyles()
	b.readCustomBlocks()
	if b.setup != nil {
		b.Script.Code = b.setup.Module(b.returnsToTemplate)
	}
	if b.Main = b.mainModule(); b.setup == nil && b.Script.Code.Code != "" {
		b.Script.Code = b.inPlace(b.Descriptor.Script, b.Script.Code)
	}
	b.Errors, b.Warnings = b.Errors.Sorted(), b.Warnings.Sorted()
	return b
}

// identify returns an ID that is the same on every machine and in client and server builds.
// The content is part of it so that two apps on one page do not share one for src/App.vue.
func identify(file *source.File, name string, config *Config) string {
	content := file.Content
	if config.Hot != "" {
		content = "" // the ID must outlast an edit
	}
	var hash xxhash.Digest
	hash.Reset()
	for _, part := range []string{config.Seed, "\x00", name, "\x00", strings.ReplaceAll(content, "\r\n", "\n")} {
		_, _ = hash.WriteString(part) // never fails
	}
	return shortHash(&hash)
}

// shortHash has 48 bits: among 10,000 components, 32 would collide in one app of a hundred.
func shortHash(hash *xxhash.Digest) string { return hex.EncodeToString(hash.Sum(nil)[:6]) }

// report adds to list the diagnostics of a stage that was given text as a plain string.
func (b *builder) report(list *source.Diagnostics, text source.Text, err error) {
	var found source.Diagnostics
	found.Add(err)
	for _, d := range found {
		list.Add(text.Errorf(d.Start, d.End, "%s", d.Message).WithHint(d.Hint))
	}
}

// failAt reports an error at a block's attribute, or at its tag if it has none of that name.
func (b *builder) failAt(block *sfc.Block, attribute, format string, args ...any) {
	attr, ok := block.Attr(attribute)
	if !ok {
		attr.Start, attr.End = block.TagStart, block.Start
	}
	b.Errors.Add(b.File.Errorf(attr.Start, attr.End, format, args...))
}

func (b *builder) readCustomBlocks() {
	for _, block := range b.Descriptor.CustomBlocks {
		if b.config.HandlesBlock == nil || !b.config.HandlesBlock(block.Type) {
			continue
		}
		if text, _, ok := b.content(block, true); ok {
			b.Blocks = append(b.Blocks, Block{block, text})
		}
	}
}
