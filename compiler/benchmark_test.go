package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/sfc"
)

func BenchmarkCompile(b *testing.B) {
	templates := allTemplates(b)
	for name, options := range map[string]compiler.Options{"with": {}, "module": {Module: true}, "server": {Module: true, Server: true}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(templates, ""))))
			b.ReportAllocs()
			for b.Loop() {
				for _, template := range templates {
					_, _ = compiler.Compile(template, options)
				}
			}
		})
	}
}

// BenchmarkGrowth splits and compiles each shape at 1x and 10x. Time and memory are linear if they grow tenfold.
func BenchmarkGrowth(b *testing.B) {
	repeat := func(before, unit, after string) func(int) string {
		return func(n int) string {
			var out strings.Builder
			for i := range n {
				out.WriteString(strings.ReplaceAll(unit, "N", fmt.Sprint(i)))
			}
			return before + out.String() + after
		}
	}
	nest := func(opener, closer string) func(int) string {
		return func(n int) string {
			return "<div>" + strings.Repeat(opener, n/101) + strings.Repeat(closer, n/101) + "</div>"
		}
	}
	for _, shape := range []struct {
		name string
		make func(n int) string
	}{
		{"siblings", repeat("<div>", `<p :a="b">c</p> `, "</div>")},
		{"attributes", repeat("<div", ` aN="b" :cN="d"`, "/>")},
		{"listeners", repeat("<div", ` @eN="f()" v-dN="g"`, "/>")},
		{"modifiers", repeat("<div @a", `.mN`, `="b"/>`)},
		{"interpolations", repeat("<p>", "&lt; {{ aN | f }}\n", "</p>")},
		{"filters", repeat("<p>{{ a", " | f(N)", " }}</p>")},
		{"slots", repeat("<x>", `<template #sN="p">{{ p }}</template>`, "</x>")},
		{"branches", repeat(`<div><p v-if="a"/>`, ` <p v-else-if="bN"/>`, "</div>")},
		{"expression", repeat(`<p :a="[`, `bN &amp; c,`, `]"/>`)},
		{"style", repeat(`<p style="`, `aN: 'b;`, `"/>`)},
		{"nesting", nest(`<x v-for="a in b" :key="a"><p v-if="a">`, "</p></x>")},
		{"nested slots", nest(`<x v-if="a"><template #b>`, "</template></x>")},
		{"unclosed braces", repeat("<p>", "{{ <b/>", "</p>")},
		{"braces closed once", repeat("<p>", "{{ <b/>", "}}</p>")},
		{"less-than signs", repeat("<p>", "< </", "</p>")},
		{"unclosed tags", repeat("<p>", "<a ", "</p>")},
		{"unclosed comments", repeat("<p>", "<!--", "</p>")},
		{"unclosed arguments", repeat("<p", " :[a", "/>")},
		{"stray end tags", repeat(strings.Repeat("<b>", 900), "</i>", strings.Repeat("</b>", 900))},
	} {
		for _, n := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				template := shape.make(n)
				file := "<template>" + template + "</template>"
				b.ReportAllocs()
				for b.Loop() {
					_, _ = sfc.Parse(file)
					_, _ = compiler.Compile(template, compiler.Options{Module: true})
				}
			})
		}
	}
}
