package plugin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

// vue3Build returns the options of a build for a Vue 3 that is external.
func vue3Build(entry string, options plugin.Options) api.BuildOptions {
	options.Vue = "3.5"
	build := entryBuild(entry, options)
	build.External = []string{"vue"}
	return build
}

func TestTheVueIsChosenFromThePackage(t *testing.T) {
	const two, three = `{"name":"vue","version":"2.7.16"}`, `{"name":"vue","version":"3.4.1"}`
	for name, test := range map[string]struct {
		files  testkit.Files
		alias  string
		option string
		want   int
	}{
		"nothing":              {want: 2},
		"installed":            {files: testkit.Files{"node_modules/vue/package.json": three}, want: 3},
		"an alias of a build":  {files: testkit.Files{"node_modules/vue/package.json": three}, alias: "vue/dist/full.js", want: 3},
		"an alias of another":  {files: testkit.Files{"node_modules/vue/package.json": two, "node_modules/next/package.json": three}, alias: "next", want: 3},
		"an alias of a path":   {files: testkit.Files{"node_modules/vue/package.json": three, "vendor/vue/package.json": two}, alias: "./vendor/vue/dist/vue.js", want: 2},
		"an alias of a shim":   {files: testkit.Files{"node_modules/vue/package.json": three, "package.json": `{"name":"app","version":"2.7.0"}`}, alias: "./shim.js", want: 3},
		"the option":           {files: testkit.Files{"node_modules/vue/package.json": two}, option: "3", want: 3},
		"a peer, not on disk":  {files: testkit.Files{"package.json": `{"peerDependencies":{"vue":">=3.2.0"}}`}, want: 3},
		"a prerelease of next": {files: testkit.Files{"node_modules/vue/package.json": `{"version":"3.6.0-beta.1"}`}, want: 3},
	} {
		p := testkit.NewProject(t, test.files)
		p.Write("A.vue", "<template><p>{{ a }}</p></template>")
		options := entryBuild("A.vue", plugin.Options{Vue: test.option})
		options.External = []string{"*"}
		if test.alias != "" {
			options.Alias = map[string]string{"vue": test.alias}
		}
		code := p.Build(options).File(".js")
		if want := map[int]string{2: "_vm.a", 3: "_ctx.a"}[test.want]; !strings.Contains(code, want) {
			t.Errorf("%s: want Vue %d, got:\n%s", name, test.want, code)
		}
	}
}

func TestOptionsForTheOtherVueAreRefused(t *testing.T) {
	for want, options := range map[string]plugin.Options{
		"are for Vue 2":     {Vue: "3", Compiler: compiler.Options{Hooks: []compiler.Hook{{}}}},
		"are for Vue 3":     {Vue: "2.7", CustomElements: []string{"x-*"}},
		"must be a version": {Vue: "latest"},
	} {
		p := testkit.NewProject(t, testkit.Files{"A.vue": "<template><p/></template>"})
		result := api.Build(p.Options(entryBuild("A.vue", options)))
		if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, want) {
			t.Errorf("want %q, got %v", want, placesOf(result.Errors))
		}
	}
}

func TestAContextNoticesAnotherVue(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<template><p/></template>", "node_modules/vue/package.json": `{"version":"2.7.16"}`})
	context, problem := api.Context(p.Options(entryBuild("A.vue", plugin.Options{})))
	if problem != nil {
		t.Fatal(problem)
	}
	defer context.Dispose()
	p.Output(context.Rebuild())
	p.Write("node_modules/vue/package.json", `{"version":"3.5.0"}`)
	if result := context.Rebuild(); len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, "start it again") {
		t.Errorf("got %v", result.Errors)
	}
}

func TestWhatVue3HasNoMeaningForIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"<script setup vapor>let a</script>":                  "1:14 Vapor mode",
		"<template vapor><p/></template>":                     "1:10 Vapor mode",
		"<template functional><p/></template>":                "1:10 Vue 3 has no functional templates",
		`<template><p/></template><style vars="">a{}</style>`: "1:32 Vue 3 has no <style vars>",
		"<style>a{}</style><script> </script>":                "1:0 a component needs",
	} {
		result := api.Build(testkit.NewProject(t, testkit.Files{"A.vue": text}).Options(vue3Build("A.vue", plugin.Options{})))
		if len(result.Errors) != 1 {
			t.Errorf("%s: got %v", text, result.Errors)
			continue
		}
		e := result.Errors[0]
		if got := fmt.Sprintf("%d:%d %s", e.Location.Line, e.Location.Column, e.Text); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestVue3ReportsAllErrorsAtOnce(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import './A.vue'; import './B.vue'
-- A.vue --
<script setup>
import gone from './gone'
</script>
<template>
  <p v-else/>
  <p :a="b c">{{ gone }}</p>
</template>
<style>a { b: v-bind(1 2) }</style>
<i18n>{ a }</i18n>
-- B.vue --
<template><img src="./gone.png"></template>
<script setup lang="ts">
const a = = 1
</script>
<style>@import "./gone.css";</style>
`))
	for _, mode := range []string{"development", "production"} {
		var got []string
		for _, place := range placesOf(api.Build(p.Options(vue3Build("main.js", plugin.Options{Mode: mode}))).Errors) {
			got = append(got, strings.Join(strings.Split(place, ":")[:2], ":"))
		}
		if diff := cmp.Diff([]string{"A.vue:2", "A.vue:5", "A.vue:6", "A.vue:8", "A.vue:9", "B.vue:3"}, got); diff != "" {
			t.Errorf("%s: %s", mode, diff)
		}
	}
}

func TestVue3DropsUnusedComponents(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- main.js --
import { Used } from './all'; f(Used)
-- all.js --
export { default as Used } from './Used.vue'
export { default as A } from './Setup.vue'
export { default as B } from './Typed.vue'
export { default as C } from './Options.vue'
export { default as D } from './Bare.vue'
export { default as E } from './Registered.vue'
-- Used.vue --
<template><p>kept</p></template>
-- Setup.vue --
<script setup>defineProps(['a'])</script>
<template><p class="dropped" :id="a"><b>dropped</b></p></template>
<style scoped module>.a { color: red }</style>
-- Typed.vue --
<script setup lang="ts">const model = defineModel<string>()</script>
<template><p>dropped {{ model }}</p></template>
-- Options.vue --
<script>import { defineComponent } from 'vue'
export default defineComponent({ name: 'dropped' })</script>
<template><p>dropped</p></template>
-- Bare.vue --
<template><p>dropped</p></template>
<style scoped>p { color: v-bind(dropped) }</style>
-- Registered.vue --
<script>const self = {}; register(self); export default self</script>
<template><p>registered</p></template>
`))
	output := p.Build(vue3Build("main.js", plugin.Options{Mode: "production"}))
	wantAll(t, output.File(".js"), `"kept"`, `"registered"`, "!dropped")
	wantAll(t, output.File(".css"), "color: red")
}

func TestVue3SourceMaps(t *testing.T) {
	const text = `<template>
  <p :title="größe + inTitle" @click="onClick(1)">{{ inText }}</p>
</template>
<script setup lang="ts">
const inScript: number = compute()
</script>
<style scoped>
.inStyle { color: v-bind(inBinding) }
</style>`
	p := testkit.NewProject(t, testkit.Files{"A.vue": text})
	for _, mode := range []string{"development", "production"} {
		options := vue3Build("A.vue", plugin.Options{Mode: mode})
		options.Sourcemap = api.SourceMapExternal
		output := p.Build(options)
		for token, kind := range map[string]string{"inTitle": ".js", "inText": ".js", "compute": ".js", "inBinding": ".js", ".inStyle": ".css"} {
			got := testkit.Origin(t, output.File(kind), output.File(kind+".map"), token)
			if want := testkit.Find(t, "A.vue", text, token); got != want {
				t.Errorf("%s: %s maps to %v, want %v", mode, token, got, want)
			}
		}
	}
}

func TestVue3Options(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue": "<template><x-a/>\n<!--note--><my-img pic='./a.png'/><img src='./a.png'><img src='/root.png'>[[ a ]]</template>\n" +
			"<script setup>const a = [__VUE_OPTIONS_API__, __VUE_PROD_DEVTOOLS__, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__]</script>",
		"a.png": "",
	})
	wantAll(t, p.Build(vue3Build("A.vue", plugin.Options{Mode: "production"})).File(".js"),
		`resolveComponent("x-a")`, "!note", `pic: "./a.png"`, `src: "/root.png"`, "[[ a ]]", "[true, false, false]", "!__file", "!__returned__")

	options := vue3Build("A.vue", plugin.Options{
		Mode: "production", CustomElements: []string{"x-*"}, ExposeFilename: true, TransformAssetURLs: map[string][]string{"my-img": {"pic"}},
		Compiler: compiler.Options{Comments: true, Delimiters: [2]string{"[[", "]]"}},
	})
	options.Define = map[string]string{"__VUE_PROD_DEVTOOLS__": "true"}
	wantAll(t, p.Build(options).File(".js"),
		`!resolveComponent("x-a")`, "note", `!"./a.png"`, "$setup.a", "[true, true, false]", `__file: "A.vue"`)
}

func TestVue3RebuildsWhenAnImportedTypeChanges(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue":    `<script setup lang="ts">import type { Props } from './props'; defineProps<Props>()</script>`,
		"props.ts": "export interface Props { before: string }",
	})
	context, problem := api.Context(p.Options(vue3Build("A.vue", plugin.Options{})))
	if problem != nil {
		t.Fatal(problem)
	}
	defer context.Dispose()
	wantAll(t, p.Output(context.Rebuild()).File(".js"), "before:")
	p.Write("props.ts", "export interface Props { after: string }")
	wantAll(t, p.Output(context.Rebuild()).File(".js"), "after:", "!before:")
}

func TestVue3GlobalTypeFiles(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"A.vue":             `<script setup lang="ts">defineProps<Shared>()</script>`,
		"types/global.d.ts": "interface Shared { everywhere: string }",
	})
	wantAll(t, p.Build(vue3Build("A.vue", plugin.Options{GlobalTypeFiles: []string{"types/global.d.ts"}})).File(".js"), "everywhere:")
}

func TestVue3FilesAsPeopleSaveThem(t *testing.T) {
	const text = "<script setup>\nconst a = `x\ny`\n</script>\n<template>\n\t<pre title=\"b\nc\">\nd\ne {{ a }}</pre>\n</template>\n<style scoped>\npre { top: 0 }\n</style>\n"
	build := func(text string) testkit.Files {
		return testkit.NewProject(t, testkit.Files{"my äpp/it's.vue": text}).Build(vue3Build("my äpp/it's.vue", plugin.Options{})).Files
	}
	if diff := cmp.Diff(build(text), build("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))); diff != "" {
		t.Error(diff)
	}
}

func TestInspectVue3(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<script setup>const n = 1</script>\n<template><p v-if=\"n\">{{ n }}</p></template>"})
	report, err := plugin.Inspect(p.Path("A.vue"), plugin.Options{Vue: "3"})
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, report, "<script setup>  lines 1-1", "# Template AST", "# Module", "$setup.n")
}
