// Package extension is how plugin/app extends the plugin without widening its public API.
package extension

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// Hooks are called concurrently. Any may be nil.
type Hooks struct {
	// RewriteScript sees every JavaScript or TypeScript module after JSX has been compiled away:
	// plain files, script blocks and compiled templates. It runs again on each rebuild.
	RewriteScript func(Script) (Rewritten, error)

	// ReadSource reads each .vue file and each script file, in packages too. The path need not be on disk.
	ReadSource func(path string) (*source.File, error)

	// ImportsRootURL reports whether a template's asset URL that starts with one "/" is an import of that URL.
	ImportsRootURL func(url string) bool

	// UseStandIns replaces the packages that clash with the project's Vue. See component.Runtime.
	UseStandIns bool

	// Aliases, if set, take the place of esbuild's Alias option when the plugin looks for the project's Vue.
	Aliases paths.Aliases

	// DecoratorMetadata and StrictNullChecks are the project's emitDecoratorMetadata and strictNullChecks.
	DecoratorMetadata, StrictNullChecks bool

	// Styles extend the loading of stylesheets.
	Styles stylesheet.Hooks

	// AutoImport gets the tags and custom directives that a template uses, spelled as written,
	// and returns what to register on the component. The component's own registrations win.
	AutoImport func(tags, directives []string) []Import

	// MarkModule is set by a host that composes source maps itself. It is Mark of emit.Emitter.
	MarkModule func(name string, code source.Text) (string, bool)

	// SetAside may return an expression to write in place of a render function. mapped gives the function with its origins.
	SetAside func(function string, mapped func() source.Text) (standIn string, ok bool)

	// DevServer is set by a development server.
	DevServer *DevServer
}

// A Script is a module on its way to esbuild.
type Script struct {
	Path    string // of the file that holds it
	Suffix  string // of a component's module, such as "?script"; empty for its main module and for a file
	Code    source.Text
	Dialect js.Dialect
}

// Rewritten is the result of RewriteScript.
type Rewritten struct {
	Code       source.Text
	WatchDirs  []string // folders whose listing the result depends on
	WatchFiles []string
	PlainJS    bool // the types have been stripped
}

// An Import is a component or directive to register.
type Import = component.Import

// RulesOnly is the PluginData of a resolved style block that gives scripts nothing and imports no other sheet.
type RulesOnly struct{}
