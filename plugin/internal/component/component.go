// Package component turns one .vue file into modules, and touches no file itself. It holds what every
// version of Vue does alike: blocks, src attributes, IDs and styles. A [Target] does the rest.
//
// The file loads as the main module, which imports the file's other modules. See [Part].
package component

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/tstype"
	"github.com/esvue/esvue/sfc"
)

// Config is the same for every component of a build.
type Config struct {
	Target    Target
	AssetURLs map[string][]string // by tag; replaces the default for that tag
	Seed      string              // the project's identity

	Production     bool
	ExposeFilename bool
	Server         bool // components are for Vue's server renderer
	ShadowMode     bool // the styles of components go in a shadow root
	// MarkAsModule exports __esModule. Without code splitting, esbuild's import() yields
	// an object that Vue would otherwise not take for a module.
	MarkAsModule bool
	// KeepLines pads blocks to their own lines, for messages that esbuild prints before they can be moved there.
	KeepLines bool
	// ClientGlobal, if set, names the global object of a development server's client.
	ClientGlobal string

	// ImportsRootURL, if set, reports whether an asset's URL that starts with one "/" is an import.
	ImportsRootURL func(url string) bool
	// SetAside, if set, may return an expression to write in place of a render function. mapped gives the function with its origins.
	SetAside func(function string, mapped func() source.Text) (standIn string, ok bool)
	// ReachesScript, if set, reports whether the component at a path can import its script by a request.
	ReachesScript func(request, path string) bool
	HandlesBlock  func(tag string) bool
	// AutoImport, if set, returns what to register for the tags and directives of a template.
	AutoImport func(tags, directives []string) []Import
	Types      tstype.Cache
}

// An Import is a component or directive to register under Name.
type Import struct {
	Name      string // such as "AppButton" or "Focus"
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

	Main            Module
	MainHoldsScript bool

	Script   Module // unless Main holds it
	Template Module // only for a template with src; any other is part of Main
	Styles   []Style
	Blocks   []Block // the custom blocks that have a handler

	// Imports holds each request by which Main loads a part of the component, also one that src names.
	Imports map[string]Part
	// ImportsOthers says that the generated code also names other files, such as an image.
	// Vue and the built-in modules do not count.
	ImportsOthers bool
	// Shape sums up what is fixed once an instance exists, apart from the script. It is set only with Config.ClientGlobal.
	Shape string

	// Errors does not keep Main from loading, so that the bundler goes on to find those of the
	// other blocks. Main imports the ErrorsPart, which must fail with them.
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
	AsString   bool   // its module exports the CSS as a string, and adds nothing to the page

	direct string // the request for a file that needs no work for this component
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

// ScopeID returns the attribute that scopes the component's styles, or "" if none is scoped.
func (c *Component) ScopeID() string {
	if slices.ContainsFunc(c.Descriptor.Styles, func(s *sfc.Block) bool { return s.Has("scoped") }) {
		return "data-v-" + c.ID
	}
	return ""
}
