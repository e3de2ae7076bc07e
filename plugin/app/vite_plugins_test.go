//go:build integration

package app_test

import (
	"context"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// hostedProject returns a Vue 3 project whose Vite config has these imports and plugins.
func hostedProject(t *testing.T, imports, plugins, archive string) *testkit.Project {
	t.Helper()
	files := testkit.Txtar(`
-- package.json --
{ "name": "hosted", "type": "module", "dependencies": { "vue": "^3.5.0" }, "devDependencies": { "vite": "^8.0.0" } }
-- esvue.json --
{ "plugins": { "config": "vite.config.js" } }
-- index.html --
<!DOCTYPE html>
<html><head></head><body><div id="app"></div><script type="module" src="/src/main.ts"></script></body></html>
-- vite.config.js --
import vue from '@vitejs/plugin-vue'
` + imports + `
export default { plugins: [` + plugins + `] }
`)
	maps.Copy(files, testkit.Txtar(archive))
	return testkit.NewProject(t, files).LinkPackagesOf("testdata/vite")
}

func uncached(p *testkit.Project) app.Options {
	return app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.Preprocess.NoCache = true }}
}

func openBuild(t *testing.T, p *testkit.Project) *testkit.Tab {
	t.Helper()
	result, err := app.Build(uncached(p))
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Open(t, testkit.Serve(t, result.OutDir))
}

func TestHostedHooksRunInVitesOrder(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, `
import fs from 'node:fs'
const marking = (name, more) => ({
  name, ...more,
  transform: {
    filter: { id: /(App\.vue|marks\.ts)$/, code: 'MARKS' },
    handler: code => code.replace('MARKS', name + (/<template>|: string/.test(code) ? '(raw) ' : ' ') + 'MARKS'),
  },
})
let starts = 0
const own = {
  name: 'own',
  buildStart() { starts++ },
  resolveId: id => id === 'virtual:facts' || id.endsWith('/real.js') ? '\0facts' : id === 'virtual:look.css' ? id : null,
  load: id => id === 'virtual:look.css' ? 'body { color: SHADE }' : id === '\0facts' ? 'export const starts = ' + starts + '; export const pages = Object.keys(import.meta.glob("/src/*.vue"))' : null,
  transform: (code, id) => id.endsWith('.list') ? 'export default ' + JSON.stringify(code.trim().split('\n')) : code.replace('SHADE', 'rgb(1, 2, 3)'),
  renderStart() { this.emitFile({ type: 'asset', fileName: 'early.txt', source: 'early' }) },
  transformIndexHtml: (html, { bundle }) => ({ html: html.replace('<body>', Object.keys(bundle).some(name => /^assets.*css$/.test(name)) ? '<body class="edited">' : '<body>'), tags: [{ tag: 'meta', attrs: { name: 'x', content: '"&' } }] }),
  generateBundle() { this.emitFile({ type: 'asset', fileName: 'made.txt', source: 'made' }) },
  writeBundle({ dir }) { fs.copyFileSync(dir + '/index.html', dir + '/404.html') },
}`, `marking('post', { enforce: 'post' }), marking('early'), vue(), marking('late'), marking('pre', { enforce: 'pre' }), own`, `
-- src/marks.ts --
export const marks: string = 'MARKS'
-- src/real.js --
export default 'real'
-- src/names.list --
a
b
-- src/App.vue --
<template><p>MARKS</p></template>
<style scoped>p { background-color: SHADE }</style>
-- src/main.ts --
import { createApp } from 'vue'
import { pages, starts } from 'virtual:facts'
import 'virtual:look.css'
import App from './App.vue'
import { marks } from './marks'
import names from './names.list'
import real from './real.js'

createApp(App).mount('#app')
document.title = [marks, starts, pages, names, real].join('|')
`)
	tab := openBuild(t, p)
	tab.WaitText("p", "pre(raw) early(raw) late post MARKS")
	tab.WaitStyle("p", "background-color", "rgb(1, 2, 3)")
	tab.WaitStyle("body", "color", "rgb(1, 2, 3)")
	tab.Wait("document.title", "pre(raw) early late post MARKS|1|/src/App.vue|a,b|real")
	tab.Wait("document.body.className + document.querySelector('meta[name=x]').content", `edited"&`)
	if p.Read("dist/made.txt") != "made" || p.Read("dist/early.txt") != "early" || p.Read("dist/404.html") != p.Read("dist/index.html") {
		t.Error("the hooks that see the output have not run")
	}
}

const (
	commonImports = `
import tailwind from '@tailwindcss/vite'
import AutoImport from 'unplugin-auto-import/vite'
import IconsResolver from 'unplugin-icons/resolver'
import Icons from 'unplugin-icons/vite'
import Components from 'unplugin-vue-components/vite'
import Markdown from 'unplugin-vue-markdown/vite'
import Layouts from 'vite-plugin-vue-layouts'
import Routes from 'vue-router/vite'`
	commonPlugins = `Routes({ dts: false }), vue({ include: [/\.vue$/, /\.md$/] }), Markdown(), Layouts(), Icons(), tailwind(),
AutoImport({ imports: ['vue'], dirs: ['src/use'], vueTemplate: true, dts: false }), Components({ resolvers: [IconsResolver()], dts: false })`
	commonFiles = `
-- .gitignore --
dist
node_modules
-- src/main.css --
@import 'tailwindcss';
-- src/use/shout.ts --
export const shout = (text: string) => text.toUpperCase()
-- src/components/Count.vue --
<script setup lang="ts">const n = ref<number>(7)</script>
<template><b class="count">{{ n }}</b></template>
<style scoped>
@reference '../main.css';
.count { @apply pt-2 }
</style>
-- src/About.md --
## About
-- src/layouts/default.vue --
<template><main class="pl-4"><RouterView /></main></template>
-- src/pages/index.vue --
<script setup lang="ts">
import About from '../About.md'
definePage({ meta: { title: 'Home' } })
</script>
<template><h1>{{ shout($route.meta.title) }}</h1><Count /><i-ph-acorn /><About /></template>
-- src/main.ts --
import { setupLayouts } from 'virtual:generated-layouts'
import { createRouter, createWebHistory, RouterView } from 'vue-router'
import { routes } from 'vue-router/auto-routes'
import './main.css'

createApp(RouterView).use(createRouter({ history: createWebHistory(), routes: setupLayouts(routes) })).mount('#app')
`
)

func TestHostedPluginsSeeAPagesInlineModule(t *testing.T) {
	t.Parallel()
	const plugin = `{ name: 'word', enforce: 'pre', transform: (code, id) => id.endsWith('.js') ? code.replace('__WORD__', 'hosted') : null }`
	openBuild(t, hostedProject(t, "", plugin, `
-- index.html --
<link rel="icon" href="data:,"><script type="module">document.title = '__WORD__'</script>
`)).Wait("document.title", "hosted")
}

func TestALargeAssetPassesAPluginThatLoadsOthers(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, "", `{ name: 'loader', enforce: 'pre', load() {} }`, "-- src/main.ts --\nimport url from './a.mp4'\nconsole.log(url)\n-- src/a.mp4 --\n")
	if err := os.Truncate(p.Path("src/a.mp4"), source.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	build(t, uncached(p))
}

func TestCommonVitePlugins(t *testing.T) {
	t.Parallel()
	tab := openBuild(t, hostedProject(t, commonImports, commonPlugins, commonFiles))
	tab.WaitText("main h1", "HOME")
	tab.WaitText("main h2", "About")
	tab.WaitText(".count", "7")
	tab.WaitStyle("main", "padding-left", "16px")
	tab.WaitStyle(".count", "padding-top", "8px")
	tab.Wait("String(document.querySelectorAll('main svg path').length > 0)", "true")
}

func TestUnoCSSAndInlinePostCSS(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, "", "", `
-- vite.config.js --
import vue from '@vitejs/plugin-vue'
import { presetWind3, transformerDirectives } from 'unocss'
import Uno from 'unocss/vite'

const double = { postcssPlugin: 'double', Once: root => root.walkDecls('margin-left', d => { d.value = parseInt(d.value) * 2 + 'px' }) }
export default { plugins: [vue(), Uno({ presets: [presetWind3()], transformers: [transformerDirectives()] })], css: { postcss: { plugins: [double] } } }
-- src/Lazy.vue --
<template><p class="pl-4">lazy</p></template>
<style>p { margin-left: 3px; @apply pt-2; }</style>
-- src/main.ts --
import 'virtual:uno.css'
import { createApp, defineAsyncComponent } from 'vue'

createApp(defineAsyncComponent(() => import('./Lazy.vue'))).mount('#app')
`)
	tab := openBuild(t, p)
	tab.WaitStyle("p", "padding-left", "16px")
	tab.WaitStyle("p", "padding-top", "8px")
	tab.WaitStyle("p", "margin-left", "6px")
}

func TestFaultsOfVitePlugins(t *testing.T) {
	t.Parallel()
	const files = `
-- src/main.ts --
interface Unused { a: 1 }

import './App.vue'
console.log('wrong')
-- src/App.vue --
<template><p /></template>

<style>
p { color: bad }
</style>
`
	for plugin, want := range map[string]string{
		`{ name: 'picky', transform(code) { if (code.includes('wrong')) this.error('no', code.indexOf('console')) } }`:                                    "src/main.ts:4:0: the Vite plugin picky failed: no",
		`{ name: 'picky', transform(code) { if (code.includes('bad }')) this.error('no', code.indexOf('bad')) } }`:                                        "src/App.vue:4:11: the Vite plugin picky failed: no",
		`{ name: 'early', buildStart() { throw new Error('no') } }`:                                                                                       "vite.config.js:1:0: the Vite plugin early failed: no",
		`{ name: 'licences', generateBundle(_, files) { this.emitFile({ type: 'asset', source: String(Object.values(files).map(f => f.moduleIds)) }) } }`: "the Vite plugin licences makes a file from the modules",
		`{ name: 'mangler', renderChunk: code => code }`:                                                                                                  "the Vite plugin mangler edits Rollup's chunks",
		`{ name: 'inliner', generateBundle(_, files) { for (const name in files) delete files[name] } }`:                                                  "the Vite plugin inliner changes or removes",
	} {
		p := hostedProject(t, "", plugin, files)
		if _, err := app.Build(uncached(p)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", plugin, err, want)
		}
		if _, err := os.Stat(p.Path("dist")); err == nil {
			t.Errorf("%s: the failed build wrote its output", plugin)
		}
	}
	p := hostedProject(t, "", `{ name: 'mangler:main', renderChunk: code => code }`, files)
	if _, err := app.Build(app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.Plugins.Drop = []string{"mangler"} }}); err != nil {
		t.Errorf("with the plugin dropped: %v", err)
	}
}

func TestServiceWorkerOfThePWAPlugin(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, "import { VitePWA } from 'vite-plugin-pwa'", "VitePWA({ manifest: { name: 'Notes' } })", `
-- src/main.ts --
import { registerSW } from 'virtual:pwa-register'

registerSW({ immediate: true, onOfflineReady() { document.title = 'offline' } })
`)
	tab := openBuild(t, p)
	tab.Wait("document.title", "offline")
	tab.Wait("document.querySelector('link[rel=manifest]').getAttribute('href')", "/manifest.webmanifest")
	if !strings.Contains(p.Read("dist/manifest.webmanifest"), "Notes") || !strings.Contains(p.Read("dist/sw.js"), "assets/app-") {
		t.Error("the manifest or the service worker does not describe this build")
	}
}

func TestHostedOutputFollowsEdits(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, commonImports, commonPlugins, commonFiles)
	ctx, stop := context.WithTimeout(t.Context(), 90*time.Second)
	outputs, stopped := make(chan string), make(chan error)
	go func() {
		stopped <- app.Watch(ctx, uncached(p), func(r app.Report) {
			var all strings.Builder
			if r.Err != nil {
				all.WriteString(r.Err.Error())
			} else {
				for _, file := range r.Result.Files {
					all.Write(file.Contents)
				}
			}
			select {
			case outputs <- all.String():
			case <-ctx.Done():
			}
		})
	}()
	defer func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()
	await := func(text string) {
		t.Helper()
		for last := ""; !strings.Contains(last, text); {
			select {
			case last = <-outputs:
			case <-ctx.Done():
				t.Fatalf("no build holds %q; the last gave %.500s", text, last)
			}
		}
	}
	await(".pl-4")
	p.Write("src/layouts/default.vue", `<template><main class="pl-12"><Badge /><RouterView />{{ whisper() }}</main></template>`)
	await(".pl-12")
	p.Write("src/components/Badge.vue", `<template>a new badge</template>`)
	await("a new badge")
	p.Write("src/use/shout.ts", p.Read("src/use/shout.ts")+"export const whisper = () => 'a new export'\n")
	await("a new export")
	p.Write("src/pages/more/news.vue", `<template>a new page</template>`)
	await("a new page")
}

func TestHostedOutputIsHot(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, commonImports, commonPlugins, commonFiles)
	tab := testkit.Open(t, runServer(t, p).url)
	tab.WaitText(".count", "7")
	tab.Eval("window.samePage = true")
	p.Write("src/layouts/default.vue", `<template><main class="pl-12"><RouterView /><i-ph-alien class="alien" /></main></template>`)
	tab.WaitStyle("main", "padding-left", "48px")
	tab.Wait("document.querySelector('main > .alien')?.tagName", "svg")
	p.Write("src/components/Badge.vue", `<template><em>new</em></template>`)
	p.Write("src/layouts/default.vue", `<template><main><RouterView /><Badge /></main></template>`)
	tab.WaitText("main em", "new")
	tab.Wait("String(window.samePage)", "true")
}
