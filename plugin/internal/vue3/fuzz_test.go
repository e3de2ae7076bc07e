package vue3

import (
	"errors"
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

type noFiles struct{}

func (noFiles) Source(string) (*source.File, error)        { return nil, errors.ErrUnsupported }
func (noFiles) Types(string, string) (*source.File, error) { return nil, errors.ErrUnsupported }
func (noFiles) Template(text source.Text, _, _ string) (source.Text, error) {
	return text, nil
}

// Any file gives a main module that maps to it, or errors that lie within it.
func FuzzCompile(f *testing.F) {
	for mode, seed := range []string{
		`<script setup lang="ts">import A from './A.vue'; const { a = 1 } = defineProps<{ a?: number }>()</script><template><A v-model="b" #c="{ d }">{{ a as any }}</A></template>`,
		`<template><img src="./a.png" v-for="a in b" :key="a"></template><script>export default { props: ['b'] }</script><style scoped module>.a { top: v-bind("b.c") }</style>`,
		"<script>export const a = 1</script>\r\n<script setup>let b = await c()</script><template>\r\n<p @click=\"b++\"/></template><style>a { b: v-bind(b) }</style><i18n>{}</i18n>",
		`<template lang="pug">  p a</template><script src="./a.js"/><style vars>a {}</style>`,
	} {
		f.Add(seed, uint8(mode))
		f.Add(seed, ^uint8(mode))
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		config := &component.Config{
			Target: new(Target), Production: mode&1 != 0, Server: mode&2 != 0, KeepLines: mode&4 != 0, ShadowMode: mode&8 != 0,
			HandlesBlock: func(string) bool { return true },
		}
		if mode&16 != 0 {
			config.ClientGlobal = "hot"
		}
		file := source.NewFile("/A.vue", text)
		c := component.Compile(file, "A.vue", config, noFiles{})
		for _, d := range c.Errors {
			if d.Path != file.Path || d.Line < 1 || d.Start > d.End || d.End > len(file.Content) {
				t.Errorf("%+v has no place in the file", d)
			}
		}
		if _, fails := c.Imports[component.Part{Kind: component.ErrorsPart}.Request()]; fails != (len(c.Errors) > 0) {
			t.Errorf("the errors are %v, but the main module is:\n%s", c.Errors, c.Main.Code.Code)
		}
		c.Main.Code.SourceMap(func(*source.File) string { return "" }, false)
	})
}
