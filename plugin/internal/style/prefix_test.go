package style

import (
	"maps"
	"testing"
)

func TestPrefixes(t *testing.T) {
	t.Parallel()
	p := NewPrefixer(Browsers{Firefox: 78, Safari: 14})
	for code, want := range map[string]string{
		"a { width: fit-content !important }":                "a { width: -moz-fit-content !important;width: fit-content !important }",
		"a { width: -moz-fit-content; width: fit-content }":  "",
		"a { align-items: stretch; --width: fit-content }":   "",
		"a { text-decoration: none !important }":             "",
		"a { text-decoration: underline red }":               "a { -webkit-text-decoration: underline red;text-decoration: underline red }",
		"a:autofill, b { width: fit-content }":               "a:-webkit-autofill, b{ width: -moz-fit-content;width: fit-content }a:autofill, b { width: -moz-fit-content;width: fit-content }",
		"a:-webkit-autofill { top: 1px } a:autofill { }":     "",
		"a:read-only { cursor: grab }":                       "", // these browsers are too new
		"@media print, (min-resolution: 144dpi) { }":         "@media print, (-webkit-min-device-pixel-ratio: 1.5), (min-resolution: 144dpi) { }",
		"a { content: 'width: fit-content' } b { width: ( }": "",
	} {
		if want == "" {
			want = code
		}
		if got := p.Add(text(code)).Code; got != want {
			t.Errorf("%s gives\n%s, want\n%s", code, got, want)
		}
	}
}

func TestHoistImports(t *testing.T) {
	t.Parallel()
	got := HoistImports(text(`@layer a; @import "a"; p {} @import "b" print; @media x { @import "c"; } @import "d"`)).Code
	if want := `@layer a; @import "a"; @import "b" print;@import "d";p {}  @media x { @import "c"; } `; got != want {
		t.Errorf("got %s", got)
	}
}

func TestExportsAreSpelled(t *testing.T) {
	t.Parallel()
	exports := Exports{"two-part": "a", "Block__item-x": "b", "oneWord": "c", "one-word": "d"}
	for convention, want := range map[string]Exports{
		"":              exports,
		"camelCaseOnly": {"twoPart": "a", "blockItemX": "b", "oneWord": "c"},
		"dashesOnly":    {"twoPart": "a", "Block__itemX": "b", "oneWord": "c"},
		"dashes":        {"twoPart": "a", "two-part": "a", "Block__itemX": "b", "Block__item-x": "b", "oneWord": "c", "one-word": "d"},
	} {
		if got := exports.Spelled(convention); !maps.Equal(got, want) {
			t.Errorf("%q gives %v", convention, got)
		}
	}
}

func FuzzPrefixesAndImports(f *testing.F) {
	f.Add(`@charset "x"; a:autofill { width: stretch } @import "a"; @media (min-resolution: 2x) {} /*# sourceMappingURL=a */`)
	p := NewPrefixer(Browsers{Chrome: 64, Firefox: 67, Safari: 11})
	f.Fuzz(func(t *testing.T, code string) {
		in := text(code)
		for _, out := range []string{p.Add(in).Code, HoistImports(in).Code} {
			if len(out) < len(in.Code) {
				t.Errorf("%q shrank to %q", code, out)
			}
		}
		Detached(in)
	})
}
