package preprocess

import "github.com/esvue/esvue/plugin/internal/node"

// Hooks are what the builder of a whole application tells the tools. The zero value adds nothing.
type Hooks struct {
	// Env holds NAME=value pairs that the tools in Node see besides this process's own.
	Env []string
	// OutDir is the build's output folder. That it appears or changes outdates no result.
	OutDir string
	// Autoprefixer says that a project with no PostCSS config gets vendor prefixes all the same.
	Autoprefixer bool
	// SassLibrary is a file in a package, such as "kit/settings.sass", that only defines variables, mixins
	// and functions. It is imported after the options' additionalData, by each sheet that may need it.
	SassLibrary string
	// PartialURLsFirst makes a url() in a Sass partial start from the partial's folder,
	// when it would lead to a file from the importing sheet's folder too.
	PartialURLsFirst bool
	// StylusURLsFromImporter does the opposite for Stylus.
	StylusURLsFromImporter bool
	// RootConfigOnly ignores PostCSS configs in the folders below the root.
	RootConfigOnly bool
	// PackageConfigs gives a package's sheets that package's own PostCSS config, if it has one that can be loaded.
	PackageConfigs bool
	// PostCSSHost returns the process that holds a PostCSS config in go.shared.postcss, if the
	// project has one as a part of another config. That replaces any config file. Otherwise it returns nil.
	PostCSSHost func() (node.Caller, error)
}
