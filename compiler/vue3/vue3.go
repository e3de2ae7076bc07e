// Package vue3 turns Vue 3 templates into render functions.
package vue3

import "errors"

// A Result is the parts of a module.
type Result struct {
	// Helpers are the exports of "vue" that the code uses, each under its name with "_" before it.
	Helpers []string
	// ServerHelpers are the same for "vue/server-renderer".
	ServerHelpers []string
	// Assets are the files whose default exports the code uses, as _imports_0, _imports_1 and so on.
	Assets []Asset
	// Hoists declares the constants that Render uses. It belongs at the top level of the module.
	Hoists Code
	// Render is "function render(...) {...}", "function ssrRender(...) {...}" or, with Inline, an arrow function.
	Render Code
}

// Code is JavaScript that knows where in the template it came from.
type Code struct {
	Text     string
	Mappings []Mapping // in order of Generated
}

// A Mapping says that Length bytes at Generated were copied from Original in the template.
// If Length is 0, the code from Generated to the next mapping was generated for what is at Original.
type Mapping struct{ Generated, Original, Length int }

// An Asset is a file that a URL in the template names.
type Asset struct {
	Path       string // what to import
	Start, End int    // the byte offsets of the first attribute that names it
}

// A Template is a parsed template.
type Template struct{}

var errPending = errors.New("the Vue 3 template compiler is not available")

// Compile parses and compiles a template.
func Compile(template string, options Options) (Result, error) { return Result{}, errPending }

// Parse reads a template, and always returns one. Its faults are reported by [Template.Compile].
func Parse(template string, options Options) *Template { return &Template{} }

// Names returns the names that expressions, tags, directives and ref attributes may refer to.
func (t *Template) Names() map[string]bool { return nil }

// Models returns the names that are the whole target of a v-model.
func (t *Template) Models() []string { return nil }

// Compile uses up the template: no method may be called afterwards.
func (t *Template) Compile(options Options) (Result, error) { return Result{}, errPending }

// CompileExpression compiles one expression into the result's Render and Helpers.
func CompileExpression(code string, options Options) (Result, error) { return Result{}, errPending }
