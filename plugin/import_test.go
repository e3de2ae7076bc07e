//go:build integration

package plugin_test

import (
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func TestImportsWithoutAnExtension(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import Vue from 'vue'
import Card from './Card'
import card from './card'
import lazy from './lazy'
const again = () => import('./dir')
new Vue({ render: h => h('p', [h(Card), card, h(lazy), h(again)]) }).$mount('#app')
-- Card.vue --
<template><b>component </b></template>
-- card.js --
export default 'script '
-- lazy.ts --
type Loader = () => Promise<typeof import('./dir')>
export default (() => import('./dir')) as Loader
-- dir/index.js --
export { default } from './Inner.vue'
-- dir/Inner.vue --
<template><i>lazy </i></template>
`)).LinkPackages("vue")
	tab := openBuild(t, p, entryBuild("main.js", plugin.Options{Mode: "development"}), `<div id="app"></div>`)
	tab.Wait(`document.querySelector('p').textContent.trim()`, "component script lazy lazy")
}
