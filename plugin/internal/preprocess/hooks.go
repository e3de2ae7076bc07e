package preprocess

import "github.com/esvue/esvue/plugin/internal/node"

// Hooks are what the builder of a whole application tells the tools. The zero value adds nothing.
type Hooks struct {
	// Env holds NAME=value pairs that the tools in Node see besides this process's own.
	Env []string
	// Autoprefixer says that a project with no PostCSS config gets vendor prefixes all the same.
	Autoprefixer bool
	// PartialURLsFirst makes a url() in a Sass partial start from the partial's folder,
	// when it would lead to a file from the importing sheet's folder too.
	PartialURLsFirst bool
	// RootConfigOnly ignores PostCSS configs in the folders below the root.
	RootConfigOnly bool
	// InlinePostCSS is set if the project's PostCSS config is part of another, and so replaces any
	// config file. It returns the process that holds that config in go.shared.postcss.
	InlinePostCSS func() (*node.Process, error)
}
