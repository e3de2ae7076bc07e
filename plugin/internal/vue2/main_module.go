package vue2

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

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
	b.ImportErrors(&out)
	value := b.importScript(&out)
	steps := b.hotSteps(slices.Concat(b.templateSteps(&out), b.optionSteps(), b.styleSteps(&out), b.blockSteps(&out)))
	if len(steps) > 0 {
		b.importRuntime(&out, steps)
	}
	start, end := b.ExportStatement()
	out.Write(start)
	for _, s := range slices.Backward(steps) {
		if b.isPrivate() && len(b.Blocks) == 0 {
			out.Write("/* @__PURE__ */ ")
		}
		out.Write("__", s.function, "(")
	}
	out.Write(value)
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
	const from = ` from "` + component.RuntimeImport + "\";\n"
	out.Write("import {")
	for i, s := range steps {
		if !slices.ContainsFunc(steps[:i], func(earlier step) bool { return earlier.function == s.function }) {
			out.Write(s.function, " as __", s.function, ",")
		}
	}
	out.Write("}", from)
	if b.Config.Hot != "" {
		out.Write("import * as __runtime", from)
	}
}

func (b *builder) templateSteps(out *source.Buffer) []step {
	if b.template == nil {
		return nil
	}
	steps := []step{{"withRender", b.writeRenderFunctions}}
	if b.Template.Path != "" {
		out.Write("import __template from ", b.Import(component.Part{Kind: component.TemplatePart}), ";\n")
		steps[0] = stepWith("withRender", "__template[0], __template[1]")
	} else {
		b.writeShadowedAssets(out)
	}
	if b.isFunctional() && b.mayRegisterComponents() {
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
	if id := b.ScopeID(); id != "" {
		fields = append(fields, "_scopeId: "+source.Quote(id))
	}
	if name := b.ExposedName(); name != "" {
		fields = append(fields, "__file: "+source.Quote(name))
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
		specifier := b.Import(component.Part{Kind: component.StylePart, Index: i})
		out.Write("import ", specifier, ";\n")
		if s.ModuleName != "" {
			out.Write("import __classes", number, " from ", specifier, ";\n")
			steps = append(steps, stepWith("withClasses", source.Quote(s.ModuleName)+", __classes"+number))
		}
		if b.injectsStyles() {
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
	if list := "[" + strings.Join(injectors, ", ") + "]"; b.Config.Server {
		steps = append(steps, stepWith("withServerContext", list+`, "`+b.ID+`"`))
	} else if len(injectors) > 0 {
		steps = append(steps, stepWith("withShadowStyles", list))
	}
	return steps
}

func (b *builder) blockSteps(out *source.Buffer) (steps []step) {
	for i := range b.Blocks {
		number := strconv.Itoa(i)
		out.Write("import * as __block", number, " from ", b.Import(component.Part{Kind: component.BlockPart, Index: i}), ";\n")
		steps = append(steps, stepWith("withBlock", "__block"+number))
	}
	return steps
}
