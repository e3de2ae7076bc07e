package js

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
)

// typeWrappers make a TypeScript program of each form, and say how esbuild prints the wrapper.
var typeWrappers = [...]struct{ before, after, printedBefore, printedAfter string }{
	Value:      {"_ = (", "\n)", "_ = ", ";\n"},
	Statements: {"", "", "", ";\n"},
	Params:     {"function _(", "\n) {}", "function _(", ") {\n}\n"},
	Arguments:  {"_", "", "_", ";\n"},
}

// eraseTypes has esbuild print a TypeScript fragment as JavaScript. That takes
// hundreds of times as long as parsing, so it is only for code that needs it.
func eraseTypes(code string, form Form) (string, error) {
	if form == Statements && strings.HasPrefix(strings.TrimPrefix(code, "async "), "function") {
		form = Value
	}
	wrapper := typeWrappers[form]
	program := source.File{Content: wrapper.before + code + wrapper.after}
	result := api.Transform(program.Content, api.TransformOptions{Loader: api.LoaderTS, Charset: api.CharsetUTF8})
	if len(result.Errors) > 0 {
		fault := &SyntaxError{Message: result.Errors[0].Text}
		if at := result.Errors[0].Location; at != nil {
			fault.Offset = min(max(program.Offset(at.Line, at.Column)-len(wrapper.before), 0), len(code))
		}
		return "", fault
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(result.Code), wrapper.printedBefore), wrapper.printedAfter), nil
}
