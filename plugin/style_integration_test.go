//go:build integration

package plugin_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

// The package says it has no side effects, which must not cost a component its styles.
const styledApp = `
-- package.json --
{ "sideEffects": ["*.css"] }
-- src/App.vue --
<template>
  <main>
    <p id="module" :class="$style.title" @click="theme.ink = 'rgb(0, 0, 9)'">a</p>
    <Child id="child" class="contested" />
    <p id="imported">b</p>
    <p id="global">c</p>
  </main>
</template>
<script>
import './global.css'
import Child from './Child.vue'
export default { components: { Child }, data: () => ({ theme: { ink: 'rgb(0, 0, 1)' } }) }
</script>
<style module>
.title { composes: base from './css/base.css'; color: v-bind('theme.ink'); z-index: 2 }
</style>
<style scoped lang="scss">
@import url('./css/screen.css') screen;
@import url('./css/print.css') print;
main :deep(b) { color: v-bind(theme.ink); &::after { content: '<#{"/"}style>\e9' } }
</style>
<style>
.contested { order: 2 }
</style>
-- src/Child.vue --
<template><div><b>d</b></div></template>
<style>
.contested { order: 1; opacity: 0.5 }
</style>
-- src/global.css --
#global { order: 3 }
-- src/css/base.css --
.base { z-index: 1; order: 4 }
-- src/css/screen.css --
@import './cycle.css';
#imported { order: 5; background: url(dot.svg) }
-- src/css/cycle.css --
@import './screen.css';
-- src/css/print.css --
#imported { order: 6 }
-- src/css/dot.svg --
<svg xmlns="http://www.w3.org/2000/svg"/>
`

// openStyledApp builds the app with an entry that sets window.root to what holds it.
func openStyledApp(t *testing.T, options api.BuildOptions, main string) *testkit.Tab {
	t.Helper()
	p := testkit.NewProject(t, testkit.Txtar(styledApp)).LinkPackages()
	p.Write("main.js", "import Vue from 'vue'\nimport App from './src/App.vue'\n"+main)
	options.Define = map[string]string{"process.env.NODE_ENV": `"production"`}
	files := p.Build(options).Files
	page := `<!doctype html><link rel="icon" href="data:,"><div id="app"></div><p id="outside" class="contested"></p>`
	if files["out/main.css"] != "" {
		page += `<link rel="stylesheet" href="out/main.css">`
	}
	if options.Format == api.FormatESModule {
		page += `<script type="module" src="out/main.js"></script>`
	} else {
		page += `<script src="out/main.js"></script>`
	}
	maps.Copy(files, testkit.Files{"index.html": page})
	return testkit.Open(t, testkit.Serve(t, testkit.NewProject(t, files).Dir))
}

func checkStyledApp(tab *testkit.Tab) {
	wait := func(selector, property, want string) {
		tab.Wait("getComputedStyle(root.querySelector('"+selector+"'))."+property, want)
	}
	wait("#module", "color", "rgb(0, 0, 1)")
	wait("#module", "zIndex", "2")
	wait("#module", "order", "4")
	wait("#child", "opacity", "0.5")
	wait("#global", "order", "3")
	wait("#imported", "order", "5")
	tab.Wait(`getComputedStyle(root.querySelector('b'), '::after').content`, `"</style>é"`)
	tab.Wait(`fetch(getComputedStyle(root.querySelector('#imported')).backgroundImage.slice(5, -2)).then(r => r.status)`, "200")
	tab.Eval("root.querySelector('#module').click()")
	wait("b", "color", "rgb(0, 0, 9)")
}

func TestStylesInADocument(t *testing.T) {
	for name, c := range map[string]struct {
		inject bool
		format api.Format
	}{"extracted": {}, "injected": {inject: true}, "injected from a module": {true, api.FormatESModule}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := styleBuild(plugin.Options{InjectStyles: c.inject})
			options.Format = c.format
			tab := openStyledApp(t, options, "window.root = document; new Vue(App).$mount('#app')")
			checkStyledApp(tab)
			tab.WaitStyle("#child", "order", "2")
		})
	}
}

func TestStylesInShadowRoots(t *testing.T) {
	t.Parallel()
	tab := openStyledApp(t, styleBuild(plugin.Options{ShadowMode: true}), `
		window.counts = [1, 2].map(copies => {
			const shadowRoot = window.root = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' })
			shadowRoot.append(new Vue({ shadowRoot, render: h => h('div', Array.from({ length: copies }, () => h(App))) }).$mount().$el)
			return shadowRoot.querySelectorAll('style').length
		})`)
	checkStyledApp(tab)
	tab.Wait("counts[0] === counts[1]", "true")
	tab.Wait("document.querySelectorAll('style').length", "0")
}

func TestStylesOnTheServer(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(styledApp)).LinkPackages()
	p.Write("main.js", "export { default } from './src/App.vue'")
	options := styleBuild(plugin.Options{})
	options.Platform, options.Packages, options.PublicPath = api.PlatformNode, api.PackagesExternal, "/out"
	p.Write("server.js", p.Build(options).File(".js"))
	rendered := p.Node(`
		const Vue = require('vue'), App = require('./server.js').default
		const render = async (context = {}) => {
			const html = await require('vue-server-renderer').createRenderer().renderToString(new Vue({ render: h => h(App) }), context)
			return context.styles + html
		}
		Promise.all([render(), render()]).then(([a, b]) => console.log(a === b ? a : 'the renders differ'))`)
	ids := regexp.MustCompile(`data-vue-ssr-id`).FindAllString(rendered, -1)
	if len(ids) == 0 || strings.Count(rendered, "</style>") != len(ids) {
		t.Fatalf("the server rendered %s", rendered)
	}

	p.Write("main.js", `import Vue from 'vue'; import App from './src/App.vue'
		window.root = document; new Vue({ render: h => h(App) }).$mount('main')`)
	options = styleBuild(plugin.Options{InjectStyles: true})
	options.PublicPath, options.Define = "/out", map[string]string{"process.env.NODE_ENV": `"production"`}
	files := p.Build(options).Files
	head := `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">`
	files["static.html"], files["index.html"] = head+rendered, head+rendered+`<script src="out/main.js"></script>`
	url := testkit.Serve(t, testkit.NewProject(t, files).Dir)

	tab := testkit.Open(t, url+"/static.html")
	tab.WaitStyle("#module", "order", "4")
	tab.WaitStyle("#global", "order", "3")
	tab.Goto(url)
	checkStyledApp(tab)
	tab.WaitStyle("#child", "order", "2")
	tab.Wait("document.querySelectorAll('style:not([data-vue-ssr-id])').length", "0")
}
