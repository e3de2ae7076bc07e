//go:build integration

package app_test

import (
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// addOne is a WebAssembly module whose export next(n) returns step(n), which it imports from "./step.js".
const addOne = "\x00asm\x01\x00\x00\x00" + "\x01\x06\x01\x60\x01\x7f\x01\x7f" + "\x02\x12\x01\x09./step.js\x04step\x00\x00" +
	"\x03\x02\x01\x00" + "\x07\x08\x01\x04next\x00\x01" + "\x0a\x08\x01\x06\x00\x20\x00\x10\x00\x0b"

func TestWebAssembly(t *testing.T) {
	t.Parallel()
	tab := openBuild(t, testkit.NewProject(t, testkit.Files{
		"package.json":  `{"devDependencies": {"vite": "^8.0.0"}}`,
		"src/next.wasm": addOne,
		"src/step.js":   "export const step = n => n + 1",
		"src/main.js": `import { next } from './next.wasm'
import init from './next.wasm?init'
init({ './step.js': { step: n => n * 10 } }).then(instance => { document.title = [next(1), instance.exports.next(1)] })`,
	}).LinkPackages())
	tab.Wait("document.title", "2,10")
}

func TestPluginsThatNeedNoNode(t *testing.T) {
	t.Parallel()
	tab := openBuild(t, testkit.NewProject(t, testkit.Txtar(`
-- package.json --
{ "dependencies": { "vue": "^3.5.0" }, "devDependencies": { "vite": "^8.0.0" } }
-- esvue.json --
{ "svgComponent": "*", "svgSprite": { "dir": "src/icons", "symbolId": "i-[dir]-[name]" }, "i18n": { "include": ["src/locales/**"] } }
-- src/icons/dot.svg --
<svg viewBox="0 0 1 1"><circle r="1" stroke="red"/></svg>
-- src/icons/ui/box.svg --
<svg viewBox="0 0 2 2"/>
-- src/logo.svg --
<?xml version="1.0"?>
<svg class="logo" viewBox="0 0 3 3"><rect width="1" height="1"/></svg>
-- src/locales/en.yaml --
menu:
  open: Open {name}
-- src/locales/more/en.json5 --
{ menu: { shut: 'Shut' } } // JSON5
-- src/App.vue --
<script setup>import Logo from './logo.svg'</script>
<template><Logo class="big" /><p>{{ $t('menu.open', { name: 'it' }) }}, {{ $t('menu.shut') }}</p></template>
-- src/main.js --
import messages from '@intlify/unplugin-vue-i18n/messages'
import names from 'virtual:svg-icons-names'
import 'virtual:svg-icons-register'
import { createApp } from 'vue'
import { createI18n } from 'vue-i18n'
import App from './App.vue'

createApp(App).use(createI18n({ legacy: false, locale: 'en', messages })).mount('#app')
document.title = names
`)).LinkPackagesOf("testdata/vue3"))
	tab.WaitText("p", "Open it, Shut")
	tab.Wait("document.title", "i-dot,i-ui-box")
	tab.Wait("document.querySelector('symbol#i-dot circle').getAttribute('stroke')", "currentColor")
	tab.Wait("document.querySelector('svg.logo.big rect').parentNode.getAttribute('viewBox')", "0 0 3 3")
}
