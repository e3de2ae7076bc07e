package vue2

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

// hotSteps hands the finished component to the client of the development server.
// It also makes the values of v-bind() replaceable, even where there are none yet.
func (b *builder) hotSteps(steps []component.Step) []component.Step {
	if b.Config.ClientGlobal == "" {
		return steps
	}
	call := func(function string) string {
		return "/* @__PURE__ */ " + b.Config.ClientGlobal + "." + function + `("` + b.ID + `"`
	}
	if at := slices.IndexFunc(steps, func(s component.Step) bool { return s.Function == "withVariables" }); at >= 0 {
		read := steps[at].Arguments
		steps[at].Arguments = func(out *source.Buffer) {
			out.Write(call("variables"), ", ")
			read(out)
			out.Write(")")
		}
	} else if !b.isFunctional() {
		steps = append(steps, component.StepWith("withVariables", call("variables")+")"))
	}
	return append(steps, component.StepWith("withBlock", "{default: "+call("component")+`, {"`+component.RuntimeImport+`": __runtime})}`))
}

// returnsToTemplate reports whether setup() returns an import. While it is safe to return them
// all, a template can start to use one without a change to the script.
func (b *builder) returnsToTemplate(name string) bool {
	return b.usedNames[name] || b.Config.ClientGlobal != "" && !b.compilerOptions().TypeScript
}

//go:embed hot/*.js
var clientFiles embed.FS

var client, _ = fs.Sub(clientFiles, "hot") // the name is valid

// HotClient implements [component.Target].
func (*Target) HotClient() fs.FS { return client }
