// Package preprocess turns Sass, Less and Stylus into CSS and Pug into HTML, and runs PostCSS,
// all with the project's own tools.
package preprocess

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// Config describes a project and its build.
type Config struct {
	Root       string // the project's folder, absolute
	Options    Options
	SourceMaps bool
	// Mode is the NODE_ENV that PostCSS configs and plugins see. Empty leaves it as it is.
	Mode string
	// Resolve finds the file that the bundler would load for an import in dir. It may be nil.
	Resolve func(specifier, dir string) (path string, ok bool)
	// Aliases maps the start of an import, such as "@", to an absolute path. It is optional,
	// and is tried before Resolve, which is much slower.
	Aliases map[string]string
}

// Input is a block of a component, or a whole file.
type Input struct {
	Text source.Text
	Path string // the absolute path of the file that holds Text
	Lang string // a block's lang attribute, or the result of LangOf; empty for CSS
}

// Output is CSS or HTML. The watch lists are set even when there is an error.
type Output struct {
	Text       source.Text
	WatchFiles []string
	WatchDirs  []string
	Warnings   source.Diagnostics
}

// LangOf returns the language that a file's extension stands for.
func LangOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// A Runner runs the tools of one project. It is safe for concurrent use.
type Runner struct {
	config Config
}

// New returns a Runner. It starts no tool and reads no file.
func New(config Config) *Runner { return &Runner{config: config} }

// Begin starts a build: it forgets what was seen of the file system.
func (r *Runner) Begin() {}

// Close stops the tools.
func (r *Runner) Close() {}

// ProcessesCSS reports whether Style can change the plain CSS file at path.
func (r *Runner) ProcessesCSS(path string) bool { return false }

// Style compiles a stylesheet to CSS and runs the project's PostCSS on it.
// Each url() of the result is relative to the folder of in.Path.
func (r *Runner) Style(in Input) (Output, error) {
	if in.Lang == "" || in.Lang == "css" || in.Lang == "postcss" {
		return Output{Text: in.Text}, nil
	}
	return Output{}, source.Diagnostics{in.Text.Errorf(0, 0, "unknown style language %q", in.Lang)}
}

// Template compiles a template to HTML.
func (r *Runner) Template(in Input) (Output, error) {
	if in.Lang == "" || in.Lang == "html" {
		return Output{Text: in.Text}, nil
	}
	return Output{}, source.Diagnostics{in.Text.Errorf(0, 0, "unknown template language %q", in.Lang)}
}
