package js_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/js"
)

func TestLongCodeIsNotTakenForDeep(t *testing.T) {
	for _, c := range [][3]string{
		{"f(", "'(' + ", "1)"}, {"", "a = !b\n", ""}, {"", "if (a) {}", ""}, {"[", "-1,", "]"},
		{"f(<p>", "<b a={1}/>{c}", "</p>)"}, {"type A = ", "\n| 'a'", ""}, {"switch (a) {", "case 1:", "}"},
		{"[", "f(a < b),", "]"}, {"", "if (a < b) c\n", ""}, {"", "let a: B<C> = d < e\n", ""},
	} {
		if fault := js.CheckNesting(c[0]+strings.Repeat(c[1], 60_000)+c[2], js.TS|js.JSX); fault != nil {
			t.Errorf("%q: %v", c, fault)
		}
	}
}

func TestComparisonsThatCouldBeNestedTypesAreBounded(t *testing.T) {
	code := "[" + strings.Repeat("a < b, ", 1001) + "]"
	if js.CheckNesting(code, js.TS) == nil || js.CheckNesting(code, 0) != nil {
		t.Errorf("as TypeScript: %v; as JavaScript: %v", js.CheckNesting(code, js.TS), js.CheckNesting(code, 0))
	}
}
