package sfc_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/sfc"
)

func ExampleParse() {
	descriptor, err := sfc.Parse("<template><p>Hi</p></template>\n<style lang=\"scss\" scoped>p { top: 0 }</style>")
	if err != nil {
		panic(err)
	}
	style := descriptor.Styles[0]
	fmt.Println(descriptor.Template.Content)
	fmt.Println(style.Lang(), style.Has("scoped"), style.Start, style.End)
	// Output:
	// <p>Hi</p>
	// scss true 57 69
}

func blocksOf(d *sfc.Descriptor) []*sfc.Block {
	blocks := slices.Concat([]*sfc.Block{d.Template, d.Script, d.ScriptSetup}, d.Styles, d.CustomBlocks)
	blocks = slices.DeleteFunc(blocks, func(b *sfc.Block) bool { return b == nil })
	slices.SortFunc(blocks, func(a, b *sfc.Block) int { return a.Start - b.Start })
	return blocks
}

// In each source, « and » enclose the content of a block.
var splits = map[string]string{
	"nested templates":         `<template>«<a><template v-if="x"><template/></template></a>»</template>`,
	"end tag in an attribute":  `<template>«<a b="</template>"><!-- </template> --></a>»</template>`,
	"end tag in a textarea":    `<template>«<textarea></template></textarea>»</template>`,
	"tags in interpolations":   `<template>«<a>{{ '</template>' }}{{ '<!--' }}</a>»</template><style>«»</style>`,
	"inner template left open": `<template>«<a><template></a>»</template><style>«a{}»</style>`,
	"other template language":  `<template lang="pug">«p(v-if="a <b") <!--»</template><script>«1»</script>`,
	"both scripts":             `<script>«a <b»</script ><script setup lang=ts>«'a'»</SCRIPT>`,
	"end tag in strings":       "<script>«f('</script>', \"<script></script>\", `${a}</script>`)»</script><style>«»</style>",
	"end tag after a comment":  `<script>«a // it's»</script><script setup>«'b'»</script>`,
	"unclosed string":          "<script>«'a»</script>\n<script setup>«'b'»</script>",
	"end tag in a CSS string":  "<style>«a{b:url(\"<svg><style>'</style>\")}\nc{d:'<style></style>'}»</style><style>«»</style>",
	"quotes around an end tag": `<style>«/* it's */»</style><style a='b'>«'»</style><script>«'»</script><style>«»</style>`,
	"longer tag name":          `<style>«/* </styles> */»</style>`,
	"markup in a custom block": `<docs>«List<T> <textarea> <script>»</docs><script>«1»</script>`,
	"custom block in itself":   `<docs>«<docs>a</docs><script>b</script>»</docs>`,
	"own tag as prose":         `<docs>«use <docs>»</docs><script>«1»</script><docs>«b»</docs>`,
	"no content":               `<style src="a.css"/>«»<hr>«»<script>«1»</script>`,
	"between blocks":           "\uFEFF<!-- <script> -->\r\nprose </p><style>«\r\n»</style>",
}

func TestSplits(t *testing.T) {
	for name, marked := range splits {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		descriptor, err := sfc.Parse(text)
		got := text
		for _, block := range slices.Backward(blocksOf(descriptor)) {
			got = got[:block.Start] + "«" + block.Content + "»" + got[block.End:]
		}
		if err != nil || got != marked {
			t.Errorf("%s:\n got %s (%v)\nwant %s", name, got, err, marked)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\n <template><p>":                     "2:1: this <template> block is never closed with </template>",
		"<script>'</script>'</script>\n<docs>": "2:0: this <docs> block is never closed with </docs>",
		"<template/>\n<template/>":             "2:0: a component can have only one <template> block; the first is on line 1",
		"<script setup>a</script><script>b</script>\n<script setup>c</script>\n<script>d</script>": "2:0: a component can have only one <script setup> block; the first is on line 1\n3:0: a component can have only one <script> block; the first is on line 1",
		"<style lang=\"scss>\n</style>": "1:11: unexpected = in the tag <style>; check its quotes",
		strings.Repeat(" ", 32<<20+1):   "1:0: the file is larger than the limit of 32 MiB",
	} {
		_, err := sfc.Parse(text)
		if list, ok := errors.AsType[sfc.Diagnostics](err); !ok || list.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAnEmptyScriptGivesWay(t *testing.T) {
	for _, text := range []string{"<script>\n</script><script>a</script>", "<script>a</script><script/>"} {
		if descriptor, err := sfc.Parse(text); err != nil || descriptor.Script.Content != "a" {
			t.Errorf("%q: got %+v, %v", text, descriptor.Script, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, marked := range splits {
		f.Add(marked)
	}
	f.Fuzz(func(t *testing.T, text string) {
		descriptor, _ := sfc.Parse(text)
		at := 0
		for _, block := range blocksOf(descriptor) {
			if block.TagStart < at || block.Content != text[block.Start:block.End] {
				t.Fatalf("after %d came %+v", at, block)
			}
			at = block.End
		}
	})
}

// BenchmarkGrowth shows linear time as equal MB/s at both sizes.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, before, unit, after string }{
		{"tags", "<template>", "<p a=b>{{ c < d }}</p>", "</template>"},
		{"inner templates", "<template>", "<template>", "</template>"},
		{"open raw text", "<template>", "<textarea>", "</template>"},
		{"open comments", "<template>", "<!--", "</template>"},
		{"open interpolations", "<template>", "{{ <b>", "}}</template>"},
		{"end tags in a script", "<script>", "'</script>'\n", "</script>"},
		{"empty scripts", "", "<script></script>", ""},
		{"scripts with backticks", "", "<script>`</script>", ""},
		{"end tags in a style", "<style>", "'</style>'", "</style>"},
		{"quotes in a style", "<style>'</style>", `"`, ""},
		{"tags in a custom block", "<docs>", "<docs></docs>", "</docs>"},
		{"attributes", "<docs", " :[a]", "/>"},
	} {
		for _, n := range []int{5_000, 50_000} {
			text := shape.before + strings.Repeat(shape.unit, n) + shape.after
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					_, _ = sfc.Parse(text)
				}
			})
		}
	}
}
