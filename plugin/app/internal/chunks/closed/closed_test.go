package closed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/plugin/app/internal/chunks/closed"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

func TestMinify(t *testing.T) {
	for body, want := range map[string]string{
		`var _vm=this;return {"a":true,"b-c":false,d:true?"x":"y"}`:        `var e=this;return{a:!0,"b-c":!1,d:true?"x":"y"}`,
		`return [function(row){return {row}},function({a,b=a}){return b}]`: `return[function(e){return{row:e}},function({a:e,b:t=e}){return t}]`,
		"var a = 1 .b + +a - -Math.PI /* c */ in a\n++a":                   "var e=1 .b+ +e- -Math.PI in e\n++e",
		`return 'é"\n😀'`: `return"\u00E9\"\n\uD83D\uDE00"`,

		// These are for esbuild.
		`return a`: "", `return require("a")`: "", `f(function(a){});return a`: "", `return this?.a`: "", `return {...this}`: "",
		"return this`a`": "", `return /a/`: "", `return "\01"`: "", `var a;delete a`: "", `return "</script>"`: "", `return 1_0`: "",
		`return {async a(){}}`: "", `return {*a(){}}`: "", `return this(1,)`: "", `return this.é`: "", `return (`: "",
	} {
		got, ok := closed.Minify("function(){" + body + "}")
		if ok != (want != "") || ok && got != "function(){"+want+"}" {
			t.Errorf("%s\n gave %s, %v", body, got, ok)
		}
	}
}

// canonical returns what esbuild makes of a function for the oldest browsers, with its variables numbered.
func canonical(function string) (string, []api.Message) {
	result := api.Transform("export default ["+function+"]", api.TransformOptions{
		Target: api.ES2015, Format: api.FormatESModule, MinifyWhitespace: true, MinifySyntax: true, MinifyIdentifiers: true,
		LegalComments: api.LegalCommentsNone, Supported: map[string]bool{"object-extensions": true},
	})
	code := string(result.Code)
	script, _ := variables.Read(code)
	var out strings.Builder
	done := 0
	for _, use := range script.Uses {
		if v := script.Variables[use.Variable]; v.Kind != variables.Free {
			out.WriteString(code[done:use.Start])
			if use.Form == variables.Shorthand {
				out.WriteString(v.Name + ":")
			}
			fmt.Fprintf(&out, "$%d", use.Variable)
			done = script.End(use)
		}
	}
	return out.String() + code[done:], result.Errors
}

// check reports whether a template's render function was minified. esbuild must then make the same of both forms.
func check(t testing.TB, template string) bool {
	t.Helper()
	compiled, err := compiler.Compile(template, compiler.Options{Module: true})
	function := "function(){" + compiled.Render + "}"
	short, ok := closed.Minify(function)
	if err != nil || !ok {
		return false
	}
	want, refusals := canonical(function)
	got, errors := canonical(short)
	if len(errors) > 0 || len(refusals) == 0 && got != want {
		t.Errorf("%s\nbecame %s\n got %s %v\nwant %s", function, short, got, errors, want)
	}
	return true
}

func FuzzMinify(f *testing.F) {
	for _, template := range []string{
		`<a><p v-for="({b, c = 1}, a) in list" :k="{a, b, 'c': true}" @click.stop="a++ + ++b; if (c) d = -1; else return">{{ a | f('é') }}</p></a>`,
		`<a><input type="checkbox" v-model.number="a[b]" @keyup.esc="var x = $event; x.in = typeof x"><my-b #c="{ row }">{{ row * 1.5 }}</my-b></a>`,
		"<p :a=\"b.map(c => `é${ c }-${d\n}`)\" @click=\"a\n++b\"/>",
		`<p :a="function f(a) { return new Date(f, arguments) }" :b="a < !b ? {new: 1} : void 0"/>`,
	} {
		if !check(f, template) {
			f.Errorf("%s was declined", template)
		}
		f.Add(template)
	}
	f.Fuzz(func(t *testing.T, template string) { check(t, template) })
}
