// Package vue3 turns Vue 3 templates into render functions, in four stages:
//
//   - parse reads the markup into a tree, in which v-if chains, v-for loops and runs of text are nodes;
//   - resolve decides what each name refers to, and how constant each expression is;
//   - transform turns the tree into a tree of code, with a file for each directive;
//   - generate prints that into one buffer.
//
// The code has the same syntax tree as that of vue/compiler-sfc 3.5, except where that would not work;
// docs/differences.md lists those cases. Every function is safe for concurrent use.
package vue3

import (
	"fmt"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// A Result is the parts of a module. [Result.Module] joins them.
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
	// Warnings are about templates that compile as under Vue, but may not render what they say.
	Warnings Diagnostics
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

// A Diagnostic is a fault with its place in the template.
type Diagnostic = sfc.Diagnostic

// Diagnostics is the type of this package's errors: up to 100 faults, sorted by position.
type Diagnostics = sfc.Diagnostics

func published(list source.Diagnostics) Diagnostics { return source.Convert[Diagnostic](list.Sorted()) }

// Module returns a module that exports the render function. The result must not be an Inline one.
func (r Result) Module() string {
	var out strings.Builder
	imports := func(helpers []string, from string) {
		for _, name := range helpers {
			fmt.Fprintf(&out, "import { %s as _%s } from %q\n", name, name, from)
		}
	}
	imports(r.Helpers, "vue")
	imports(r.ServerHelpers, "vue/server-renderer")
	for i, asset := range r.Assets {
		fmt.Fprintf(&out, "import _imports_%d from %s\n", i, source.Quote(asset.Path))
	}
	fmt.Fprintf(&out, "%sexport %s\n", r.Hoists.Text, r.Render.Text)
	return out.String()
}

// Compile parses and compiles a template. If the error is not nil it is a [Diagnostics].
func Compile(template string, options Options) (Result, error) {
	return Parse(template, options).Compile(options)
}

// CompileExpression compiles one expression as a binding in a template would be,
// into the result's Render and Helpers. The code expects _ctx to be the instance.
func CompileExpression(code string, options Options) (Result, error) {
	s := newSession(code, options)
	defer s.release()
	e := s.expression(code, span{0, int32(len(code))}, js.Value)
	s.resolveExpression(e)
	if err := published(s.faults).Err(); err != nil {
		return Result{}, err
	}
	s.printer.expression(e)
	return Result{Render: s.printer.cut(), Helpers: slices.Clone(s.printer.helpers)}, nil
}

// A Template is a parsed template. It lets a script compiler look at the template before it gives the bindings.
type Template struct {
	session *session
	root    *node
}

// Parse reads a template. Its faults are reported by [Template.Compile], together with all others.
func Parse(template string, options Options) *Template {
	s := newSession(template, options)
	return &Template{s, s.parse()}
}

// Compile compiles the template, with the options that it was parsed with, except for their bindings,
// scope and Inline. That uses the template up: no method may be called afterwards.
func (t *Template) Compile(options Options) (Result, error) {
	s, root := t.session, t.root
	*t = Template{}
	defer s.release()
	s.options = options
	s.resolve(root)
	body := s.transform(root)
	if err := published(s.faults).Err(); err != nil {
		return Result{}, err
	}
	return s.generate(body), nil
}

// Names returns the names that expressions, tags, directives and ref attributes may refer to.
func (t *Template) Names() map[string]bool {
	found := map[string]bool{}
	for _, e := range t.session.allExpressions {
		for _, use := range e.Free {
			found[e.Code[use.Start:use.End]] = true
		}
	}
	for _, el := range t.session.allElements {
		if el.kind == nodeComponent {
			tag, _, _ := strings.Cut(el.componentName(), ".")
			found[names.Camelize(tag)] = true
			found[names.Pascalize(tag)] = true
		}
		for i := range el.attrs {
			if a := &el.attrs[i]; a.directive == vCustom {
				found["v"+names.Pascalize(a.name)] = true
			} else if a.directive == plain && a.name == "ref" && a.value != "" {
				found[a.value] = true
			}
		}
	}
	return found
}

// Models returns the names that are the whole target of a v-model.
func (t *Template) Models() []string {
	var models []string
	for _, el := range t.session.allElements {
		for i := range el.attrs {
			if a := &el.attrs[i]; a.directive == vModel && a.expr != nil && a.expr.variable() != "" {
				models = append(models, a.expr.variable())
			}
		}
	}
	return models
}
