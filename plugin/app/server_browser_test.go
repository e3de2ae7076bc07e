//go:build integration

package app_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// An editor edits a running project while a tab shows it.
type editor struct {
	*running
	tab *testkit.Tab
}

// pageTools runs before the application. describe lists a page's elements, with their attributes
// in order and the styles that the tests set. fresh describes a new load of the page, and
// previewed the page as it was when rules had last been replaced, before any build.
const pageTools = `
window.$ = selector => document.querySelector(selector)
window.css = (selector, property) => getComputedStyle($(selector)).getPropertyValue(property)
window.made = {}
console.info = (...parts) => { if (parts[0].startsWith('[esvue]')) sessionStorage.reason = parts.map(part => part.stack ?? part).join(' ') }
window.describe = (element = $('#app')) => {
  const style = getComputedStyle(element)
  const attributes = [...element.attributes].map(a => a.name + '=' + a.value.split(/(?<=;) /).sort().join(' ')).sort()
  const children = [...element.childNodes].map(node => node.nodeType === 1 ? describe(node) : node.nodeType === 3 ? node.data : '')
  return '\n<' + [element.localName, ...attributes, style.order, style.zIndex, style.backgroundImage].join(' ') + '>' + children.join('') + '</>'
}
const { deleteRule } = CSSStyleSheet.prototype
CSSStyleSheet.prototype.deleteRule = function (at) {
  queueMicrotask(() => Promise.resolve().then(() => (window.previewed = describe())))
  deleteRule.call(this, at)
}
window.fresh = () => new Promise(resolve => {
  const frame = Object.assign(document.createElement('iframe'), { src: location.href.replace(/(\?.*)?(#|$)/, '?fresh$2') })
  frame.onload = async () => {
    await frame.contentWindow.ready
    const description = frame.contentWindow.describe()
    frame.remove()
    resolve(description)
  }
  document.body.append(frame)
})
`

const hotMain = `
import './tools'
import Vue from 'vue'
import App from './App.vue'
Vue.mixin({ created() { const name = this.$options.__file; made[name] = (made[name] || 0) + 1 } })
new Vue({ render: h => h(App) }).$mount('#app')
`

func openEditor(t *testing.T, archive string) *editor {
	t.Helper()
	t.Parallel()
	files := merge(testkit.Files{"package.json": "{}", "src/tools.js": pageTools, "src/main.js": hotMain}, testkit.Txtar(archive))
	p := testkit.NewProject(t, files)
	p.LinkPackages()
	r := runServer(t, p)
	e := &editor{r, testkit.Open(t, r.url)}
	e.tab.Eval("window.samePage = true")
	return e
}

func merge(files, more testkit.Files) testkit.Files {
	maps.Copy(files, more)
	return files
}

// change makes an edit, and waits for an expression to have a value in the page.
// It returns the components that were created meanwhile, or "reload".
func (e *editor) change(name, from, to, expression, want string) string {
	e.t.Helper()
	e.tab.Eval("window.samePage = true, window.made = {}")
	e.edit(name, from, to)
	e.tab.Wait(expression, want)
	e.server.Entry() // the build must not undo it
	e.tab.Wait(expression, want)
	return e.tab.Eval(`window.samePage ? Object.keys(made).map(name => name.slice(4, -4)).filter(name => name !== 'f').sort().join(' ') : 'reload'`)
}

// expect is change with its outcome, after which the page must be as after a fresh load.
func (e *editor) expect(outcome, name, from, to, expression, want string) {
	e.t.Helper()
	if got := e.change(name, from, to, expression, want); got != outcome {
		e.t.Fatalf("after %q became %q in %s: got %q, want %q; the last reload: %s", from, to, name, got, outcome, e.tab.Eval("sessionStorage.reason"))
	}
	e.expectFresh()
}

func (e *editor) expectFresh() {
	e.t.Helper()
	e.tab.Wait(`fresh().then(description => {
	  const [want, got] = [description, describe()].map(lines => lines.split('\n').concat('the end'))
	  const at = want.findIndex((line, i) => line !== got[i])
	  return at < 0 ? 'same' : 'element ' + at + ' is ' + got[at] + ', but after a fresh load ' + want[at]
	})`, "same")
}

const text = "$('#app').textContent.replace(/\\s+/g, ' ').trim()"

func TestHotTemplates(t *testing.T) {
	e := openEditor(t, `
-- src/App.vue --
<template><div id="app">
  <h1><b>static</b></h1> <i v-once>{{ 'once' }}</i> <input> <u class="a" style="top: 0" v-mark="1"></u>
  <Frame><template #default="{ n }">scoped{{ n }}</template></Frame> <Plain /> <Outer /> <Derived />
</div></template>
<script>
import Frame from './Frame.vue'
import Plain from './Plain.vue'
import Outer from './Outer.vue'
export default {
  components: { Frame, Plain, Outer, Derived: { extends: Outer } },
  directives: { mark: { bind(el, { value }) { el.title = value } } },
}
</script>
-- src/Frame.vue --
<template><Inner><template #default><slot :n="1" /></template></Inner></template>
<script>export default { components: { Inner: require('./Inner.vue').default } }</script>
-- src/Inner.vue --
<template><p><slot /></p></template>
-- src/Plain.vue --
<template functional><p :title="1"><b><b>functional</b></b></p></template>
-- src/Outer.vue --
<template src="./outer.html"></template>
-- src/outer.html --
<p>outer</p>
`)
	e.tab.Type("input", "typed")
	e.expect("", "src/App.vue", ">static", ">still", text, "still once scoped1 functional outer outer")
	e.expect("", "src/App.vue", "'once'", "'twice'", text, "still twice scoped1 functional outer outer")
	e.expect("", "src/App.vue", "scoped{{", "slot{{", text, "still twice slot1 functional outer outer")
	e.expect("", "src/Frame.vue", `"1"`, `"2"`, text, "still twice slot2 functional outer outer")
	e.expect("", "src/Plain.vue", ">functional", ">plain", text, "still twice slot2 plain outer outer")
	e.expect("", "src/outer.html", "outer", "file", text, "still twice slot2 plain file file")
	e.expect("", "src/App.vue", ` class="a" style="top: 0"`, ``, "$('u').className", "")
	e.expect("", "src/App.vue", `v-mark="1"`, `v-mark="2"`, "$('u').title", "2")
	e.tab.Wait("$('input').value", "typed")

	e.expect("", "src/Inner.vue", "<slot />", "{{ $attrs.a.b }}", text, "still twice plain file file")
	if errors := e.tab.TakeErrors(); !strings.Contains(fmt.Sprint(errors), "TypeError") {
		t.Errorf("the console has %q", errors)
	}
	e.expect("", "src/Inner.vue", "{{ $attrs.a.b }}", "<slot />", text, "still twice slot2 plain file file")
}

func TestHotStyles(t *testing.T) {
	e := openEditor(t, `
-- src/App.vue --
<template><div id="app"><p :class="[$style.a, $style.b]">text</p><Bare /></div></template>
<script>
import './first.css'
import Bare from './Bare.vue'
export default { components: { Bare }, data: () => ({ one: 11, two: 12 }) }
</script>
<style scoped>p { order: 1; background: url(./a.svg) } p::-moz-unknown { order: 0 }</style>
<style lang="scss">@use './partial'; #app { order: partial.$order }</style>
<style module>.a { z-index: 1 }</style>
-- src/Bare.vue --
<template><b>bare</b></template>
-- src/first.css --
@import './imported.css';
#app { order: 100; z-index: 1 }
-- src/imported.css --
b { z-index: 1 }
-- src/_partial.scss --
$order: 1;
-- src/a.svg --
<svg xmlns="http://www.w3.org/2000/svg"/>
-- src/b.svg --
<svg xmlns="http://www.w3.org/2000/svg" id="b"/>
`)
	e.expect("", "src/App.vue", "order: 1", "order: 2", "css('p', 'order')", "2")
	e.tab.Wait("previewed === describe()", "true")
	e.expect("", "src/App.vue", "a.svg", "b.svg", "css('p', 'background-image').includes('/b-')", "true")
	e.expect("", "src/_partial.scss", "1", "3", "css('#app', 'order')", "3")
	e.tab.Wait("previewed === describe()", "true")
	e.expect("", "src/first.css", "z-index: 1", "z-index: 4", "css('#app', 'z-index') + css('#app', 'order')", "43")
	e.tab.Wait("previewed === describe()", "true")
	// From here on the stylesheet is large enough to be served in parts.
	e.expect("", "src/first.css", "#app {", strings.Repeat("i { top: 0 }\n", 3000)+"#app {", "document.styleSheets.length > 1 && css('#app', 'order')", "3")
	e.expect("", "src/imported.css", "1", "5", "css('b', 'z-index')", "5")
	e.expect("", "src/App.vue", ".a {", ".b { z-index: 6 !important } .a {", "css('p', 'z-index')", "6")
	e.expect("", "src/App.vue", "order: 2", "order: v-bind(one)", "css('p', 'order')", "11")
	e.expect("", "src/App.vue", "v-bind(one)", "v-bind(two)", "css('p', 'order')", "12")
	e.tab.Eval("$('#app').__vue__.two = 13")
	e.tab.WaitStyle("p", "order", "13")
	e.tab.Eval("$('#app').__vue__.two = 12")
	e.expect("", "src/Bare.vue", "</template>", "</template><style>b { order: 7 }</style>", "css('b', 'order')", "7")
	e.expect("Bare", "src/Bare.vue", "<style>b { order: 7", "<style scoped>b { order: 8", "css('b', 'order')", "8")
	e.expect("Bare", "src/Bare.vue", "<style scoped>b { order: 8 }</style>", "", "css('b', 'order')", "0")
	e.expect("App Bare", "src/App.vue", "import './first.css'", "", "css('#app', 'z-index')", "auto")
}

func TestHotScripts(t *testing.T) {
	e := openEditor(t, `
-- tsconfig.json --
{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }
-- esvue.json --
{ "provide": { "shout": "./src/words#upper" } }
-- .env --
VUE_APP_WORD=env
-- src/words.ts --
export interface Word { text: string }
export const upper = (text: string) => text.toUpperCase()
export const twice = (text: string) => text + text
-- src/types.d.ts --
export interface Declared { n: number }
-- src/App.vue --
<template><div id="app"><Box><Options /></Box> <Setup /> <Classy /> <Jsx /> <Base /> <Sub /></div></template>
<script>
import Options from './Options.vue'
import Setup from './Setup.vue'
import Classy from './Classy.vue'
import Jsx from './Jsx.vue'
import Base from './Base.vue'
const Box = { render(h) { return h('div', this.$slots.default) } }
export default { components: { Box, Options, Setup, Classy, Jsx, Base, Sub: { extends: Base } } }
</script>
-- src/Options.vue --
<template><p>{{ word }}</p></template>
<script>
import { upper } from './words'
const unused = process.env.NODE_ENV === 'production' && require('./not-there')
export default { computed: { word: () => upper('a') + shout(process.env.VUE_APP_WORD) + (process.env.OTHER || '') } }
</script>
-- src/Setup.vue --
<script setup lang="ts">
import { ref } from 'vue'
import { Word, upper } from './words'
import { Declared } from './types'
const word = ref<Word | Declared>({ text: upper('b') })
</script>
<template><p>{{ word.text }}</p></template>
-- src/Classy.vue --
<template><p>{{ word }}</p></template>
<script lang="ts">
import Vue from 'vue'
import Component from 'vue-class-component'
@Component
export default class Classy extends Vue {
  word = 'c'
}
</script>
-- src/Jsx.vue --
<script>export default { functional: true, render: h => <p>d</p> }</script>
-- src/Base.vue --
<template><p>{{ word }}</p></template>
<script>export default { data: () => ({ word: 'e' }) }</script>
`)
	e.tab.Wait(text, "AENV B c d e e")
	e.expect("Options", "src/Options.vue", "'a'", "'f'", text, "FENV B c d e e")
	e.expect("Options", "src/Options.vue", "{ upper }", "{ twice as upper }", text, "ffENV B c d e e")
	e.expect("Setup", "src/Setup.vue", "'b'", "'g'", text, "ffENV G c d e e")
	e.expect("Setup", "src/Setup.vue", "{ ref }", "{ shallowRef as ref }", "made['src/Setup.vue']", "1")
	e.expect("", "src/Setup.vue", "<p>", "\n\n<p>+", text, "ffENV +G c d e e")
	e.expect("Classy", "src/Classy.vue", "'c'", "'h'", text, "ffENV +G h d e e")
	e.expect("Classy", "src/Classy.vue", "'h'", "'i'", text, "ffENV +G i d e e")
	e.expect("", "src/Classy.vue", "<p>", "<p>+", text, "ffENV +G +i d e e")
	e.expect("", "src/Jsx.vue", ">d<", ">j<", text, "ffENV +G +i j e e")
	e.expect("reload", "src/Classy.vue", "'i'", "'i' + __webpack_public_path__", text, "ffENV +G +i/ j e e")
	e.expect("Classy", "src/Classy.vue", "'i' + __webpack_public_path__", "'i' + __webpack_public_path__.slice(1)", text, "ffENV +G +i j e e")

	e.expect("reload", "src/Base.vue", "'e'", "'k'", text, "ffENV +G +i j k k")
	e.expect("reload", "src/words.ts", "text + text", "text + '!'", text, "f!ENV +G +i j k k")
	e.expect("reload", ".env", "=env", "=new", text, "f!NEW +G +i j k k")
	e.Write("src/more.js", "export default 'more'")
	e.expect("", "src/Jsx.vue", "export default { functional: true, render: h => <p>j", "import more from './more'\nexport default { functional: true, render: h => <p>{more}", text, "f!NEW +G +i more k k")
	e.expect("reload", "src/Jsx.vue", "<p>{more}</p> }", "<p>{more}!</p> }\nexport const named = 1", text, "f!NEW +G +i more! k k")
	e.expect("reload", "src/Options.vue", "</script>", "document.title = 'effect'</script>", "document.title + "+text, "effectf!NEW +G +i more! k k")
}

func TestHotRoutes(t *testing.T) {
	e := openEditor(t, `
-- src/main.js --
import './tools'
import Vue from 'vue'
import Router from 'vue-router'
import Home from './Home.vue'
Vue.use(Router).mixin({ created() { const name = this.$options.__file; made[name] = (made[name] || 0) + 1 } })
const routes = [{ path: '/', component: Home }, { path: '/lazy', component: () => import('./Lazy.vue') }]
window.router = new Router({ mode: 'history', routes })
window.ready = new Promise(resolve => router.onReady(() => Vue.nextTick(resolve)))
new Vue({ router, render: h => h('div', { attrs: { id: 'app' } }, [h('keep-alive', [h('router-view', { key: router.currentRoute.path })])]) }).$mount('#app')
-- src/Home.vue --
<template><p>home {{ word }}</p></template>
<script>export default { data: () => ({ word: 'a' }) }</script>
<style>p { order: 1; z-index: 1 }</style>
-- src/Lazy.vue --
<template><p>lazy {{ word }}</p></template>
<script>export default { data: () => ({ word: 'a' }) }</script>
<style>p { order: 2 }</style>
`)
	visit := func(path, want string) {
		t.Helper()
		e.tab.Eval(fmt.Sprintf("router.push(%q).then(() => 0)", path))
		e.tab.Wait(text+" + css('p', 'order') + window.samePage", want+"true")
	}
	// The page's build has the chunk as it was, and many builds follow.
	for _, edit := range [][2]string{{"'a'", "'b'"}, {"lazy", "late"}, {"2", "3"}, {"3", "4"}} {
		e.edit("src/Lazy.vue", edit[0], edit[1])
		e.server.Entry()
	}
	e.edit("src/Lazy.vue", "4", "5")
	visit("/lazy", "late b5")
	e.expectFresh()
	e.expect("Lazy", "src/Lazy.vue", "'b'", "'c'", text, "late c")
	e.expect("", "src/Home.vue", "order: 1; z-index: 1", "order: 6; z-index: 7", "css('p', 'order') + css('p', 'z-index')", "57")

	// These meet an instance that keep-alive has put away.
	e.expect("", "src/Home.vue", "home", "house", text, "late c")
	visit("/", "house a5")
	visit("/lazy", "late c5")
	e.expect("", "src/Home.vue", "'a'", "'d'", text, "late c")
	visit("/", "house d5")
}

func TestALazyImportOutlastsABuildThatReplacesItsStyles(t *testing.T) {
	e := openEditor(t, `
-- src/App.vue --
<template><p id="app">app</p></template>
<script>export default { mounted() { window.visit = () => import('./Lazy.vue') } }</script>
-- src/Lazy.vue --
<template><p>lazy</p></template>
<style>p { order: 2 }</style>
`)
	release := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			w.Header().Set("Content-Type", "text/css")
		case <-r.Context().Done():
		}
	}))
	defer slow.Close()
	defer slow.CloseClientConnections()
	e.tab.Wait("typeof visit", "function")
	// The first link to the lazy styles stays pending until the next build's has loaded.
	e.tab.Eval(fmt.Sprintf(`Comment.prototype.before = function (link) {
	  delete Comment.prototype.before
	  link.href = %q
	  window.held = true
	  this.before(link)
	}, visit().then(() => { window.arrived = true }), 0`, slow.URL))
	e.tab.Wait("window.held", "true")
	e.edit("src/Lazy.vue", "2", "3")
	e.server.Entry()
	e.tab.Wait("css('p', 'order')", "3")
	close(release)
	e.tab.Wait("window.arrived", "true")
}

func TestHotBlocksAndAssets(t *testing.T) {
	e := openEditor(t, `
-- src/App.vue --
<template><div id="app"><img src="./a.svg"><img src="./a.svg">{{ $options.__i18n[0] }} {{ word }} <Lazy /> <Copy /></div></template>
<script>
import Source from './Source.vue'
const Copy = { data: Source.data, render(h) { return h('p', this.word) } }
export default { components: { Copy, Lazy: () => import('./Lazy.vue') }, data: () => ({ word: 'a' }), mounted() { window.ready = import('./Lazy.vue').then(() => new Promise(resolve => setTimeout(resolve))) } }
</script>
<i18n>{"en":1}</i18n>
-- src/Lazy.vue --
<template><p>lazy</p></template>
-- src/Source.vue --
<script>export default { data: () => ({ word: 'copy' }) }</script>
-- src/a.svg --
<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>
`)
	e.tab.Wait(text, `{"en":1} a lazy copy`)
	e.expect("", "src/App.vue", "<img", "+<img", text, `+{"en":1} a lazy copy`)
	e.expect("App Lazy", "src/App.vue", "'a'", "'b'", text, `+{"en":1} b lazy copy`)
	e.expect("reload", "src/App.vue", ":1}", ":2}", text, `+{"en":2} b lazy copy`)
	e.expect("reload", "src/Source.vue", "copy", "copied", text, `+{"en":2} b lazy copied`)
	e.expect("reload", "src/a.svg", `width="1"`, `width="2"`, "$('img').naturalWidth + "+text, `2+{"en":2} b lazy copied`)

	// A script that throws leaves no component to update.
	e.change("src/Lazy.vue", "</template>", "</template><script>const a = missing; export default {}</script>", text, `+{"en":2} b copied`)
	e.change("src/Lazy.vue", "missing", "1", text, `+{"en":2} b lazy copied`)
	e.tab.TakeErrors()
}

const counterApp = `
-- src/App.vue --
<template><button id="app" @click="n++">one {{ n }}</button></template>
<script>
import './other'
export default { data: () => ({ n: 0 }) }
</script>
-- src/other.js --
console.debug(1)
`

func TestErrorOverlay(t *testing.T) {
	e := openEditor(t, counterApp)
	const overlay = "$('esvue-overlay')?.textContent ?? 'none'"
	shows := func(parts ...string) string {
		return fmt.Sprintf("%q.split('|').every(part => (%s).includes(part)) && !$('img')", strings.Join(parts, "|"), overlay)
	}
	e.tab.Click("#app")
	e.change("src/App.vue", "one", `<img :src="1 +">`, shows("src/App.vue:1:", `<img :src="1 +">`), "true")
	e.change("src/App.vue", `<img :src="1 +">`, "two", overlay+" ", "none")
	e.tab.WaitText("#app", "two 1")
	e.change("src/other.js", "(1)", "(1", shows("src/other.js:2:"), "true")
	e.change("src/other.js", "(1", "(1)", overlay, "none")
	e.tab.WaitText("#app", "two 1")

	// After an error in a patch, and again in the first one of the next load, Vue cannot go on.
	e.change("src/App.vue", " @click", ` v-bind="{ 'a b': 1 }" @click`, "!window.samePage && document.readyState", "complete")
	e.change("src/App.vue", ` v-bind="{ 'a b': 1 }"`, "", text, "two 0")

	// A page that is loaded meanwhile has only the errors, until they are fixed.
	e.check(os.Remove(e.Path("src/other.js")))
	e.tab.Goto(e.url)
	e.tab.Wait("document.querySelector('esvue-overlay').textContent.includes('src/App.vue:3:')", "true")
	e.Write("src/other.js", "console.debug(2)")
	e.tab.WaitText("#app", "two 0")
	e.tab.TakeErrors() // those of Vue, and the status of that page
}

func TestOwnHTMLSeveralTabsAndRestart(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, merge(testkit.Files{"src/tools.js": pageTools, "src/main.js": hotMain}, testkit.Txtar(counterApp)))
	p.LinkPackages()
	var server atomic.Pointer[app.Server]
	restart := func() {
		next, err := app.NewServer(app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.PublicPath, s.NoPage = "/static/", true }}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(next.Close)
		server.Store(next)
	}
	restart()
	mux := http.NewServeMux()
	mux.HandleFunc("/static/", func(w http.ResponseWriter, r *http.Request) { server.Load().ServeHTTP(w, r) })
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) {
		w.Write([]byte(`<!DOCTYPE html>` + server.Load().Entry().Tags() + `<div id="app"></div>`))
	})
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Write([]byte("<!DOCTYPE html>" + strings.Repeat(`<iframe src="/page"></iframe>`, 7))) // more than HTTP/1 has connections
	})
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)

	tab := testkit.Open(t, web.URL)
	const pages = "Array.from({ length: 7 }, (_, i) => frames[i].$('#app'))"
	const texts = "[...new Set(" + pages + ".map(button => button.textContent))].join()"
	tab.Eval(pages + ".forEach(button => button.click())")
	p.Write("src/App.vue", strings.Replace(p.Read("src/App.vue"), "one", "two", 1))
	tab.Wait(texts, "two 1")

	server.Load().Close()
	p.Write("src/App.vue", strings.Replace(p.Read("src/App.vue"), "two", "three", 1))
	restart()
	tab.Wait(texts, "three 0")
	tab.TakeErrors() // failed attempts to connect
}

func TestHotAutoImports(t *testing.T) {
	e := openEditor(t, `
-- esvue.json --
{ "vuetify": true }
-- src/App.vue --
<template><div id="app"><Other /><p>plain</p></div></template>
<script>import Other from './Other.vue'; export default { components: { Other } }</script>
-- src/Other.vue --
<template><v-spacer /></template>
`)
	e.expect("", "src/App.vue", "<p>plain</p>", "<v-spacer />", "document.querySelectorAll('.spacer').length", "2")
	e.expect("", "src/Other.vue", "<v-spacer />", "<v-spacer>+</v-spacer>", text, "+")
}
