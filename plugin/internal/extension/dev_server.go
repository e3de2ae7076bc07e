package extension

import (
	"io/fs"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A DevServer connects the plugin to a development server. Its functions are called concurrently.
type DevServer struct {
	// Global names the object through which components register with the page's client.
	Global string
	// Link has the last word on each module of a component, and on each script file of the project, whose owner is nil.
	Link func(script Script, owner *component.Component) source.Text
	// Loaded gets each component of a build.
	Loaded func(*component.Component, Classes)
	// Started is called as each build starts, with what compiles single files for it.
	Started func(Compiler)
}

// A Component is a compiled .vue file.
type Component struct {
	*component.Component
	// Modules holds its main, script and template modules, those that it has, as they are before Link.
	Modules map[component.PartKind]Script
	Classes Classes
}

// Classes holds the exports of the style blocks that are CSS modules, by their index.
type Classes map[int]style.Exports

// A Compiler compiles single files as they are now, between builds or beside one.
type Compiler interface {
	// Client returns the scripts that update components in a page, for the Vue of the build.
	Client() fs.FS
	// Refresh forgets what has been seen of other files.
	Refresh()
	// Standby gives back memory that the tools needed only for a build.
	Standby()
	Component(path string) (*Component, error)
	Script(path string) (Script, error)
	// Style returns the CSS of a component's style block.
	Style(c *Component, index int) (string, error)
	// Stylesheet returns the CSS of a file, and whether it also gives values to scripts.
	Stylesheet(path string) (css string, hasExports bool, err error)
}
