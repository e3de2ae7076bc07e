package style

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func moduleOptions(suffix string) ModuleOptions {
	return ModuleOptions{Suffix: suffix, Import: func(specifier string) (Exports, error) {
		if specifier != "./o.css" {
			return nil, errors.New("no such file")
		}
		return Exports{"x": "x_o y_o", "y": "y_o", "ink": "red"}, nil
	}}
}

var moduleCases = []struct {
	code, want string
	exports    Exports
}{
	{"a {}", "a {}", Exports{}},
	{`.a #b:not(.c)[d=".e"] { color: #fff }`, `.a_m #b_m:not(.c_m)[d=".e"] { color: #fff }`, Exports{"a": "a_m", "b": "b_m", "c": "c_m"}},
	{`.sm\:a {}`, `.sm\:a_m {}`, Exports{"sm:a": "sm:a_m"}},
	{":global(.a) .b :global .c :local(.d), .e {}", ".a .b_m .c .d_m, .e_m {}", Exports{"b": "b_m", "d": "d_m", "e": "e_m"}},
	{".a :global(.b, .c) {}", ".a_m :is(.b, .c) {}", Exports{"a": "a_m"}},
	{".a { :global { .b {} } .c {} }", ".a_m { & { .b {} } .c_m {} }", Exports{"a": "a_m", "c": "c_m"}},
	{"@scope (.a) to (.b) { p {} } @layer x.y {}", "@scope (.a_m) to (.b_m) { p {} } @layer x.y {}", Exports{"a": "a_m", "b": "b_m"}},
	{".a ::v-deep .b {}", ".a_m ::v-deep .b_m {}", Exports{"a": "a_m", "b": "b_m"}},
	{
		"p { animation: k 1s, g, global(k), elsewhere } @keyframes k { 0.5% {} } @keyframes :global(g) {}",
		"p { animation: k_m 1s, g, k, elsewhere } @keyframes k_m { 0.5% {} } @keyframes g {}",
		Exports{"k": "k_m"},
	},
	{
		".a, :local(.b) { composes: c global(g); top: 0 } .c { composes: x from './o.css'; composes: h i from global, a }",
		".a_m, .b_m { top: 0 } .c_m { }",
		Exports{"a": "a_m c_m x_o y_o h i g", "b": "b_m c_m x_o y_o h i a_m g", "c": "c_m x_o y_o h i a_m g"},
	},
	{
		"p { color: c; top: calc(two) } @value one: 1px; @value two one + one; @value o: './o.css'; @value ink as c, y from o; @value small: (width < one); @media small { .y {} }",
		"p { color: red; top: calc(1px + 1px) } @media (width < 1px) { .y_o {} }",
		Exports{"one": "1px", "two": "1px + 1px", "o": "'./o.css'", "c": "red", "y": "y_o", "small": "(width < 1px)"},
	},
	{":import('./o.css') { c: ink } :export { a-b: 1px\r\n c; 2x: 'q' } p { color: c }", "p { color: red }", Exports{"a-b": "1px red", "2x": "'q'"}},
}

func TestModule(t *testing.T) {
	for _, c := range moduleCases {
		out, exports, err := Module(text(c.code), moduleOptions("_m"))
		if got := squeeze(out.Code); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.code, got, err, c.want)
		}
		if diff := cmp.Diff(c.exports, exports); diff != "" {
			t.Errorf("%s: %s", c.code, diff)
		}
	}
}

func TestExportsOfAPlainSheet(t *testing.T) {
	out, exports, err := Module(text(".a { animation: k } :export { ink: #fff } @keyframes k {}"), moduleOptions(""))
	if want := ".a { animation: k } @keyframes k {}"; err != nil || squeeze(out.Code) != want || !cmp.Equal(exports, Exports{"ink": "#fff"}) {
		t.Errorf("got %q, %v, %v", out.Code, exports, err)
	}
	if _, exports, _ := Module(text("/* :export {} */"), moduleOptions("")); exports != nil {
		t.Errorf("a comment exports %v", exports)
	}
}

func TestModuleErrors(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "@value v%d: v%d v%[2]d;", i+1, i)
	}
	for code, want := range map[string]string{
		".a .b { composes: c }":             "a.css:1:8: composes works only in a rule whose selector is a single local class",
		".a { composes: b }":                `a.css:1:15: there is no class "b" in this style sheet to compose`,
		".a { composes: .b }":               "a.css:1:15: composes takes class names, without dots",
		".a { composes: b from './o.css' }": `a.css:1:15: './o.css' does not define "b"`,
		".a { composes: b from './n.css' }": "a.css:1:22: no such file",
		":export { a {} }":                  `a.css:1:10: expected "name: value"`,
		"@value;":                           "a.css:1:0: @value needs a name and a value",
		doubling.String():                   "the values and compositions expand past the limit of 32 MiB",
	} {
		if _, _, err := Module(text(code), moduleOptions("_m")); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", code, err, want)
		}
	}
}
