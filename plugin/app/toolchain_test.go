package app_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestModeComesFromTheBuildScript(t *testing.T) {
	for _, c := range []struct{ script, given, want string }{
		{"vue-tsc && vite build --mode release", "", "release"},
		{"vue-cli-service build --no-clean --mode=prod", "", "prod"},
		{"vite build --mode release", "staging", "staging"},
		{"vite build && other --mode x", "", "production"},
		{"vite build --mode $MODE", "", "production"},
	} {
		p := testkit.NewProject(t, testkit.Files{"package.json": `{"scripts": {"build": "` + c.script + `"}}`, "src/main.js": "use(import.meta.env.MODE)"})
		if got := joined(build(t, app.Options{Dir: p.Dir, Mode: c.given}), ".js"); !strings.Contains(got, `use("`+c.want+`")`) {
			t.Errorf("%s: got %s, want the mode %s", c.script, got, c.want)
		}
	}
}

func TestToolsThatNeedASettingAreNamed(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"package.json": `{"devDependencies": {"svg-sprite-loader": "4"}}`, "src/main.js": ""})
	result, err := app.Build(app.Options{Dir: p.Dir})
	if err != nil || len(result.Warnings) != 1 || result.Warnings[0].Text != "svg-sprite-loader is not run" {
		t.Errorf("got %+v, %v", result, err)
	}
	p.Write("esvue.json", `{"svgSprite": {"dir": "src"}}`)
	build(t, app.Options{Dir: p.Dir})
}

func TestAFaultInAWorkerIsAtItsLine(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"src/main.js": "import W from './w?worker'\nnew W()", "src/w.js": "\nimport './none'"})
	if _, err := app.Build(app.Options{Dir: p.Dir}); err == nil || err.Error() != `src/w.js:2:7: Could not resolve "./none"` {
		t.Errorf("got %v", err)
	}
}

func TestWhatAConfigThatIsNotRunImplies(t *testing.T) {
	const project = `
-- index.html --
<div id="app"></div><script src="/dist/build.js"></script><p>
-- dist/build.js --
stale()
-- src/main.js --
import 'vue'
-- node_modules/vue/index.js --
runtimeOnly()
-- node_modules/vue/dist/vue.esm.js --
withCompiler()
-- shared.js --
exports.alias = { vue$: require.resolve('vue/dist/vue.esm') }
-- config/prod.env.js --
module.exports = { NODE_ENV: '"production"', API: '"/api"' }
-- esvue.json --
{}
`
	for config, want := range map[string]string{
		`module.exports = { runtimeCompiler: true }`:              "withCompiler",
		`exports.alias = { vue$: 'vue/dist/vue.common.js' }`:      "withCompiler",
		`exports.runtimeCompiler = process.env.A !== "a"`:         "withCompiler",
		`module.exports = require("./shared")`:                    "withCompiler",
		`module.exports = { runtimeCompiler: false }`:             "runtimeOnly",
		`exports.alias = { vue$: "vue/dist/vue.runtime.esm.js" }`: "runtimeOnly",
		`// runtimeCompiler: true`:                                "runtimeOnly",
	} {
		p := testkit.NewProject(t, testkit.Txtar(project))
		p.Write("vue.config.js", config)
		result, err := app.Build(app.Options{Dir: p.Dir})
		if err != nil {
			t.Fatal(err)
		}
		if got := joined(result, ""); !strings.Contains(got, want) || strings.Contains(got, "stale") || !strings.Contains(got, "</div><p>") {
			t.Errorf("%s: got %s", config, got)
		}
		if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Text, "process.env.API is undefined") {
			t.Errorf("warnings: %+v", result.Warnings)
		}
	}
}

// usedValues builds a project whose script passes values to use, and returns that call.
func usedValues(t *testing.T, p *testkit.Project, mode string) string {
	t.Helper()
	_, call, _ := strings.Cut(joined(build(t, app.Options{Dir: p.Dir, Mode: mode}), ".js"), "use(")
	call, _, _ = strings.Cut(call, ",end)")
	return call
}

func TestASettingNamesTheToolchain(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"package.json": `{"scripts": {"build": "vite build"}}`,
		".env":         "VITE_A=vite\nVUE_APP_A=cli\nOWN_A=own",
		"src/main.js":  "use(import.meta.env.VITE_A, process.env.VUE_APP_A, import.meta.env.OWN_A, end)",
	})
	for settings, want := range map[string]string{
		`{}`:                         `"vite",void 0,void 0`,
		`{"toolchain": "vue-cli@4"}`: `void 0,"cli",void 0`,
		`{"toolchain": "none"}`:      `"vite","cli",void 0`,
		`{"envPrefix": ["OWN_"]}`:    `void 0,void 0,"own"`,
	} {
		p.Write("esvue.json", settings)
		if got := usedValues(t, p, ""); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestSettingsByModeAndFromTheEnvironment(t *testing.T) {
	t.Setenv("RELEASE", `1"+alert()+"`)
	p := testkit.NewProject(t, testkit.Files{
		".env.staging": "PLACE=/beta/",
		"src/main.js":  "use(process.env.BASE_URL, RELEASE, API, DEBUG, end)",
		"esvue.json": `{
			"publicPath": "${env:PLACE:-/shop/}",
			"define": {"RELEASE": "\"v${env:RELEASE}\"", "API": "\"live\"", "DEBUG": "false"},
			"modes": {"staging": {"define": {"API": "\"test\"", "DEBUG": null}}}, // and the rest stays
		}`,
	})
	for mode, want := range map[string]string{"": `"/shop/",'v1"+alert()+"',"live",!1`, "staging": `"/beta/",'v1"+alert()+"',"test",DEBUG`} {
		if got := usedValues(t, p, mode); got != want {
			t.Errorf("in the mode %q: got %s, want %s", mode, got, want)
		}
	}
}

func TestFaultsInTheSettingsOfTheToolchain(t *testing.T) {
	for settings, want := range map[string]string{
		`{"toolchain": "rollup"}`:                            `esvue.json:1:14: unknown toolchain "rollup"`,
		`{"title": "${env:PATH}", "modes": {"a": {"b": 1}}}`: `esvue.json:1:41: unknown key "b"`,
		`{"envPrefix": [""]}`:                                `would publish every variable`,
		`{"root": "none"}`:                                   `"root" names no folder`,
		`{"drop": ["alert"]}`:                                `Invalid value "alert"`,
	} {
		p := testkit.NewProject(t, testkit.Files{"esvue.json": settings, "src/main.js": ""})
		if _, err := app.Build(app.Options{Dir: p.Dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}

func TestBrowserslistOfAMonorepo(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"package.json":          `{"browserslist": {"production": "chrome 70"}}`,
		"apps/web/package.json": `{}`,
		"apps/web/src/main.js":  "use(a ?? b)",
	})
	if code := joined(build(t, app.Options{Dir: p.Path("apps/web")}), ".js"); strings.Contains(code, "a??b") || !strings.Contains(code, "use(") {
		t.Errorf("the syntax is not lowered in %s", code)
	}
}

func TestAConfigWhoseToolIsMissingIsNotRun(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"vite.config.js": "throw new Error()", "src/main.js": ""})
	result, err := app.Build(app.Options{Dir: p.Dir})
	if err != nil || len(result.Warnings) != 1 || !strings.HasPrefix(result.Warnings[0].Text, "vite.config.js is not run") {
		t.Errorf("got %+v, %v", result, err)
	}
	if _, err := app.Init(app.Options{Dir: p.Dir}); err == nil || !strings.Contains(err.Error(), "needs Node and the package vite") {
		t.Errorf("got %v", err)
	}
}
