package component

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Import returns the quoted request by which the main module loads a part, and records it in Imports.
func (b *Builder) Import(part Part) string {
	request := b.requestFor(part)
	if b.Imports == nil {
		b.Imports = map[string]Part{}
	}
	b.Imports[request] = part
	return source.Quote(request)
}

func (b *Builder) requestFor(part Part) string {
	switch part.Kind {
	case StylePart:
		if direct := b.Styles[part.Index].direct; direct != "" {
			return direct
		}
	case ScriptPart:
		if b.HasScriptSource() {
			return RequestOf(b.Descriptor.Script.Src())
		}
		// Only a path that esbuild has resolved itself gets the settings of tsconfig.json.
		name := filepath.Base(b.File.Path)
		request := "./" + name + part.Suffix()
		if b.Script.Dialect&js.TS != 0 && !strings.ContainsAny(name, "?#") && (b.Config.ReachesScript == nil || b.Config.ReachesScript(request, b.File.Path)) {
			return request
		}
	}
	return part.Request()
}

// ImportErrors makes the main module fail if the component has errors.
func (b *Builder) ImportErrors(out *source.Buffer) {
	if len(b.Errors) > 0 {
		out.Write("import ", b.Import(Part{Kind: ErrorsPart}), ";\n")
	}
}

// ImportScript makes the main module run a script that is a module of its own, and pass on its named exports.
// It returns the expression for the component that the script exports.
func (b *Builder) ImportScript(out *source.Buffer, hasDefault, hasNamed bool) string {
	request := b.Import(Part{Kind: ScriptPart})
	value, statement := "{}", "import "+request+";\n"
	if hasDefault {
		value = ScriptName
		statement = "import " + ScriptName + " from " + request + ";\n"
	}
	if hasNamed {
		statement += "export * from " + request + ";\n"
	}
	at := 0
	if block := b.Descriptor.Script; block != nil {
		src, _ := block.Attr("src")
		at = src.Start // where a file that is missing is reported
	}
	out.WriteFor(b.File.Text(), at, statement)
	return value
}

// ExportStatement returns the code that goes around the finished component to export it.
func (b *Builder) ExportStatement() (start, end string) {
	if b.Config.MarkAsModule {
		return "var __component = ", ";\n" + b.ExportName("__component")
	}
	return "export default ", ";\n"
}

// ExportName returns the statement that exports a variable as the component.
func (b *Builder) ExportName(name string) string {
	if b.Config.MarkAsModule {
		// __esModule only has to be true, and a variable of its own would cost esbuild 2% of a build.
		return "export {" + name + " as default, " + name + " as __esModule};\n"
	}
	return "export {" + name + " as default};\n"
}

// RequestOf drops webpack's "~", which marks a URL as an import.
func RequestOf(url string) string {
	if rest, ok := strings.CutPrefix(url, "~"); ok {
		return strings.TrimPrefix(rest, "/")
	}
	return url
}
