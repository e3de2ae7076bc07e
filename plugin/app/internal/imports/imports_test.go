package imports

import (
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/extension"
)

func newRewriter(t testing.TB, tool toolchain.Tool) func(name, code string) (string, error) {
	t.Helper()
	p := testkit.NewProject(t, testkit.Files{
		"src/v/B.vue": "", "src/v/a.js": "", "src/v/index.js": "", "src/v/d/index.vue": "",
		"src/v/notes.md": "", "src/v/part.scss": "", "src/v/.hidden.js": "", "node_modules/pkg/lang/en.js": "",
	})
	config := Config{
		Rules:     toolchain.Toolchain{Tool: tool}.Imports(),
		Constants: map[string]string{"process.env.NAME": `"a"`, "process.env.DIR": `"d"`, "process.env": "{}", "SITE": `{"page":"B"}`},
		Root:      p.Dir, Aliases: map[string]string{"@": p.Path("src")}, Extensions: []string{".js", ".vue"}, Browser: true, AssetURLs: true,
		Loadable: func(extension string) bool { return extension != ".md" },
		OnDemand: map[string]OnDemand{"ui": {Module: "ui/[name]", Style: "ui/[name].css"}},
	}
	return func(name, code string) (string, error) {
		result, err := config.Rewrite(extension.Script{Path: p.Path(name), Code: source.NewFile(name, code).Text(), Dialect: js.TS})
		return result.Code.Code, err
	}
}

func TestKeys(t *testing.T) {
	rewrite := newRewriter(t, toolchain.Webpack)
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

// TestRequests checks which files each form takes into the bundle, which decides what is published.
func TestRequests(t *testing.T) {
	request := regexp.MustCompile(`(?:require\(|import\((?:/\*.*?\*/)?|from )"(\.[^"]*)"`)
	for _, c := range []struct {
		tool       toolchain.Tool
		code, want string
	}{
		{toolchain.VueCLI, "require(`./v/${process.env.NAME}.js`)", "./v/a.js"},
		{toolchain.VueCLI, "require(`./v/${process.env['DIR']}/${name}.vue`)", "./v/d/index.vue"},
		{toolchain.VueCLI, "require('./v/' + (process.env.NONE || 'index') + '.js')", "./v/index.js"},
		{toolchain.VueCLI, "require(process.env.NAME === 'a' ? `./v/${b}.js` : `./v/${b}.vue`)", "./v/a.js ./v/index.js"},
		{toolchain.VueCLI, "require(`./v/${SITE.page}.vue`); if (process.env.NONE) require(`./${process.env.NONE}/${a}`)", "./v/B.vue"},
		{toolchain.VueCLI, "require(b ? `./v/${b}.md` : './v/a')", "./v/a ./v/notes.md"},
		{toolchain.VueCLI, `import("./v/".concat(a, ".vue"))`, "./v/B.vue ./v/d/index.vue"},
		{toolchain.VueCLI, `import("".concat("./v/").concat(a).concat(".md"))`, "./v/notes.md"},
		{toolchain.VueCLI, "import(/* webpackInclude: /v.d/ */ `./v/${a}.vue`)", "./v/d/index.vue"},
		{toolchain.VueCLI, "import(\n// webpackMode: 'eager', webpackExclude: /index/\n`./v/${a}.js`)", "./v/a.js"},
		{toolchain.VueCLI, "import(/* webpackIgnore: true */ `./v/${a}.js`)", ""},
		{toolchain.VueCLI, "{ const load = require; load('./v/' + a + '.md') } load('./v/' + a + '.js')", "./v/notes.md"},
		{toolchain.VueCLI, "(require => require('./v/' + a + '.js'))(); require('./v/' + a + '.md')", "./v/notes.md"},
		{toolchain.VueCLI, "import.meta.webpackContext('./v', { recursive: false, regExp: /vue$/ })", "./v/B.vue"},
		{toolchain.Vite, "import(`./v/${a}.vue`)", "./v/B.vue"},
		{toolchain.Vite, "import(`./v/${a}/index.vue`)", "./v/d/index.vue"},
		{toolchain.Vite, "import(/* @vite-ignore */ `./v/${a}.vue`)", ""},
		{toolchain.Vite, "new URL(`v/${a}.vue?b=${c}`, import.meta.url)", "./v/B.vue?url"},
		{toolchain.Vite, "new URL('./v/' + a, import.meta.url)", ""},
		{toolchain.Vite, "new URL(/* @vite-ignore */ './v/a.js', import.meta.url)", ""},
		{toolchain.Vite, "new SharedWorker(new URL('v/a', import.meta.url))", "./v/a?worker&url"},
		{toolchain.Vite, "Object.keys(import.meta.glob('./v/*', { eager: true }))", ""},
		{toolchain.Vite, "import.meta.glob('./*.JS', { base: './v', exhaustive: true, caseSensitive: false })", "./v/.hidden.js ./v/a.js ./v/index.js"},
	} {
		out, err := newRewriter(t, c.tool)("src/main.ts", c.code)
		var got []string
		for _, match := range request.FindAllStringSubmatch(out, -1) {
			got = append(got, match[1])
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%s under %s: %v\n got %s\nwant %s", c.code, c.tool, err, out, c.want)
		}
	}
}

func TestChunkNamesOfAContext(t *testing.T) {
	rewrite := newRewriter(t, toolchain.Webpack)
	for comment, want := range map[string]string{
		`webpackChunkName: "v-[request]"`:                 `webpackChunkName: "v-B-vue" */"./v/B.vue"`,
		`webpackChunkName: "v"`:                           `webpackChunkName: "v1" */"./v/d/index.vue"`,
		`webpackChunkName: "v", webpackMode: "lazy-once"`: `webpackChunkName: "v" */"./v/d/index.vue"`,
	} {
		if out, err := rewrite("src/main.ts", "import(/* "+comment+" */ `./v/${a}.vue`)"); err != nil || !strings.Contains(out, want) {
			t.Errorf("%s: got %s, %v", comment, out, err)
		}
	}
}

func TestASheetExportsItsTextUnderOldVite(t *testing.T) {
	config := Config{Rules: toolchain.Toolchain{Tool: toolchain.Vite, Major: 4}.Imports()}
	got, err := config.Rewrite(extension.Script{Path: "a.js", Code: source.Text{Code: `import a from './a.css'; import b from './b.module.css'`}})
	if want := `import "./a.css";import a from "./a.css?inline"; import b from './b.module.css'`; err != nil || got.Code.Code != want {
		t.Errorf("got %s, %v", got.Code.Code, err)
	}
}

func TestImportOnDemand(t *testing.T) {
	got, err := newRewriter(t, toolchain.Webpack)("src/main.ts", `import { DatePicker as D, type T, createAPI, QRCode } from 'ui'`)
	if want := `import D from "ui/date-picker";import "ui/date-picker.css";` +
		`import createAPI from "ui/create-api";import "ui/create-api.css";import QRCode from "ui/qr-code";import "ui/qr-code.css";`; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLeftAlone(t *testing.T) {
	rewrite := newRewriter(t, toolchain.Webpack)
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
	rewrite := newRewriter(t, toolchain.Webpack)
	for code, want := range map[string]string{
		`r => require([a], r)`:                         "2:14: the build cannot tell",
		`define(['a'], f)`:                             "2:0: AMD's define",
		`require.context(dir)`:                         "2:0: the arguments of require.context must be literals",
		`require.context('./none')`:                    `2:16: there is no folder "./none"`,
		`require.ensure([], () => require(a))`:         "2:25: the build cannot tell",
		`require.ensure(list, f)`:                      "2:0: require.ensure",
		`require(name)`:                                "2:0: the build cannot tell",
		"import(`@/none/${a}`)":                        `2:7: there is no folder "@/none/"`,
		`import.meta.glob(pattern)`:                    "2:0: import.meta.glob takes literal",
		`import.meta.glob('v/*')`:                      `2:17: the pattern "v/*" must start`,
		`__webpack_require__(1)`:                       "2:0: __webpack_require__",
		"import(/* webpackInclude: 'a' */ `./v/${a}`)": "2:0: the filter 'a' must be a regular expression",
	} {
		if _, err := rewrite("src/main.ts", "\n"+code); err == nil || !strings.HasPrefix(err.Error(), "src/main.ts:"+want) {
			t.Errorf("%s: got %v, want %s", code, err, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	rewrite := newRewriter(f, toolchain.Webpack)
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
