package vue3

import (
	"slices"
	"strconv"
	"strings"

	compiler "github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/style"
)

type compiledTemplate struct {
	compiler.Result
	html source.Text
	path string // of the file that holds it
}

// isInline reports whether setup() returns the render function, which then reads the bindings as variables.
func (b *builder) isInline() bool {
	template := b.Descriptor.Template
	return b.hasSetup() && template != nil && template.Src() == "" && b.Config.Production && !b.target.Devtools && b.Config.ClientGlobal == ""
}

func (b *builder) compilerOptions() compiler.Options {
	options := b.target.Compiler
	options.Development = !b.Config.Production
	options.Comments = options.Comments || options.Development
	options.TypeScript = b.isTypeScript
	options.Filename = b.Name
	if b.script != nil {
		options.Bindings = b.script.Bindings
		options.PropKeys = b.script.PropKeys
		options.ScriptSetup = b.hasSetup()
	}
	return options
}

// compileTemplate compiles the template, and the expressions of v-bind() in styles.
func (b *builder) compileTemplate(bindings []style.Binding) {
	text, path, ok := b.ReadTemplate(false)
	if !ok {
		b.usedNames = map[string]bool{}
		b.compileVariables(bindings)
		return
	}
	text = withLineFeeds(text)
	options := b.compilerOptions()
	options.Inline = b.isInline()
	options.Server = b.Config.Server
	options.ScopeID = b.ScopeID()
	options.Slotted = b.isSlotted()
	options.Assets = b.assetOptions()

	parsed := compiler.Parse(text.Code, options)
	b.Outline = func() string { return compiler.Parse(text.Code, options).String() }
	if b.hasSetup() {
		b.script.MarkModels(parsed.Models())
		if b.isTypeScript && !options.Inline {
			b.usedNames = parsed.Names()
		}
	}
	options.CSSVars = b.compileVariables(bindings)
	result, err := parsed.Compile(options)
	if err != nil {
		b.Fail(text, err)
		return
	}
	b.Warn(text, result.Warnings.Err())
	// A namespace in a stand-in would keep all that its module exports in the bundle.
	if !options.Inline || !b.script.ImportsNamespace() {
		if standIn, ok := component.SetAside(b.Builder, "", result.Render.Text, "", result.Render.Mappings, text); ok {
			result.Render = compiler.Code{Text: standIn, Mappings: []compiler.Mapping{{}}} // it stands for the template's start
		}
	}
	b.template = &compiledTemplate{result, text, path}
	b.ImportsOthers = b.ImportsOthers || len(result.Assets) > 0
}

// withLineFeeds ends every line with LF, as a browser does before it parses HTML. Vue would keep CR in attributes.
func withLineFeeds(text source.Text) source.Text {
	var edits []source.Edit
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text.Code[at:], '\r')
		if skipped < 0 {
			return text.Edit(edits)
		}
		at += skipped
		edit := source.Edit{Start: at, End: at + 1}
		if !strings.HasPrefix(text.Code[at+1:], "\n") {
			edit.Text = "\n"
		}
		edits = append(edits, edit)
	}
}

func (b *builder) isSlotted() bool {
	return slices.ContainsFunc(b.Styles, func(s component.Style) bool { return s.Scoped && style.UsesSlotted(s.Text.Code) })
}

func (b *builder) assetOptions() compiler.AssetOptions {
	options := compiler.AssetOptions{Tags: b.Config.AssetURLs}
	if imports := b.Config.ImportsRootURL; imports != nil {
		options.Absolute = true
		options.Keep = func(path string) bool { return strings.HasPrefix(path, "/") && !imports(path) }
	}
	return options
}

// compileVariables compiles the expressions of v-bind() in styles. For a browser it sets b.variables. For a
// server it returns the object that the render function puts in the style of its root.
func (b *builder) compileVariables(bindings []style.Binding) (forServer string) {
	if len(bindings) == 0 {
		return ""
	}
	options := b.compilerOptions()
	options.Inline = b.Config.ClientGlobal == ""
	if options.Inline && !b.hasSetup() {
		options.Bindings = nil // they are not variables there, so all is read from the instance
	}
	var compiled source.Buffer
	var written []string
	compiled.Write("{")
	for _, binding := range bindings {
		text := binding.Expression
		result, err := compiler.CompileExpression(text.Code, options)
		if err != nil {
			b.Fail(text, err)
			continue
		}
		b.noteNames(text.Code)
		compiled.Write(source.Quote(binding.Property), ": (")
		component.WriteMapped(&compiled, result.Render.Text, result.Render.Mappings, text)
		compiled.Write("),")
		written = append(written, source.Quote(b.serverPrefix()+binding.Property)+": ("+text.Code+")")
		if !b.Config.Server {
			b.helpers = append(b.helpers, result.Helpers...)
		}
	}
	compiled.Write("}")
	if b.Config.Server {
		return "{" + strings.Join(written, ", ") + "}"
	}
	b.variables = compiled.Text()
	return ""
}

// serverPrefix starts the key of a variable on the server. Since 3.5.18, a colon has the renderer
// reset a variable that has no value, so that an instance does not inherit the one of its parent.
func (b *builder) serverPrefix() string {
	if v := b.target.Compiler.Version; v.Major == 3 && (v.Minor < 5 || v.Minor == 5 && v.Patch < 18) {
		return "--"
	}
	return ":--"
}

// noteNames adds the names in an expression to those that setup() must return.
func (b *builder) noteNames(expression string) {
	if b.usedNames == nil {
		return
	}
	tokens, _ := js.Scan(expression, js.TS) // it has compiled
	for i := range tokens.List {
		if !tokens.IsMember(i) {
			b.usedNames[tokens.Text(i)] = true
		}
	}
}

func (t *compiledTemplate) writeRender(out *source.Buffer) {
	component.WriteMapped(out, t.Render.Text, t.Render.Mappings, t.html)
}

// writeDeclarations writes what the render function refers to at the top level, apart from the helpers of "vue".
func (t *compiledTemplate) writeDeclarations(out *source.Buffer) {
	component.ImportNames(out, t.ServerHelpers, "_", "vue/server-renderer")
	for i, asset := range t.Assets {
		out.WriteFor(t.html, asset.Start, "import _imports_"+strconv.Itoa(i)+" from "+source.Quote(asset.Path)+";\n")
	}
	component.WriteMapped(out, t.Hoists.Text, t.Hoists.Mappings, t.html)
	out.Write("\n")
}
