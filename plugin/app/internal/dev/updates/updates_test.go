package updates

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/extension"
)

func read(code string, dialect js.Dialect) *summary {
	l := linker{
		root: "/", injected: []string{"$", "process.env"},
		define: map[string]string{"process.env.NODE_ENV": `"development"`},
	}
	return l.read(extension.Script{Path: "/A.vue", Code: source.Text{Code: code}, Dialect: dialect})
}

func TestImports(t *testing.T) {
	for code, want := range map[string]string{
		`import a, { b as c, default as d, "e f" as g } from 'x'; import * as h from "y"; import 'z'; [a, c, d, g, h].map(use)`: "[x#default x#b x#default x#e f y#* z#] [] [] false",
		`import type A from 'a'; import { type B, C, d } from 'b'; import E from 'e'; let f: A | B | C | E = d`:                 "[b#d] [] [] false",
		`import type from 'a'; import from from 'b'; type(from)`:                                                                "[a#default b#default] [] [] false",
		"f(require('a'), () => import(/* c */ `b`), o.require('c'), require(d))":                                                "[] [a#require() b#import()] [] false",
		`if (process.env.NODE_ENV === 'production') require('a')`:                                                               "[] [] [] false",
		`f(this.$, $(a), process.env.OTHER)`:                                                                                    "[] [#$ #process.env] [] false",
		`const $ = 1; f($, process => process.env.OTHER)`:                                                                       "[] [] [] false",
		`import { a from 'b'`: "[] [] [] true",
		`export { a as b } from 'a'; export async function c() {}`: "[a#a] [] [b c] false",
	} {
		if got := read(code, js.TS).signature(); got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}

func TestAcceptedRequests(t *testing.T) {
	for code, want := range map[string]string{
		`if (import.meta.hot) import.meta.hot.accept(use(store, import.meta.hot))`: `[""]`,
		`import.meta.hot?.accept()`:                `[""]`,
		`import.meta.hot!.accept('./a', f)`:        `["./a"]`,
		`import.meta.hot.accept(['a', 'b'], f)`:    `["a" "b"]`,
		`import.meta.hot.dispose(f); hot.accept()`: `[]`,
	} {
		if got := fmt.Sprintf("%q", read(code, js.TS).accepts); got != want {
			t.Errorf("got %s for %s", got, code)
		}
	}
}

func TestSelfContainedScripts(t *testing.T) {
	for code, want := range map[string]bool{
		"import a from 'a'\nconst b = a()\n  .c()\nfunction d() { e() }\nconsole.log(b)\nexport default {}": true,
		"import {\n a\n} from 'a'; const { b } = a; export default class A extends B {}":                    true,
		"export interface A {}\nexport type B = A\n@Component({})\nexport default class C {}":               true,
		"export default {}\nVue.use(a)":           false,
		"const a = {}\na.b = 1; export default a": false,
		"function a() {} a()":                     false,
		"if (a) b()":                              false,
		"const a = 1\n;(() => a)()":               false,
		"export const a = 1":                      false,
		"export { a }":                            false,
		"export * from 'a'":                       false,
	} {
		if got := read(code, js.TS).selfContained; got != want {
			t.Errorf("got %v for\n%s", got, code)
		}
	}
}

func FuzzLink(f *testing.F) {
	for _, code := range []string{"import a, * as b from 'c'; require('d')", "import {", "import * as", "import type", "import(`a`,)", "process."} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		l := linker{root: "/", Global: "hot", injected: []string{"process.env"}}
		if linked := l.link(extension.Script{Path: "/A.vue", Code: source.Text{Code: code}}, nil); !strings.Contains(code, "hot") && !strings.Contains(linked.Code, code) {
			t.Errorf("the code has changed: %s", linked.Code)
		}
	})
}

func FuzzToFunction(f *testing.F) {
	for _, code := range []string{
		"import a, * as b from 'c'; export default new a({ b }, require('d'))", "export * from 'a'; export * as b from 'c'; export { d as 'e f' } from 'g'",
		"import { a } from 'b'\nexport default function () {}\n(a)`x`\nexport { a }", "export let [a, { b }] = process.env; export default class C {}",
	} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		l := linker{root: "/", injected: []string{"process.env"}}
		text := source.Text{Code: code}
		function, _, err := l.toFunction(text, l.summarizeText(text, 0), true)
		isValid := func(code string) bool {
			return len(api.Transform(code, api.TransformOptions{Format: api.FormatCommonJS}).Errors) == 0
		}
		if err == nil && !strings.Contains(code, "#!") && isValid(code+"\nexport {}") && parses(code) && !isValid(function.Code) {
			t.Errorf("%q became %q", code, function.Code)
		}
	})
}

func TestMarkersKeepLinesAndImports(t *testing.T) {
	const css = "@import \"//fonts.example/a.css\";\n\n/* a.css */\na {\n  top: 0;\n}\n\n/* b.css */\n\n/*! Licence\n/* c.css */\n"
	sheets := map[string]*sheet{"a.css": {}, "b.css": {}, "c.css": {}}
	want := strings.NewReplacer("/* a", "@media "+marker("a.css")+" {} /* a", "/* b", "@media "+marker("b.css")+" {} /* b").Replace(css)
	if got := string((&Snapshot{sheets: sheets}).Mark([]byte(css))); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := fmt.Sprintf("%q %d", sheets["a.css"].output, sheets["c.css"].places); got != `"a {\n  top: 0;\n}\n\n" 0` {
		t.Errorf("got %s", got)
	}
}

func TestCutKeepsEachLineInItsPlace(t *testing.T) {
	const comment = "/*# sourceMappingURL=a.css.map */"
	css := strings.Repeat("@media esvue-1 {} /* a.css */\na {\n  top: 0;\n}\n\n", 2000)
	parts := Cut([]byte(css + comment + "\n"))
	joined := make([]string, strings.Count(css, "\n")+1)
	for _, part := range parts {
		rules, hasMap := strings.CutSuffix(string(part), comment+"\n")
		if !hasMap || !strings.HasPrefix(strings.TrimSpace(rules), "@media esvue-") {
			t.Fatalf("a part is %.100q", strings.TrimSpace(rules))
		}
		for i, line := range strings.Split(rules, "\n") {
			joined[i] += line
		}
	}
	if len(parts) != 3 || strings.Join(joined, "\n") != css {
		t.Errorf("%d parts do not make the whole", len(parts))
	}
}

func TestSheetsArePreviewedOnlyWithKnownFiles(t *testing.T) {
	shown := sheet{input: `@import "x.css"; a { mask: url(a.svg), url(b.svg) }`, output: `a { -webkit-mask: url("/a-1.svg"), url("/b-2.svg"); mask: url("/a-1.svg"), url("/b-2.svg") }`}
	for css, want := range map[string]string{
		`@import "x.css"; b { top: url(b.svg) url(data:,) }`: ` b { top: url("/b-2.svg") url(data:,) }`,
		`@import "x.css"; b { top: url(c.svg) }`:             "",
		`@import "x.css" print;`:                             "",
		`b { top: 0 }`:                                       "",
	} {
		if got, ok := shown.bundleLike(css); got != want || ok != (want != "") {
			t.Errorf("%s became %q, %v", css, got, ok)
		}
	}
}
