package extension

import (
	"io/fs"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/style"
)

// Hot connects the plugin to a development server. Its functions are called concurrently.
type Hot struct {
	// Global names the object through which components register with the page's client.
	Global string
	// Link has the last word on each module of a component: one that a user wrote, or a generated one.
	Link func(script Script, generated bool) source.Text
	// Loaded gets each component of a build that compiles.
	Loaded func(*Component)
	// Started is called as each build starts, with what compiles single files for it.
	Started func(Compiler)
}

// A Component is a compiled .vue file, with its modules as they are before Link.
// A module that the component lacks has no code.
type Component struct {
	*component.Component
	MainModule, ScriptModule, TemplateModule Script
	// Classes holds the exports of the style blocks that are CSS modules, by their index.
	Classes map[int]style.Exports
}

// A Compiler compiles single files as they are now, between builds or beside one.
type Compiler interface {
	// Client returns the scripts that update components in a page, for the Vue of the build.
	Client() fs.FS
	// Refresh forgets what has been seen of other files.
	Refresh()
	Component(path string) (*Component, error)
	// Style returns the CSS of a component's style block.
	Style(c *Component, index int) (string, error)
	// Stylesheet returns the CSS of a file, and whether it also gives values to scripts.
	Stylesheet(path string) (css string, hasExports bool, err error)
}
