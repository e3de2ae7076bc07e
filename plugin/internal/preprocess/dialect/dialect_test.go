package dialect

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/source"
)

func TestPrepare(t *testing.T) {
	short := strings.NewReplacer(".esvue-deep-arrows", "A", ".esvue-deep-slashes", "S")
	for _, c := range []struct{ lang, in, want string }{
		{"scss", ".a>>>.b, .c /deep/ .d {}", ".a A .b, .c S .d {}"},
		{"sass", ".a\n  >>>\n    .b", ".a\n  A\n    .b"},
		{"scss", "/* it's */ >>> a {} // it's\n>>> b {}", "/* it's */ A a {} // it's\nA b {}"},
		{"sass", "/* open\n>>> a\n/* b */", "/* open\nA a\n/* b */"},
		{"scss", `a { b: url(//x/deep/y) "\">>>" } >>> c {}`, `a { b: url(//x/deep/y) "\">>>" } A c {}`},
		{"scss", "// a\r>>> b {}", "// a\rA b {}"},
		{"sass", "// a\r\n  >>> b\r>>> c", "// a\r\n  >>> b\rA c"},
		{"sass", "@import a/deep/b\n/deep/ c", "@import a/deep/b\nS c"},
		{"less", "@a: `1 >>> 2`; @warn : red; @warning: red;", ""},
		{"scss", `@warn "a"; $b: "@warn ";`, `@debug "a"; $b: "@warn ";`},
		{"less", "// caf\xe9\na {}", "// caf?\na {}"},
	} {
		if c.want == "" {
			c.want = c.in
		}
		if got, err := Prepare(source.Text{Code: c.in}, c.lang); err != nil || short.Replace(got.Code) != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.in, got.Code, err, c.want)
		}
	}
}

func TestCheckSass2(t *testing.T) {
	sources := func() []string { return []string{"a { b: $a/4 calc($a / 2) #{$a}/9 $a/1.5 } // $a/9"} }
	for _, declaration := range []string{
		"width: 10px / 2", "margin: 0 -1em / 2", "transform: translate(4px / 2)", "border-radius: 10px / 2", "grid-gap: 4px / 2",
		"color: darken(red, 10%)", "border: 1px solid rgba(lighten(red, 1%), 0.5)", "color: saturate(red, 1%)",
		"grid-template-columns: 10px / 2 1fr", "clip-path: inset(10px / 2)", "background-image: linear-gradient(red 4px / 2, blue)",
		"font: 20px / 4 a", "--a: 20px / 4", "width: var(--a, 20px / 4)", "aspect-ratio: 2 / 4", "@media (min-width: 10px / 2) {}",
	} {
		if CheckSass2(source.Text{Code: "a { " + declaration + " }"}, sources) == nil {
			t.Errorf("%q passes", declaration)
		}
	}
	const fine = `@media (aspect-ratio: 16 / 9) { a { font: 12px / 1.5 a; grid-area: 1 / 2; aspect-ratio: 16 / 9; border-radius: 1px / 2px;
		background: 0 0 / 50% url(a/1/2); width: calc((1px + 2%) / 2); color: rgb(0 0 0 / 50%); filter: saturate(2); content: "1 / 2"; --a: 1 / 2 } }`
	if err := CheckSass2(source.Text{Code: fine}, sources); err != nil {
		t.Error(err)
	}
}

// Apart from spaces, Restore undoes Prepare.
func FuzzPrepare(f *testing.F) {
	f.Add(".a>>>.b /deep/ c { d: url(/deep/) '>>>' } /* >>> */ @import a/deep/b\n\\")
	f.Fuzz(func(t *testing.T, code string) {
		text := source.NewFile("a", code).Text()
		_ = CheckSass2(text, func() []string { return []string{code} })
		MayUseDefinitions(code, "sass")
		prepared, err := Prepare(text, "less")
		if (err == nil) != utf8.ValidString(prepared.Code) {
			t.Fatalf("%q gives %q, %v", code, prepared.Code, err)
		}
		squeeze := func(s string) string { return strings.ReplaceAll(s, " ", "") }
		if got := Restore(prepared).Code; utf8.ValidString(code) && !strings.Contains(code, "esvue-deep") && squeeze(got) != squeeze(text.Code) {
			t.Fatalf("%q comes back as %q", code, got)
		}
	})
}

func TestMayUseDefinitions(t *testing.T) {
	for code, want := range map[string]bool{
		"@media (min-width: 1px) { a + b:not(c) { d: rgba(0, 0, 0, .5) '$' } } // $a": false,
		"a { b: $c }": true, "a { @include b }": true, "a { b: size(1) }": true, `a { b: "#{$c}" }`: true, "@import 'a';": true,
	} {
		if got := MayUseDefinitions(code, "scss"); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
	if !MayUseDefinitions("a\n  +mixin", "sass") {
		t.Error("+mixin is an include")
	}
}
