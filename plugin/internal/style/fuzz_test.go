package style

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func isCleanCSS(code string) bool {
	result := api.Transform(code, api.TransformOptions{Loader: api.LoaderCSS})
	return len(result.Errors)+len(result.Warnings) == 0
}

func FuzzScope(f *testing.F) {
	for _, c := range selectorCases {
		f.Add(c[0] + " { top: 0 }")
	}
	for _, c := range sheetCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, rules := range []Scoping{{}, innermost} {
			out, _, err := rules.Scope(text(code), "ID")
			if err != nil || strings.Contains(code, `\`) { // an escape at the end of a token can take in what follows
				return
			}
			hasMarker := strings.Contains(code, "deep") || strings.Contains(code, "global") || strings.Contains(code, "slotted")
			if !hasMarker && isCleanCSS(code) && !isCleanCSS(out.Code) {
				t.Errorf("valid CSS %q became %q", code, out.Code)
			}
		}
	})
}

func FuzzModule(f *testing.F) {
	for _, c := range moduleCases {
		f.Add(c.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if _, exports, err := Module(text(code), moduleOptions("_m")); err == nil && exports == nil {
			t.Errorf("%q has no exports", code)
		}
		_, _, _ = Module(text(code), moduleOptions(""))
	})
}

func FuzzReplaceBindings(f *testing.F) {
	for _, c := range bindingCases {
		f.Add(c.code, c.lang)
	}
	f.Fuzz(func(t *testing.T, code, lang string) {
		out, bindings, err := ReplaceBindings(text(code), lang, func(string) string { return "p" })
		if err == nil && strings.Count(out.Code, "var(--p)") < len(bindings) {
			t.Errorf("%q became %q", code, out.Code)
		}
	})
}

func FuzzReferences(f *testing.F) {
	f.Add(`@import "a" layer(b) print; a { b: url( c\29 ) image-set("d" 1x) }`)
	f.Fuzz(func(t *testing.T, code string) {
		in, end := text(code), 0
		for _, r := range References(in) {
			if r.Start < end || r.End > len(in.Code) {
				t.Errorf("%+v is out of order in %q", r, code)
			}
			if end = r.End; r.Import {
				r.Conditions(in)
			}
		}
	})
}

// BenchmarkGrowth runs every pass on each shape at two sizes. Linear passes keep their MB/s.
func BenchmarkGrowth(b *testing.B) {
	shapes := []struct{ name, before, repeated, after string }{
		{"rules", "", ".card > .title:hover, #b { color: #333; margin: 0 auto 4px; transition: opacity .2s ease }\n", ""},
		{"selector", "", ".a >>> ", "b{}"},
		{"deep-list", "a :deep(", ".a,", "b){}"},
		{"nested-is", "", strings.Repeat(":is(", 200) + "a :deep(b)" + strings.Repeat(")", 200) + ",", "b{}"},
		{"animations", "@keyframes k{}a{animation:", "k 1s,", "k}"},
		{"composes", ".b{}", ".a{composes:b}", ""},
		{"bindings", "a{b:", "v-bind(a) url(b) ", "}"},
		{"conditions", "@import 'a' ", "layer ", ";"},
		{"quotes", "v-bind(a)", "'\n", ""},
		{"comments", "v-bind(a)", "/* ", ""},
	}
	for _, shape := range shapes {
		for _, size := range []int{100 << 10, 1000 << 10} {
			in := text(shape.before + strings.Repeat(shape.repeated, size/len(shape.repeated)) + shape.after)
			b.Run(fmt.Sprintf("%s/%dKiB", shape.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(in.Code)))
				for b.Loop() {
					_, _, _ = Scoping{}.Scope(in, "ID")
					_, _, _ = innermost.Scope(in, "ID")
					_, _, _ = Module(in, moduleOptions("_m"))
					_, _, _ = ReplaceBindings(in, "sass", bracketed)
					for _, r := range References(in) {
						if r.Import {
							r.Conditions(in)
						}
					}
				}
			})
		}
	}
}

func BenchmarkScope(b *testing.B) {
	in := text(strings.Repeat(".card > .title:hover,\n.card--wide .title {\n  color: rgba(0, 0, 0, .87);\n  margin: 0 auto 4px;\n  transition: opacity .2s ease;\n}\n", 20))
	b.SetBytes(int64(len(in.Code)))
	b.ReportAllocs()
	for b.Loop() {
		_, _, _ = Scoping{}.Scope(in, "1a2b3c4d")
	}
}
