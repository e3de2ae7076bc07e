//go:build integration

package jsx

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
)

//go:embed testdata/cases.txtar
var pluginCases string

//go:embed testdata/describe.js
var describeScript string

func TestJSXGivesTheVNodesOfTheBabelPlugin(t *testing.T) {
	t.Parallel()
	isCustom := func(tag string) bool { return strings.HasPrefix(tag, "x-") }
	for babel, options := range map[string]Options{
		`transformOn: true`:                           {IsCustomElement: isCustom, TransformOn: true},
		`mergeProps: false, enableObjectSlots: false`: {IsCustomElement: isCustom, NoMergeProps: true, NoObjectSlots: true},
	} {
		t.Run(babel, func(t *testing.T) {
			t.Parallel()
			compareWithBabel(t, babel, options)
		})
	}
}

func compareWithBabel(t *testing.T, babelOptions string, options Options) {
	files := testkit.Txtar(pluginCases)
	p := testkit.NewProject(t, files).LinkPackagesOf("testdata/vue3")
	p.Node(`const fs = require('fs')
		for (const name of fs.readdirSync('.').filter(name => name.endsWith('sx'))) {
			const plugins = [['@vue/babel-plugin-jsx', { isCustomElement: tag => tag.startsWith('x-'), ` + babelOptions + ` }]]
			if (name.endsWith('.tsx')) plugins.push(['@babel/plugin-transform-typescript', { isTSX: true }])
			fs.writeFileSync(name + '.babel.js', require('@babel/core').transformFileSync(name, { plugins }).code)
		}`)
	entry := "import { describe } from './describe.js'\nimport { renderToString } from 'vue/server-renderer'\nconst pairs = {}\n"
	for name, code := range files {
		out, _, err := Compile(source.NewFile(name, code).Text(), js.DialectOf(path.Ext(name)[1:]), options)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, want := strings.Count(out.Code, "\n"), strings.Count(code, "\n")+2; got != want {
			t.Errorf("%s has %d lines, want its own and the import's: %d", name, got, want)
		}
		p.Write(name+".ours.ts", out.Code)
		entry += fmt.Sprintf("pairs['%[1]s'] = [require('./%[1]s.babel.js'), require('./%[1]s.ours.ts')].map(describe)\n", name)
	}
	p.Write("entry.js", entry+`Promise.all(Object.values(pairs).flat().map(({ app }) => renderToString(app)))
		.then(() => console.log(JSON.stringify(pairs, (key, value) => key === 'app' ? undefined : value)))`)
	p.Write("describe.js", describeScript)
	p.Write("runtime.js", Runtime)
	built := p.Build(api.BuildOptions{
		EntryPoints: []string{"entry.js"}, Format: api.FormatCommonJS, Platform: api.PlatformNode,
		External: []string{"vue"}, Alias: map[string]string{"esvue:jsx": "./runtime.js"},
		LogOverride: map[string]api.LogLevel{"duplicate-object-key": api.LogLevelSilent},
	})
	var pairs map[string][2]struct{ Results map[string]any }
	if err := json.Unmarshal([]byte(p.Node(built.File(".js"))), &pairs); err != nil || len(pairs) != len(files) {
		t.Fatalf("%d results of %d: %v", len(pairs), len(files), err)
	}
	for name, pair := range pairs {
		if diff := cmp.Diff(pair[0], pair[1]); diff != "" || len(pair[0].Results) == 0 {
			t.Errorf("%s (-Babel +ours):\n%s", name, diff)
		}
	}
}
