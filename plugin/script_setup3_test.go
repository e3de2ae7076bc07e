//go:build integration

package plugin_test

import (
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func TestVue3SetupKeepsItsPropsAndInstance(t *testing.T) {
	onEachVue3(t, `
-- App.vue --
<script setup>
import { ref } from 'vue'
import Child from './Child.vue'
const size = ref(5)
</script>
<template><button @click="size = undefined" /><Suspense><Child :size="size" tone="t" /></Suspense></template>
-- Child.vue --
<script setup lang="ts">
import { computed, onMounted, ref } from 'vue'
const { size = 2, format = (n: number) => '#' + n, ...rest } = defineProps<{ size?: number, format?: string | Function, tone: string }>()
const log = ref<string[]>([]), label = computed(() => format(size))
log.value.push(await Promise.resolve('awaited'))
onMounted(() => log.value.push('first hook'))
for await (const page of [Promise.resolve('a'), 'b']) log.value.push(await page)
await null
onMounted(() => log.value.push('second hook'))
</script>
<template><p>{{ label }} {{ rest.tone }} {{ log.join() }}</p></template>
`, func(t *testing.T, p *testkit.Project, options plugin.Options) {
		got := p.Vue3Component("App.vue", withPlugin(options)).Mount(`
			await new Promise(resolve => setTimeout(resolve))
			const before = $('p').textContent
			await click('button')
			return before + ' | ' + $('p').textContent`)
		const log = " t awaited,a,b,first hook,second hook"
		if want := "#5" + log + " | #2" + log; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestVue3TypesResolveAsInTypeScript(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- tsconfig.json --
{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
-- tsconfig.app.json --
{ "include": ["**/*"], "compilerOptions": { "paths": { "@/*": ["./missing/*", "./src/*"] } } }
-- App.vue --
<script setup lang="ts">
import type { Own } from '@/flag'
import type { Sibling } from './packages/ui/index'
import type { Wild } from 'kit/parts/wild'
import type { Built } from 'kit/Built.vue'
import type { Plain } from 'plain'
import type { Typed } from '@scope/untyped'
import type { Versioned } from 'versioned/part'
const props = defineProps<Own & Sibling & Wild & Built & Plain & Typed & Versioned>()
</script>
<template><p>{{ Object.entries(props).join(' ') }}</p></template>
-- src/flag.d.ts --
export interface Own { own?: boolean }
-- packages/ui/tsconfig.json --
{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["lib/*"] } } }
-- packages/ui/index.ts --
export type { Sibling } from '@/flag'
-- packages/ui/lib/flag.ts --
export interface Sibling { sibling?: boolean }
-- node_modules/kit/package.json --
{ "exports": { "./*": "./dist/*", "./parts/*": { "import": { "types": "./types/*.d.mts" } } } }
-- node_modules/kit/types/wild.d.mts --
export interface Wild { wild?: boolean }
-- node_modules/kit/dist/Built.vue --
<script setup></script>
-- node_modules/kit/dist/Built.d.vue.ts --
export interface Built { built?: boolean }
-- node_modules/plain/package.json --
{ "main": "lib/main.js" }
-- node_modules/plain/lib/main.d.ts --
export interface Plain { plain?: boolean }
-- node_modules/@types/scope__untyped/index.d.ts --
export interface Typed { typed?: boolean }
-- node_modules/versioned/package.json --
{ "typesVersions": { "<4": { "*": ["old/*"] }, "*": { "*": ["absent/*", "dist/*"] } } }
-- node_modules/versioned/dist/part.d.ts --
export interface Versioned { versioned?: boolean }
`)).LinkVue3("3.5")
	const want = "<p>own,false sibling,false wild,false built,false plain,false typed,false versioned,false</p>"
	if got := p.Vue3Component("App.vue", withPlugin(plugin.Options{})).Render(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
