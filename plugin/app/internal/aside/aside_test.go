package aside

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

func minifying(options api.BuildOptions) *api.BuildOptions {
	options.MinifyWhitespace = true
	options.MinifyIdentifiers = true
	options.MinifySyntax = true
	return &options
}

// roundTrip returns a function as it comes back if nothing renames its free variables, or "" if it is not set aside.
func roundTrip(t testing.TB, options api.BuildOptions, function string) string {
	t.Helper()
	var f Functions
	f.configure(minifying(options))
	standIn, ok := f.SetAside(function, func() source.Text { return source.Text{Code: function} })
	if !ok {
		return ""
	}
	restored, _, err := f.Restore("[" + strings.TrimPrefix(standIn, "/* @__PURE__ */ ") + "]")
	if err != nil {
		t.Fatalf("%s: %v", standIn, err)
	}
	return string(restored[1 : len(restored)-1])
}

func TestMinifying(t *testing.T) {
	for body, want := range map[string]string{
		`var _vm=this;return {"a":true,"b-c":false,d:true?"x":"y"}`:        `var e=this;return{a:!0,"b-c":!1,d:true?"x":"y"}`,
		`return [function(row){return {row}},function({a,b=a}){return b}]`: `return[function(e){return{row:e}},function({a:e,b:t=e}){return t}]`,
		"var a = 1 .b + +a - -Math.PI /* c */ in a\n++a":                   "var e=1 .b+ +e- -Math.PI in e\n++e",
		`return 'é"\n😀'`:                                 `return"\u00E9\"\n\uD83D\uDE00"`,
		"return row => (e)\n? {t, ...row?.e}\n: n(true)": `return r=>(e)?{t:t,...r?.e}:n(!0)`,

		// These are for esbuild.
		`return a b`: "", `return (a, a) => 1`: "", `if (a)`: "", `if (a) b; else`: "", `a = 1`: "", `a++`: "", `[a] = b`: "", `return require("a")`: "", `console.log(1)`: "", `return process.env.A`: "",
		`f(a);var a`: "", `f(function(a){});f(function(){return b;var b})`: "", "f()\ng()": "", `a:f()`: "",
		"return this`a`": "", `return /a/`: "", `return "\01"`: "", `var a;delete a`: "", `return "</SCRIPT>"`: "", `return 1_0`: "",
		`return {async a(){}}`: "", `return {*a(){}}`: "", `return this(1,)`: "", `return this.é`: "", `return (`: "",
	} {
		got := roundTrip(t, api.BuildOptions{Define: map[string]string{"process.env.A": "1"}}, "function(){"+body+"}")
		if want != "" {
			want = "function(){" + want + "}"
		}
		if got != want {
			t.Errorf("%s\n gave %s", body, got)
		}
	}
}

func TestOptionsThatEsbuildMustApply(t *testing.T) {
	chrome := func(version string) []api.Engine { return []api.Engine{{Name: api.EngineChrome, Version: version}} }
	for name, c := range map[string]struct {
		options       api.BuildOptions
		plain, modern bool
	}{
		"ES2020":      {api.BuildOptions{Target: api.ES2020}, true, true},
		"Chrome 100":  {api.BuildOptions{Engines: chrome("100")}, true, true},
		"Chrome 70":   {api.BuildOptions{Engines: chrome("70")}, true, false},
		"no spread":   {api.BuildOptions{Supported: map[string]bool{"object-rest-spread": false}}, true, false},
		"ES5":         {options: api.BuildOptions{Target: api.ES5}},
		"maps":        {api.BuildOptions{Sourcemap: api.SourceMapLinked}, true, true},
		"inline maps": {options: api.BuildOptions{Sourcemap: api.SourceMapInline}},
		"metafile":    {options: api.BuildOptions{Metafile: true}},
		"mangling":    {options: api.BuildOptions{MangleProps: "_$"}},
	} {
		if plain, modern := roundTrip(t, c.options, "a=>a.b") != "", roundTrip(t, c.options, "a=>a?.b") != ""; plain != c.plain || modern != c.modern {
			t.Errorf("%s: sets aside plain code: %v, modern code: %v", name, plain, modern)
		}
	}
}

// esbuild renames, inlines and moves what a stand-in lists, and the function must follow.
func TestFunctionsFollowTheirVariables(t *testing.T) {
	for module, want := range map[string]string{
		`import {open} from "x"; export default «a => open(a)»`:                  `=$=>(0,$.open)($)`,
		`export function f() { const size = 5; return «a => size.toFixed(a)» }`:  `return e=>(0,5).toFixed(e)}`,
		`export function f() { const once = g(); return «a => [once, once]» }`:   `=g();return`,
		`export function f(own) { if (own) return own; return «a => a + own» }`:  `||($=>$+$)}`,
		`const unused = «() => "dropped"»; export default [«() => kept.length»]`: `=[()=>kept.length]`,
	} {
		var f Functions
		load := api.Plugin{Name: "load", Setup: func(build api.PluginBuild) {
			code := regexp.MustCompile(`«.*?»`).ReplaceAllStringFunc(module, func(function string) string {
				standIn, _ := f.SetAside(strings.Trim(function, "«»"), nil)
				return standIn
			})
			build.InitialOptions.Stdin = &api.StdinOptions{Contents: code}
		}}
		result := api.Build(*minifying(api.BuildOptions{
			Bundle: true, Format: api.FormatCommonJS, External: []string{"x"}, Plugins: []api.Plugin{(&sourcemaps.Composer{Restore: f.Restore}).Plugin(), f.Decide(), load},
		}))
		if len(result.Errors) > 0 {
			t.Fatalf("%s: %v", module, result.Errors)
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\$`, `\w`)
		if code := string(result.OutputFiles[0].Contents); !regexp.MustCompile(pattern).MatchString(code) || strings.Contains(code, "dropped") {
			t.Errorf("%s\n gave %s", module, code)
		}
	}
}

// canonical returns what esbuild makes of a function, with its own variables numbered.
func canonical(function string) (string, []api.Message) {
	result := api.Transform("export default ["+function+"]", api.TransformOptions{
		Target: api.ES2020, Format: api.FormatESModule, MinifyWhitespace: true, MinifySyntax: true, MinifyIdentifiers: true,
		LegalComments: api.LegalCommentsNone, IgnoreAnnotations: true,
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

// check counts the render functions of a template that are set aside. esbuild must make the same of both forms.
func check(t testing.TB, template string) (count int) {
	t.Helper()
	var functions []string
	if compiled, err := compiler.Compile(template, compiler.Options{Module: true}); err == nil {
		functions = append(functions, "function(){"+compiled.Render+"}")
	}
	bindings := map[string]vue3.Binding{"e": vue3.BindingConst, "t": vue3.BindingMaybeRef, "a": vue3.BindingRef, "z": vue3.BindingLet}
	for _, options := range []vue3.Options{{}, {Inline: true, ScriptSetup: true, Bindings: bindings}} {
		if compiled, err := vue3.Compile(template, options); err == nil {
			functions = append(functions, compiled.Render.Text)
		}
	}
	for _, function := range functions {
		short := roundTrip(t, api.BuildOptions{}, function)
		if short == "" {
			continue
		}
		count++
		want, refusals := canonical(function)
		got, errors := canonical(short)
		if len(errors) > 0 || len(refusals) == 0 && got != want {
			t.Errorf("%s\nbecame %s\n got %s %v\nwant %s", function, short, got, errors, want)
		}
	}
	return count
}

func FuzzMinify(f *testing.F) {
	for _, template := range []string{
		`<a><p v-for="({b, c = 1}, a) in list" :k="{a, b, e, 'c': true}" @click.stop="a++ + ++b; if (c) d = -1; else return">{{ t }}é</p></a>`,
		`<a><input type="checkbox" v-model.number="a[b]" @keyup.esc="var x = $event; x.in = typeof x"><my-b #c="{ row }">{{ row * 1.5 }}</my-b></a>`,
		"<p :a=\"b.map(c => `é${ c }-${d\n}`)\" @click=\"a\n++b\"/>",
		`<p :a="function f(a) { return new Date(f, arguments) }" :b="a < !b ? {new: 1} : void 0"/>`,
		`<p v-if="e?.b ?? z" v-bind="{ ...t }"/><e v-else/>`,
	} {
		if check(f, template) == 0 {
			f.Errorf("%s was declined", template)
		}
		f.Add(template)
	}
	f.Fuzz(func(t *testing.T, template string) { check(t, template) })
}

// The compilers accept a little code that is not valid. None of that may be set aside, or nothing would report it.
func TestRandomTokensAreSetAsideOnlyIfValid(t *testing.T) {
	words := append(strings.Fields("a b e 1 'x' ( ) { } [ ] , ; : ? . = => + ++ ! && ?. ... if else return var const function new this"), "\n", "if (a)", "{}")
	places := []string{`<p @click="%s"/>`, `<p @click="a;return %s"/>`, `<p :a="%s"/>`, `<A #b="%s">x</A>`, `<a><p v-for="(%s) in q"/></a>`}
	random, count := rand.New(rand.NewPCG(1, 2)), 0
	for n := range 3000 {
		var code []string
		for range 1 + random.IntN(4) {
			code = append(code, words[random.IntN(len(words))])
		}
		count += check(t, fmt.Sprintf(places[n%len(places)], strings.Join(code, " ")))
	}
	if count < 300 {
		t.Errorf("only %d functions were set aside", count)
	}
}
