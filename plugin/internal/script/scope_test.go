package script

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"pgregory.net/rapid"

	"github.com/esvue/esvue/internal/js"
)

// useCases mark each free use of x: ® reads, Ⓦ writes, Ⓤ updates and Ⓓ destructures.
var useCases = []string{
	"®x; a.x; a?.x; ({ x: 1, [®x]: ®x, ®x, x() {}, get x() { return ®x } }); x: for (;;) break x",
	"Ⓦx = 1; Ⓤx += ®x; Ⓤx++; --Ⓤx; (Ⓦx as any) = 1; Ⓤx!++; ®x.a = 1; ®x[®x]++; Ⓤx ??= 1",
	"[Ⓓx, [Ⓓx = ®x], ...Ⓓx] = a; ({ Ⓓx, a: Ⓓx, [®x]: ®x.a, b: { Ⓓx = 1 }, ...Ⓓx } = a)",
	"for (Ⓦx of ®x); for ([Ⓓx] in a); for (®x.a of b); for (Ⓦx = 0; ®x < 1; Ⓤx++); for (const x of a) x",
	"class A extends ®x.b<x> implements x { x = ®x; static x; [®x] = 1; x?(x: x): x; get x(): x { return ®x }\n a\n x\n static { var x; x } }",
	"class A { constructor(private x: x, b = x) {} [x: string]: x; #x = this.#x }",
	"f<{ change: [x: number] }>(®x); let a: { x: typeof x }; type B = (x: x) => x; interface C { x: x }",
	"a ? (®x) : b => ®x; a ? (x): x => x : ®x; a ? x => x : ®x; a ? b ? ®x : (x) => x : ®x",
	"(function x() { x }); ®x; (class x { a = x }); ®x; function f(a = ®x) { let x }",
	"function f() { x; { var x } } { x; let x } try {} catch (x) { x } finally { ®x } switch (®x) { case 1: let x; x }",
	"f(a < ®x, ®x > -1); a = b < ®x; c = <x>®x; d = ®x as x satisfies x; `${®x}a${®x}`; async x => x; <x,>(a: x) => ®x",
	"enum A { x = 1, b = x } enum B { a = ®x } namespace C { var x } declare const a: typeof x; ®x",
	"if (a) ®x; else if (b) ®x\nelse ®x; do ®x; while (®x)\n®x; function* g() { yield\n®x; yield* ®x; return\n®x }",
	"const { a = ®x, [®x]: b, x: c } = ®x; export default ®x",
}

var marks = [...]string{Read: "®", Write: "Ⓦ", Update: "Ⓤ", Destructure: "Ⓓ"}

func unmarked(code string) string {
	return regexp.MustCompile("[®ⓌⓊⒹ]").ReplaceAllString(code, "")
}

// freeUses returns the uses of x that nothing in the code declares.
func freeUses(c *Code) (uses []Use) {
	for _, use := range c.Scopes().Uses {
		if use.Name == "x" && use.Scope == nil {
			uses = append(uses, use)
		}
	}
	return uses
}

func TestUses(t *testing.T) {
	for _, want := range useCases {
		c, err := Scan(text(unmarked(want)), js.TS)
		if err != nil {
			t.Fatal(err)
		}
		got, at := "", 0
		for _, use := range freeUses(c) {
			got += c.Source[at:c.List[use.Token].Start] + marks[use.Access]
			at = c.List[use.Token].Start
		}
		if got += c.Source[at:]; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAwaits(t *testing.T) {
	c, _ := Scan(text("async () => await a; await b.c(await d) + 1; if (e) await f\n{ await g }"), 0)
	var got []string
	for _, await := range c.Scopes().Awaits {
		start, end := c.Offsets(await.Range)
		got = append(got, fmt.Sprint(c.Source[start:end], " ", await.IsStatement, await.NeedsSemicolon))
	}
	const want = "await d false false, await b.c(await d) false true, await f true false, await g true false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

// disagreement compares the free uses of x with esbuild's. Once each is renamed, Define must find
// none left, and the output must be what Define makes of the original. It is "" for invalid code.
func disagreement(code string, dialect js.Dialect) string {
	options := api.TransformOptions{
		Loader: map[js.Dialect]api.Loader{0: api.LoaderJSX, js.TS: api.LoaderTS, tsx: api.LoaderTSX}[dialect],
		Define: map[string]string{"x": "FREE"}, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone,
	}
	want := api.Transform(code+"\nexport {}", options)
	if len(want.Errors) > 0 {
		return ""
	}
	c, err := Scan(text(code), dialect)
	if err != nil {
		return err.Error()
	}
	renamed, at := "", 0
	for _, use := range freeUses(c) {
		start := c.List[use.Token].Start
		renamed += code[at:start] + map[bool]string{true: "x:"}[use.IsShorthand] + "FREE"
		at = start + len("x")
	}
	renamed += code[at:]
	options.Define = nil
	got := api.Transform(renamed+"\nexport {}", options)
	// esbuild numbers a local that would shadow a free name.
	number := regexp.MustCompile(`\bx\d+\b`)
	plain := func(code []byte) string {
		return strings.ReplaceAll(number.ReplaceAllString(string(code), "x"), "x:x", "x")
	}
	if plain(got.Code) != plain(want.Code) {
		return fmt.Sprintf("ours: %s\n got %s\nwant %s", renamed, got.Code, want.Code)
	}
	return ""
}

// grammar has the productions for a statement, an expression, a pattern, a type and a class member.
var grammar = map[rune][]string{
	'§': {
		"€;", "€\n", "{ § § }", "{ let ¶ = €; § }", "{ const ¶: ¥ = €\n§ }", "if (€) {§} else {§}", "for (const ¶ of €) {§}", "for (x in €) {§}",
		"for (let ¶ = €; €; €) {§}", "try {§} catch (¶) {§}", "switch (€) { case €: § default: § }", "x: while (€) { break x }",
		"{ function f(¶: ¥ = €, ...r: ¥[]): ¥ { § § } }", "{ class C<T> extends B<¥> { µ µ } }", "{ type T = ¥\n§ }", "{ interface I { x: ¥ }\n§ }", "do {§} while (€)\n",
	},
	'€': {
		"x", "a", "x.x", "f(€, €)", "f<¥>(€)", "a[€]", "(€)", "(€) + (€)", "x < (€)", "(€) ? € : €", "x = €", "x++", "!x", "[€, ...€]", "`${€}`",
		"({ x })", "({ x: €, [€]: € })", "({ x(¶) { § } })", "x => €", "(¶) => €", "(¶): ¥ => { § }", "async (x?: ¥) => €", "((€) as ¥)", "x!",
		"(function x() { § })", "(function () { § var ¶ = 1 })", "(class { µ })", "new X<¥>(€)", "([x, a = €] = €)", "({ x } = €)", "a?.(€)", "typeof x",
	},
	'¶': {"x", "a", "{ x }", "{ x: a }", "{ a: x = € }", "[¶]", "{ [€]: a }", "[a = €]"},
	'¥': {"x", "typeof x", "{ x: ¥; y?(x: ¥): ¥ }", "[x: ¥]", "A<¥>", "((x: ¥) => ¥)", "(¥)[]", "(¥) | (¥)", "(x extends (¥) ? ¥ : ¥)", "keyof x"},
	'µ': {"x = €;", "x: ¥\n", "static x(¶): ¥ { § }", "[€] = €;", "get x() { return € }", "static { § }", "private x?: ¥;", "x\n"},
}

func generate(t *rapid.T, template string, depth int) string {
	var out strings.Builder
	for _, symbol := range template {
		productions, ok := grammar[symbol]
		switch {
		case !ok:
			out.WriteRune(symbol)
		case depth == 0:
			out.WriteString(map[bool]string{true: "x;", false: "x"}[symbol == '§' || symbol == 'µ'])
		default:
			out.WriteString(generate(t, rapid.SampledFrom(productions).Draw(t, "production"), depth-1))
		}
	}
	return out.String()
}

func TestFreeUsesAgreeWithEsbuild(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := generate(t, "§ § §", 4)
		if difference := disagreement(code, js.TS); difference != "" {
			t.Fatalf("%s\n%s", code, difference)
		}
	})
}

func FuzzScopes(f *testing.F) {
	for _, code := range useCases {
		f.Add(unmarked(code))
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, dialect := range []js.Dialect{0, js.TS, tsx} {
			c, _ := Scan(text(code), dialect)
			if s := c.Scopes(); len(s.Around) != len(c.List) {
				t.Fatalf("%d of %d tokens have a scope", len(s.Around), len(c.List))
			}
			Summarize(code, dialect)
			IsForeignJSX(code, dialect)
		}
	})
}
