//go:build integration

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func onEachVue3(t *testing.T, archive string, test func(*editor)) {
	t.Parallel()
	for _, version := range testkit.Vue3Versions {
		t.Run(version, func(t *testing.T) { test(openEditor3(t, version, archive)) })
	}
}

func TestVue3HotTemplatesAndStyles(t *testing.T) {
	onEachVue3(t, `
-- src/App.vue --
<template><main>
  <h1><b>static</b></h1> <i v-once>{{ 'once' }}</i> <input> <u class="a" style="top: 0" v-mark="1"></u>
  <Frame><template #default="{ n }">scoped{{ n }}</template></Frame> <Outer /> <Styled />
</main></template>
<script setup>
import Frame from './Frame.vue'
import Outer from './Outer.vue'
import Styled from './Styled.vue'
const unused = 'unused'
</script>
-- src/Frame.vue --
<template><p><slot :n="1" /></p></template>
-- src/Outer.vue --
<template src="./outer.html"></template>
-- src/outer.html --
<p>outer</p>
-- src/Styled.vue --
<script setup lang="ts">
import { ref, useCssModule } from 'vue'
const one = ref(11)
const two = ref(12)
const classes = useCssModule()
</script>
<template><em :class="[$style.a, classes.b]" @click="two++">s</em></template>
<style scoped>em { order: 1 }</style>
<style module>.a { top: 0 }</style>
`, func(e *editor) {
		e.tab.Type("input", "typed")
		e.expect("", "src/App.vue", ">static", ">still", text, "still once scoped1 outer s")
		e.expect("", "src/App.vue", "'once'", "unused", text, "still unused scoped1 outer s")
		e.expect("", "src/App.vue", "scoped{{", "slot{{", text, "still unused slot1 outer s")
		e.expect("", "src/Frame.vue", `"1"`, `"2"`, text, "still unused slot2 outer s")
		e.expect("", "src/outer.html", "outer", "file", text, "still unused slot2 file s")
		e.expect("", "src/App.vue", ` class="a" style="top: 0"`, ``, "$('u').className", "")
		e.expect("", "src/App.vue", `v-mark="1"`, `v-mark="2" v-show="false"`, "css('u', 'display')", "none")
		e.expect("", "src/App.vue", ` v-show="false"`, ``, "css('u', 'display')", "inline")

		e.expect("", "src/Styled.vue", "order: 1", "order: 2", "css('em', 'order')", "2")
		e.expect("", "src/Styled.vue", ".a {", ".b { z-index: 6 } .a {", "css('em', 'z-index')", "6")
		e.expect("", "src/Styled.vue", "order: 2", "order: v-bind(one)", "css('em', 'order')", "11")
		e.expect("", "src/Styled.vue", "v-bind(one)", "v-bind(two)", "css('em', 'order')", "12")
		e.tab.Click("em")
		e.tab.WaitStyle("em", "order", "13")
		e.expect("", "src/Styled.vue", "v-bind(two)", "3", "css('em', 'order')", "3")
		e.expect("Frame", "src/Frame.vue", "</template>", "</template><style scoped>p { order: 8 }</style>", "css('p', 'order')", "8")
		e.tab.Wait("$('input').value", "typed")

		e.change("src/Frame.vue", `<slot :n="2" />`, "{{ $attrs.a.b }}", text, "still unused file s")
		if errors := e.tab.TakeErrors(); !strings.Contains(fmt.Sprint(errors), "TypeError") {
			e.t.Errorf("the console has %q", errors)
		}
		e.expect("", "src/Frame.vue", "{{ $attrs.a.b }}", `<slot :n="3" />`, text, "still unused slot3 file s")
		e.tab.Wait("$('input').value", "typed")

		// An error in setup stops Vue, on a fresh load too. The fix brings the page back.
		e.change("src/Styled.vue", "ref(11)", "missing", "!window.samePage && document.readyState", "complete")
		e.change("src/Styled.vue", "missing", "ref(11)", text, "still unused slot3 file s")
		e.tab.TakeErrors()
	})
}

func TestVue3HotScripts(t *testing.T) {
	onEachVue3(t, `
-- src/App.vue --
<template><main><Options /> <Setup v-once word="p" /> <Jsx /> <Base /> <Sub /> <Copy /> {{ own }}</main></template>
<script setup>
import Options from './Options.vue'
import Setup from './Setup.vue'
import Jsx from './Jsx.vue'
import Base from './Base.vue'
import Source from './Source.vue'
import Copy from './Copy.vue'
const Sub = { extends: Base }
const own = 'o'
</script>
-- src/Options.vue --
<template><p>{{ word }}</p></template>
<script>export default { computed: { word: () => 'a' } }</script>
-- src/Setup.vue --
<script setup lang="ts">
import { ref } from 'vue'
import type { Props } from './types'
const props = defineProps<Props>()
const own = ref('b')
</script>
<template><p>{{ own }}{{ $props.word }}</p></template>
-- src/types.ts --
export interface Props { other?: string }
-- src/Jsx.vue --
<script lang="jsx">export default { setup: () => () => <p>d</p> }</script>
-- src/Base.vue --
<template><p>{{ word }}</p></template>
<script>export default { data: () => ({ word: 'e' }) }</script>
-- src/Source.vue --
<script>export default { props: { word: { default: 'f' } } }</script>
-- src/Copy.vue --
<template><p>{{ word }}</p></template>
<script>import Source from './Source.vue'; export default { props: Source.props }</script>
`, func(e *editor) {
		e.tab.Wait(text, "a b d e e f o")
		e.expect("Options", "src/Options.vue", "'a'", "'g'", text, "g b d e e f o")
		e.expect("Setup", "src/Setup.vue", "'b'", "'h'", text, "g h d e e f o")
		e.expect("Setup", "src/types.ts", "other", "word", text, "g hp d e e f o")
		e.expect("", "src/Setup.vue", "<p>", "\n\n<p>+", text, "g +hp d e e f o")
		e.expect("Jsx", "src/Jsx.vue", ">d<", ">j<", text, "g +hp j e e f o")
		e.expect("reload", "src/Base.vue", "'e'", "'k'", text, "g +hp j k k f o")
		e.expect("reload", "src/Base.vue", "<p>", "<p>+", text, "g +hp j +k +k f o")
		e.expect("reload", "src/Source.vue", "'f'", "'l'", text, "g +hp j +k +k l o")
		e.expect("App Base Copy Jsx Options Setup", "src/App.vue", "'o'", "'m'", text, "g +hp j +k +k l m")
		e.expect("", "src/App.vue", "{{ own }}", "{{ own }}!", text, "g +hp j +k +k l m!")
	})
}

func TestVue3HotCustomElements(t *testing.T) {
	e := openEditor3(t, "3.5", `
-- src/main.js --
import './tools'
import { defineCustomElement } from 'vue'
import Badge from './Badge.ce.vue'
customElements.define('my-badge', defineCustomElement(Badge))
$('#app').innerHTML = '<my-badge></my-badge>'
-- src/Badge.ce.vue --
<template><b>one</b></template>
<style>b { order: 1 }</style>
`)
	const state = "(b => b.textContent + getComputedStyle(b).order)($('my-badge').shadowRoot.querySelector('b'))"
	e.expect("", "src/Badge.ce.vue", "one", "two", state, "two1")
	e.expect("", "src/Badge.ce.vue", "order: 1", "order: 2", state, "two2")
}

func TestVue3HotRoutesAndStores(t *testing.T) {
	e := openEditor3(t, "3.5", `
-- src/main.js --
import './tools'
import { createApp, nextTick } from 'vue'
import { createPinia } from 'pinia'
import { createRouter, createWebHistory } from 'vue-router'
import App from './App.vue'
import Home from './Home.vue'
const routes = [{ path: '/', component: Home }, { path: '/lazy', component: () => import('./Lazy.vue') }]
window.router = createRouter({ history: createWebHistory(), routes })
const app = createApp(App).use(router).use(createPinia())
app.mixin({ created() { const name = this.$options.__file; if (name) made[name] = (made[name] || 0) + 1 } })
window.ready = router.isReady().then(() => app.mount('#app')).then(() => nextTick())
-- src/App.vue --
<template><router-view v-slot="{ Component }"><transition :css="false"><keep-alive><component :is="Component" /></keep-alive></transition></router-view></template>
-- src/Home.vue --
<template><p @click="store.n++">home {{ word }} {{ store.label }}</p></template>
<script setup>
import { useStore } from './store'
const store = useStore()
const word = 'a'
</script>
-- src/store.js --
import { acceptHMRUpdate, defineStore } from 'pinia'
export const useStore = defineStore('store', { state: () => ({ n: 0 }), getters: { label: state => 'n' + state.n } })
if (import.meta.hot) import.meta.hot.accept(acceptHMRUpdate(useStore, import.meta.hot))
-- src/Lazy.vue --
<template><p>lazy {{ word }}{{ mark }}</p></template>
<script setup>
import { mark } from './mark'
const word = 'a'
</script>
<style>p { order: 2 }</style>
-- src/mark.js --
export const mark = '.'
`)
	visit := func(path, want string) {
		t.Helper()
		e.tab.Eval(fmt.Sprintf("router.push(%q).then(() => 0)", path))
		e.tab.Wait(text+" + css('p', 'order') + window.samePage", want+"true")
	}
	e.tab.Wait(text, "home a n0")
	e.tab.Click("p")
	for _, edit := range [][3]string{{"'n'", "'count'", "count1"}, {"'count'", "'sum'", "sum1"}} {
		if got := e.change("src/store.js", edit[0], edit[1], text, "home a "+edit[2]); got != "" {
			t.Errorf("an edit to the store gave %q", got)
		}
	}
	// The page's build has the chunk as it was.
	for _, edit := range [][3]string{{"src/Lazy.vue", "'a'", "'b'"}, {"src/mark.js", "'.'", "'!'"}, {"src/Lazy.vue", "lazy", "late"}, {"src/Lazy.vue", "2", "3"}} {
		e.edit(edit[0], edit[1], edit[2])
		e.server.Entry()
	}
	visit("/lazy", "late b!3")
	e.expect("Lazy", "src/Lazy.vue", "'b'", "'c'", text, "late c!")

	// These meet an instance that keep-alive has put away.
	e.expect("", "src/Home.vue", "home", "house", text, "late c!")
	visit("/", "house a sum13")
	visit("/lazy", "late c!3")
	e.expect("", "src/Home.vue", "'a'", "'d'", text, "late c!")
	visit("/", "house d sum13")
}

func TestHotReloadWithVitePlugins(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, commonImports, commonPlugins, commonFiles)
	p.Write("src/tools.js", pageTools)
	p.Write("src/main.ts", "import './tools'\n"+p.Read("src/main.ts"))
	r := runServer(t, p)
	e := &editor{r, testkit.Open(t, r.url)}
	e.tab.Wait(text, "HOME7About")
	e.Write("src/components/Fresh.vue", `<template><u class="z-9">{{ shout('fresh') }}</u></template>`)
	for _, edit := range [][5]string{
		{"src/pages/index.vue", "<h1>", `<h1 class="z-77">`, "css('h1', 'z-index')", "77"},
		{"src/pages/index.vue", "<Count />", "<Count /><Fresh />", text + " + css('u', 'z-index')", "HOME7FRESHAbout9"},
		{"src/layouts/default.vue", "<RouterView />", "<Count /><RouterView />", text, "7HOME7FRESHAbout"},
		{"src/components/Fresh.vue", "</u>", "<i-ph-star /></u>", "!!$('u svg')", "true"},
		{"src/use/shout.ts", "toUpperCase", "toLowerCase", text, "7home7freshAbout"},
	} {
		if e.change(edit[0], edit[1], edit[2], edit[3], edit[4]) == "reload" {
			t.Errorf("%q: %s", edit, e.tab.Eval("sessionStorage.reason"))
		}
	}
}

func TestANewUtilityClassNeedsNoBuild(t *testing.T) {
	t.Parallel()
	const files = `
-- src/main.ts --
import './style'
import './other'
import { createApp } from 'vue'
import App from './App.vue'
createApp(App).mount('#app')
-- src/other.js --
-- src/App.vue --
<template><p class="pl-4">text</p></template>
`
	for name, create := range map[string]func(*testing.T) *testkit.Project{
		"UnoCSS": func(t *testing.T) *testkit.Project {
			return hostedProject(t, "import Uno from 'unocss/vite'; import { presetWind3 } from 'unocss'", "vue(), Uno({ presets: [presetWind3()] })",
				files+"-- src/style.js --\nimport 'virtual:uno.css'")
		},
		"Tailwind 4": func(t *testing.T) *testkit.Project {
			return hostedProject(t, "import tailwind from '@tailwindcss/vite'", "vue(), tailwind()",
				files+"-- src/style.js --\nimport './a.css'\n-- src/a.css --\n@import 'tailwindcss';")
		},
		"Tailwind 3": func(t *testing.T) *testkit.Project {
			p := testkit.NewProject(t, testkit.Txtar(files+`
-- src/style.js --
import './a.css'
-- src/a.css --
@tailwind utilities;
-- postcss.config.js --
module.exports = { plugins: { tailwindcss: { content: ['./src/**/*.vue'] } } }
`))
			p.LinkPackages("postcss", "tailwindcss")
			p.LinkVue3("3.5")
			return p
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := runServer(t, create(t))
			next := r.listen()
			r.Write("src/other.js", "(") // from now on every build fails
			next()
			r.edit("src/App.vue", "pl-4", "pl-12")
			for n, text := next(); len(n.Sheets) == 0 || !strings.Contains(text, ".pl-12"); n, text = next() {
				t.Logf("the page got %.200s", text)
			}
		})
	}
}

// unplugin-auto-import does this with the names that it gets from a resolver.
func TestImportsThatAPluginReordersChangeNothing(t *testing.T) {
	t.Parallel()
	p := hostedProject(t, "let runs = 0", `vue(), { name: 'auto', transform(code, id) {
		const lines = ["import { ref } from 'vue';\n", "import { h } from 'vue';\n"]
		if (id.endsWith('main.ts')) return (runs++ ? lines : lines.reverse()).join('') + code
	} }`, `
-- src/main.ts --
import App from './App.vue'
console.log(App, ref, h)
-- src/App.vue --
<template><p>text0 {{ word }}</p></template>
<script setup>import { word } from './word'</script>
-- src/word.js --
export const word = 'a'
`)
	r := runServer(t, p)
	next := r.listen()
	for _, edit := range [][3]string{{"src/word.js", "'a'", "'b'"}, {"src/App.vue", "text0", "text1"}} {
		r.edit(edit[0], edit[1], edit[2])
		if n, text := next(); n.Reload {
			t.Fatalf("the page got %s", text)
		}
		r.server.Entry()
	}
}
