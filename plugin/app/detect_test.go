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

func TestWhatTheFormerConfigImplies(t *testing.T) {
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
-- config/prod.env.js --
module.exports = { NODE_ENV: '"production"', API: '"/api"' }
-- esvue.json --
{}
`
	for config, want := range map[string]string{
		`module.exports = { runtimeCompiler: true }`:         "withCompiler",
		`exports.alias = { vue$: 'vue/dist/vue.common.js' }`: "withCompiler",
		`// runtimeCompiler: true`:                           "runtimeOnly",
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
