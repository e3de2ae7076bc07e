package style

import (
	"strings"
	"testing"
)

func bracketed(expression string) string { return "<" + expression + ">" }

var bindingCases = []struct{ lang, code, want string }{
	{"css", "a{b:v-bind(x) v-bind ( 'x.y' )}", "a{b:var(--<x>) var(--<x.y>)}"},
	{"css", `b:v-bind("f(a, ')') + 1")`, "b:var(--<f(a, ')') + 1>)"},
	{"css", "b:v-bind((a + 1) * 2)", "b:var(--<(a + 1) * 2>)"},
	{"css", "b:v-bind('a' + b + 'c')", "b:var(--<'a' + b + 'c'>)"},
	{"css", "b:v-bind(`${a})`)", "b:var(--<`${a})`>)"},
	{"css", `b:v-bind("a + \"px\"")`, `b:var(--<a + "px">)`},
	{"css", "b:v-bind(前)", "b:var(--<前>)"},
	{"css", `/* v-bind(a) */ content:"v-bind(b)" my-v-bind(c) v-bind`, ""},
	{"css", "a // v-bind(b)", "a // var(--<b>)"},
	{"scss", "// it's v-bind(a)\r\nb: v-bind(c) // v-bind(d)", "// it's v-bind(a)\r\nb: var(--<c>) // v-bind(d)"},
	{"scss", "b: url(//x/*.png) v-bind(c)", "b: url(//x/*.png) var(--<c>)"},
	{"scss", `b: url("//x)") v-bind(c)`, `b: url("//x)") var(--<c>)`},
	{"scss", `b: #{"v-bind(a)"} unquote("v-bind(b)") quote("v-bind(c)")`, `b: #{"var(--<a>)"} unquote("var(--<b>)") quote("v-bind(c)")`},
	{"less", `b: ~"calc(1px + v-bind('a.b'))" v-bind(c) "v-bind(d)"`, `b: ~"calc(1px + var(--<a.b>))" var(--<c>) "v-bind(d)"`},
	{"sass", "a\n  /* v-bind(a)\n\n    v-bind(b)\n  c: v-bind(c)", "a\n  /* v-bind(a)\n\n    v-bind(b)\n  c: var(--<c>)"},
	{"stylus", "a\n  // v-bind(a)\n  color v-bind(b)", "a\n  // v-bind(a)\n  color var(--<b>)"},
}

func TestReplaceBindings(t *testing.T) {
	for _, c := range bindingCases {
		if c.want == "" {
			c.want = c.code
		}
		if got, _, err := ReplaceBindings(text(c.code), c.lang, bracketed); err != nil || got.Code != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.code, got.Code, err, c.want)
		}
	}
}

func TestBindingsAreDistinctAndPlaced(t *testing.T) {
	const code = "/* é */\r\na { b: v-bind(one) v-bind( ' two' ) v-bind('one') }"
	_, bindings, err := ReplaceBindings(text(code), "css", bracketed)
	if err != nil || len(bindings) != 2 {
		t.Fatalf("got %v, %v", bindings, err)
	}
	for i, want := range []string{"one", "two"} {
		b := bindings[i]
		if _, at := b.Expression.Origin(0); b.Expression.Code != want || b.Property != bracketed(want) || at != strings.Index(code, want) {
			t.Errorf("got %q as %s from offset %d, want %s", b.Expression.Code, b.Property, at, want)
		}
	}
}

func TestBindingErrors(t *testing.T) {
	for code, want := range map[string]string{
		"a {\n b: v-bind(f(x) }": `a.css:2:4: this v-bind( has no closing ")"`,
		"b: v-bind('')":          "a.css:1:3: v-bind() needs an expression",
	} {
		if _, _, err := ReplaceBindings(text(code), "css", bracketed); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", code, err, want)
		}
	}
}

func TestNoBindingsCostNoAllocation(t *testing.T) {
	in := text("a { top: 0 }")
	if n := testing.AllocsPerRun(10, func() { _, _, _ = ReplaceBindings(in, "css", bracketed) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
