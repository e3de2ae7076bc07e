package plugin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

var everyKindOfModule = testkit.Files{
	"src/A.vue": `<template><p :class="$style.a">{{ n }}</p></template>
<script lang="tsx">import dep from 'dep'; export default { data: (): object => ({ n: dep, tag: <b/> }) }</script>
<style module>.a { color: red }</style>
<i18n>{"en": {"hello": "hi"}}</i18n>`,
}

func externalizer(filter string) api.Plugin {
	return api.Plugin{Name: "host", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: filter}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{External: args.Kind != api.ResolveEntryPoint}, nil
		})
	}}
}

func TestAHostNeverLeavesOurModulesInTheOutput(t *testing.T) {
	for name, host := range map[string]api.BuildOptions{
		"all packages":             {Packages: api.PackagesExternal},
		"everything":               {External: []string{"*"}},
		"a folder":                 {External: []string{"dep", "vue", "./src/*"}},
		"a resolver of packages":   {Plugins: []api.Plugin{externalizer(`^[^./]`)}},
		"a resolver of components": {Plugins: []api.Plugin{externalizer(`^dep$|^vue$|\.vue`)}},
	} {
		for _, inject := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				options := entryBuild("src/A.vue", plugin.Options{InjectStyles: inject})
				options.Packages = host.Packages
				options.External = host.External
				options.Plugins = slices.Concat(host.Plugins, options.Plugins)
				code := testkit.NewProject(t, everyKindOfModule).Build(options).File(".js")
				wantAll(t, code, `from "dep"`, "n: dep", "hello", `!"esv`, `!"./esv`, `!"./A.vue`, `!"./src`)
			})
		}
	}
}

func TestAResolverThatTakesEverythingIsAnError(t *testing.T) {
	options := entryBuild("src/A.vue", plugin.Options{})
	options.Plugins = slices.Insert(options.Plugins, 0, externalizer(`.`))
	result := api.Build(testkit.NewProject(t, everyKindOfModule).Options(options))
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, "put the esvue plugin before it") {
		t.Errorf("got %v", result.Errors)
	}
}

func TestFolderImportsAreRefusedAtTheirLine(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"main.js":    "import './A.vue'; import './pages'; import './guarded'\nif (false) require.context('.')\nf('require.context(1)', a.require.context())",
		"A.vue":      "<script>\nconst all = require\n  .context('.')\nexport default {}\n</script>",
		"pages.ts":   "f(import.meta.glob<string>('./*.js'))",
		"guarded.js": "if (require.context) f(require.context('.'))",
	})
	result := api.Build(p.Options(entryBuild("main.js", plugin.Options{})))
	want := []string{"A.vue:2:12 const all = require", "pages.ts:1:2 f(import.meta.glob<string>('./*.js'))"}
	if diff := cmp.Diff(want, placesOf(result.Errors)); diff != "" || !strings.Contains(result.Errors[0].Text, "plugin alone") {
		t.Errorf("%s\n%v", diff, result.Errors)
	}
}

func TestOptionsThatThePluginSetsAreRefused(t *testing.T) {
	var options plugin.Options
	options.Compiler.ScopeID = "data-v-1"
	result := api.Build(testkit.NewProject(t, everyKindOfModule).Options(entryBuild("src/A.vue", options)))
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Text, "ScopeID") {
		t.Errorf("got %v", result.Errors)
	}
}

func TestAToolSuppliesAComponent(t *testing.T) {
	options := entryBuild("main.js", plugin.Options{ReadComponent: func(string) ([]byte, error) {
		return []byte("<template><p>{{ supplied }}</p></template>"), nil
	}})
	options.Sourcemap = api.SourceMapExternal
	p := testkit.NewProject(t, testkit.Files{"main.js": "import A from './A.vue'; import B from 'made'; f(A, B)", "A.vue": "on disk"})
	options.Plugins = append(options.Plugins, api.Plugin{Name: "host", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^made$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: p.Path("Made.vue")}, nil
		})
	}})
	output := p.Build(options)
	wantAll(t, output.File(".js"), "_vm.supplied", `"A.vue"`, `"Made.vue"`)
	wantAll(t, output.File(".js.map"), "{{ supplied }}", "!on disk")
}
