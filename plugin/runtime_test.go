//go:build integration

package plugin_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestKindsOfScript(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- tsconfig.json --
{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }
-- App.vue --
<template><div><Extended/><Classy/><Bare/><OnlyScript/><NoDefault/><CommonJS/><Outside/><Tree :depth="2"/><Cell n="1"/>{{ named }}</div></template>
<script>
import Extended, { named } from './Extended'
import Classy from './Classy'
import Bare from './Bare'
import OnlyScript from './OnlyScript'
import NoDefault from './NoDefault'
import CommonJS from './CommonJS'
import Outside from './Outside'
import Tree from './Tree'
import Cell from './Cell'
export default { components: { Extended, Classy, Bare, OnlyScript, NoDefault, CommonJS, Outside, Tree, Cell }, data: () => ({ named }) }
</script>
-- Extended.vue --
<template><i>{{ a }}</i></template>
<script>
import Vue from 'vue'
export const named = 'named'
export default Vue.extend({ data: () => ({ a: 'extend' }) })
</script>
-- Classy.vue --
<template><i>{{ a }} {{ b }}</i></template>
<script lang="ts">
import Vue from 'vue'
import Component, { createDecorator } from 'vue-class-component'
const Given = createDecorator((options, key) => { options.props = { [key]: { default: 'prop' } } })
@Component
export default class Classy extends Vue {
  a: string = 'class'
  @Given b!: string
}
</script>
-- Bare.vue --
<template><i>bare</i></template>
-- OnlyScript.vue --
<script>export default { render: h => h('i', 'script') }</script>
-- NoDefault.vue --
<template><i>none</i></template>
<script>export const a = 1</script>
-- CommonJS.vue --
<template><i>{{ a }}</i></template>
<script>module.exports = { data: () => ({ a: 'commonjs' }) }</script>
-- Outside.vue --
<template src="./outside.html"></template>
<script src="./logic"></script>
-- outside.html --
<i>{{ a }}</i>
-- logic.ts --
export default { data: () => ({ a: 'src' as string }) }
-- Tree.vue --
<template><b><Branch v-if="depth" :depth="depth"/></b></template>
<script>
import Branch from './Branch.vue'
export default { props: ['depth'], components: { Branch } }
</script>
-- Branch.vue --
<template><Tree :depth="depth - 1"/></template>
<script>
import Tree from './Tree.vue'
export default { props: ['depth'], beforeCreate() { this.$options.components.Tree = Tree } }
</script>
-- Cell.vue --
<template functional><u><b><i>fixed</i></b>{{ props.n }}</u></template>
`)).LinkPackages("vue-class-component")
	wantEqual(t, p.Component("App.vue", entryBuild("", plugin.Options{})).Render(),
		"<div><i>extend</i><i>class prop</i><i>bare</i><i>script</i><i>none</i><i>commonjs</i><i>src</i><b><b><b><!----></b></b></b><u><b><i>fixed</i></b>1</u>named</div>")
}

func TestAScriptsNamesStayOutOfItsTemplate(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- A.vue --
<template><p>{{ new Map([[1, 2]]).size }}<B/></p></template>
<script>
import B from './B.vue'
const Map = 'not the global'
export default { components: { B }, name: Map.slice(0, 3) }
</script>
-- B.vue --
<template><b>{{ a }}</b></template>
<script>
const __runtime = 'own'
export default { data: () => ({ a: __runtime }) } // the end</script>
`))
	wantEqual(t, p.Component("A.vue", entryBuild("", plugin.Options{})).Render(), "<p>1<b>own</b></p>")
}

func TestAFunctionalTemplateFindsItsOwnComponents(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- A.vue --
<template><Cell/></template>
<script>
import Cell from './Cell.vue'
export default { components: { Cell, Shared: { render: h => h('i', 'parent') } } }
</script>
-- Cell.vue --
<template functional><p><own-part/><Shared/><button/></p></template>
<script>
const own = { render: h => h('i', 'own') }
export default { components: { OwnPart: own, Shared: own, Button: own } }
</script>
`))
	wantEqual(t, p.Component("A.vue", entryBuild("", plugin.Options{})).Render(), "<p><i>own</i><i>parent</i><button></button></p>")
}

func TestFunctionalInTheScriptAlone(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		`<script>export default { functional: true, props: ['word'] }</script>`,
		`<script>const options = { functional: true, props: ['word'] }; export default options</script>`,
		`<script src="./options.js"></script>`,
	} {
		p := testkit.NewProject(t, testkit.Files{
			"A.vue":      `<template><B word="hi">!</B></template><script>import B from './B.vue'; export default { components: { B } }</script>`,
			"B.vue":      `<template><p>{{ props.word }}<b><i>static</i></b><slot/></p></template>` + script,
			"options.js": `export default { functional: true, props: ['word'] }`,
		})
		wantEqual(t, p.Component("A.vue", entryBuild("", plugin.Options{})).Render(), "<p>hi<b><i>static</i></b>!</p>")
	}
}

func TestALocalNamedRequireLeavesAssetsAlone(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- A.vue --
<template>
<div><p v-for="require in ['a']"><img src="./a.png" :alt="require"></p><B #default="{ require }"><img srcset="./a.png 2x" :alt="require"></B><C/></div>
</template>
<script>
import C from './C.vue'
const B = { render() { return this.$scopedSlots.default({ require: 'b' }) } }
export default { components: { B, C } }
</script>
-- C.vue --
<template><img src="./a.png" :alt="word"></template>
<script>
const require = 'c'
export default { data: () => ({ word: require }) }
</script>
-- a.png --
`))
	options := entryBuild("", plugin.Options{})
	options.AssetNames = "[name]"
	wantEqual(t, p.Component("A.vue", options).Render(),
		`<div><p><img src="./a.png" alt="a"></p><img srcset="./a.png 2x" alt="b"><img src="./a.png" alt="c"></div>`)
}

func TestALongChainPicksItsBranch(t *testing.T) {
	t.Parallel()
	var chain strings.Builder
	for i := range 600 {
		chain.WriteString(strings.ReplaceAll(`<i v-else-if="n === N">N</i>`, "N", strconv.Itoa(i)))
	}
	p := testkit.NewProject(t, testkit.Files{"A.vue": `<template><p><b v-for="n in [1, 255, 511, 599, 600]"><i v-if="n < 0"/>` + chain.String() + `</b></p></template>`})
	wantEqual(t, p.Component("A.vue", entryBuild("", plugin.Options{})).Render(),
		"<p><b><i>1</i></b><b><i>255</i></b><b><i>511</i></b><b><i>599</i></b><b><!----></b></p>")
}

func TestBindingsInStylesSurviveANewRoot(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"A.vue": `<template><p v-if="first"/><b v-else/></template>
<script>export default { data: () => ({ first: true, ink: 'red' }) }</script><style>* { color: v-bind(ink) }</style>`})
	wantEqual(t, p.Component("A.vue", entryBuild("", plugin.Options{})).Mount(`
		const read = () => vm.$el.tagName + vm.$el.style.getPropertyValue(vm.$el.style[0])
		const seen = [read()]
		vm.ink = 'blue'; await tick(); seen.push(read())
		vm.first = false; await tick(); seen.push(read())
		return seen.join()`), "Pred,Pblue,Bblue")
}

func TestMessageBlocks(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import Vue from 'vue'
import VueI18n from 'vue-i18n'
import A from './A.vue'
Vue.use(VueI18n)
export default { i18n: new VueI18n({ locale: 'en' }), render: h => h(A) }
-- A.vue --
<template><p>{{ $t('a') }} {{ $t('b') }} {{ $t('codes.404') }} {{ $t('d') }}</p></template>
<i18n>{ "en": { "a": "it's \u2028\\ \"json\"" } }</i18n>
<i18n lang="json5" locale="en">{ b: 'json5', } // note</i18n>
<i18n lang="yaml">
  en:
    codes:
      404: yaml
</i18n>
<i18n src="./more.yml"/>
<ignored>{</ignored>
-- more.yml --
en: { d: file }
`)).LinkPackages("vue-i18n")
	wantEqual(t, p.Component("main.js", entryBuild("", plugin.Options{})).Render(), "<p>it's \u2028\\ &quot;json&quot; json5 yaml file</p>")
}

func TestOneCopyOfVue(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import Vue, { ref } from 'vue'
import required from 'old'
import nested from 'nested'
console.log(required === Vue, required.default === Vue, required.ref === ref, nested === Vue)
-- node_modules/old/index.js --
module.exports = require('vue')
-- node_modules/nested/index.js --
export { default } from 'vue'
-- node_modules/nested/node_modules/vue/index.js --
export default 'another'
`)).LinkPackages("vue")
	options := entryBuild("main.js", plugin.Options{Mode: "production"})
	options.Format = api.FormatIIFE
	wantEqual(t, p.Node(p.Build(options).File(".js")), "true true true true")
}

// openBuild writes a build and a page for it, and opens the page.
func openBuild(t *testing.T, p *testkit.Project, options api.BuildOptions, body string) *testkit.Tab {
	t.Helper()
	for name, content := range p.Build(options).Files {
		p.Write(name, content)
	}
	p.Write("out/index.html", `<!doctype html><link rel="icon" href="data:,">`+body+`<script type="module" src="main.js"></script>`)
	return testkit.Open(t, testkit.Serve(t, p.Path("out")))
}

func TestLazyComponents(t *testing.T) {
	t.Parallel()
	for _, splitting := range []bool{false, true} {
		p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import Vue from 'vue'
import Router from 'vue-router'
Vue.use(Router)
const router = new Router({ routes: [{ path: '/', component: () => import('./Page.vue') }] })
new Vue({ router, render: h => h('router-view') }).$mount('#app')
-- Page.vue --
<template><p>page <Part/></p></template>
<script>export default { components: { Part: () => import('./Part') } }</script>
-- Part.vue --
<template><b>part</b></template>
`)).LinkPackages("vue", "vue-router")
		options := entryBuild("main.js", plugin.Options{})
		options.Splitting = splitting
		openBuild(t, p, options, `<div id="app"></div>`).WaitText("p", "page part")
	}
}

func TestServerHTMLHydrates(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- server.js --
export { default } from './App.vue'
-- main.js --
import Vue from 'vue'
import App from './App.vue'
window.before = document.querySelector('li')
new Vue(App).$mount('#app')
-- App.vue --
<template>
  <div id="app" :class="$style.page">
    <h1 title='a "b" &amp; c' style="top: 0">List &lt;{{ rows.length }}&gt;</h1>
    <ul><li v-for="row in rows" :key="row" :class="{ odd: row % 2 }" v-show="row"><b v-once>{{ row }}</b></li></ul>
    <p v-if="!rows.length">none</p>
    <p v-html="'<i>raw</i>'" :[name]="'dynamic'"></p>
    <input v-model="name"><input type="checkbox" v-model="on"><textarea v-model="name"/>
    <select v-model="name"><option>x</option><option>title</option></select>
    <section><Cell :n="1"/><Frame #default="{ n }">slot {{ n }}</Frame></section>
    <button @click="rows.push(3)">add</button>
  </div>
</template>
<script>
import Cell from './Cell.vue'
export default {
  components: { Cell, Frame: { render(h) { return h('em', this.$scopedSlots.default({ n: 2 })) } } },
  data: () => ({ rows: [0, 1], name: 'title', on: true })
}
</script>
<style scoped>h1 { color: rgb(1, 2, 3) }</style>
<style module>.page { padding-top: 7px }</style>
-- Cell.vue --
<template functional><u><b>{{ props.n }}</b></u></template>
<style scoped>b { color: rgb(4, 5, 6) }</style>
`)).LinkPackages("vue")
	render := func(options plugin.Options) (code, page string) {
		build := entryBuild("server.js", options)
		build.Platform, build.Format, build.External = api.PlatformNode, api.FormatCommonJS, []string{"vue"}
		code = p.Build(build).File(".js")
		p.Write("built.js", code)
		return code, p.Node(`const Vue = require('vue'), context = { _registeredComponents: new Set() }
			const app = new Vue({ render: h => h(require('./built.js').default) })
			require('vue-server-renderer').createRenderer().renderToString(app, context)
				.then(html => console.log(context.styles + html + context._registeredComponents.size))`)
	}
	code, page := render(plugin.Options{})
	wantAll(t, code, "_ssrNode(")
	wantAll(t, page, "</div>2", `title="dynamic"`, `<option selected="selected"`)
	code, _ = render(plugin.Options{NoOptimizeSSR: true})
	wantAll(t, code, "!_ssrNode(")

	tab := openBuild(t, p, entryBuild("main.js", plugin.Options{Mode: "development"}), page)
	tab.Click("button")
	tab.WaitText("h1", "List <3>")
	wantEqual(t, tab.Eval(`[before === document.querySelector('li'), document.querySelector('h1').title].join()`), `true,a "b" & c`)
	tab.WaitStyle("h1", "color", "rgb(1, 2, 3)")
	tab.WaitStyle("u b", "color", "rgb(4, 5, 6)")
	tab.WaitStyle("#app", "padding-top", "7px")
}

func TestAnExceptionLeadsToTheTemplate(t *testing.T) {
	t.Parallel()
	const component = "<template>\r\n  <div>\r\n    é中 {{ fine }} <b :title=\"'é' + missing.name\"/>\r\n  </div>\r\n</template>"
	p := testkit.NewProject(t, testkit.Files{"A.vue": component})
	options := entryBuild("A.vue", plugin.Options{})
	options.Format, options.Sourcemap, options.MinifyWhitespace, options.MinifySyntax = api.FormatCommonJS, api.SourceMapInline, true, true
	p.Write("built.js", p.Build(options).File(".js"))
	stack := p.Node(`process.setSourceMapsEnabled(true)
		try { require('./built.js').default.render.call({ _self: {}, _v() {}, _s() {} }) } catch (error) { console.log(error.stack) }`)
	want := testkit.Find(t, "A.vue", component, "name")
	if !strings.Contains(stack, "A.vue:3:"+strconv.Itoa(want.Column+1)) {
		t.Errorf("want %v in:\n%s", want, stack)
	}
}
