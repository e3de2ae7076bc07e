//go:build integration

package app_test

import (
	"os"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const hotMain3 = `
import './tools'
import { createApp } from 'vue'
import App from './App.vue'
const app = createApp(App)
app.config.globalProperties.$style = null
app.mixin({ created() { const name = this.$options.__file; if (name) made[name] = (made[name] || 0) + 1 } })
  .directive('mark', { mounted(el, { value }) { el.dataset.mark = value }, updated(el, { value }) { el.dataset.mark = value } })
  .mount('#app')
`

// A vueVersion is a major version of Vue that a test of edits runs on.
type vueVersion string

var bothVues = []vueVersion{"2", "3"}

// open is openEditor on this version. The application's root must not take the ID "app".
func (v vueVersion) open(t *testing.T, archive string) *editor {
	t.Helper()
	if v == "2" {
		return openEditor(t, strings.Replace(archive, "<template><main>", `<template><main id="app">`, 1))
	}
	return openEditor3(t, "3.5", archive)
}

func openEditor3(t *testing.T, version, archive string) *editor {
	t.Helper()
	t.Parallel()
	p := testkit.NewProject(t, merge(testkit.Files{"package.json": "{}", "src/tools.js": pageTools, "src/main.js": hotMain3}, testkit.Txtar(archive)))
	p.LinkVue3(version)
	r := runServer(t, p)
	e := &editor{r, testkit.Open(t, r.url)}
	e.tab.Eval("window.samePage = true")
	return e
}

func onBothVues(t *testing.T, archive string, test func(*editor)) {
	t.Parallel()
	for _, version := range bothVues {
		t.Run("Vue "+string(version), func(t *testing.T) { test(version.open(t, archive)) })
	}
}

func TestHotModules(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main><Direct /> <Through /> <Count /></main></template>
<script setup>
import Direct from './Direct.vue'
import Through from './Through.vue'
import Count from './Count.vue'
</script>
-- src/Direct.vue --
<template><p>{{ word }}</p></template>
<script setup>
import { useWord } from './use/word'
const word = useWord()
</script>
-- src/Through.vue --
<template><p>{{ word }}{{ data.n }}</p></template>
<script setup lang="ts">
import { useWord, type Word } from './use'
import data from './data.json'
const word: Word = useWord()
</script>
-- src/Count.vue --
<template><button @click="n++">{{ n }}</button></template>
<script>export default { data: () => ({ n: 0 }) }</script>
-- src/use/index.ts --
export * from './word'
export type { Word } from './types'
-- src/use/types.d.ts --
export type Word = unknown
-- src/use/word.js --
import { ref } from 'vue'
import { suffix } from './cycle'
export const stem = () => 'a'
export const useWord = () => ref(stem() + suffix())
-- src/use/cycle.js --
import { stem } from './word'
export const suffix = () => stem().length
-- src/data.json --
{ "n": 1 }
`, func(e *editor) {
		e.tab.Wait(text, "a1 a11 0")
		e.expect("Direct Through", "src/use/word.js", "'a'", "'bb'", text, "bb2 bb21 0")
		e.expect("Direct Through", "src/use/cycle.js", ".length", ".length * 2", text, "bb4 bb41 0")
		e.expect("Through", "src/data.json", "1", "7", text, "bb4 bb47 0")
		e.expect("Direct", "src/Direct.vue", "useWord()", "useWord().value + '!'", text, "bb4! bb47 0")
		e.expect("Direct", "src/Direct.vue", "./use/word", "./use/../use/index.ts", "made['src/Direct.vue']", "1")

		// New modules come with the edit that imports them.
		e.Write("src/use/upper.js", "import { computed } from 'vue'\nexport const upper = text => computed(() => text.toUpperCase()).value")
		e.Write("src/New.vue", "<template><i>{{ upper('new') }}</i></template><script setup>import { upper } from './use/upper'</script><style>i { order: 3 }</style>")
		e.expect("Direct New", "src/Direct.vue", "</p></template>\n<script setup>", "<New /></p></template>\n<script setup>import New from './New.vue'", text+" + css('i', 'order')", "bb4!NEW bb47 03")
		e.expect("", "src/New.vue", "'new'", "'newer'", text, "bb4!NEWER bb47 0")
		e.expect("New", "src/use/upper.js", "text.to", "(text + 's').to", text, "bb4!NEWERS bb47 0")
		e.expect("Direct", "src/Direct.vue", "<New /></p></template>\n<script setup>import New from './New.vue'", "</p></template>\n<script setup>", text, "bb4! bb47 0")

		// One that has left the bundle comes anew, also to a page that never had it.
		e.tab.Goto(e.url)
		e.expect("Direct New", "src/Direct.vue", "</p></template>\n<script setup>", "<New /></p></template>\n<script setup>import New from './New.vue'", text, "bb4!NEWERS bb47 0")
		e.expect("Direct", "src/Direct.vue", "<New /></p></template>\n<script setup>import New from './New.vue'", "</p></template>\n<script setup>", text, "bb4! bb47 0")

		// A script that the bundle has, but that the page has not run, takes a reload.
		e.Write("src/effect.js", "window.effect = true")
		e.expect("reload", "src/Count.vue", "n: 0", "n: 0, later: () => import('./effect')", "!window.samePage && "+text, "bb4! bb47 0")
		e.expect("reload", "src/Count.vue", "<script>", "<script>import './effect';", "window.effect && "+text, "bb4! bb47 0")

		// The same request comes to mean another file.
		e.Write("src/use/cycle/index.js", "export const suffix = () => 'x'")
		e.check(os.Remove(e.Path("src/use/cycle.js")))
		e.tab.Wait(text, "bbx! bbx7 0")

		e.expect("reload", "src/main.js", "import './tools'", "import './tools'\nimport './use/word'", "!window.samePage && "+text, "bbx! bbx7 0")
		e.expect("reload", "src/use/word.js", "'bb'", "'c'", text, "cx! cx7 0")
	})
}

func TestModulesThatAcceptUpdates(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main>{{ state.own }} {{ state.other }}</main></template>
<script setup>import { state } from './state'</script>
-- src/state.js --
import { reactive } from 'vue'
import { other } from './other'
export const own = 'a'
export const state = import.meta.hot.data.state ??= reactive({ own, other })
if (import.meta.hot) {
  import.meta.hot.accept(next => { if (next.own === 'refused') import.meta.hot.invalidate(); else state.own = next.own })
  import.meta.hot.accept(['./other'], ([next]) => { state.other = next.other })
  import.meta.hot.dispose(data => { window.disposed = data.state.own })
}
-- src/other.js --
export const other = 'b'
`, func(e *editor) {
		e.expect("", "src/state.js", "'a'", "'c'", text+" + window.disposed", "c ba")
		e.expect("", "src/other.js", "'b'", "'d'", text, "c d")
		e.expect("", "src/state.js", "'c'", "'e'", text+" + window.disposed", "e dc")
		e.expect("reload", "src/state.js", "'e'", "'refused'", text, "refused d")
	})
}

// As in el-table, the column takes the slot and the table's body shows it.
func TestHotSlotsThatAChildKeeps(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main><Grid><Column><template #default="{ row }"><b><i>old</i></b>{{ row }}</template></Column></Grid></main></template>
<script setup>import { Grid, Column } from './grid'</script>
-- src/grid.js --
import { h, shallowRef } from 'vue'
const Cell = { props: ['column'], render() { return h('p', this.column.cell()) } }
const columns = shallowRef([])
const Body = { setup() { return () => h('div', columns.value.map(column => h(Cell, column.vm.$ ? { column } : { props: { column } }))) } }
export const Grid = { setup(_, { slots }) { return () => h('div', [h('div', slots.default()), h(Body)]) } }
export const Column = {
  created() { columns.value = [Object.freeze({ vm: this, cell: () => (this.$ ? this.$slots : this.$scopedSlots).default({ row: 1 }) })] },
  render: () => h('span'),
}
`, func(e *editor) {
		e.tab.Wait(text, "old1")
		e.expect("", "src/App.vue", "<i>old</i></b>{{ row }}", "<i>new</i></b><u>{{ row + 1 }}</u>", text, "new2")
	})
}

func TestHotModulesKeepTheirMeaning(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main>{{ result }}</main></template>
<script setup>import result from './forms'</script>
-- src/forms.js --
import anonymous, * as all from './exports'
import { count, add, Box, 'a b' as spaced, self, inner, other } from './exports'
import data from './data.json'
add()
const shadow = count => count
export default [anonymous(), { count }.count, all.count, new Box().n, new all.Box().n, spaced, self(), shadow(7), inner.word, other, data.n, require('./data.json').n, 'x'].join()
-- src/exports.js --
import { word } from './word'
export * from './word'
export * as inner from './word'
export let count = 0
export function add() { count++ }
export class Box { n = 'b' }
export function self() { return typeof this }
export const other = 'own'
export { word as 'a b' }
export default function () { return 'f' }
[].length
-- src/word.js --
export const word = 'w', other = 'hidden'
-- src/data.json --
{ "n": 1 }
`, func(e *editor) {
		e.tab.Wait(text, "f,1,1,b,b,w,undefined,7,w,own,1,1,x")
		e.expect("App", "src/word.js", "'w'", "'v'", text, "f,1,1,b,b,v,undefined,7,v,own,1,1,x")
		e.expect("App", "src/exports.js", "'f'", "'g'", text, "g,1,1,b,b,v,undefined,7,v,own,1,1,x")
		e.change("src/data.json", "1", "2", text, "g,2,2,b,b,v,undefined,7,v,own,2,2,x")
	})
}

func TestHotImportsFromPackages(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main>{{ words }}</main></template>
<script setup>
import { a } from 'kit'
import 'kit/a.style.js'
import whole from 'whole'
const words = a + whole
</script>
-- src/node_modules/kit/package.json --
{ "type": "module", "main": "index.js", "sideEffects": ["*.style.js", "*.css"] }
-- src/node_modules/kit/index.js --
export { a } from './a.js'
export * from './b.js'
-- src/node_modules/kit/a.js --
export const a = 'a'
-- src/node_modules/kit/b.js --
import { a } from './a.js'
export const b = a + 'b'
-- src/node_modules/kit/a.style.js --
import './base.style.js'
-- src/node_modules/kit/b.style.js --
import './base.style.js'
import './b.css'
-- src/node_modules/kit/base.style.js --
import './base.css'
-- src/node_modules/kit/base.css --
main { order: 1 }
-- src/node_modules/kit/b.css --
main { z-index: 2 }
-- src/node_modules/whole/index.js --
export default 'w'
export const part = 'p'
`, func(e *editor) {
		e.expect("App", "src/App.vue", "{ a }", "{ b as a }", text, "abw")
		e.expect("App", "src/App.vue", "import whole", "import { part as whole }", text, "abp")
		e.expect("App", "src/App.vue", "const words", "import 'kit/b.style.js'\nconst words", "css('main', 'order') + css('main', 'z-index')", "12")
	})
}

func TestHotImportsOfWhatOnlyALazyComponentHas(t *testing.T) {
	onBothVues(t, `
-- src/App.vue --
<template><main>{{ typeof later }}</main></template>
<script setup>
const later = () => import('./Route.vue')
</script>
-- src/Route.vue --
<template><Badge /></template>
<script setup>import Badge from './Badge.vue'</script>
-- src/Badge.vue --
<template><b>{{ runs }}</b></template>
<script setup>import { runs } from './runs'</script>
<style scoped>b { order: 3 }</style>
-- src/runs.js --
export const runs = window.runs = (window.runs ?? 0) + 1
`, func(e *editor) {
		e.expect("App Badge", "src/App.vue", "</main></template>\n<script setup>", "<Badge /></main></template>\n<script setup>import Badge from './Badge.vue'",
			text+" + css('b', 'order')", "function13")
		e.expect("", "src/Badge.vue", "<b>", "<b>+", text, "function+1")
	})
}
