package vue2

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

// mainModule writes the imports, in vue-loader's order, and then the component passed through its steps.
func (b *builder) mainModule() source.Text {
	var out source.Buffer
	if t := b.template; t != nil && t.standIn == "" {
		out.Grow(len(b.Script.Code.Code) + len(t.Render) + len(t.html.Code)/16 + 512)
		out.GrowSpans(len(t.Mappings[0]) * 7 / 4)
	} else {
		out.Grow(len(b.Script.Code.Code) + 512)
	}
	b.ImportErrors(&out)
	value := b.importScript(&out)
	steps := b.hotSteps(slices.Concat(b.templateSteps(&out), b.optionSteps(), b.styleSteps(&out), b.BlockSteps(&out)))
	component.ImportSteps(&out, steps)
	if b.Config.ClientGlobal != "" {
		out.Write(`import * as __runtime from "`, component.RuntimeImport, "\";\n")
	}
	start, end := b.ExportStatement()
	out.Write(start)
	component.WriteSteps(&out, value, steps, b.isPrivate() && len(b.Blocks) == 0)
	out.Write(end)
	return out.Text()
}

func (b *builder) templateSteps(out *source.Buffer) []component.Step {
	if b.template == nil {
		return nil
	}
	steps := []component.Step{{Function: "withRender", Arguments: b.writeRenderFunctions}}
	if b.Template.Path != "" {
		out.Write("import __template from ", b.Import(component.Part{Kind: component.TemplatePart}), ";\n")
		steps[0] = component.StepWith("withRender", "__template[0], __template[1]")
	} else {
		b.writeShadowedAssets(out)
	}
	if b.isFunctional() && b.Descriptor.Script != nil {
		steps = append(steps, component.Step{Function: "withOwnComponents"})
	}
	for i, entry := range b.template.imports {
		local, kind := "__import"+strconv.Itoa(i), `"components"`
		if entry.Directive {
			kind = `"directives"`
		}
		out.Write("import {", entry.Export, " as ", local, "} from ", source.Quote(entry.From), ";\n")
		steps = append(steps, component.StepWith("withAsset", kind+", "+source.Quote(entry.Name)+", "+local))
	}
	return steps
}

func (b *builder) optionSteps() []component.Step {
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
	return []component.Step{component.StepWith("withOptions", "{"+strings.Join(fields, ", ")+"}")}
}

func (b *builder) styleSteps(out *source.Buffer) (steps []component.Step) {
	var injectors []string
	for i, s := range b.Styles {
		number := strconv.Itoa(i)
		specifier := b.Import(component.Part{Kind: component.StylePart, Index: i})
		out.Write("import ", specifier, ";\n")
		if s.ModuleName != "" {
			out.Write("import __classes", number, " from ", specifier, ";\n")
			steps = append(steps, component.StepWith("withClasses", source.Quote(s.ModuleName)+", __classes"+number))
		}
		if b.injectsStyles() {
			out.Write("import {inject as __inject", number, "} from ", specifier, ";\n")
			injectors = append(injectors, "__inject"+number)
		}
	}
	if b.variables.Code != "" {
		steps = append(steps, component.Step{Function: "withVariables", Arguments: func(out *source.Buffer) {
			out.Write("function(_vm,_setup){return {")
			out.Append(b.variables)
			out.Write("}}")
		}})
	}
	if list := "[" + strings.Join(injectors, ", ") + "]"; b.Config.Server {
		steps = append(steps, component.StepWith("withServerContext", list+", "+source.Quote(b.Name)))
	} else if len(injectors) > 0 {
		steps = append(steps, component.StepWith("withShadowStyles", list))
	}
	return steps
}
