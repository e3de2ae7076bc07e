package imports

import (
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/extension"
)

func newRewriter(t testing.TB) func(name, code string) (string, error) {
	t.Helper()
	p := testkit.NewProject(t, testkit.Files{
		"src/v/B.vue": "", "src/v/a.js": "", "src/v/index.js": "", "src/v/d/index.vue": "",
		"src/v/notes.md": "", "src/v/part.scss": "", "src/v/.hidden.js": "", "node_modules/pkg/lang/en.js": "",
	})
	config := Config{
		Root: p.Dir, Aliases: map[string]string{"@": p.Path("src")}, Extensions: []string{".js", ".vue"}, Browser: true, AssetURLs: true,
		Loadable: func(extension string) bool { return extension != ".md" },
		OnDemand: map[string]OnDemand{"ui": {Module: "ui/[name]", Style: "ui/[name].css"}},
	}
	return func(name, code string) (string, error) {
		result, err := config.Rewrite(extension.Script{Path: p.Path(name), Code: source.NewFile(name, code).Text(), Dialect: js.TS})
		return result.Code.Code, err
	}
}

func TestKeys(t *testing.T) {
	rewrite := newRewriter(t)
	key := regexp.MustCompile(`"([^"]*)":[(_]`)
	for code, want := range map[string]string{
		`require.context('./v', true, /\.(js|VUE)$/i)`:              "./B.vue ./a.js ./d/index.vue ./index.js",
		`require.context("@/v/", false, /^\.\/(?!index).*\.js$/)`:   "./a.js",
		`require.context('./v/d')`:                                  "./ ./index ./index.vue",
		`require.context('pkg/lang', !0, /js/)`:                     "./en.js",
		"import(`@/v/${name}.vue`)":                                 "@/v/B.vue @/v/d/index.vue",
		"import(/* chunk */ `./v/d${`${a}`}`)":                      "./v/d ./v/d/ ./v/d/index ./v/d/index.vue",
		`require('./v/p' + f(a + b))`:                               "",
		`require('./v/' + name + '.md?raw')`:                        "./v/notes.md?raw",
		`import.meta.glob<A, B>(['./v/**/*.{js,vue}', '!**/a.js'])`: "./v/B.vue ./v/d/index.vue ./v/index.js",
		`import.meta.glob('@/v/*.(vue|md)', { eager: true })`:       "/src/v/B.vue /src/v/notes.md",
		"new URL(`./v/${a}.md`, import.meta.url)":                   "./v/notes.md",
	} {
		out, err := rewrite("src/main.ts", code)
		var keys []string
		for _, match := range key.FindAllStringSubmatch(out, -1) {
			keys = append(keys, match[1])
		}
		if got := strings.Join(keys, " "); err != nil || got != want || out == code {
			t.Errorf("%s: %v\n got %s\nwant %s", code, err, got, want)
		}
	}
}

func TestImportOnDemand(t *testing.T) {
	got, err := newRewriter(t)("src/main.ts", `import { DatePicker as D, type T, createAPI, QRCode } from 'ui'`)
	if want := `import D from "ui/date-picker";import "ui/date-picker.css";` +
		`import createAPI from "ui/create-api";import "ui/create-api.css";import QRCode from "ui/qr-code";import "ui/qr-code.css";`; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLeftAlone(t *testing.T) {
	rewrite := newRewriter(t)
	for _, code := range []string{
		`// require.context(a)`, `a.require(b); "require(c)"`, `import(url); import("https://a/" + b)`,
		`require(a ? './b' : './c')`, `({ require(a) {} })`, `(function (require) { require(a) })`,
		`if (typeof define === 'function')` + "\ndefine(['a'], f)", `new URL('./none', import.meta.url)`,
	} {
		if got, err := rewrite("src/main.ts", code); err != nil || got != code {
			t.Errorf("%s became %s, %v", code, got, err)
		}
	}
	if _, err := rewrite("node_modules/pkg/index.js", "require.context(a); require([b]); require(`./none/${c}`)"); err != nil {
		t.Errorf("a package's dead code must not fail the build: %v", err)
	}
}

func TestErrors(t *testing.T) {
	rewrite := newRewriter(t)
	for code, want := range map[string]string{
		`r => require([a], r)`:                 "2:14: the build cannot tell",
		`define(['a'], f)`:                     "2:0: AMD's define",
		`require.context(dir)`:                 "2:0: the arguments of require.context must be literals",
		`require.context('./none')`:            `2:16: there is no folder "./none"`,
		`require.ensure([], () => require(a))`: "2:25: a request inside require.ensure",
		`require.ensure(list, f)`:              "2:0: require.ensure",
		`require(name)`:                        "2:0: the build cannot tell",
		"import(`@/none/${a}`)":                `2:7: there is no folder "@/none/"`,
		`import.meta.glob(pattern)`:            "2:0: import.meta.glob takes literal",
		`import.meta.glob('v/*')`:              `2:17: the pattern "v/*" must start`,
		`__webpack_public_path__ = '/'`:        "2:0: __webpack_public_path__",
	} {
		if _, err := rewrite("src/main.ts", "\n"+code); err == nil || !strings.HasPrefix(err.Error(), "src/main.ts:"+want) {
			t.Errorf("%s: got %v, want %s", code, err, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	rewrite := newRewriter(f)
	f.Add("require.context('./v', true, /a/, 'lazy'); import(`@/v/${a}`); import { A } from 'ui'")
	f.Add("require(['./v/a', `./v/${b}`], f); require.ensure([], () => f(require('./v/a')), 'c')")
	f.Add("a = import.meta.glob(['./v/*'], { eager: true, query: { b: 1 } }); new URL('./v/a.js', import.meta.url)")
	valid := func(code string) bool {
		return len(api.Transform(code, api.TransformOptions{Loader: api.LoaderTS}).Errors) == 0
	}
	f.Fuzz(func(t *testing.T, code string) {
		if strings.Contains(code, "..") {
			return // would list the whole disk
		}
		if out, err := rewrite("src/main.ts", code); err == nil && out != code && valid(code) && !valid(out) {
			t.Errorf("became %s", out)
		}
	})
}
