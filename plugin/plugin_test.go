package plugin_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func entryBuild(entry string, options plugin.Options) api.BuildOptions {
	return api.BuildOptions{EntryPoints: []string{entry}, Format: api.FormatESModule, Plugins: []api.Plugin{plugin.New(options)}}
}

func wantAll(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if absent, negated := strings.CutPrefix(fragment, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %s in:\n%s", fragment, text)
		}
	}
}

// placesOf returns each message as "file:line:column line text", sorted.
func placesOf(messages []api.Message) (places []string) {
	for _, m := range messages {
		if at := m.Location; at != nil {
			places = append(places, fmt.Sprintf("%s:%d:%d %s", at.File, at.Line, at.Column, at.LineText))
		} else {
			places = append(places, m.Text)
		}
	}
	slices.Sort(places)
	return places
}

func TestAllErrorsAreReportedAtOnce(t *testing.T) {
	const broken = `<template>
  <p :a="b c">
    <b>
  </p>
</template>
<script lang="ts">const a = ;
</script>
<style scoped>
  p { background: url(./gone.png) }
</style>
<style src="./gone.css"></style>
<i18n>
  { "a": }
</i18n>
`
	want := []string{
		`A.vue:11:7 <style src="./gone.css"></style>`, `A.vue:13:9   { "a": }`, `A.vue:2:11   <p :a="b c">`, `A.vue:3:4     <b>`,
		`A.vue:6:28 <script lang="ts">const a = ;`, `A.vue:9:18   p { background: url(./gone.png) }`,
		`B.vue:2:21   <img alt="é" src="./gone.png">`, `C.vue:1:8 <script lang="coffee">a -> b</script>`,
	}
	for _, ending := range []string{"\n", "\r\n"} {
		p := testkit.NewProject(t, testkit.Files{
			"main.js": "import './A.vue'; import './B.vue'; import './C.vue'",
			"A.vue":   "\uFEFF" + strings.ReplaceAll(broken, "\n", ending),
			"B.vue":   "<template>\n  <img alt=\"é\" src=\"./gone.png\">\n</template>",
			"C.vue":   `<script lang="coffee">a -> b</script>`,
		})
		result := api.Build(p.Options(entryBuild("main.js", plugin.Options{Mode: "production"})))
		if diff := cmp.Diff(want, placesOf(result.Errors)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAFaultyScriptHidesNoOtherError(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<script>\nexport default { a: 1\n</script>\n<style scoped>\np { top: 0\n</style>"})
	result := api.Build(p.Options(entryBuild("A.vue", plugin.Options{})))
	if diff := cmp.Diff([]string{"A.vue:3:0 </script>", "A.vue:5:0 p { top: 0"}, placesOf(result.Errors)); diff != "" {
		t.Error(diff)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<template><p/></template>"})
	hook := compiler.Hook{Open: func(*compiler.Element) error { panic("boom") }}
	result := api.Build(p.Options(entryBuild("A.vue", plugin.Options{Compiler: compiler.Options{Hooks: []compiler.Hook{hook}}})))
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, "boom") {
		t.Errorf("got %v", result.Errors)
	}
}

func TestAnotherVueGivesOneError(t *testing.T) {
	for version, want := range map[string]string{"3.2.47": "npm install vue@3", "4.0.0": "holds Vue 4.0.0", "2.6.14": "npm install vue@2.7"} {
		p := testkit.NewProject(t, testkit.Files{
			"web/package.json":                  "{}",
			"web/node_modules/vue/package.json": `{"version":"` + version + `"}`,
			"web/main.js":                       "import A, { b } from './A.vue'; import B from './B.vue'; f(A, b, B)",
			"web/A.vue":                         "<template><p/><p/></template>",
			"web/B.vue":                         "<template><p/><p/></template>",
		})
		result := api.Build(p.Options(entryBuild("web/main.js", plugin.Options{})))
		if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, want) {
			t.Errorf("Vue %s: got %v", version, placesOf(result.Errors))
		}
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": ""})
	if err := os.Truncate(p.Path("A.vue"), 1<<30); err != nil {
		t.Fatal(err)
	}
	result := api.Build(p.Options(entryBuild("A.vue", plugin.Options{})))
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, "32 MiB") {
		t.Errorf("got %v", result.Errors)
	}
}

func TestUnusedComponentsAreDropped(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import { Used } from './kit'
import './Global'
f(Used)
-- kit/index.js --
export { default as Used } from './Used'
export { default as Unused } from './Unused.vue'
-- kit/Used/index.vue --
<template><p>kept</p></template>
-- kit/Unused.vue --
<template><p><b>dropped</b></p></template>
<script>
export default { name: 'Dropped' }
</script>
<style scoped>p { top: 0 }</style>
-- Global.vue --
<template><p>registered</p></template>
<script>
const options = {}
register(options)
export default options
</script>
`))
	wantAll(t, p.Build(entryBuild("main.js", plugin.Options{})).File(".js"), `"kept"`, `"registered"`, `!"dropped"`, `!"Dropped"`)
}

func TestAssets(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue":        `<template src="./views/a.html"/>`,
		"views/a.html": `<p><img src="./a.png"><video poster="~pkg/b.png"/><x-pic from="./c.png"/><i data-bg="./d.png"/><audio src="./left.mp3"/></p>`,
		"views/a.png":  "a", "node_modules/pkg/b.png": "b", "views/c.png": "c", "views/d.png": "d",
	})
	options := entryBuild("A.vue", plugin.Options{TransformAssetURLs: map[string][]string{"x-pic": {"from"}, "*": {"data-bg"}, "audio": nil}})
	options.AssetNames = "[name]"
	output := p.Build(options)
	if got := output.File("a.png") + output.File("b.png") + output.File("c.png") + output.File("d.png"); got != "abcd" {
		t.Errorf("the assets hold %q", got)
	}
	wantAll(t, output.File(".js"), `"src": "./left.mp3"`)
}

func TestFileNames(t *testing.T) {
	const component = "<template><p>{{ a }}</p></template><script lang=\"ts\">export default { name: 'found' as string }</script><style>p { top: 0 }</style>"
	for _, name := range []string{"a b/it's \"é中\".vue", "a#b/C#?.vue", "100%/$1`${a}`.vue", "a\nb.vue"} {
		quoted, _ := json.Marshal("./" + name)
		p := testkit.NewProject(t, testkit.Files{"main.js": "export { default } from " + string(quoted), name: component})
		options := entryBuild("main.js", plugin.Options{})
		options.Sourcemap = api.SourceMapLinked
		output := p.Build(options)
		wantAll(t, output.File(".js")+output.File(".css"), `name: "found"`, "top: 0")
	}
}

func TestFilenameOptions(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"src/A.vue": "<template><p/></template>"})
	wantAll(t, p.Build(entryBuild("src/A.vue", plugin.Options{})).File(".js"), `__file: "src/A.vue"`)
	wantAll(t, p.Build(entryBuild("src/A.vue", plugin.Options{Mode: "production"})).File(".js"), "!__file")
	wantAll(t, p.Build(entryBuild("src/A.vue", plugin.Options{Mode: "production", ExposeFilename: true})).File(".js"), `__file: "A.vue"`)
}

func TestScopeIDs(t *testing.T) {
	const component = "<template>\n<p/>\n</template>\n<style scoped>p { top: 0 }</style>"
	id := func(name, content string) string {
		p := testkit.NewProject(t, testkit.Files{"package.json": `{"name":"` + name + `"}`, "App.vue": content})
		return regexp.MustCompile(`data-v-\w+`).FindString(p.Build(entryBuild("App.vue", plugin.Options{})).File(".css"))
	}
	first := id("one", component)
	if other := id("one", "\uFEFF"+strings.ReplaceAll(component, "\n", "\r\n")); first == "" || other != first {
		t.Errorf("in another folder and with CRLF, %q became %q", first, other)
	}
	if id("two", component) == first || id("one", component+"<docs/>") == first {
		t.Error("two apps share an ID")
	}
}

func TestRebuildsCompileOnlyWhatChanged(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"main.js": "import A from './A.vue'; import B from './B.vue'; f(A, B)",
		"A.vue":   "<template><a>one</a></template>",
		"B.vue":   `<template src="./b.html"/><style src="./b.css" scoped/>`,
		"b.html":  "<b>two</b>", "b.css": "b { top: 1px }",
	})
	var mutex sync.Mutex
	var compiled []string
	hook := compiler.Hook{Open: func(el *compiler.Element) error {
		mutex.Lock()
		defer mutex.Unlock()
		compiled = append(compiled, el.Tag)
		return nil
	}}
	context, err := api.Context(p.Options(entryBuild("main.js", plugin.Options{Compiler: compiler.Options{Hooks: []compiler.Hook{hook}}})))
	if err != nil {
		t.Fatal(err)
	}
	defer context.Dispose()
	context.Rebuild()
	for _, step := range []struct{ file, content, wantCompiled, wantOutput string }{
		{"other.txt", "", "", `"one"`},
		{"A.vue", "<template><a>uno</a></template>", "a", `"uno"`},
		{"b.html", "<b>dos</b>", "b", `"dos"`},
		{"b.css", "b { top: 2px }", "b", "2px"},
	} {
		compiled = nil
		p.Write(step.file, step.content)
		output := p.Output(context.Rebuild())
		if wantAll(t, output.File(".js")+output.File(".css"), step.wantOutput); strings.Join(compiled, "") != step.wantCompiled {
			t.Errorf("a change to %s compiled %v", step.file, compiled)
		}
	}
	if err := os.Remove(p.Path("b.html")); err != nil || len(context.Rebuild().Errors) != 1 {
		t.Errorf("a deleted template gave no error (%v)", err)
	}
	p.Write("b.html", "<b>tres</b>")
	wantAll(t, p.Output(context.Rebuild()).File(".js"), `"tres"`)
}

func TestWatchModeSeesSrcFiles(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": `<template src="./a.html"/>`, "a.html": "<p>one</p>"})
	results := make(chan api.BuildResult, 8)
	options := entryBuild("A.vue", plugin.Options{})
	options.Plugins = append(options.Plugins, api.Plugin{Name: "listen", Setup: func(build api.PluginBuild) {
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			results <- *result
			return api.OnEndResult{}, nil
		})
	}})
	context, err := api.Context(p.Options(options))
	if err != nil {
		t.Fatal(err)
	}
	defer context.Dispose()
	if err := context.Watch(api.WatchOptions{}); err != nil {
		t.Fatal(err)
	}
	wantAll(t, p.Output(<-results).File(".js"), `"one"`)
	p.Write("next.html", "<p>two</p>")
	if err := os.Rename(p.Path("next.html"), p.Path("a.html")); err != nil {
		t.Fatal(err)
	}
	for !strings.Contains(p.Output(<-results).File(".js"), `"two"`) {
		t.Log("rebuilt for the new file before it was renamed")
	}
}

func TestOnePluginServesConcurrentBuilds(t *testing.T) {
	files := testkit.Files{"package.json": "{}"}
	for i := range 20 {
		files["main.js"] += fmt.Sprintf("export { default as C%d } from './C%d'\n", i, i)
		files[fmt.Sprintf("C%d.vue", i)] = fmt.Sprintf(`<template><p :class="$style.a">{{ n }}</p></template>
<script setup>const n = %d</script><style module scoped>.a { top: v-bind(n) }</style>`, i)
	}
	shared := entryBuild("main.js", plugin.Options{})
	shared.Loader, shared.Sourcemap = map[string]api.Loader{".txt": api.LoaderText}, api.SourceMapInline
	outputs := make([]api.BuildResult, 4)
	projects := make([]*testkit.Project, len(outputs))
	var group sync.WaitGroup
	for i := range outputs {
		projects[i] = testkit.NewProject(t, files)
		group.Go(func() { outputs[i] = api.Build(projects[i].Options(shared)) })
	}
	group.Wait()
	for i := range outputs {
		if diff := cmp.Diff(projects[0].Output(outputs[0]).Files, projects[i].Output(outputs[i]).Files); diff != "" {
			t.Errorf("the output depends on the folder or on timing:\n%s", diff)
		}
	}
	if len(shared.Loader) != 1 {
		t.Error("the host's map of loaders was changed")
	}
}

func TestSourceMaps(t *testing.T) {
	component := strings.ReplaceAll(`<docs>é中😀</docs>
<template>
  <div title="é中😀" :a="one &amp;&amp; user.two">
    é中😀 &lt; {{ three }} {{ list.map(x => x.four) | five(six) }}
    <p v-for="row in seven" @click="eight(row)" v-once :key="row"><b><i>{{ nine }}</i></b></p>
  </div>
</template>
<script>
export default { name: 'é中😀', created() { ten() } }
</script>
`, "\n", "\r\n")
	p := testkit.NewProject(t, testkit.Files{"src/a b/A.vue": component})
	options := entryBuild("src/a b/A.vue", plugin.Options{Compiler: compiler.Options{Whitespace: compiler.WhitespaceCondense}})
	options.Sourcemap, options.Charset = api.SourceMapExternal, api.CharsetUTF8
	output := p.Build(options)
	code, sourceMap := output.File(".js"), output.File(".js.map")
	// The runtime comes before the render function, and its text may hold the words.
	before, _, _ := strings.Cut(code, "_vm = this")
	start := strings.LastIndex(before, "\n") + 1
	render := strings.Repeat("\n", strings.Count(code[:start], "\n")) + code[start:]
	check := func(code, generated, token string) {
		got, want := testkit.Origin(t, code, sourceMap, generated), testkit.Find(t, "src/a b/A.vue", component, token)
		if got.File = strings.ReplaceAll(got.File, "%20", " "); got != want {
			t.Errorf("%s maps to %v, want %v", generated, got, want)
		}
	}
	check(code, "ten()", "ten()")
	check(render, "_vm.seven", "seven")
	for _, token := range []string{"one", "two", "three", "four", "six", "seven", "eight", "nine"} {
		check(render, token, token)
	}
	var parsed struct{ Sources []string }
	if err := json.Unmarshal([]byte(sourceMap), &parsed); err != nil {
		t.Fatal(err)
	}
	for _, name := range parsed.Sources {
		if filepath.IsAbs(name) || strings.ContainsAny(name, ":?") {
			t.Errorf("sources holds %q", name)
		}
	}
}

func TestInspect(t *testing.T) {
	report, err := plugin.Inspect("testdata/Hello.vue", plugin.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, report, "<style scoped>  lines 9-11", `interpolation "Hello, " {{ name }}`, "_vm._s(_vm.name)", "props: ['name']")
}

// esbuild prints its messages before any OnEnd, so the first of those sees them as they were printed.
func TestPrintedMessagesHaveTheRightLine(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<template><p/></template>\n\n<script>\nexport default { a: x === -0 }\n</script>\n<style>\np { widht: 0 }\n</style>"})
	var lines []int
	options := p.Options(entryBuild("A.vue", plugin.Options{}))
	options.LogLevel = api.LogLevelError
	options.Plugins = slices.Insert(options.Plugins, 0, api.Plugin{Name: "first", Setup: func(build api.PluginBuild) {
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			for _, warning := range result.Warnings {
				lines = append(lines, warning.Location.Line)
			}
			return api.OnEndResult{}, nil
		})
	}})
	if api.Build(options); !slices.Equal(slices.Sorted(slices.Values(lines)), []int{4, 7}) {
		t.Errorf("the warnings are on lines %v", lines)
	}
}
