//go:build integration

package plugin_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func preprocessing(entries ...string) api.BuildOptions {
	return api.BuildOptions{
		EntryPoints: entries, External: []string{"vue"}, MinifyWhitespace: true,
		Alias: map[string]string{"@": "./src"}, Loader: map[string]api.Loader{".svg": api.LoaderFile}, AssetNames: "[dir]/[name]", Outbase: "src",
		Plugins: []api.Plugin{plugin.New(plugin.Options{Preprocess: plugin.PreprocessOptions{NoCache: true}})},
	}
}

func TestPreprocessorsInOneBuild(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- tsconfig.json --
{"compilerOptions": {"paths": {"theme/*": ["./src/styles/*"]}}}
-- src/main.js --
import 'kit/Button.sass'
import colors from './styles/export.scss'
export { default } from './A.vue'
console.log(colors.primary)
-- src/A.vue --
<template lang="pug">
  .card
    p(v-if="1 <2") {{ 'yes' }}
    p(v-else) no
</template>
<style lang="scss" scoped>
  @import "theme/vars", "~@/styles/icons", "kit/exported";
  .card { color: $primary; /deep/ .inner { top: 0 } }
</style>
<style lang="sass">
  .indented
    top: 1px + 1px
</style>
<style lang="less" scoped>
  .less >>> .inner { top: (1px + 2px) }
</style>
<style lang="stylus" src="./styles/outer.styl"></style>
-- src/styles/_vars.scss --
$primary: teal;
-- src/styles/export.scss --
@import "vars";
:export { primary: $primary }
-- src/styles/_icons.scss --
.icon { background: url("img/a.svg?#iefix"), url("~@/b.svg") }
-- src/styles/outer.styl --
.stylus
  top: 2px * 2
-- src/styles/img/a.svg --
<svg id="a"/>
-- src/b.svg --
<svg id="b"/>
-- node_modules/kit/package.json --
{"exports": {"./Button.sass": "./Button.sass", "./exported": "./deep/file.scss"}}
-- node_modules/kit/deep/file.scss --
.exported { top: 0 }
-- node_modules/kit/Button.sass --
.button
  width: (10px / 2)
`)).LinkPackages("sass-embedded", "less", "stylus", "pug", "vue")
	options := preprocessing("src/main.js")
	options.Sourcemap = api.SourceMapExternal
	out := p.Build(options)
	css := out.File(".css")
	_, id, _ := strings.Cut(css, ".card[")
	id, _, _ = strings.Cut(id, "]")
	want := `.button{width:5px}.icon[ID]{background:url("./styles/img/a.svg?#iefix"),url("./b.svg")}.exported[ID]{top:0}` +
		`.card[ID]{color:teal}.card[ID] .inner{top:0}.indented{top:2px}.less[ID] .inner{top:3px}.stylus{top:4px}`
	if got := strings.ReplaceAll(strings.TrimSpace(css), id, "ID"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !strings.Contains(out.File(".js"), `"teal"`) {
		t.Error("the :export value is not in the JavaScript")
	}
	for token, file := range map[string]string{".icon": "src/styles/_icons.scss", ".indented": "src/A.vue", ".less": "src/A.vue", ".stylus": "src/styles/outer.styl"} {
		if got, want := testkit.Origin(t, css, out.File(".css.map"), token), testkit.Find(t, file, p.Read(file), token); got != want {
			t.Errorf("%s maps to %v, want %v", token, got, want)
		}
	}
	options = preprocessing()
	options.MinifyWhitespace, options.Outbase = false, ""
	if html := p.Component("src/A.vue", options).Render(); !strings.Contains(html, ">yes</p></div>") {
		t.Errorf("renders %s", html)
	}
}

func TestPreprocessorErrorsThroughThePlugin(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- src/Expression.vue --
<script>export default {}</script>
<template lang="pug">
  div
    p(
      title="fine"
      :id="a b"
    )
</template>
-- src/Indented.vue --
<template><p/></template>
<style lang="sass">
    .a
      top: $missing
</style>
-- src/Asset.vue --
<style lang="scss">
@import "part";
</style>
-- src/_part.scss --

.a { background: url(lost.svg) }
-- src/missing.js --
import './a.less'
import './b.less'
-- src/a.less --
a { top: 0 }
-- src/b.less --
b { top: 0 }
`)).LinkPackages("sass-embedded", "pug")
	for entry, want := range map[string]string{
		"Expression.vue": "src/Expression.vue:6:",
		"Indented.vue":   "src/Indented.vue:4:11: Undefined variable",
		"Asset.vue":      "src/_part.scss:2:",
		"missing.js":     ".less:1:0: less is not installed. Install it with: npm install -D less",
	} {
		errors := api.Build(p.Options(preprocessing("src/" + entry))).Errors
		if len(errors) != 1 {
			t.Errorf("%s gives %v, want one error", entry, errors)
		} else if at := errors[0].Location; !strings.Contains(fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column, errors[0].Text), want) {
			t.Errorf("%s gives %q at %+v, want %s", entry, errors[0].Text, at, want)
		}
	}
}

func TestWatchSeesWhatPreprocessorsRead(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- postcss.config.js --
module.exports = { plugins: { tailwindcss: { content: ['./pages/**/*.html'] } } }
-- pages/a.html --
<p class="flex">
-- src/A.vue --
<style lang="scss">
@import "kit/vars";
.a { top: $top }
</style>
<style>
@tailwind utilities;
</style>
-- node_modules/kit/_vars.scss --
$top: 1px;
`)).LinkPackages("sass-embedded", "postcss", "tailwindcss")
	builds := make(chan string, 100)
	options := preprocessing("src/A.vue")
	options.Plugins = append(options.Plugins, api.Plugin{Name: "report", Setup: func(build api.PluginBuild) {
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			report := fmt.Sprint(result.Errors)
			for _, file := range result.OutputFiles {
				report += string(file.Contents)
			}
			builds <- report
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
	for _, step := range []struct{ file, content, want string }{
		{"", "", ".a{top:1px}.flex{display:flex}"},
		{"src/kit/_vars.scss", "$top: 2px;", ".a{top:2px}"}, // shadows the package's
		{"src/kit/_vars.scss", "$top: ;", "Expected expression"},
		{"src/kit/_vars.scss", "$top: 3px;", ".a{top:3px}"},
		{"pages/a.html", `<p class="flex italic">`, ".italic{"},
		{"pages/new/b.html", `<p class="underline">`, ".underline{"},
	} {
		if step.file != "" {
			p.Write(step.file, step.content)
		}
		for last, timeout := "", time.After(time.Minute); !strings.Contains(last, step.want); {
			select {
			case last = <-builds:
			case <-timeout:
				t.Fatalf("no build after writing %q holds %q; the last was %s", step.file, step.want, last)
			}
		}
	}
}
