package stylesheet

import (
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

// Hooks are what the builder of a whole application adds to the treatment of style sheets.
// The zero value adds nothing. The functions are called concurrently.
type Hooks struct {
	Rules Rules
	// Tools are passed on to the preprocessors.
	Tools preprocess.Hooks

	// PublicURL returns what a built style sheet calls the file of the public folder that a
	// root-relative URL names. It returns false if there is no such file.
	PublicURL func(url string) (string, bool)

	// Read reads a file in place of the disk, so the path need not exist.
	Read func(path string) (*source.File, error)
	// Before sees each block and each imported file as it was written.
	Before Transform
	// After sees the same as CSS, once preprocessors, PostCSS and CSS modules are done, and before scoping.
	After Transform
}

// Rules are the ways in which build tools differ over style sheets.
type Rules struct {
	Imports ImportRule
	// RootURLs makes url(/src/a.png) stand for that file of the project, unless it is a public file.
	RootURLs bool
	// KeepsMissingURLs leaves a url() that names no file for the browser to resolve, with a warning.
	KeepsMissingURLs bool
	// SingularModuleNames says that a.modules.css is no CSS module, although a.module.css is.
	SingularModuleNames bool
}

// An ImportRule says what a CSS @import does.
type ImportRule uint8

// The rules for @import.
const (
	// ImportsAsScoping is for a project with no tool. A scoped block or a CSS module follows the
	// Imports field of the build's style.Scoping, and any other sheet inlines only for PostCSS.
	ImportsAsScoping ImportRule = iota
	// ImportsSeparate compiles the imported sheet on its own.
	ImportsSeparate
	// ImportsInlined makes the imported rules part of the importer, so that PostCSS, CSS modules and scoping treat them as one.
	ImportsInlined
)

// A Transform may rewrite a style sheet.
type Transform func(Source) (Transformed, error)

// A Source is a style block or a file on its way through the pipeline.
type Source struct {
	Block
	// Index is a block's place among the style blocks of its component, or -1 for a file.
	Index int
}

// Transformed is the result of a Transform. The watch lists count even when there is an error.
type Transformed struct {
	Text                  source.Text // the source's own Text if nothing changed
	WatchFiles, WatchDirs []string
}
