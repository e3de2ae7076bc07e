//go:build integration

package stylesheet_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// everyFeature prints a sheet that uses each feature in autoprefixer's data, and then what autoprefixer makes of it.
const everyFeature = `const autoprefixer = require('autoprefixer')
const values = { 'background-clip': 'text', 'text-decoration': 'underline dotted', 'user-select': 'text', 'print-color-adjust': 'exact', 'mask-composite': 'exclude' }
const rules = ['@media screen and (min-resolution: 192dpi) { a { top: 0 } }']
for (const [name, { selector, props }] of Object.entries(autoprefixer.data.prefixes)) {
  const call = /gradient|image-set|cross-fade|element/.test(name) ? name + '(none)' : name
  if (selector) rules.push('a' + name + ' { top: 0 }')
  else if (props) rules.push('a { ' + props[0].replace('*', 'top') + ': ' + call + ' }')
  else if (name[0] !== '@') rules.push('a { ' + name + ': ' + (values[name] ?? 'none') + ' }')
}
const css = rules.map((rule, i) => rule.replace(/^a/, '.r' + i)).join('\n')
const plugin = autoprefixer({ overrideBrowserslist: process.argv[1] })
console.log(css + '\0' + require('postcss')([plugin]).process(css, { from: undefined }).css)`

func TestPrefixesCoverAutoprefixers(t *testing.T) {
	t.Parallel()
	prefixed := regexp.MustCompile(`-(?:webkit|moz)-[a-z-]+`)
	for name, browser := range map[string]struct {
		engine   api.EngineName
		versions []string
	}{
		"chrome": {api.EngineChrome, []string{"64", "110"}}, "edge": {api.EngineEdge, []string{"88"}}, "firefox": {api.EngineFirefox, []string{"67", "115"}},
		"safari": {api.EngineSafari, []string{"11.1", "15.4"}}, "ios": {api.EngineIOS, []string{"11.3", "16.0"}}, "opera": {api.EngineOpera, []string{"51"}},
	} {
		for _, version := range browser.versions {
			reference := exec.Command("node", "-e", everyFeature, name+" "+version)
			reference.Dir = testkit.RepoPath("testdata")
			output, err := reference.Output()
			if err != nil {
				t.Fatal(err)
			}
			css, want, _ := strings.Cut(string(output), "\x00")
			p := testkit.NewProject(t, testkit.Files{"main.js": "import './a.css'", "a.css": css, ".postcssrc": `{"plugins": {"autoprefixer": {}}}`})
			o := options(stylesheet.Config{}, nil)
			o.Engines = []api.Engine{{Name: browser.engine, Version: version}}
			got := map[string]bool{}
			for _, word := range prefixed.FindAllString(p.Build(o).File(".css"), -1) {
				got[word] = true
			}
			for _, word := range prefixed.FindAllString(want, -1) {
				if !got[word] {
					t.Errorf("%s %s: no %s", name, version, word)
				}
			}
		}
	}
}
