package plugin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func buildOne(t *testing.T, content string) api.BuildResult {
	t.Helper()
	p := testkit.NewProject(t, testkit.Files{"A.vue": content})
	return api.Build(p.Options(entryBuild("A.vue", plugin.Options{})))
}

// Let through, most of these would overflow esbuild's stack, which ends the process.
func TestDeepInputIsRefused(t *testing.T) {
	run := func(text string) string { return strings.Repeat(text, 200_000) }
	const typed = `<script lang="ts"></script>`
	for name, content := range map[string]string{
		"members.vue":    "<template><p>{{ a" + run(".a") + " }}</p></template>",
		"text.vue":       "<template><p>" + run("{{a}} {{b}} ") + "</p></template>",
		"sum.vue":        "<script>f(" + run("a+b+c+") + "1)</script>",
		"filters.vue":    "<template><p>{{ a" + run("|f") + " }}</p></template>",
		"branches.vue":   `<template><p><b v-if="a"/>` + run(`<b v-else-if="a"/>`) + "</p></template>",
		"assertion.vue":  "<template><p>{{ " + run("(") + "a as B" + run(")") + " }}</p></template>" + typed,
		"negations.vue":  "<template><p>{{ " + run("!") + "a }}</p></template>" + typed,
		"arrays.vue":     "<script>export default " + run("[") + run("]") + "</script>",
		"arrows.vue":     "<script setup>f(" + run("a =>\n") + "1)</script>",
		"statements.vue": "<script>" + run("if (a) b; else ") + "c</script>",
		"calls.vue":      "<script>f" + run("(a, b)") + "</script>",
		"types.vue":      `<script lang="ts">let a: ` + run("A<") + "B" + run(">") + "</script>",
		"rules.vue":      "<template><p/></template><style>" + run("a{") + run("}") + "</style>",
		"sass.vue":       `<template><p/></template><style lang="scss">a { top: ` + run("(") + "1" + run(")") + " }</style>",
		"blocks.vue":     "<template><p/></template>" + run("<style>a{}</style>"),
		"elements.vue":   "<template>" + run("<div>") + "</template>",
		"script.js":      "f(" + run("[") + run("]") + ")",
		"sheet.css":      "a { top: " + run("calc(") + "1px" + run(")") + " }",
	} {
		p := testkit.NewProject(t, testkit.Files{name: content})
		for _, vue := range []string{"2.7", "3.5"} {
			options := entryBuild(name, plugin.Options{Vue: vue})
			options.External = []string{"vue"}
			errors := api.Build(p.Options(options)).Errors
			isLimit := func(m api.Message) bool {
				return m.Location != nil && m.Location.File == name && (strings.Contains(m.Text, "limit") || strings.Contains(m.Text, "more than"))
			}
			if len(errors) != 1 || !isLimit(errors[0]) {
				t.Errorf("%s for Vue %s: got %.200q", name, vue, placesOf(errors))
			}
		}
	}
}

func TestAnUnfinishedScriptIsAnError(t *testing.T) {
	for _, ending := range []string{"/* a }", "if (a)"} {
		result := buildOne(t, "<template><p/></template>\n<script>\nexport default {}\n"+ending+"</script>")
		if len(result.Errors) != 1 || result.Errors[0].Location.Line != 4 {
			t.Errorf("%s: got %q", ending, placesOf(result.Errors))
		}
	}
}

func TestErrorsQuoteNoGeneratedCode(t *testing.T) {
	result := buildOne(t, "<template><p>{{ a b }}</p></template><style scoped>a {</style>")
	if len(result.Errors) != 2 || slices.ContainsFunc(result.Errors, func(m api.Message) bool { return len(m.Notes) > 0 }) {
		t.Errorf("got %+v", result.Errors)
	}
}

func TestEscapesInAssetURLs(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue":   `<template><img src="./a%20b.png" srcset="./c%20d.png 2x"></template>`,
		"a b.png": "decoded", "a%20b.png": "literal", "c d.png": "spaced",
	})
	options := entryBuild("A.vue", plugin.Options{})
	options.Loader = map[string]api.Loader{".png": api.LoaderText}
	result := api.Build(p.Options(options))
	if len(result.Errors) > 0 {
		t.Fatal(placesOf(result.Errors))
	}
	wantAll(t, string(result.OutputFiles[0].Contents), `"literal"`, `!"decoded"`, `"spaced"`, `.replace(/ /g, "%20") + " 2x"`)
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	if errors := buildOne(t, "\xff\xfe<\x00a\x00/\x00>\x00").Errors; len(errors) != 1 || !strings.Contains(errors[0].Text, "UTF-16") {
		t.Errorf("got %v", errors)
	}
	for _, content := range []string{
		"<template>\n<p>caf\xe9</p></template>", "<template>\n<p title='\xe9'/></template>", "<script>\nf('\xe9')</script>",
		"<script setup>// \xe9\nf(`\xe9`)</script>", "<template><p/></template><i18n>\n{\"a\": \"\xe9\"}</i18n>",
	} {
		errors := buildOne(t, content).Errors
		if len(errors) != 1 || !strings.Contains(errors[0].Text, "UTF-8") || errors[0].Location.LineText[errors[0].Location.Column] != 0xe9 || errors[0].Location.Line != 2 {
			t.Errorf("%q: got %q", content, placesOf(errors))
		}
	}
	p := testkit.NewProject(t, testkit.Files{"a.js": "// \xe9\nf('\xe9')"})
	if errors := api.Build(p.Options(entryBuild("a.js", plugin.Options{}))).Errors; !slices.Equal(placesOf(errors), []string{"a.js:2:3 f('\xe9')"}) {
		t.Errorf("got %q", placesOf(errors))
	}
}

func TestCommentsMayBeInALegacyEncoding(t *testing.T) {
	result := buildOne(t, "<!-- \xe9 --><template><p><!-- \xe9 -->\uFFFD</p></template><script>/* \xe9 */ export default {}</script><style>/* \xe9 */</style>")
	if len(result.Errors)+len(result.Warnings) > 0 {
		t.Errorf("got %q and %q", placesOf(result.Errors), placesOf(result.Warnings))
	}
}

func TestWarningsAreOnlyAboutWhatTheUserWrote(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue": "<template><input type=checkbox v-model=a :checked=b></template>\n<script>export default { a: 1, a: 2 }</script>",
	})
	warnings := api.Build(p.Options(entryBuild("A.vue", plugin.Options{}))).Warnings
	if len(warnings) != 1 || warnings[0].Location.Line != 2 {
		t.Errorf("got %v", placesOf(warnings))
	}
}
