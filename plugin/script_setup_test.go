//go:build integration

package plugin_test

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

// checkMounted mounts App.vue, built in each mode, and compares what steps return with want.
func checkMounted(t *testing.T, files, steps, want string) {
	t.Helper()
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(files)).LinkPackages("vue", "vue-class-component", "vue-property-decorator")
	for _, mode := range []string{"development", "production"} {
		options := api.BuildOptions{Plugins: []api.Plugin{plugin.New(plugin.Options{Mode: mode})}}
		if got := p.Component("App.vue", options).Mount(steps); got != want {
			t.Errorf("in %s\n got %s\nwant %s", mode, got, want)
		}
	}
}

func TestScriptSetupBindings(t *testing.T) {
	checkMounted(t, `
-- App.vue --
<template>
  <div><my-child ref="child" v-mark label="a" @done="plain = $event; bump()" /><i ref="element">{{ plain }} {{ total }} {{ shared }}</i><b>{{ seen }}</b></div>
</template>
<script setup>
import { ref, onMounted } from 'vue'
const child = ref(), seen = ref('')
let plain = 0, element
const vMark = { bind: el => el.setAttribute('marked', '') }
import MyChild from './Child.vue'
import { total, bump } from './counter'
onMounted(() => { seen.value = [child.value.answer, child.value.hidden, child.value.$options.name, element.tagName].join() })
</script>
<script>
const shared = 'shared'
export default { created() { this.note = 'from the plain script' } }
</script>
-- Child.vue --
<template><button @click="emit('done', 7)">{{ label }}{{ props.label }}</button></template>
<script setup>
defineOptions({ name: 'Named' })
const props = defineProps({ label: String }), emit = defineEmits(['done'])
const hidden = 1
defineExpose({ answer: 42 })
</script>
-- counter.js --
export let total = 0
export const bump = () => total++
`, `await click('button'); vm.$forceUpdate(); await tick(); return html() + vm.note`,
		`<div><button marked="">aa</button><i>7 1 shared</i><b>42,,Named,I</b></div>from the plain script`)
}

func TestScriptSetupPropsFromTypes(t *testing.T) {
	checkMounted(t, `
-- tsconfig.json --
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
-- App.vue --
<template><Field flag :loose="new Date(0)" :owner="null" other="x" /></template>
<script setup lang="ts">
import Field from './Field.vue'
</script>
-- Field.vue --
<template><p>{{ [flag, absent, size, format(1), items.length, owner === null, typeof loose].join() }}</p></template>
<script lang="ts">
import Vue from 'vue'
export default Vue.extend({ name: 'Field', inheritAttrs: false })
</script>
<script setup lang="ts">
import { Sized } from 'kit'
import type { Base } from '@/types'
interface Props extends Omit<Base, 'other'>, Partial<Sized> {
  format?: (n: number) => string
  items?: string[]
  owner: string | null
  loose?: boolean | ReturnType<typeof Date>
}
withDefaults(defineProps<Props>(), { size: 'm', format: (n: number) => '#' + n, items: () => ['a'] })
</script>
-- types/index.ts --
export * from './base.js'
-- types/base.ts --
type Switch = boolean
export interface Base { flag?: Switch; absent?: Switch; other: number }
-- node_modules/kit/package.json --
{ "name": "kit", "types": "lib/kit.d.ts" }
-- node_modules/kit/lib/kit.d.ts --
export declare type Sized = { size: 's' | 'm' }
`, ``, `<p>true,false,m,#1,1,true,object</p>`)
}

func TestScriptSetupFollowsAnEditedType(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{
		"App.vue":  "<script setup lang=\"ts\">\nimport type { P } from './props'\ndefineProps<P>()\n</script>",
		"props.ts": "export interface P { before: string }",
	})
	build, err := api.Context(p.Options(api.BuildOptions{EntryPoints: []string{"App.vue"}, External: []string{"vue"}, Plugins: []api.Plugin{plugin.New(plugin.Options{})}}))
	if err != nil {
		t.Fatal(err)
	}
	defer build.Dispose()
	p.Output(build.Rebuild())
	p.Write("props.ts", "export interface P { afterwards: string }")
	if code := p.Output(build.Rebuild()).File(".js"); !strings.Contains(code, `"afterwards"`) || strings.Contains(code, `"before"`) {
		t.Errorf("the props are stale:\n%s", code)
	}
}

func TestScriptErrorsPointAtTheirPlace(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"<script setup>\nconst a = 1\ndefineProps({ b: { default: ‸a } })":            "cannot use a",
		"<script setup>\ndefineProps({\n  a: String,\n})\nconst b = 1 +‸;":            "Unexpected",
		"<script setup>\ndefineProps({\n  a: String ‸Number,\n})":                     "Expected",
		"<script setup>\nf()\nimport a from ‸'./absent'\na()":                         "Could not resolve",
		"<script>\nexport default { render() { return <p>\n<b>‸</p> } }":              "expected </b>",
		"<script>\nexport default { render() { return <p\n  a={1 +‸;}>é</p> } }":      "Unexpected",
		"<script>\nimport a from ‸'./absent'\nexport default @a class { @a() b = 1 }": "Could not resolve",
	} {
		before, after, _ := strings.Cut("<template><p>é</p></template>\n"+script+"\n</script>", "‸")
		p := testkit.NewProject(t, testkit.Files{"App.vue": before + after})
		errors := api.Build(p.Options(api.BuildOptions{EntryPoints: []string{"App.vue"}, External: []string{"vue"}, Plugins: []api.Plugin{plugin.New(plugin.Options{})}})).Errors
		line, column := strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")-1
		if len(errors) != 1 || !strings.Contains(errors[0].Text, want) || errors[0].Location.Line != line || errors[0].Location.Column != column {
			t.Errorf("%s\nwant %q at %d:%d, got\n%s", script, want, line, column, api.FormatMessages(errors, api.FormatMessagesOptions{}))
		}
	}
}

func TestClassComponentsInJavaScript(t *testing.T) {
	checkMounted(t, `
-- App.vue --
<template><div><Badge :count="count" @bump="count++" />{{ log }}</div></template>
<script>
import { Component, Vue, Watch } from 'vue-property-decorator'
import Badge from './badge'

@Component({ components: { Badge } })
export default class App extends Vue {
  count = 1
  log = ''
  @Watch('count') changed(now, before) { this.log = before + '>' + now }
}
</script>
-- badge.js --
import { Component, Emit, Prop, Vue } from 'vue-property-decorator'

export default @Component class extends Vue {
  @Prop(Number) count
  @Prop({ default: 'x' }) unit
  @Emit() bump() {}
  render() { return <b onClick={this.bump}>{this.count}{this.unit}</b> }
}
`, `await click('b')`, `<div><b>2x</b>1&gt;2</div>`)
}
