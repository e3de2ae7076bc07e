package component

import (
	"fmt"
	"slices"

	"github.com/esvue/esvue/internal/source"
)

// What an update of a running page must know about the main module.
const (
	ScriptName    = "__script" // the name under which it imports the script's default export
	RuntimeImport = "esvue:component"
)

// hotSteps hands the finished component to the client of the development server.
// It also makes the values of v-bind() replaceable, even where there are none yet.
func (b *builder) hotSteps(steps []step) []step {
	if b.config.Hot == "" {
		return steps
	}
	call := func(function string) string {
		return "/* @__PURE__ */ " + b.config.Hot + "." + function + `("` + b.ID + `"`
	}
	if at := slices.IndexFunc(steps, func(s step) bool { return s.function == "withVariables" }); at >= 0 {
		read := steps[at].arguments
		steps[at].arguments = func(out *source.Buffer) {
			out.Write(call("variables"), ", ")
			read(out)
			out.Write(")")
		}
	} else if !b.isFunctional() {
		steps = append(steps, stepWith("withVariables", call("variables")+")"))
	}
	return append(steps, stepWith("withBlock", call("component")+", __runtime)"))
}

// returnsToTemplate reports whether setup() returns an import. While it is safe to return them
// all, a template can start to use one without a change to the script.
func (b *builder) returnsToTemplate(name string) bool {
	return b.usedNames[name] || b.config.Hot != "" && !b.compilerOptions().TypeScript
}

// Shape sums up what is fixed once an instance exists, apart from the script.
func (c *Component) Shape() string {
	var modules []string
	for _, s := range c.Styles {
		if s.ModuleName != "" {
			modules = append(modules, s.ModuleName)
		}
	}
	slices.Sort(modules)
	return fmt.Sprint(c.Descriptor.Template != nil, c.isFunctional(), c.isScoped(), slices.Compact(modules))
}
