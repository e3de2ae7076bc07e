package plugin_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func styleBuild(options plugin.Options) api.BuildOptions {
	options.Preprocess.NoCache = true
	return api.BuildOptions{
		EntryPoints: []string{"main.js"}, MinifyWhitespace: true, AssetNames: "assets/[name]",
		Loader:  map[string]api.Loader{".svg": api.LoaderFile},
		Plugins: []api.Plugin{plugin.New(options)},
	}
}

func TestStylesKeepSourceOrder(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import './first.css'
import Parent from './Parent.vue'
import './last.css'
console.log(Parent)
-- first.css --
.first { top: 0 }
-- last.css --
.last { top: 0 }
-- Parent.vue --
<style>.plain { top: 0 }</style>
<script>
import Child from './sub/Child.vue'
export default { components: { Child } }
</script>
<style module>.module { top: 0 }</style>
<style scoped src="./sub/scoped.css"></style>
<style src="./sub/shared.css"></style>
-- sub/Child.vue --
<style src="./shared.css"></style>
<style scoped>.child { animation-name: "k" } @keyframes "k" { to { top: 0 } }</style>
<template><p/></template>
-- sub/shared.css --
.shared { top: 0 }
-- sub/scoped.css --
.scoped { background: url(dot.svg) }
-- sub/dot.svg --
`))
	got := regexp.MustCompile(`(data-v-|k-|module_)\w+`).ReplaceAllString(p.Build(styleBuild(plugin.Options{})).File(".css"), "${1}X")
	want := `.first{top:0}.shared{top:0}.child[data-v-X]{animation-name:k-X}@keyframes k-X{to{top:0}}` +
		`.plain{top:0}.module_X{top:0}.scoped[data-v-X]{background:url("./assets/dot.svg")}.last{top:0}` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

// styledComponent puts CRLF, indentation and text that is not ASCII before each token of css.
func styledComponent(attributes, css string) string {
	return "<template><p>é😀</p></template>\r\n<style " + attributes + ">\r\n  .é::after { content: '😀' } " + css + "\r\n</style>\r\n"
}

func TestStyleSourceMaps(t *testing.T) {
	for _, attributes := range []string{"", "scoped", "module"} {
		component := styledComponent(attributes, "p { color: v-bind(ink); z-index: 1 }\r\n  .second { float: left }")
		p := testkit.NewProject(t, testkit.Files{"main.js": "import A from './src/A.vue'; console.log(A)", "src/A.vue": component})
		options := styleBuild(plugin.Options{})
		options.Sourcemap, options.External = api.SourceMapExternal, []string{"vue"}
		out := p.Build(options)
		for _, token := range []string{"z-index", ".second", "float"} {
			if got, want := testkit.Origin(t, out.File(".css"), out.File(".css.map"), token), testkit.Find(t, "src/A.vue", component, token); got != want {
				t.Errorf("<style %s>: %s maps to %v, want %v", attributes, token, got, want)
			}
		}
	}
}

func TestStyleMessagesPointIntoTheComponent(t *testing.T) {
	for _, c := range []struct{ attributes, css, token string }{
		{"scoped", ".b { top: 0", ".b"},
		{"scoped", ".b { background: url(./gone.svg) }", "./gone"},
		{"scoped", ".b { colr: red }", "colr"},
		{"", ".b { top: v-bind(a +) }", ""},
		{"module", ".b { composes: gone }", "gone"},
	} {
		component := styledComponent(c.attributes, c.css)
		p := testkit.NewProject(t, testkit.Files{"main.js": "import A from './A.vue'; console.log(A)", "A.vue": component})
		line := strings.Split(component, "\r\n")[2]
		for _, inject := range []bool{false, true} {
			options := styleBuild(plugin.Options{InjectStyles: inject})
			options.External = []string{"vue"}
			result := api.Build(p.Options(options))
			messages := slices.Concat(result.Errors, result.Warnings)
			if len(messages) != 1 {
				t.Errorf("%s: got %v", c.css, messages)
				continue
			}
			at := messages[0].Location
			place := fmt.Sprintf("%s:%d %s", at.File, at.Line, at.LineText)
			if place != "A.vue:3 "+line || !strings.HasPrefix(strings.TrimPrefix(line[at.Column:], "url("), c.token) {
				t.Errorf("%s, injected %v: %s is at column %d of %s", c.css, inject, messages[0].Text, at.Column, place)
			}
		}
	}
}

func TestScopedStylesFollowEdits(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"main.js": "import A from './A.vue'; console.log(A)"})
	options := styleBuild(plugin.Options{})
	options.Sourcemap = api.SourceMapExternal
	ctx, err := api.Context(p.Options(options))
	if err != nil {
		t.Fatal(err)
	}
	defer ctx.Dispose()
	first := styledComponent("scoped", "p { float: left }")
	for _, component := range []string{first, "\n\n" + first, styledComponent("scoped", "p { top: 0; float: left }")} {
		p.Write("A.vue", component)
		out := p.Output(ctx.Rebuild())
		if got, want := testkit.Origin(t, out.File(".css"), out.File(".css.map"), "float"), testkit.Find(t, "A.vue", component, "float"); got != want {
			t.Errorf("float maps to %v, want %v", got, want)
		}
	}
}
