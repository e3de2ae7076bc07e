package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/html"
)

func describe(source string) string {
	t := html.Tokenizer{Source: source, Open: "{{", Close: "}}", IsExpression: func(code string) bool { return !strings.Contains(code, "/") }}
	var parts []string
	var token html.Token
	for t.Next(&token); token.Kind != html.EOF; t.Next(&token) {
		part := source[token.Start:token.End]
		switch token.Kind {
		case html.StartTag:
			part = "open " + token.Name
			for _, attr := range token.Attrs {
				part += fmt.Sprintf(" %s=%q", attr.Name(source), attr.Value(source))
			}
		case html.EndTag:
			part = "close " + token.Name
		case html.Ignored:
			part = "ignored"
		case html.Malformed:
			return strings.Join(append(parts, token.Problem), "|")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

func TestTokens(t *testing.T) {
	for source, want := range map[string]string{
		`<My-Box.Part a b = 'c' d=e/f>x</My-Box.Part >`: `open My-Box.Part a="" b="c" d="e/f"|x|close My-Box.Part`,
		`<a b="c""d="<e>"/>`:                            `open a b="c" d="<e>"`,
		`<svg:aé :[a b].c="d" #[x]>`:                    `open svg:aé :[a b].c="d" #[x]=""`,
		"<a\u00a0b>":                                    `open a b=""`,
		`1 < 2 </ 3 <4`:                                 `1 < 2 </ 3 <4`,
		`<!DOCTYPE html><![if x]><!-- <b> -->`:          `ignored|ignored|<!-- <b> -->`,
		`{{ a }} {{ a <b }}<i>`:                         `{{ a }} {{ a <b }}|open i`,
		`{{<b></b>}}`:                                   `{{|open b|close b|}}`,
		`a<!-- b`:                                       `a|this comment is never closed with -->`,
		`<a b="c>`:                                      `unexpected = in the tag <a>; check its quotes`,
		`<a <b>`:                                        `the tag <a> is never closed with >`,
	} {
		if got := describe(source); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add(`<a :[b]="c" d>{{ e <f }}</a><!-- g --><![h]>`)
	f.Fuzz(func(t *testing.T, source string) {
		tokenizer := html.Tokenizer{Source: source, Open: "{{", Close: "}}", IsExpression: func(string) bool { return true }}
		for at := 0; at < len(source); at = tokenizer.Pos {
			var token html.Token
			if tokenizer.Next(&token); token.End <= at || token.End > len(source) || token.Start < at {
				t.Fatalf("after %d came %+v", at, token)
			}
		}
	})
}
