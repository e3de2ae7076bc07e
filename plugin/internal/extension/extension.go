// Package extension is how plugin/app extends the plugin without widening its public API.
package extension

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

// Hooks are called concurrently. Any may be nil.
type Hooks struct {
	// RewriteScript sees every JavaScript or TypeScript module after JSX has been compiled away:
	// plain files, script blocks and compiled templates. It runs again on each rebuild.
	RewriteScript func(Script) (Rewritten, error)

	// AutoImport gets the tags and custom directives that a template uses, spelled as written,
	// and returns what to register on the component. The component's own registrations win.
	AutoImport func(tags, directives []string) []Import

	// MarkModule is set by a host that composes source maps itself. It is Mark of emit.Emitter.
	MarkModule func(name string, code source.Text) (string, bool)

	// Hot is set by a development server.
	Hot *Hot
}

// A Script is a module on its way to esbuild.
type Script struct {
	Path    string // of the file that holds it
	Code    source.Text
	Dialect js.Dialect
}

// Rewritten is the result of RewriteScript.
type Rewritten struct {
	Code      source.Text
	WatchDirs []string // folders whose listing the result depends on
}

// An Import is a component or directive to register.
type Import = component.Import
