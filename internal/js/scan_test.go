package js

import (
	"errors"
	"slices"
	"strings"
	"testing"

	syntax "github.com/tdewolff/parse/v2/js"
)

var scanCases = []struct {
	dialect Dialect
	code    string
	want    string // tokens joined by spaces; « and » are paired angles
}{
	{0, "#!/usr/bin/env node\na", "a"},
	{0, "@dec() class A {}", "@ dec ( ) class A { }"},
	{0, "a / b / c", "a / b / c"},
	{0, "if (a) /'/.test(b)", "if ( a ) /'/ . test ( b )"},
	{0, "function f() {}\n/'/.test(b)", "function f ( ) { } /'/ . test ( b )"},
	{0, "x = {} / 2 / 3", "x = { } / 2 / 3"},
	{0, "for (a of /'/.exec(b)) of / 2 / 3", "for ( a of /'/ . exec ( b ) ) of / 2 / 3"},
	{0, "a.return / 2 / 3", "a . return / 2 / 3"},
	{0, "a = !/'/.test(b)", "a = ! /'/ . test ( b )"},
	{0, "1 in a; [1]\nb; (a)-->0", "1 in a ; [ 1 ] b ; ( a ) -- > 0"},
	{0, "`a${ {b} }c${`d`}\\``", "`a${ { b } }c${ `d` }\\``"},
	{0, "a < b > c << d", "a < b > c << d"},
	{0, "x = <a.b c-d='\"' {...e}>it's {f}<g/></a.b> / 2", "x = < a.b c-d = '\"' { ... e } > it's  { f } < g /> </a.b> / 2"},
	{0, "<a /* c */ b // d\n/>", "< a b />"},
	{0, "f(<>1</>)", "f ( < > 1 </> )"},
	{TS, "x! / 2 / 3", "x ! / 2 / 3"},
	{TS, "let a: A<B<C>>= <D>e", "let a : A « B « C » » = « D » e"},
	{TS, "f<A, (b: B) => C>(d)", "f « A , ( b : B ) => C » ( d )"},
	{TS, "f(a < b, c > d); a < b && c >= d; a < b ? c > (d) : e", "f ( a < b , c > d ) ; a < b && c >= d ; a < b ? c > ( d ) : e"},
	{TS, "A<B extends C ? D : E>", "A « B extends C ? D : E »"},
	{TS | JSX, "f = <T,>(a) => <U extends V>(b) => 1", "f = « T , » ( a ) => « U extends V » ( b ) => 1"},
	{TS | JSX, "type F = <T>(a: T) => T; x = <b>(c)</b>", "type F = « T » ( a : T ) => T ; x = < b > (c) </b>"},
	{TS | JSX, "<List<A<B>> c />", "< List c />"},
}

func TestScanModule(t *testing.T) {
	for _, c := range scanCases {
		tokens, err := ScanModule(c.code, c.dialect)
		if err != nil {
			t.Errorf("%s: %v", c.code, err)
			continue
		}
		var texts []string
		for i, token := range tokens.List {
			text := tokens.Text(i)
			if token.Match != i && token.Type == syntax.LtToken {
				text = "«"
			} else if token.Match != i && token.Type == syntax.GtToken {
				text = "»"
			}
			texts = append(texts, text)
		}
		if got := strings.Join(texts, " "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.code, got, c.want)
		}
	}
}

func TestScanErrors(t *testing.T) {
	for marked, want := range map[string]string{
		"a = ‸`b":                        "template literal is never closed",
		"a = ‸`b${c}d":                   "template literal is never closed",
		"a = ‸`b${c":                     "template literal is never closed",
		"f‸(a":                           "bracket is never closed",
		"f(a‸]":                          "unexpected ]",
		"a = ‸'b":                        "unterminated string",
		"a = ‸<b>c":                      "element is never closed",
		"a = <b>‸</c>":                   "expected </b> but found </c>",
		strings.Repeat("[", 1000) + "‸[": "limit of 1000 levels",
	} {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := Scan(before+after, JSX)
		if fault, ok := errors.AsType[*SyntaxError](err); !ok || fault.Offset != len(before) || !strings.Contains(fault.Message, want) {
			t.Errorf("%.40s: got %#v, want %q", marked, err, want)
		}
	}
}

func TestStringValueAndSplit(t *testing.T) {
	tokens, err := Scan(`f('a\'\n\\n\x41\u00e9\u{1F600}\ud83d\ude00\é', [b, c], `+"`d\\\r\ne`,)", 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range tokens.Split(1) {
		value, ok := tokens.StringValue(item.From)
		if !ok {
			start, end := tokens.Offsets(item)
			value = tokens.Source[start:end]
		}
		got = append(got, value)
	}
	if want := []string{"a'\n\\nAé😀😀é", "[b, c]", "de"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range scanCases {
		f.Add(c.code, uint8(c.dialect))
	}
	f.Fuzz(func(t *testing.T, code string, dialect uint8) {
		tokens, err := ScanModule(code, Dialect(dialect))
		end := 0
		var open []int
		for i, token := range tokens.List {
			if token.Start < end || token.End <= token.Start || token.End > len(code) || tokens.List[token.Match].Match != i {
				t.Fatalf("token %d is %+v", i, token)
			}
			end = token.End
			tokens.StringValue(i)
			if token.Match > i {
				open = append(open, i)
			} else if token.Match < i {
				if err == nil && open[len(open)-1] != token.Match {
					t.Fatalf("the pair that ends at token %d crosses another", i)
				}
				open = open[:len(open)-1]
			}
		}
	})
}
