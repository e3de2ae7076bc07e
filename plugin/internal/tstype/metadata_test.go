package tstype

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

var metadataCases = []struct{ code, want string }{
	{"class A { @B c!: boolean; d = 1\n @B() private e: 'a' | 'b' | null\n @B f }", `"type",Boolean|"type",Object|"type",Object`},
	{"type F = () => void; enum G { H = 'h' } class A { @B c: F = () => {}; @B d?: G; @B e: readonly 1[] }", `"type",Function|"type",String|"type",Array`},
	{"class A { @B async c(d: number, ...e: string[]) {} }", `"type",Function|"returntype",Promise|"paramtypes",[Number,String]`},
	{"class A { @B get c(): string { return '' } set c(d) {} }", `"type",String|"paramtypes",[]`},
	{"@B export default class A { constructor(private c: Date) {} }", `"paramtypes",[__designClass(typeof Date!=="undefined"&&Date)]`},
	{"import { C } from 'c'; import type D from 'd'; class A { @B c: C.E; @B d: D }", `"type",__designClass(__designModule0,"C","E")|"type",Object`},
}

func TestAddDecoratorMetadata(t *testing.T) {
	for _, c := range metadataCases {
		out := AddDecoratorMetadata(source.Text{Code: c.code}, js.TS, true)
		result := api.Transform(out.Code, api.TransformOptions{
			Loader: api.LoaderTS, MinifyWhitespace: true, TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
		})
		tokens, err := js.Scan(string(result.Code), 0)
		if err != nil || len(result.Errors) > 0 {
			t.Fatal(err, result.Errors, out.Code)
		}
		var got []string
		for i := range tokens.List {
			if tokens.Text(i) == "__design" && tokens.Text(i-1) != "function" {
				start, end := tokens.Offsets(tokens.Inside(i + 1))
				got = append(got, tokens.Source[start:end])
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.code, strings.Join(got, "|"), c.want)
		}
	}
}

func TestNullIsNoPartOfATypeWithoutStrictChecks(t *testing.T) {
	out := AddDecoratorMetadata(source.Text{Code: "class A { @B c: boolean | null | undefined }"}, js.TS, false)
	if !strings.Contains(out.Code, `@__design("type", Boolean)`) {
		t.Error(out.Code)
	}
}

func FuzzDecoratorMetadata(f *testing.F) {
	for _, c := range metadataCases {
		f.Add(c.code)
	}
	f.Fuzz(func(_ *testing.T, code string) { AddDecoratorMetadata(source.Text{Code: code}, js.TS, false) })
}
