package vue3_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler/vue3"
)

func BenchmarkCompile(b *testing.B) {
	var templates []string
	for _, template := range readArchive(b, "testdata/templates.txtar") {
		templates = append(templates, string(template.Data))
	}
	for name, options := range readVariants(b) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(templates, ""))))
			b.ReportAllocs()
			for b.Loop() {
				for _, template := range templates {
					_, _ = vue3.Compile(template, options)
				}
			}
		})
	}
}

// BenchmarkGrowth compiles each shape at 1x and 10x. Time and memory are linear if they grow tenfold.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, before, unit, after string }{
		{"siblings", "<div>", `<p :a="b">c</p> `, "</div>"},
		{"static siblings", "<div>", `<p id="a">{{ N }}</p>`, "</div>"},
		{"components", "<div>", `<x-N v-dN/>`, "</div>"},
		{"modifiers", "<div @keyup", `.mN`, `="b"/>`},
		{"interpolations", "<p>", "&lt; {{ aN }}\n", "</p>"},
		{"comments", "<p>", "a<!---->", "</p>"},
		{"slots", "<x>", `<template #sN="p">{{ p }}</template>a`, "</x>"},
		{"outlets", "<Transition>", `<slot/><p v-if="a"/>`, "</Transition>"},
		{"branches", `<p v-if="a"/>`, ` <p v-else-if="bN" key="N"/>`, ""},
		{"expression", `<p :a="[`, `bN &amp; c,`, `]"/>`},
		{"statements", `<p @a="`, `draft = N;`, `"/>`},
		{"style", `<p style="`, `aN: 'b;(/*`, `"/>`},
		{"srcset", `<img srcset="`, `./N.png Nw,`, `"/>`},
		{"unclosed braces", "<p>", "{ <b/>", "</p>"},
		{"less-than signs", "<p>", "< {{ a <b }}", "</p>"},
		{"ampersands", "<p>", "&aN&", "</p>"},
		{"stray end tags", strings.Repeat("<b>", 900), "</i>", strings.Repeat("</b>", 900)},
	} {
		for _, n := range []int{5_000, 50_000} {
			var template strings.Builder
			for i := range n {
				template.WriteString(strings.ReplaceAll(shape.unit, "N", strconv.Itoa(i)))
			}
			for _, variant := range []string{"inline", "server"} {
				options := readVariants(b)[variant]
				b.Run(fmt.Sprint(shape.name, "/", variant, "/", n), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						_, _ = vue3.Compile(shape.before+template.String()+shape.after, options)
					}
				})
			}
		}
	}
}
