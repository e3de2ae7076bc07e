package script

import (
	"encoding/json"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// legacyDecorators makes esbuild's TypeScript behave as Babel does under Vue CLI: decorators get a
// prototype and a key, a field is assigned rather than defined, and no import is dropped.
const legacyDecorators = `{"compilerOptions": {"experimentalDecorators": true, "useDefineForClassFields": false, "verbatimModuleSyntax": true}}`

// LowerDecorators compiles the decorators in JavaScript as the legacy ones that class components
// are written for. esbuild would run them as standard decorators, with which @Prop silently does
// nothing. TypeScript is returned as it is, since its tsconfig.json decides, and so is a
// script that shows by an "accessor" field that it means the standard.
func LowerDecorators(text source.Text, dialect js.Dialect) (source.Text, error) {
	if dialect&js.TS != 0 || !MayHoldDecorator(text.Code) {
		return text, nil
	}
	c, err := Scan(text, dialect)
	if err != nil || !c.Holds(js.AtToken) || c.holdsAccessor() {
		return text, nil //nolint:nilerr // esbuild reports a syntax error, and better
	}
	loader := api.LoaderTS
	if c.Holds(js.JSXOpenToken) {
		loader = api.LoaderTSX
	}
	result := api.Transform(text.Code, api.TransformOptions{
		Loader: loader, JSX: api.JSXPreserve, TsconfigRaw: legacyDecorators, Charset: api.CharsetUTF8,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	})
	var errs source.Diagnostics
	lines := source.File{Content: text.Code}
	for _, message := range result.Errors {
		start, length := 0, 0
		if at := message.Location; at != nil {
			start = lines.Offset(at.Line, at.Column)
			length = at.Length
		}
		errs.Add(text.Errorf(start, start+length, "%s", message.Text))
	}
	if err := errs.Err(); err != nil {
		return text, err
	}
	var sourceMap struct{ Mappings string }
	if err := json.Unmarshal(result.Map, &sourceMap); err != nil {
		return text, err
	}
	return source.FromMap(string(result.Code), sourceMap.Mappings, []source.Text{text})
}

// MayHoldDecorator is a test far cheaper than scanning: it passes over the @ of "@/a" and of * @param.
func MayHoldDecorator(script string) bool {
	for rest := script; ; {
		before, after, found := strings.Cut(rest, "@")
		if !found {
			return false
		}
		rest = after
		before = strings.TrimRight(before, " \t")
		if before == "" || strings.IndexByte("\n\r{};=(", before[len(before)-1]) >= 0 ||
			strings.HasSuffix(before, "*/") || strings.HasSuffix(before, "export") || strings.HasSuffix(before, "default") {
			return mayDeclareClass(script)
		}
	}
}

// mayDeclareClass passes over className and over the "class": of a render function.
func mayDeclareClass(script string) bool {
	for {
		_, after, _ := strings.Cut(script, "class")
		if after == "" {
			return false
		}
		if after[0] <= ' ' || after[0] >= 0x80 || after[0] == '{' || after[0] == '/' {
			return true
		}
		script = after
	}
}

func (c *Code) holdsAccessor() bool {
	for i := range c.List {
		next := c.Type(i + 1)
		if c.Text(i) == "accessor" && c.SameLine(i+1) && (next == syntax.IdentifierToken || next == syntax.PrivateIdentifierToken) {
			return true
		}
	}
	return false
}
