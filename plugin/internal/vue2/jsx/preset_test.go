//go:build integration

package jsx

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
)

//go:embed testdata/jsx.txtar
var presetCases string

//go:embed testdata/trace.js
var traceScript string

func TestJSXBehavesAsThePreset(t *testing.T) {
	t.Parallel()
	files := testkit.Txtar(presetCases)
	p := testkit.NewProject(t, files).LinkPackages("@vue/babel-helper-vue-jsx-merge-props")
	p.Node(`const fs = require('fs'), presets = [require('@vue/babel-preset-jsx')]
		for (const name of fs.readdirSync('.').filter(name => name.endsWith('.jsx')))
			fs.writeFileSync(name + '.preset.js', require('@babel/core').transformFileSync(name, { presets }).code)`)
	entry := "export { default as trace } from './trace.js'\nexport default { render: h => h('p') }\nexport const pairs = {}\n"
	for name, code := range files {
		out, _, err := Compile(text(code), 0)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		p.Write(name+".ours.js", out.Code)
		entry += fmt.Sprintf("pairs['%[1]s'] = [require('./%[1]s.preset.js').default, require('./%[1]s.ours.js').default]\n", name)
	}
	p.Write("entry.js", entry)
	p.Write("trace.js", traceScript)
	p.Write("runtime.js", Runtime)
	out := p.Component("entry.js", api.BuildOptions{Alias: map[string]string{"esvue:jsx": "./runtime.js"}}).Mount(`
		const traces = {}
		for (const [name, pair] of Object.entries(exports.pairs)) {
			traces[name] = []
			for (const options of pair) traces[name].push(await exports.trace(Vue, options))
		}
		return traces`)
	var traces map[string][2][]string
	if err := json.Unmarshal([]byte(out), &traces); err != nil || len(traces) != len(files) {
		t.Fatalf("%d traces of %d: %v", len(traces), len(files), err)
	}
	for name, pair := range traces {
		for i, want := range pair[0] {
			if diff := cmp.Diff(strings.Split(want, "],["), strings.Split(pair[1][i], "],[")); diff != "" {
				t.Errorf("%s, step %d (-preset +ours):\n%s", name, i, diff)
				break
			}
		}
	}
}
