//go:build integration

package plugin_test

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func TestJSXInEveryKindOfScript(t *testing.T) {
	checkMounted(t, `
-- App.vue --
<script>
import A from './a'
import B from './b'
import C from './c'
import D from './D.vue'
export default { render() { return <div><A /><B n={2} /><C /><D /></div> } }
</script>
-- a.js --
export default { methods: { part() { return <i>a</i> } }, render() { return this.part() } }
-- b.jsx --
export default ({ props }) => <i>b{props.n}</i>
-- c.tsx --
import { defineComponent, ref } from 'vue'
const first = <T,>(list: T[]): T => list[0]
export default defineComponent({
  setup() {
    const made = ref<unknown>()
    // No instance is current in a handler.
    return () => <i id="c" onClick={() => { made.value = <u>{first<string>(['c'])}</u> }}>{made.value}</i>
  },
})
-- D.vue --
<template><p><Row :n="4" /><Slider /></p></template>
<script setup lang="tsx">
import { reactive } from 'vue'
const Row = ({ props }: { props: { n: number } }) => <>{props.n}<br /></>
const form = reactive({ level: 1 })
const Slider = { render: () => <label><input type="range" vModel_number={form.level} />{form.level + 1}</label> }
</script>
`, `await click('#c'); await type('input', '5')`,
		`<div><i>a</i><i>b2</i><i id="c"><u>c</u></i><p>4<br><label><input type="range">6</label></p></div>`)
}

func TestJSXOfOtherLibrariesIsLeftToEsbuild(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{
		"main.jsx": "import A from './A.vue'\nconsole.log(A, <a b='1' />)",
		"A.vue":    "<script lang='jsx'>export default { render: h => <c d='2' /> }</script>",
	})
	code := p.Build(api.BuildOptions{
		EntryPoints: []string{"main.jsx"}, External: []string{"vue"}, JSXFactory: "make", Plugins: []api.Plugin{plugin.New(plugin.Options{})},
	}).File(".js")
	for _, want := range []string{`make("a", { b: "1" })`, `h("c", { attrs: { "d": "2" } })`} {
		if !strings.Contains(code, want) {
			t.Errorf("no %s in\n%s", want, code)
		}
	}
}
