package vue3

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

func (b *builder) writeModules() {
	var out source.Buffer
	if t := b.template; t != nil {
		out.Grow(max(len(b.File.Content)-len(t.html.Code), 0) + len(t.Render.Text) + len(t.Hoists.Text) + 1024)
		out.GrowSpans(2*len(t.Render.Mappings) + 32)
	}
	styleImports, options := b.styleOptions()
	options += b.nameOptions()

	value := "{}"
	switch {
	case b.importsScript():
		value = b.ImportScript(&out, true, true)
	case b.script == nil:
	case b.Config.ClientGlobal != "":
		b.writeScriptModule()
		value = b.ImportScript(&out, true, b.plain.Code != "")
	case b.isInline():
		// The object is ours to write, so it takes the options with no call at run time.
		b.writeScript(&out, options)
		options = ""
		value = component.ScriptName
	default:
		b.writeScript(&out, "")
		value = component.ScriptName
	}
	steps := b.steps(&out, options)
	b.ImportErrors(&out)
	component.ImportNames(&out, b.helpers, "_", "vue")
	out.Write(styleImports)
	steps = append(steps, b.BlockSteps(&out)...)
	b.writeExport(&out, value, steps)

	b.Main.Code = out.Text()
	if b.script != nil && b.Config.ClientGlobal == "" {
		b.MainHoldsScript = true
		b.Main.Dialect = b.scriptDialect()
		b.Script = component.Module{}
	}
}

// writeScriptModule makes the scripts a module of their own.
func (b *builder) writeScriptModule() {
	var out source.Buffer
	ofVariables := b.helpers
	b.helpers = nil
	b.writeScript(&out, "")
	component.ImportNames(&out, b.helpers, "_", "vue")
	out.Write("export default ", component.ScriptName, ";\n")
	b.Script.Code = out.Text()
	b.helpers = ofVariables
}

// steps writes what the render function needs, and returns the calls that complete the component with it and with options.
func (b *builder) steps(out *source.Buffer, options string) (steps []component.Step) {
	key := "render: "
	if b.Config.Server {
		key = "ssrRender: "
	}
	if render := b.declareRender(out); render != nil {
		steps = append(steps, component.Step{Function: "withOptions", Arguments: func(out *source.Buffer) {
			out.Write("{", options, key)
			render(out)
			out.Write("}")
		}})
	} else if options != "" {
		steps = append(steps, component.StepWith("withOptions", "{"+options+"}"))
	}
	if b.variables.Code != "" && !b.hasSetup() && b.Config.ClientGlobal == "" {
		b.helpers = append(b.helpers, "useCssVars")
		steps = append(steps, component.Step{Function: "beforeSetup", Arguments: func(out *source.Buffer) {
			out.Write("() => _useCssVars(_ctx => (")
			out.Append(b.variables)
			out.Write("))")
		}})
	}
	if b.Config.Server {
		b.helpers = append(b.helpers, "useSSRContext")
		steps = append(steps, component.StepWith("withServerContext", "_useSSRContext, "+source.Quote(b.Name)))
	}
	return steps
}

// declareRender writes what the render function needs. Unless setup() returns that function, it returns what writes it.
func (b *builder) declareRender(out *source.Buffer) func(*source.Buffer) {
	t := b.template
	switch {
	case t == nil:
		return nil
	case b.Descriptor.Template.Src() != "":
		// Its assets resolve from its own folder.
		var module source.Buffer
		component.ImportNames(&module, t.Helpers, "_", "vue")
		t.writeDeclarations(&module)
		module.Write("export default ")
		t.writeRender(&module)
		b.Template = component.Module{Code: module.Text(), Path: t.path}
		out.Write("import __template from ", b.Import(component.Part{Kind: component.TemplatePart}), ";\n")
		return func(out *source.Buffer) { out.Write("__template") }
	}
	b.helpers = append(b.helpers, t.Helpers...)
	t.writeDeclarations(out)
	if b.isInline() {
		return nil
	}
	return t.writeRender
}

// nameOptions returns the options that identify the component, each followed by a comma.
func (b *builder) nameOptions() (options string) {
	if id := b.ScopeID(); id != "" {
		options += `__scopeId: "` + id + `", `
	}
	if name := b.ExposedName(); name != "" {
		options += "__file: " + source.Quote(name) + ", "
	}
	return options
}

// styleOptions returns the imports of the styles, and the options that take their values, each followed by a comma.
func (b *builder) styleOptions() (imports, options string) {
	var texts []string
	classes := map[string][]string{}
	for i, s := range b.Styles {
		local := "__style" + strconv.Itoa(i)
		request := b.Import(component.Part{Kind: component.StylePart, Index: i})
		switch {
		case s.AsString:
			texts = append(texts, local)
			imports += "import " + local + " from " + request + ";\n"
		case s.ModuleName != "":
			classes[s.ModuleName] = append(classes[s.ModuleName], local)
			// The first import keeps the rules in the bundle, whether or not the names are used.
			imports += "import " + request + ";\nimport " + local + " from " + request + ";\n"
		default:
			imports += "import " + request + ";\n"
		}
	}
	if len(texts) > 0 {
		options += "styles: [" + strings.Join(texts, ", ") + "], "
	}
	if len(classes) == 0 {
		return imports, options
	}
	imports += `import {mergeClasses as __mergeClasses} from "` + component.RuntimeImport + "\";\n"
	options += "__cssModules: {"
	for _, member := range slices.Sorted(maps.Keys(classes)) {
		options += source.Quote(member) + ": /* @__PURE__ */ __mergeClasses(" + strings.Join(classes[member], ", ") + "), "
	}
	return imports, options + "}, "
}

func (b *builder) writeExport(out *source.Buffer, value string, steps []component.Step) {
	if len(steps) == 0 && value == component.ScriptName && b.Config.ClientGlobal == "" {
		out.Write(b.ExportName(value))
		return
	}
	component.ImportSteps(out, steps)
	start, end := b.ExportStatement()
	pure := len(b.Blocks) == 0 && b.isPrivate()
	writeComponent := func() { component.WriteSteps(out, value, steps, pure) }
	if b.Config.ClientGlobal != "" {
		b.writeHotExport(out, start, writeComponent)
	} else {
		out.Write(start)
		writeComponent()
	}
	out.Write(end)
}
