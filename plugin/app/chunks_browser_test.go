//go:build integration

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestImportsBetweenChunksAreLive(t *testing.T) {
	t.Parallel()
	files := testkit.Txtar(`
-- src/main.js --
import { bump } from './counter'
window.never = () => require('./wrapped')
bump()
Promise.all([import('./a'), import('./b'), import('./c')]).then(all => { window.seen = all.map(m => m.default()).join(' ') })
-- src/counter.js --
export let count = 0
export const bump = () => ++count
-- src/wrapped.js --
export * from './inner'
-- src/inner.js --
export const word = ['in', 'ner'].join('')
-- src/shared.js --
export const list = [typeof require === 'function' && require.follow]
-- src/a.js --
import { bump, count } from './counter'
export default () => [count, bump(), count].join()
-- src/b.js --
import { word } from './wrapped'
import { list } from './shared'
const early = word
export default () => early + list.length
-- src/c.js --
import { list } from './shared'
export default () => String(list[0])
`)
	for _, mode := range []string{"production", "development"} {
		tab, result := open(t, testkit.NewProject(t, files), mode, "./")
		tab.Wait("window.seen", "1,2,2 inner1 undefined")
		if got := strings.Count(joined(result, ".js"), "function(esvue$,require)"); got != 1 {
			t.Errorf("in %s, %d chunks were parsed again, and only a.js needs it", mode, got)
		}
	}
}

// manyRoutes is an app with enough lazy imports to be scanned twice.
func manyRoutes() testkit.Files {
	files := testkit.Files{
		"src/shared.vue": `<template><i/></template><style>.page { z-index: 1; order: 7 }</style>`,
		"src/nested.js":  "import { routes } from './routes'\nexport default routes.length",
		"src/first.js":   "window.order = ['first']", "src/both.js": "export default window.order.push('both')",
		"src/main.js": `import './first'
import './both'
import('./both')
import Vue from 'vue'
import { routes } from './routes'
window.show = n => new Vue({ render: h => h(routes[n]) }).$mount(document.body.appendChild(document.createElement('div'))) && 0`,
	}
	var routes strings.Builder
	for i := range 140 {
		fmt.Fprintf(&routes, "() => import('./p%d/Page.vue'),\n", i)
		files[fmt.Sprintf("src/p%d/Page.vue", i)] = fmt.Sprintf(`<template><p id="p%d" class="page">{{ n }}<Shared/></p></template>
<script>import Shared from '../shared.vue'
export default { components: { Shared }, data: () => ({ n: 0 }), async created() { this.n = (await import('../nested')).default } }</script>
<style scoped>.page { z-index: %[1]d }</style>`, i)
	}
	files["src/routes.js"] = "export const routes = [" + routes.String() + "]"
	return files
}

func TestManyLazyRoutes(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"production", "development"} {
		tab, result := open(t, testkit.NewProject(t, manyRoutes()).LinkPackages("vue"), mode, "/sub/")
		for _, page := range []string{"139", "5"} {
			tab.Eval("show(" + page + ")")
			tab.WaitText("#p"+page, "140")
			tab.WaitStyle("#p"+page, "z-index", page)
			tab.WaitStyle("#p"+page, "order", "7")
		}
		tab.Wait("order.join()", "first,both")
		if !strings.Contains(joined(result, ".js"), "esvue-lazy:") {
			t.Errorf("in %s, the imports were not cut", mode)
		}
	}
}

func TestTwoScansAreOneBuildToAPlugin(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, manyRoutes()).LinkPackages("vue")
	var events []string
	options := app.Options{Dir: p.Dir, NoWrite: true, Esbuild: func(o *api.BuildOptions) {
		o.Plugins = []api.Plugin{{Name: "host", Setup: func(build api.PluginBuild) {
			build.OnStart(func() (api.OnStartResult, error) {
				events = append(events, "start")
				return api.OnStartResult{}, nil
			})
			build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
				events = append(events, fmt.Sprint("errors:", len(result.Errors)))
				return api.OnEndResult{}, nil
			})
		}}}
	}}
	if first, second := build(t, options), build(t, options); joined(first, "") != joined(second, "") {
		t.Error("two builds differ")
	}
	p.Write("src/nested.js", "import './missing'")
	if _, err := app.Build(options); err == nil || err.Error() != `src/nested.js:1:7: Could not resolve "./missing"` {
		t.Errorf("got %v", err)
	}
	if got := strings.Join(events, " "); got != "start errors:0 start errors:0 start errors:1" {
		t.Errorf("the plugin saw %s", got)
	}
}
