//go:build integration

package plugin_test

import (
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

// onEachVue3 runs a test on each minor version of Vue 3, in both modes.
func onEachVue3(t *testing.T, archive string, test func(t *testing.T, p *testkit.Project, options plugin.Options)) {
	t.Parallel()
	for _, version := range testkit.Vue3Versions {
		for _, mode := range []string{"development", "production"} {
			t.Run(version+" "+mode, func(t *testing.T) {
				t.Parallel()
				test(t, testkit.NewProject(t, testkit.Txtar(archive)).LinkVue3(version), plugin.Options{Mode: mode})
			})
		}
	}
}

func withPlugin(options plugin.Options) api.BuildOptions {
	return api.BuildOptions{Plugins: []api.Plugin{plugin.New(options)}}
}

func TestVue3KindsOfComponent(t *testing.T) {
	onEachVue3(t, `
-- App.vue --
<script>export const named = 'exported'</script>
<script setup lang="js">
import { defineAsyncComponent } from 'vue'
import Bare from './Bare.vue'
import Options, { render } from './Options.vue'
import Parts from './Parts.vue'
import Typed from './Typed.vue'
import Tags from './Tags.vue'
import Pug from './Pug.vue'
import Class from './Class.vue'
import Old from './Old.vue'
import Headless from './Headless.vue'
const Lazy = defineAsyncComponent(() => import('./Bare.vue'))
const isOneVue = require('vue').defineAsyncComponent === defineAsyncComponent
</script>
<template><Bare/><Options :n="render"/><Parts/><Typed big/><Tags/><Pug/><Class/><Old/><Headless/><Lazy/>{{ isOneVue }}</template>
-- Bare.vue --
<script setup lang="ts"></script>
<template><a>{{ (1 as number) + 1 }}</a></template>
<style scoped></style>
-- Options.vue --
<template><b>{{ n }} {{ twice }}</b></template>
<script>
export const render = 3
export default { props: ['n'], computed: { twice() { return this.n * 2 } } }
</script>
-- Parts.vue --
<template src="./parts/view.html"/>
<script src="./parts/logic.ts"/>
-- parts/view.html --
<i :title="word"><img src="./dot.svg"></i>
-- parts/dot.svg --
<svg/>
-- parts/logic.ts --
export default { data: (): object => ({ word: 'parts' }) }
-- Typed.vue --
<script setup lang="ts">
import { shout, type Size } from './kit'
import { Unused } from './kit'
defineProps<{ big?: boolean, size?: Size, unused?: Unused }>()
</script>
<template><u>{{ shout(big) }}</u></template>
-- kit.ts --
export type Size = 'a' | 'b'
export interface Unused {}
export const shout = (value: unknown) => String(value).toUpperCase()
-- Tags.vue --
<script setup lang="tsx">const Inner = () => <s>jsx</s></script>
<template><Inner/></template>
-- Pug.vue --
<template lang="pug">
  q(v-if="shown") pug
</template>
<script setup>const shown = true</script>
-- Old.vue --
<template><kbd>{{ word }}</kbd></template>
<script>module.exports = { data: () => ({ word: 'old' }) }</script>
-- Headless.vue --
<script lang="ts">
import { h } from 'vue'
export default { render: () => h('sup') }
</script>
<script setup lang="ts">
import { Unused } from './kit'
defineProps<{ unused?: Unused }>()
</script>
-- Class.vue --
<template><em>{{ word }}</em></template>
<script>
export default class { static get __vccOpts() { return { data: () => ({ word: 'class' }) } } }
</script>
`, func(t *testing.T, p *testkit.Project, options plugin.Options) {
		p.LinkPackages("pug")
		build := withPlugin(options)
		build.AssetNames = "[name]"
		got := p.Vue3Component("App.vue", build).Mount("return exports.named + html()")
		const want = `exported<a>2</a><b>3 6</b><i title="parts"><img src="./dot.svg"></i><u>TRUE</u><s>jsx</s><q>pug</q><em>class</em><kbd>old</kbd><sup></sup><a>2</a>true`
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

// Vue's CommonJS builds are for Node, and leave out v-bind() in styles.
func TestVue3StaysInItsBundlerBuildWhenRequired(t *testing.T) {
	onEachVue3(t, `
-- A.vue --
<script setup>
import { ref } from 'vue'
import { count, isRef } from './old.cjs'
const color = isRef(ref()) && count.value ? 'red' : 'none'
</script>
<template><p/></template>
<style>p { color: v-bind(color) }</style>
-- old.cjs --
exports.count = require('vue').ref(1)
exports.isRef = require('beside-vue').isRef
`, func(t *testing.T, p *testkit.Project, options plugin.Options) {
		// This is how a package beside Vue finds the parts that Vue is made of.
		beside, err := filepath.EvalSymlinks(p.Path("node_modules/vue"))
		if err != nil {
			t.Fatal(err)
		}
		build := withPlugin(options)
		build.Plugins = append(build.Plugins, api.Plugin{Name: "beside", Setup: func(b api.PluginBuild) {
			b.OnResolve(api.OnResolveOptions{Filter: "^beside-vue$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: "required", Namespace: "beside"}, nil
			})
			b.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "beside"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: new("module.exports = require('@vue/runtime-dom')"), ResolveDir: beside}, nil
			})
		}})
		c := p.Vue3Component("A.vue", build)
		wantAll(t, c.Mount(""), ": red")
		wantAll(t, c.File(".js"), "!.cjs.js", "!.cjs.prod.js")
	})
}

func TestVue3CustomBlocks(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import { createApp } from 'vue'
import { createI18n } from 'vue-i18n'
import A from './A.vue'
export default { render: () => null }
export const show = element => createApp(A).use(createI18n({ legacy: false, locale: 'fr', fallbackLocale: 'en', missingWarn: false, fallbackWarn: false })).mount(element)
-- A.vue --
<script setup>
import { useI18n } from 'vue-i18n'
const { t } = useI18n()
</script>
<template><p>{{ t('hello', { name: 'Zoé' }) }}, {{ t('bye') }}, {{ $options.docs }}</p></template>
<i18n>{ "en": { "bye": "goodbye" } }</i18n>
<i18n locale="fr" lang="yaml">
hello: salut {name}
</i18n>
<docs>a note</docs>
<route>ignored</route>
`)).LinkVue3("3.5")
	docs := func(block plugin.CustomBlock) (plugin.BlockModule, error) {
		return plugin.BlockModule{Contents: "export default c => { c.docs = '" + block.Text + "' }"}, nil
	}
	c := p.Vue3Component("main.js", withPlugin(plugin.Options{Mode: "production", CustomBlocks: map[string]plugin.BlockHandler{"docs": docs}}))
	if got := c.Mount("const div = document.createElement('div'); exports.show(div); return div.textContent"); got != "salut Zoé, goodbye, a note" {
		t.Errorf("got %s", got)
	}
}

const hydrated = `
-- App.vue --
<script setup lang="ts">
import { ref } from 'vue'
import Card from './Card.vue'
import Plain from './Plain.vue'
import { accent } from './theme'
const count = ref(1)
const name = ref('a & <b>')
const picked = ref(['b'])
const width = await Promise.resolve(ref('10px'))
</script>
<template>
  <main :class="[$style.main, { odd: count % 2 }]">
    <button @click="count++; width = '20px'">{{ count }}</button>
    <input v-model.trim="name"><input type="checkbox" value="b" v-model="picked">
    <Card v-for="n in count" :key="n" :title="name" v-slot="{ loud }"><span v-show="n > 0">{{ loud }}</span></Card>
    <p v-if="count > 5">many</p>
    <Transition><Plain/></Transition>
    <ul><li>one</li><li>two</li></ul>
  </main>
</template>
<style scoped>button { padding: 0; border: 0; width: v-bind(width); color: v-bind(accent) }</style>
<style module>.main { margin-top: 3px }</style>
<style module>.main { margin-left: 4px }</style>
-- theme.ts --
export const accent = 'rgb(1, 2, 3)'
-- Card.vue --
<script setup>defineProps({ title: String })</script>
<template><section><slot :loud="title.toUpperCase()"/></section></template>
<style scoped>:slotted(span) { padding-top: 5px }</style>
-- Plain.vue --
<script>export default { data: () => ({ gap: '6px' }) }</script>
<template><aside>plain</aside></template>
<style>aside { padding-top: v-bind(gap) }</style>
-- root.js --
import { createSSRApp, h, Suspense } from 'vue'
import App from './App.vue'
export const app = createSSRApp({ render: () => h(Suspense, { onResolve() { globalThis.ready = true } }, () => h(App)) })
-- client.js --
import { app } from './root'
globalThis.served = document.querySelector('button')
console.warn = console.error
app.mount('#app')
-- server.js --
import { renderToString } from 'vue/server-renderer'
import { app } from './root'
console.info = () => {}
const context = {}
renderToString(app, context).then(html => console.log(
  '<!doctype html><link rel="icon" href="data:,"><link rel="stylesheet" href="client.css"><title>' + [...context.modules].sort() +
  '</title><div id="app">' + html + '</div><script src="client.js"></script>'))
`

func TestVue3ServerHTMLHydrates(t *testing.T) {
	onEachVue3(t, hydrated, func(t *testing.T, p *testkit.Project, options plugin.Options) {
		build := withPlugin(options)
		build.Write = true
		build.Define = map[string]string{"__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "true"}
		build.EntryPoints = []string{"client.js"}
		p.Build(build)
		build.EntryPoints = []string{"server.js"}
		build.Platform = api.PlatformNode
		build.External = []string{"vue"}
		p.Build(build)
		p.Write("out/index.html", p.Node("require('./out/server.js')"))

		tab := testkit.Open(t, testkit.Serve(t, p.Path("out")))
		tab.Wait("[globalThis.ready, served === document.querySelector('button'), document.title].join()", "true,true,App.vue,Card.vue,Plain.vue")
		tab.WaitText("span", "A & <B>")
		for _, style := range [][3]string{
			{"button", "width", "10px"}, {"button", "color", "rgb(1, 2, 3)"}, {"main", "margin-top", "3px"}, {"main", "margin-left", "4px"},
			{"span", "padding-top", "5px"}, {"aside", "padding-top", "6px"},
		} {
			tab.WaitStyle(style[0], style[1], style[2])
		}
		tab.Click("button")
		tab.Wait("document.querySelectorAll('section').length", "2")
		tab.WaitStyle("button", "width", "20px")
	})
}

func TestVue3CustomElementsCarryTheirStyles(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import { defineCustomElement } from 'vue'
import Badge from './Badge.ce.vue'
customElements.define('x-badge', defineCustomElement(Badge))
-- Badge.ce.vue --
<script setup lang="ts">defineProps<{ count: number }>()</script>
<template><p>{{ count + 1 }}</p></template>
<style scoped>p { color: rgb(1, 2, 3) }</style>
<style src="./shared.css"/>
-- shared.css --
p { padding-top: 4px }
-- out/index.html --
<!doctype html><link rel="icon" href="data:,"><x-badge count="2"></x-badge><p>outside</p><script src="main.js"></script>
`)).LinkVue3("3.5")
	build := withPlugin(plugin.Options{Mode: "production"})
	build.EntryPoints = []string{"main.js"}
	build.Write = true
	if files := p.Build(build).Files; len(files) != 1 {
		t.Errorf("want no stylesheet, got %d files", len(files))
	}
	tab := testkit.Open(t, testkit.Serve(t, p.Path("out")))
	tab.Wait(`(p => [p.textContent, getComputedStyle(p).color, getComputedStyle(p).paddingTop].join())(document.querySelector('x-badge').shadowRoot.querySelector('p'))`,
		"3,rgb(1, 2, 3),4px")
	tab.WaitStyle("p", "padding-top", "0px")
}

func TestALibraryForNodeMounts(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<template><p>{{ 1 + 1 }}</p></template>"}).LinkVue3("3.5")
	build := withPlugin(plugin.Options{Server: new(false), Mode: "development"})
	build.Platform = api.PlatformNode
	c := p.Vue3Component("A.vue", build)
	if mounted, rendered := c.Mount(""), c.Render(); mounted != "<p>2</p>" || rendered != mounted {
		t.Errorf("got %s and %s", mounted, rendered)
	}
}
