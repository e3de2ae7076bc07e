package jsx

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// jsxCases holds what the preset cannot compile, or gets wrong. The rest is compared with it in the integration tests.
var jsxCases = []struct{ code, want string }{
	{"x = h => { return<a/> }", `return h("a")`},
	{"x = <>a<b /></>", `x=["a",__jsx_h("b")]`},
	{"x = h => <a b=<c /> d='1\n2' e='\\' f={g, i} />", `h("a",{attrs:{"b":h("c"),"d":"1\n2","e":"\\","f":(g,i)}})`},
	{"x = h => <a xlink:href='b' onUpdate:c={d} online once='e' props-model={f} />", `{attrs:{"xlink:href":"b","online":true,"once":"e"},on:{"update:c":d},props:{"model":f}}`},
	{"x = h => <A vOn:b_native_once={c} />", `h("A",{nativeOn:{"~b":c}})`},
	{"x = { a: function () { return () => <b /> } }", `a:function(){const h=__jsx_creator(this);return()=>h("b")}`},
	{"x = { a() { const h = 1; return <b c={h} /> } }", `const __h=__jsx_creator(this);const h=1;return __h("b",{attrs:{"c":h}})`},
	{"x = { setup() { return () => <b /> } }", `setup(){const h=__jsx_creator(this);`},
	{"import { h } from 'a'; x = { setup() { return () => <b /> } }", `setup(){return()=>h("b")}`},
	{"class A extends b(C) { render(): D { return <e /> } }", `extends b(C){render(){const h=__jsx_creator(this,arguments[0]);return h("e")}`},
	{"x = { render(this: A, h: B) { return <c /> } }", `render(h){return h("c")}`},
	{"type F = () => void\nconst B = 1, c = h => <B />", `h(B)`},
	{"import type A from 'a'; x = h => <A />", `h("A")`},
	{"const A = <T,>(b: T): C => <d<T> />", `const A={functional:true,render:(h,b)=>h("d")}`},
	{"const A = (h, b) => <c />, D = () => <e />", `const A=(h,b)=>h("c"),D=()=>__jsx_h("e")`},
	{"x = h => <A vModel={(b!.c as D)} />", `__value=>__jsx_set(b,"c",__value)`},
}

func TestCompile(t *testing.T) {
	for _, c := range jsxCases {
		out, changed, err := Compile(text(c.code), tsx)
		if err != nil || !changed {
			t.Errorf("%s: changed %v, %v", c.code, changed, err)
			continue
		}
		got := erase(t, out.Code, tsx, api.FormatDefault)
		if !strings.Contains(strings.ReplaceAll(got, "h2", "h"), c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.code, got, c.want)
		}
	}
}

func TestCodeWithoutJSXIsLeftAlone(t *testing.T) {
	for code, dialect := range map[string]js.Dialect{
		"a = `\n<b></b>`":           0,
		"// <a></a>\nb = c < d > e": 0,
		"a = <b>c; d = '</b>'":      js.TS,
		"a = ) + (<b />)":           js.JSX,
	} {
		if out, changed, err := Compile(text(code), dialect); out.Code != code || changed || err != nil {
			t.Errorf("%s: got %q, %v, %v", code, out.Code, changed, err)
		}
	}
	common := text("for (let i = 0; i < n; i++) html += '<b>' + a[i] + '</b><br/>'")
	if n := testing.AllocsPerRun(10, func() { _, _, _ = Compile(common, 0) }); n > 0 {
		t.Errorf("markup in strings costs %v allocations", n)
	}
}

func TestJSXErrors(t *testing.T) {
	for marked, want := range map[string]string{
		"x = <div ‸vModel={a} />":       "not on <div>",
		"x = <input ‸vModel={a + b} />": "a variable or a property",
		"x = <input ‸v-model='a' />":    "a variable or a property",
		"x = <input ‸vModel={a.b()} />": "a variable or a property",
		"x = <a ‸vOn:click='b' />":      "needs a function",
		"x = <a>‸</b>":                  "expected </a>",
		"x = <a ‸b={} />":               "no value",
		"x = <a ‸{b} />":                "expected the name of an attribute",
	} {
		checkError(t, marked, want, func(code source.Text) error {
			_, _, err := Compile(code, js.JSX)
			return err
		})
	}
}
