package toolchain_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
)

func TestDetect(t *testing.T) {
	const all = `"devDependencies": {"vite": "^5.4.0", "@vue/cli-service": "~4.5.0", "webpack": "4.29"}`
	for _, c := range []struct{ manifest, files, want string }{
		{`"scripts": {"build": "rm -rf dist && cross-env A=1 webpack --mode production"}, ` + all, "vite.config.js", "webpack@4"},
		{`"scripts": {"build": "./node_modules/.bin/vue-cli-service build"}, ` + all, "vite.config.js", "vue-cli@4"},
		{`"scripts": {"build": "rimraf webpack && vite optimize"}, ` + all, "vue.config.js", "vue-cli@4"},
		{`"scripts": {"build": "bundle", "//": ["a note"]}, ` + all, "", "vite@5"},
		{`"scripts": {"build": "npm run build"}, "devDependencies": {"@vue/cli-service": "5"}`, "webpack.config.js", "vue-cli@5"},
		{`"scripts": {"build": "node build/build.js"}`, "build/webpack.prod.conf.js", "webpack"},
		{`"devDependencies": {"vite": "catalog:"}`, "node_modules/vite/package.json", "vite@7"},
		{`"devDependencies": {"@vitejs/plugin-vue": "6"}`, "", "vite"},
		{`"dependencies": {"vue": "3"}`, "", "none"},
	} {
		var m toolchain.Manifest
		if err := json.Unmarshal([]byte("{"+c.manifest+"}"), &m); err != nil {
			t.Fatal(err)
		}
		p := testkit.NewProject(t, nil)
		for name := range strings.FieldsSeq(c.files) {
			p.Write(name, `{"version": "7.1.0"}`)
		}
		if got, _ := toolchain.Detect(p.Dir, m); got.String() != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.manifest, c.files, got, c.want)
		}
	}
}

func TestBuildCommand(t *testing.T) {
	for script, want := range map[string]string{
		`vue-tsc&&vite build -m "pre.live" --base=/a/`:  "vite pre.live /a/ []",
		`run-p check "only {@}" --`:                     "vite inner  []",
		`B=2 pnpm only --base /b/`:                      "vite inner /b/ [B=2]",
		`export A='x y'; C=$HOME vue-cli-service build`: "vue-cli   [A=x y]",
		`A=1 lint && vite build && other --mode x`:      "vite   []",
		`vite build --mode $MODE`:                       "vite   []",
		`webpack --mode development`:                    "webpack   []",
	} {
		c := toolchain.Manifest{Scripts: map[string]any{"build": script, "check": "vue-tsc", "only": "vite build --mode inner"}}.BuildCommand()
		if got := fmt.Sprintf("%s %s %s %s", c.Tool, c.Mode(), c.Flag("--base"), c.Env); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func FuzzBuildCommand(f *testing.F) {
	f.Add(`A="b c" npm run other && vite build --mode x`, "yarn build")
	f.Fuzz(func(t *testing.T, build, other string) {
		c := toolchain.Manifest{Scripts: map[string]any{"build": build, "other": other}}.BuildCommand()
		if strings.ContainsAny(c.Mode(), `/\$ `) {
			t.Errorf("the mode is %q", c.Mode())
		}
	})
}
