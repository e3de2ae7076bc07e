//go:build integration

package app_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestComputedSettingsStayFreshAfterInit(t *testing.T) {
	t.Parallel()
	p := projectWithPackages(t, testkit.Txtar(`
-- package.json --
{ "version": "1.2.3", "devDependencies": { "vite": "^8.0.0" } }
-- commit --
abc1234
-- BUILD --
41
-- node_modules/today/index.js --
module.exports = () => new Date().getFullYear()
-- vite.config.mjs --
import { exec, execSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import today from 'today'
import pkg from './package.json'

export default async () => ({ define: {
  COMMIT: JSON.stringify('at ' + String(execSync('cat commit')).slice(0, 5)),
  LATER: JSON.stringify((await promisify(exec)('cat commit')).stdout.trim()),
  BUILD: readFileSync('BUILD', 'utf8'),
  YEAR: today(),
  VERSION: JSON.stringify('v' + pkg.version),
  FIXED: '"11.2.3"',
} })
-- index.html --
<script type="module" src="/src/main.js"></script>
-- src/main.js --
use(COMMIT, LATER, BUILD, VERSION, FIXED, end)
`))
	if _, err := app.Init(app.Options{Dir: p.Dir}); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(p.Read("esvue.json"), `"${config}"`); got != 4 {
		t.Errorf("%d settings come from the config in %s", got, p.Read("esvue.json"))
	}
	p.Write("commit", "def5678\n")
	p.Write("BUILD", "42")
	p.Write("package.json", strings.Replace(p.Read("package.json"), "1.2.3", "1.3.0", 1))
	if got, want := usedValues(t, p, ""), `"at def56","def5678",42,"v1.3.0","11.2.3"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := os.Remove(p.Path("vite.config.mjs")); err != nil {
		t.Fatal(err)
	}
	if _, err := app.Build(uncached(p)); err == nil || !regexp.MustCompile(`^esvue.json:\d+:\d+: this value comes from`).MatchString(err.Error()) {
		t.Errorf("with no config: %v", err)
	}
}

func TestWhatAConfigAsksForIsAnErrorIfItWouldChangeTheOutput(t *testing.T) {
	t.Parallel()
	const rename = `{ plugins: [() => ({ visitor: { Identifier(p) { if (p.node.name === 'WORD') p.node.name = 'other' } } })] }`
	for name, c := range map[string]struct{ webpack, babel, want string }{
		"a plugin that reports":          {webpack: `plugins: [{ apply(c) { c.hooks.done.tap('x', () => {}); c.plugin('after-emit', () => {}) } }]`},
		"a plugin that emits":            {webpack: `plugins: [new class Stamp { apply(c) { c.hooks.emit.tap('x', () => {}) } }]`, want: "The webpack plugin Stamp is not run"},
		"a plugin that sets options":     {webpack: `plugins: [function () { this.options.module.rules.push({}) }]`, want: "The webpack plugin that is written"},
		"a loader for other files":       {webpack: `module: { rules: [{ test: /\.js$/, include: __dirname + '/lib', loader: 'ifdef-loader' }] }`},
		"a loader for the sources":       {webpack: `module: { rules: [{ test: /\.js$/, loader: 'ifdef-loader' }] }`, want: "ifdef-loader is not run"},
		"a loader for a block":           {webpack: `module: { rules: [{ test: /\.css$/, loader: 'px2rem-loader' }] }`, want: "px2rem-loader is not run"},
		"a loader for a package":         {webpack: `module: { rules: [{ test: /jquery/, loader: 'expose-loader' }] }`, want: "expose-loader is not run"},
		"inline PostCSS":                 {webpack: `module: { rules: [{ loader: 'postcss-loader', options: { plugins: () => [{ postcssPlugin: 'rem' }] } }] }`, want: "postcss-loader"},
		"an alias that nothing uses":     {webpack: `resolve: { alias: { unused: ['a', 'b'] } }`},
		"an alias in use":                {webpack: `resolve: { alias: { './App.vue': ['a', 'b'] } }`, want: "The alias ./App.vue"},
		"compatConfig":                   {webpack: `module: { rules: [{ loader: 'vue-loader', options: { compilerOptions: { compatConfig: { MODE: 2 } } } }] }`, want: "compatConfig"},
		"a Babel plugin with no effect":  {babel: strings.Replace(rename, "WORD", "absent", 1)},
		"a Babel plugin that takes hold": {babel: strings.Replace(rename, "WORD", "marked", 1), want: "The Babel plugin written in the config is not run"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := projectWithPackages(t, testkit.Files{
				"package.json":      `{ "devDependencies": { "webpack": "^5.90.0" } }`,
				"webpack.config.js": "module.exports = { entry: './src/main.js', " + c.webpack + " }",
				"src/main.js":       "import './App.vue'",
				"src/App.vue":       "<script>marked()</script><style>a { color: red }</style>",
			})
			if c.babel != "" {
				p.Write("babel.config.js", "module.exports = "+c.babel)
			}
			_, err := app.Build(uncached(p))
			if c.want == "" && err != nil || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestInitListsWhatIsUnsupportedUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	p := projectWithPackages(t, testkit.Files{
		"package.json":      `{ "devDependencies": { "webpack": "^5.90.0" } }`,
		"webpack.config.js": "module.exports = { entry: './main.js', plugins: [new class Stamp { apply(c) { c.hooks.emit.tap('x', () => {}) } }] }",
		"main.js":           "",
	})
	if result, err := app.Init(app.Options{Dir: p.Dir}); err != nil || len(result.Notes) != 1 {
		t.Fatal(result, err)
	}
	if _, err := app.Build(uncached(p)); err == nil || !strings.HasPrefix(err.Error(), "esvue.json:3:2: the config cannot be carried over. The webpack plugin Stamp") {
		t.Errorf("got %v", err)
	}
	p.Write("esvue.json", strings.Replace(p.Read("esvue.json"), `"The webpack plugin Stamp is not run."`, "", 1))
	build(t, uncached(p))
}
