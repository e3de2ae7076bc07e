package component

import (
	_ "embed"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// Runtime is the module that main modules import as "esvue:component".
//
//go:embed runtime.js
var Runtime string

// SelfPrefix starts an import of the importing file itself; a suffix such as "?script" follows.
// It spares esbuild a search of the folder, and works whatever characters the file's name holds.
const SelfPrefix = "esvue-self:"

func self(suffix string) string { return `"` + SelfPrefix + suffix + `"` }

// A step is a function of the runtime that takes the component and returns it.
type step struct {
	function  string
	arguments func(out *source.Buffer)
}

func stepWith(function, arguments string) step {
	return step{function, func(out *source.Buffer) { out.Write(arguments) }}
}

// mainModule writes the imports, in vue-loader's order, and then the component passed through its steps.
func (b *builder) mainModule() source.Text {
	var out source.Buffer
	if b.template != nil {
		out.Grow(len(b.Script.Code.Code) + len(b.template.Render) + len(b.template.html.Code)/16 + 512)
		out.GrowSpans(len(b.template.Mappings[0]) * 7 / 4)
	}
	if len(b.Errors) > 0 {
		out.Write("import ", self("?errors"), ";\n")
	}
	exports := b.scriptExports()
	component := b.importScript(&out, exports)
	steps := b.hotSteps(slices.Concat(b.templateSteps(&out), b.optionSteps(), b.styleSteps(&out), b.blockSteps(&out)))
	if len(steps) > 0 {
		b.importRuntime(&out, steps)
	}
	start, end := "export default ", ";\n"
	if b.config.MarkAsModule { // any true value will do, and a variable of its own costs esbuild 2% of a build
		start, end = "var __component = ", ";\nexport {__component as default, __component as __esModule};\n"
	}
	out.Write(start)
	for _, s := range slices.Backward(steps) {
		if exports.private && len(b.Blocks) == 0 {
			out.Write("/* @__PURE__ */ ")
		}
		out.Write("__", s.function, "(")
	}
	out.Write(component)
	for _, s := range steps {
		if s.arguments != nil {
			out.Write(",\n")
			s.arguments(&out)
		}
		out.Write(")")
	}
	out.Write(end)
	return out.Text()
}

// importRuntime names each function, which esbuild links faster than members of a namespace.
func (b *builder) importRuntime(out *source.Buffer, steps []step) {
	const from = ` from "` + RuntimeImport + "\";\n"
	out.Write("import {")
	for i, s := range steps {
		if !slices.ContainsFunc(steps[:i], func(earlier step) bool { return earlier.function == s.function }) {
			out.Write(s.function, " as __", s.function, ",")
		}
	}
	if out.Write("}", from); b.config.Hot != "" {
		out.Write("import * as __runtime", from)
	}
}

// importScript returns the expression for what the script exports as the component.
func (b *builder) importScript(out *source.Buffer, exports scriptExports) string {
	if b.joinScript(out, exports) {
		return ScriptName
	}
	block := b.Descriptor.Script
	specifier, at := self("?script"), 0
	switch name := filepath.Base(b.File.Path); {
	case block != nil && block.Src() != "":
		specifier, at = source.Quote(specifierOf(block.Src())), srcOffset(block)
	case b.Script.Code.Code == "":
		return "{}"
	case b.Script.Dialect&js.TS != 0 && !strings.ContainsAny(name, "?#"):
		// Only a path that esbuild has resolved itself gets the settings of tsconfig.json.
		specifier = source.Quote("./" + name + "?script")
	}
	statement := "import " + specifier + ";\n"
	if exports.hasDefault {
		statement = "import " + ScriptName + " from " + specifier + ";\n"
	}
	if exports.hasNamed {
		statement += "export * from " + specifier + ";\n"
	}
	if out.WriteFor(b.File.Text(), at, statement); exports.hasDefault {
		return ScriptName
	}
	return "{}"
}

func srcOffset(block *sfc.Block) int {
	attr, _ := block.Attr("src")
	return attr.Start
}

func (b *builder) templateSteps(out *source.Buffer) []step {
	if b.template == nil {
		return nil
	}
	steps := []step{{"withRender", b.writeRenderFunctions}}
	if b.Template.Path != "" {
		out.Write("import __template from ", self("?template"), ";\n")
		steps[0] = stepWith("withRender", "__template[0], __template[1]")
	}
	if script := b.Descriptor.Script; b.isFunctional() && script != nil && (script.Src() != "" || strings.Contains(script.Content, "components")) {
		steps = append(steps, step{function: "withOwnComponents"})
	}
	for i, entry := range b.template.imports {
		local, kind := "__import"+strconv.Itoa(i), `"components"`
		if entry.Directive {
			kind = `"directives"`
		}
		out.Write("import {", entry.Export, " as ", local, "} from ", source.Quote(entry.From), ";\n")
		steps = append(steps, stepWith("withAsset", kind+", "+source.Quote(entry.Name)+", "+local))
	}
	return steps
}

func (b *builder) optionSteps() []step {
	var fields []string
	if b.isFunctional() {
		fields = append(fields, "functional: true")
	}
	if b.isScoped() {
		fields = append(fields, `_scopeId: "data-v-`+b.ID+`"`)
	}
	if !b.config.Production {
		fields = append(fields, "__file: "+source.Quote(b.name))
	} else if b.config.ExposeFilename {
		fields = append(fields, "__file: "+source.Quote(path.Base(b.name)))
	}
	if len(fields) == 0 {
		return nil
	}
	return []step{stepWith("withOptions", "{"+strings.Join(fields, ", ")+"}")}
}

func (b *builder) styleSteps(out *source.Buffer) (steps []step) {
	var injectors []string
	for i, s := range b.Styles {
		number := strconv.Itoa(i)
		specifier := self("?style=" + number)
		if s.direct != "" {
			specifier = source.Quote(s.direct)
		}
		out.Write("import ", specifier, ";\n")
		if s.ModuleName != "" {
			out.Write("import __classes", number, " from ", specifier, ";\n")
			steps = append(steps, stepWith("withClasses", source.Quote(s.ModuleName)+", __classes"+number))
		}
		if b.config.injectsStyles() {
			out.Write("import {inject as __inject", number, "} from ", specifier, ";\n")
			injectors = append(injectors, "__inject"+number)
		}
	}
	if b.variables.Code != "" {
		steps = append(steps, step{"withVariables", func(out *source.Buffer) {
			out.Write("function(_vm,_setup){return {")
			out.Append(b.variables)
			out.Write("}}")
		}})
	}
	if list := "[" + strings.Join(injectors, ", ") + "]"; b.config.Server {
		steps = append(steps, stepWith("withServerContext", list+`, "`+b.ID+`"`))
	} else if len(injectors) > 0 {
		steps = append(steps, stepWith("withShadowStyles", list))
	}
	return steps
}

func (b *builder) blockSteps(out *source.Buffer) (steps []step) {
	for i := range b.Blocks {
		number := strconv.Itoa(i)
		out.Write("import * as __block", number, " from ", self("?block="+number), ";\n")
		steps = append(steps, stepWith("withBlock", "__block"+number))
	}
	return steps
}
