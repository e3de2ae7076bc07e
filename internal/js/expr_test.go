package js_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// withOwner puts "vm." before each free name of a fragment.
func withOwner(f js.Fragment) string {
	code := f.Code
	for _, use := range slices.Backward(f.Free) {
		prefix := "vm."
		if use.Shorthand {
			prefix = code[use.Start:use.End] + ": vm."
		}
		code = code[:use.Start] + prefix + code[use.Start:]
	}
	return code
}

func TestFreeNames(t *testing.T) {
	for form, cases := range map[js.Form][]string{
		js.Value: {
			"!vm.a.b[vm.c]['d'][0]?.e", "vm.größe + vm.this.x", "`a${vm.a}b${`${vm.b}`}`",
			"{ a: vm.a, 'b': vm.b, x: 'c', c: vm.c, [vm.d]: 1, e() { return vm.e + this.e }, get f() {} }",
			"(a, { b = vm.c, d: [e = a] }, ...f) => a + b + vm.d + e + f",
			"((a = b, b) => a)(vm.b)", "function f() { return f(vm.g) }", "class A extends vm.B { x = vm.x; #y; m() { return A.#y } }",
			"vm.a?.[[vm.b, , { [vm.c]: [] }, ([d]) => d,]]", "{ get() {}, get: vm.get, async async() {}, '1': 1, 0x1: vm.a }", "{ a: [0, 1, true], 1: vm.b, true: function () {}, function: vm.c, 'a-b': 1, '1.0': 2, 1e3: 3, é: vm.é }", "vm.a.map(a => a).concat(vm.a)", "vm.a / vm.b / /a/.lastIndex", "vm.get + vm.of + vm.async",
		},
		js.Statements: {
			"for (const a of vm.b) { let c = a; vm.d(c) } vm.a; vm.c", "{ var a = 1 } a++",
			"try { vm.e } catch ({ e }) { e } finally { vm.e }", "a: for (;;) { vm.a; break a }",
			"switch (vm.a) { case vm.b: let c; c }", "[vm.a, vm.b = 1] = [vm.b, vm.a]", "f(); function f() {}",
		},
		js.Params:    {"{ a = vm.b, c: d = a }, i"},
		js.Arguments: {"(vm.a, b => b).c"},
	} {
		for _, want := range cases {
			var reader js.Reader
			fragment, err := reader.Read(strings.ReplaceAll(want, "vm.", ""), form)
			if got := withOwner(fragment); err != nil || got != want {
				t.Errorf("got  %s (%v)\nwant %s", got, err, want)
			}
		}
	}
}

func TestShapes(t *testing.T) {
	for want, cases := range map[js.Shape][]string{
		js.Path:     {"a", "a?.b", "a[b.c]", "é.f", "/* c */ a.b // d", "(a).b"},
		js.Function: {"() => a", "async a => a;", "function () {}", "(a = f()) => a", "(a => a)"},
		js.Call:     {"f()", "a.b(g(x), ')');", "a?.b?.(1)"},
		js.Other:    {"", "a;", "!a", "f(); g()", "f().g()", "f().g", "if (a) f()", "a = 1"},
	} {
		for _, code := range cases {
			var reader js.Reader
			if fragment, err := reader.Read(code, js.Statements); err != nil || fragment.Shape != want {
				t.Errorf("%s has shape %d (%v), want %d", code, fragment.Shape, err, want)
			}
		}
	}
}

func TestInvalidValues(t *testing.T) {
	// "^" marks where the fault is reported.
	for _, marked := range []string{"a ^b", "'é' +\n 中 ^c", "a +^", "^1 = 2", "^a?.b = 1", "^f()++", "^{ a = 1 }", "^await a", "a^); if (b", "class^", "a^;", "a.^#b", "() => { ^break }", `'\u12^'`, "-a ^** 2", "^{ *a: 1 }", "^{ get a }", "/a/g^g", "/a^)/", "^{ 'a' }", "a[0] + ^[b [c] d,]"} {
		before, after, _ := strings.Cut(marked, "^")
		var reader js.Reader
		_, err := reader.Read(before+after, js.Value)
		if fault, ok := errors.AsType[*js.SyntaxError](err); !ok || fault.Offset != len(before) {
			t.Errorf("%s: got %#v", marked, err)
		}
	}
}

func TestTypesAreErased(t *testing.T) {
	for _, c := range []struct {
		form       js.Form
		code, want string
	}{
		{js.Value, "(a as B.C<D>[] | 'e').f!", "(vm.a                  ).f "},
		{js.Value, "a + b as C * d", "(vm.a + vm.b) * vm.d"},
		{js.Statements, "if (a) !b!", "if (vm.a) !vm.b "},
		{js.Value, "f<T>(x)", "vm.f(vm.x)"},
		{js.Statements, "(e: Event) => f(e)", "(e       ) => vm.f(e)"},
		{js.Params, "{ a }: { a: T }", "{ a }          "},
		{js.Arguments, "(a as T)", "(vm.a     )"},
	} {
		reader := js.Reader{TypeScript: true}
		if fragment, err := reader.Read(c.code, c.form); err != nil || withOwner(fragment) != c.want {
			t.Errorf("%s became %s (%v), want %s", c.code, withOwner(fragment), err, c.want)
		}
	}
}

// esbuild's Define replaces exactly the free uses of a name, which makes it an oracle.
func TestFreeNamesAgreeWithEsbuild(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	shapes := []string{
		"N", "'N'", "E.N", "E[E]", "(E ? E : E)", "({ N, N: E })", "({ 'N': E, [E]: E, ...E })", "({ N(N) { return E } })", "E(E, ...E)",
		"(N => E)", "(({ N: x = E }, ...N) => E)", "(([N = E]) => E)", "(function N(N) { return E })", "`N${E}`", "(N = E)", "({ N = E } = E)",
		"(() => { E; { let N = E; E } })", "(() => { E; if (E) { var N } })", "(() => { for (const N of E) E })",
		"(() => { try { E } catch (N) { E } })", "(class N { N = E; static N() { E } })",
	}
	var generate func(depth int) string
	generate = func(depth int) string {
		shape := "N"
		if depth > 0 {
			shape = shapes[random.IntN(len(shapes))]
		}
		return regexp.MustCompile("[NE]").ReplaceAllStringFunc(shape, func(hole string) string {
			if hole == "N" {
				return string(rune('a' + random.IntN(3)))
			}
			return generate(depth - 1)
		})
	}
	count := func(code string, define map[string]string) int {
		result := api.Transform("out = "+code, api.TransformOptions{Define: define})
		if len(result.Errors) > 0 {
			t.Fatalf("%s: %s", code, result.Errors[0].Text)
		}
		return strings.Count(string(result.Code), "vm.")
	}
	define := map[string]string{"a": "vm.a", "b": "vm.b", "c": "vm.c"}
	for range 500 {
		code := generate(3)
		var reader js.Reader
		fragment, err := reader.Read(code, js.Value)
		if err != nil {
			t.Fatalf("%s: %v", code, err)
		}
		// Ours has as many as esbuild finds, and leaves it none to find.
		if want := count(code, define); len(fragment.Free) != want || count(withOwner(fragment), define) != want {
			t.Fatalf("%s\nbecame %s, but %d names are free", code, withOwner(fragment), want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a.b[c] + (d => ({ d, e }))(`${f}`) // g", uint8(js.Value), false)
	f.Add("{ a = b }: T, c", uint8(js.Params), true)
	f.Fuzz(func(t *testing.T, code string, form uint8, typeScript bool) {
		reader := js.Reader{TypeScript: typeScript}
		fragment, err := reader.Read(code, js.Form(form%4))
		at := int32(0)
		for _, use := range fragment.Free {
			if err != nil || use.Start < at || use.End <= use.Start || int(use.End) > len(fragment.Code) {
				t.Fatalf("%+v (%v)", fragment, err)
			}
			at = use.End
		}
	})
}
