package js

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// blankTypes overwrites with spaces the type syntax that templates mostly have: x!, x as T, and
// annotations of parameters. Names keep their places. Other type syntax is left in, and then fails to parse.
func blankTypes(code string, form Form) string {
	before, after := "", ""
	if form == Params {
		before, after = "(", "\n)=>0"
	}
	t, err := ScanModule(before+code+after, TS)
	if err != nil {
		return code
	}
	out := []byte(t.Source)
	blank := func(from, to int) {
		start, end := t.Offsets(Range{from, to})
		copy(out[start:end], strings.Repeat(" ", end-start))
	}
	for i := 0; i < len(t.List); i++ {
		follows := !t.List[i].NewlineBefore && t.EndsOperand(i-1) && (t.Type(i-1) != syntax.CloseParenToken || !t.IsCondition(t.List[i-1].Match))
		switch text := t.Text(i); {
		case text == "!" && follows && t.Type(i-1) != syntax.CloseBraceToken:
			blank(i, i+1)
		case (text == "as" || text == "satisfies") && follows:
			// Before a tighter operator, the assertion also acts as parentheses.
			if end := t.typeEnd(i + 1); end > i+1 && (slices.Contains([]string{"", ")", "]", "}", ",", ";", "as"}, t.Text(end)) || t.startsLine(end)) {
				blank(i, end)
				i = end - 1
			}
		case text == "(" && t.Type(t.Next(i)) == syntax.ArrowToken:
			for _, param := range t.Split(i) {
				if colon := t.Next(param.From); t.Type(colon) == syntax.ColonToken && t.typeEnd(colon+1) == param.To {
					blank(colon, param.To)
				}
			}
		}
	}
	return string(out[len(before) : len(out)-len(after)])
}

// typeEnd returns the index after a union of plain types that starts at index start, or start.
func (t *Tokens) typeEnd(start int) int {
	for i := start; ; i++ {
		for t.Text(i) == "keyof" || t.Text(i) == "typeof" {
			i++
		}
		kind := t.Type(i)
		if !syntax.IsIdentifierName(kind) && !syntax.IsNumeric(kind) && kind != syntax.StringToken && t.Next(i) == i+1 {
			return start
		}
		for i = t.Next(i); t.Text(i) == "[" || t.Text(i) == "<" && t.Next(i) > i+1; {
			i = t.Next(i)
		}
		if joint := t.Text(i); joint != "." && joint != "|" && joint != "&" {
			return i
		}
	}
}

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
	printed, err := transform(wrapper.before, code, wrapper.after, api.LoaderTS)
	return strings.TrimSuffix(strings.TrimPrefix(printed, wrapper.printedBefore), wrapper.printedAfter), err
}

// transform has esbuild read and print a fragment inside a wrapper. The error is a *SyntaxError.
func transform(before, code, after string, loader api.Loader) (string, error) {
	program := source.File{Content: before + code + after}
	result := api.Transform(program.Content, api.TransformOptions{Loader: loader, Charset: api.CharsetUTF8})
	if len(result.Errors) == 0 {
		return string(result.Code), nil
	}
	fault := &SyntaxError{Message: result.Errors[0].Text}
	if at := result.Errors[0].Location; at != nil {
		fault.Offset = min(max(program.Offset(at.Line, at.Column)-len(before), 0), len(code))
	}
	return "", fault
}
