package style

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/source"
)

func TestReferences(t *testing.T) {
	in := text(`@import "a.css" print; @IMPORT url(b.css); @namespace url(no);
@supports (top: url(no)) { a { /* url(no) */ content: "url(no)"; b: URL( 'c d.png' ), url(e\)\20 f.png);
c: -webkit-image-set("g.png" 1x, "h.png" type("no"), url(i.png) 3x) "no" } }`)
	var urls []string
	var edits []source.Edit
	for _, r := range References(in) {
		if r.Import {
			r.URL = in.Code[r.RuleStart:r.RuleEnd]
		}
		urls, edits = append(urls, r.URL), append(edits, r.Replace("\"\n\\"))
	}
	want := []string{`@import "a.css" print;`, "@IMPORT url(b.css);", "c d.png", "e) f.png", "g.png", "h.png", "i.png"}
	if diff := cmp.Diff(want, urls); diff != "" {
		t.Error(diff)
	}
	replaced := References(in.Edit(edits))
	if len(replaced) != len(want) {
		t.Fatalf("%d references are left", len(replaced))
	}
	for _, r := range replaced {
		if r.URL != "\"\n\\" {
			t.Errorf("a replaced URL reads %q", r.URL)
		}
	}
}

func TestIsRemote(t *testing.T) {
	for url, want := range map[string]bool{
		"": true, "#a": true, "//a/b": true, "data:,a": true, "https://a": true,
		"a.png": false, "/a": false, "~a/b:c": false, "a?b:c": false, "C:/a": false,
	} {
		if got := (Reference{URL: url}).IsRemote(); got != want {
			t.Errorf("%q: got %v", url, got)
		}
	}
}

func TestConditions(t *testing.T) {
	for code, want := range map[string][]string{
		`@import "a"`:        nil,
		`@import "a" layer;`: {"@layer"},
		`@import "a" layer(x.y) supports(display: grid) screen and (width > 1px), print;`: {"@media screen and (width > 1px), print", "@supports (display: grid)", "@layer x.y"},
	} {
		if diff := cmp.Diff(want, References(text(code))[0].Conditions(text(code))); diff != "" {
			t.Errorf("%s: %s", code, diff)
		}
	}
}

func TestRulesAndLeadingImports(t *testing.T) {
	t.Parallel()
	const imports = `@charset "x"; @import "a"; /* { */ @import url(b);`
	css := imports + ` @import "c" print; a { b: "}" } @media x { c { } }`
	if got := css[:LeadingImports(css)]; got != imports {
		t.Errorf("it starts with %s", got)
	}
	if got := Rules(css); len(got) != 6 || got[4] != `a { b: "}" }` || got[5] != "@media x { c { } }" {
		t.Errorf("the rules are %q", got)
	}
}
