//go:build integration

package plugin_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// The files in docs/testing.md, as they stand there, let the real runners test a component.
func TestJestAndVitestLoadComponents(t *testing.T) {
	t.Parallel()
	const body = `
test('renders', async () => expect(await renderToString(createSSRApp(Card, { n: 2 }))).toMatch(/^<p class="\w[^"]*" data-v-\w+>4 <b data-v-\w+>inner/))
test('an exception has its line', () => {
  try { fail() } catch (error) { expect(error.stack).toContain('Card.vue:4') }
  expect.assertions(1)
})`
	p := testkit.NewProject(t, testkit.Files{
		"package.json": "{}",
		"Card.vue": `<template><p :class="$style.card">{{ n * 2 }} <Inner/></p></template>
<script lang="ts">
export function fail(): never {
  throw new Error('failed')
}
</script>
<script setup lang="ts">import Inner from './Inner.vue'; defineProps<{ n: number }>()</script>
<style scoped module>.card { top: 0 }</style>`,
		"Inner.vue": "<template><b>inner</b></template>",
		"for-jest.test.js": `const { createSSRApp } = require('vue'), { renderToString } = require('vue/server-renderer')
const { default: Card, fail } = require('./Card.vue')` + body,
		"for-vitest.test.mjs": `import { expect, test } from 'vitest'
import { createSSRApp } from 'vue'
import { renderToString } from 'vue/server-renderer'
import Card, { fail } from './Card.vue'` + body,
	}).LinkVue3("3.5")
	page, err := os.ReadFile(testkit.RepoPath("docs/testing.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```js\n// (\\S+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		p.Write(block[1], block[2])
	}

	run := func(dir string, command ...string) {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "PATH="+p.Path("bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	run(testkit.RepoPath("."), "go", "build", "-o", p.Path("bin")+"/", "./cmd/bundle")
	run(p.Dir, "node", "node_modules/jest/bin/jest.js", "--cacheDirectory", p.Path("cache"), "for-jest")
	run(p.Dir, "node", "node_modules/vitest/vitest.mjs", "run", "for-vitest")
}
