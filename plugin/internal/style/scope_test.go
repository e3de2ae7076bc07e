package style

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
)

func text(code string) source.Text { return source.NewFile("a.css", code).Text() }

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

// scoped returns scoped CSS with single spaces, and "$" for the attribute.
func scoped(t *testing.T, code string) string {
	t.Helper()
	out, _, err := Scoping{}.Scope(text(code), "ID")
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	return squeeze(strings.ReplaceAll(out.Code, "[data-v-ID]", "$"))
}

var selectorCases = [][2]string{
	{".a", ".a$"},
	{"h1, .b > c ~ d", "h1$, .b > c ~ d$"},
	{"*", "*$"},
	{".a *", ".a *$"},
	{".a:hover::after", ".a$:hover::after"},
	{".a:not(.b, .c).d", ".a:not(.b, .c).d$"},
	{".a > :first-child", ".a$ > :first-child"},
	{"::placeholder", "$::placeholder"},
	{":root", "$:root"},
	{`a[href="x, >>> {"]`, `a[href="x, >>> {"]$`},
	{`.sm\:a, .\31 0`, `.sm\:a$, .\31 0$`},
	{"svg|a", "svg|a$"},
	{"u+a", "u+a$"},
	{".--a:hover", ".--a$:hover"},
	{".a /* , */ :hover /* b */", ".a$ /* , */ :hover /* b */"},
	{"li:nth-child(2n + 1)", "li$:nth-child(2n + 1)"},
	{"::slotted(a)", "$::slotted(a)"},

	{".a >>> .b", ".a$ .b"},
	{".a>>>.b", ".a$ .b"},
	{".a > > > .b", ".a$ .b"},
	{".a >>> > .b", ".a$ > .b"},
	{">>> .b", "$ .b"},
	{".a/deep/.b", ".a$ .b"},
	{"/deep/ .b", "$ .b"},
	{".a ::v-deep .b", ".a$ .b"},
	{".a::v-deep .b", ".a$ .b"},
	{".a ::v-deep.b", ".a$.b"},
	{".a ::v-deep", ".a$"},
	{"::v-deep", "$"},
	{".a:hover > ::v-deep .b", ".a$:hover > .b"},
	{".a:deep(.b)", ".a$ .b"},
	{".a ::v-deep(> .b) .c", ".a$ > .b .c"},
	{":deep(.b):hover, .c", "$ .b:hover, .c$"},
	{".a :deep(.b, .c) .d", ".a$ .b .d, .a$ .c .d"},
	{".a >>> .b /deep/ .c ::v-deep .d:deep(.e, .f)", ".a$ .b .c .d :is(.e, .f)"},
	{".a :deep(.b :deep(.c))", ".a$ .b .c"},
	{":is(.a :deep(.b))", ":is(.a$ .b)"},
	{".x :where(.a >>> .b, .c) .d", ".x :where(.a$ .b, .c$) .d"},
	{".a :is(:deep(.b), :deep(.c))", ".a$ :is(.b, .c)"},
	{":is(:is(.a :deep(.b)))", ":is(:is(.a$ .b))"},
	{".a:has(:deep(.b))", ".a$:has(.b)"},
	{":is(.a) :deep(.b)", "$:is(.a) .b"},

	{":global(.a)", ".a"},
	{"::v-global(.a .b), .c", ".a .b, .c$"},
	{".a :global(.b)", ".b"},
	{":global(.a, .b):hover", ".a:hover, .b:hover"},
	{":global(.a).b", ".a.b"},
	{":global(.a) :global(.b)", ".a .b"},
	{":global(.dark) .a", ".dark .a$"},
	{":global(body) :deep(.a)", "body $ .a"},
	{":global .a", ".a"},
	{".a :global .b", ".a$ .b"},
	{".a :slotted(p:hover)", ".a p$:hover"},
	{":slotted(a, b)", ":is(a, b)$"},
}

func TestScopeSelectors(t *testing.T) {
	for _, c := range selectorCases {
		if got, want := scoped(t, c[0]+" {}"), c[1]+" {}"; got != want {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
		}
	}
}

var sheetCases = [][2]string{
	{"@media print { @supports (a: b) { .a { top: 0 } } }", "@media print { @supports (a: b) { .a$ { top: 0 } } }"},
	{"@import 'a{'; @layer a, b; .a {}", "@import 'a{'; @layer a, b; .a$ {}"},
	{"@font-face { src: url(a;{b) } @page :first { @top-left { top: 0 } }", "@font-face { src: url(a;{b) } @page :first { @top-left { top: 0 } }"},
	{".a { --x: { b: c }; --y: {} } .b {}", ".a$ { --x: { b: c }; --y: {} } .b$ {}"},
	{".a { top: 0; a:hover { top: 0 } &:focus {} @media print { .b & {} } }", ".a$ { top: 0; a$:hover { top: 0 } &$:focus {} @media print { .b &$ {} } }"},
	{".a { > :first-child {} > :deep(.b) {} }", ".a$ { &$> :first-child {} &$> .b {} }"},
	{".a :deep(.b) { .c { @media print { .d >>> .e {} } } } .f {}", ".a$ .b { .c { @media print { .d .e {} } } } .f$ {}"},
	{":global { .a {} }", "& { .a {} }"},
	{".a { // it's\n top: 0; } .b {}", ".a$ { // it's top: 0; } .b$ {}"},
	{
		".a { animation: 1s steps(2, a) a, b 1s, other; -webkit-animation-name: a,b !important; grid-area: a } @keyframes a { from {} 5.5% {} } @-moz-keyframes b {}",
		".a$ { animation: 1s steps(2, a) a-ID, b-ID 1s, other; -webkit-animation-name: a-ID,b-ID !important; grid-area: a } @keyframes a-ID { from {} 5.5% {} } @-moz-keyframes b-ID {}",
	},
	{`@keyframes "a" {} b { ANIMATION: a; animation-name: 'a' }`, `@keyframes "a-ID" {} b$ { ANIMATION: a-ID; animation-name: 'a-ID' }`},
	{"@keyframes ease {} b { animation: ease 1s ease }", "@keyframes ease-ID {} b$ { animation: ease-ID 1s ease }"},
	{"@keyframes a {} b { animation: var(--a, a) 1s }", "@keyframes a-ID {} b$ { animation: var(--a,a-ID) 1s }"},
}

func TestScopeSheets(t *testing.T) {
	for _, c := range sheetCases {
		if got := scoped(t, c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestScopeErrors(t *testing.T) {
	for code, want := range map[string]string{
		"a {}\n.b { top: 0":                   `a.css:2:0: this rule has no closing "}"`,
		"a {}\r\n }":                          `a.css:2:1: this "}" closes nothing`,
		"a { top: calc(1px; }":                "a.css:1:13: this bracket is not closed",
		"a {} /*/":                            "a.css:1:5: this comment is not closed",
		"a { content: 'x }\nb {}":             "a.css:1:13: this string is not closed",
		strings.Repeat("a{", 1001):            "a.css:1:2001: the styles are nested deeper than the limit of 1000 levels",
		"a" + strings.Repeat(":is(", 100_000): "a.css:1:4002: the styles are nested deeper than the limit of 1000 levels",
	} {
		if _, _, err := (Scoping{}).Scope(text(code), "ID"); err == nil || err.Error() != want {
			t.Errorf("%.40q: got %v, want %s", code, err, want)
		}
	}
}

func TestScopeKeepsOrigins(t *testing.T) {
	const code = "/* é */\r\n.a :deep(.b, .c) { top: 0 }\r\n.d { left: 0 }"
	out, _, _ := Scoping{}.Scope(text(code), "ID")
	for _, token := range []string{".a", "top", ".d", "left"} {
		if _, got := out.Origin(strings.Index(out.Code, token)); got != strings.Index(code, token) {
			t.Errorf("%s comes from offset %d", token, got)
		}
	}
}

func TestLongDeepListsDoNotMultiply(t *testing.T) {
	code := strings.Repeat(".a ", 1000) + strings.Repeat(":deep("+strings.Repeat(".b,", 1000)+".b)", 3) + "{}"
	if got := scoped(t, code); len(got) > 2*len(code) {
		t.Errorf("%d bytes became %d", len(code), len(got))
	}
}

var innermost = Scoping{SlotSuffix: "-s", Innermost: true}

// Vue 3 drops a part of each of these, leaves a marker in, or writes a selector that matches nothing.
func TestInnermostScopingDoesWhatWasMeant(t *testing.T) {
	t.Parallel()
	tight := strings.NewReplacer("{ ", "{", "; ", ";", "} ", "}")
	for code, want := range map[string]string{
		":global(.dark) .a {}":               ".dark .a$ {}",
		".a :deep(.b, .c) {}":                ".a$ .b, .a$ .c {}",
		".a :slotted(b, i):hover {}":         ".a b$s:hover, .a i$s:hover {}",
		":slotted(.a) :deep(.b) {}":          ".a$s .b {}",
		":slotted(.a) { top: 0; &:hover {}}": ".a$s { top: 0; &:hover {}}",
		"* + * {}":                           "* + *$ {}",
		"* > .a {}":                          "* > .a$ {}",
		"* { .a {} }":                        "* {.a$ {} }",
		".a:not(:global(.b)) {}":             ".a$:not(.b) {}",
		".a, .b :deep(.c) { .d {} }":         ".a$, .b$ .c {.d {} }",
	} {
		out, _, err := innermost.Scope(text(code), "ID")
		got := strings.NewReplacer("[data-v-ID]", "$", "[data-v-ID-s]", "$s").Replace(out.Code)
		if err != nil || tight.Replace(squeeze(got)) != tight.Replace(want) {
			t.Errorf("%s gives %s, %v; want %s", code, got, err, want)
		}
	}
}
