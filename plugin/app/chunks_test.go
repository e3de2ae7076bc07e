package app_test

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

const views = `
-- src/main.js --
import { format } from 'library'
import './main.css'
console.log(format(1), () => import('./First.vue'), () => import(/* webpackChunkName: "admin/all" */ './Second.vue'), () => import('./more'))
-- src/more.ts --
import './styles'
export default () => import(/* webpackChunkName: "admin/all", webpackPreload: true */ './third')
-- src/third.js --
export default "é😀" + new Error(markerOfThird)
-- src/shared.js --
export let state = { rows: [] }
-- src/First.vue --
<template><p>first</p></template>
<script>
import { format } from 'library'
import { state } from './shared'
import './styles'
export default { data: () => ({ state, text: format(2) }) }
</script>
<style>p { top: 1px }</style>
-- src/Second.vue --
<template><p>second</p></template>
<script>
import { format } from 'library'
import { state } from './shared'
export default { data() { outer: for (const row of state.rows) { for (;;) continue outer } return { state, text: format("é😀", markerOfSecond) } } }
</script>
<style>p { top: 2px }</style>
-- src/styles.js --
import './shared.css'
-- src/shared.css --
b { top: 0 }
-- src/main.css --
a { top: 0 }
-- node_modules/library/index.js --
/*! library 1.0 */
export function format(value, unit) { const a = { value, unit }; return JSON.stringify(a) }
`

var hashInName = regexp.MustCompile(`-[A-Z0-9]{8}\.`)

func filesOf(result *app.Result) map[string]string {
	files := map[string]string{}
	for _, file := range result.Files {
		files[file.Path] = string(file.Contents)
	}
	return files
}

func withoutHashes(names []string) string {
	plain := strings.Fields(hashInName.ReplaceAllString(strings.Join(names, " "), "."))
	return strings.Join(slices.Sorted(slices.Values(plain)), " ")
}

func TestAnEditRenamesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(views))
	options := app.Options{Dir: p.Dir, NoWrite: true, Configure: func(s *app.Settings) { s.NoPage, s.SourceMaps = true, true }}
	before := filesOf(build(t, options))
	original := p.Read("src/First.vue")
	// These change which letters are commonest, how many variables there are, and which helpers esbuild adds.
	longer := strings.Replace(original, "export default", "class Z { static zz = '"+strings.Repeat("zq", 2000)+"'; #y = 1 }\n"+
		"const x = function (a, b, c, d, e, f) { up: for (;;) for (;;) { if (f(f, f, e)) break up } }, y = [new Z(), x, x]\nconsole.log(y)\nexport default", 1)
	for _, edited := range []string{longer, strings.Replace(original, "1px", "3px", 1)} {
		p.Write("src/First.vue", edited)
		var changed []string
		for name, content := range filesOf(build(t, options)) {
			if before[name] != content {
				changed = append(changed, name)
			}
		}
		// A component's maps hold all of its file.
		if got := withoutHashes(changed); got != "assets/First.css assets/First.css.map assets/First.js assets/First.js.map assets/loader.js assets/loader.js.map" {
			t.Errorf("these changed: %s", got)
		}
	}
}

func TestChunkNamesAndNotices(t *testing.T) {
	t.Parallel()
	result := build(t, app.Options{Dir: testkit.NewProject(t, testkit.Txtar(views)).Dir, NoWrite: true, Esbuild: func(o *api.BuildOptions) {
		o.Metafile, o.Banner = true, map[string]string{"js": "// banner"}
	}})
	files := filesOf(result)
	want := "assets/First.css assets/First.js assets/admin/all.css assets/admin/all.js assets/app.css assets/app.js assets/chunk.css assets/chunk.js assets/loader.js assets/more.js index.html"
	if got := withoutHashes(slices.Collect(maps.Keys(files))); got != want {
		t.Errorf("got %s", got)
	}
	if got := withoutHashes(result.Entry.Preloads); got != "/assets/admin/all.css /assets/admin/all.js /assets/chunk.js" {
		t.Errorf("the preloads are %s", got)
	}
	var meta struct {
		Outputs map[string]struct{ Inputs map[string]any }
	}
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		t.Fatal(err)
	}
	for name, code := range files {
		holdsLibrary := meta.Outputs["dist/"+name].Inputs["node_modules/library/index.js"] != nil
		if holdsLibrary != strings.HasSuffix(code, "\n/*! library 1.0 */\n") || holdsLibrary != strings.Contains(code, "JSON.stringify") {
			t.Errorf("the library, its notice and the metafile disagree about %s", name)
		}
		if path.Ext(name) == ".js" && !strings.HasPrefix(code, "// banner\n") {
			t.Errorf("%s has no banner", name)
		}
	}
}

func TestAPageMayHaveNoScript(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{
		"esvue.json": `{"entries": {"about": "about.html"}, "viteManifest": "vite.json"}`, "about.html": "<head></head><p>About us",
	})
	want := map[string]string{"about.html": "<head></head><p>About us", "vite.json": "{}\n"}
	if diff := cmp.Diff(want, filesOf(build(t, app.Options{Dir: p.Dir, NoWrite: true}))); diff != "" {
		t.Error(diff)
	}
}

func TestMapsOfChunksLeadToTheSources(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(views))
	for _, mode := range []string{"production", "development"} {
		files := filesOf(build(t, app.Options{Dir: p.Dir, Mode: mode, NoWrite: true, Configure: func(s *app.Settings) { s.SourceMaps = true }}))
		found := 0
		for token, source := range map[string]string{"markerOfSecond": "src/Second.vue", "markerOfThird": "src/third.js", "console": "src/main.js"} {
			for name, code := range files {
				if path.Ext(name) != ".js" || !strings.Contains(code, token) {
					continue
				}
				found++
				got, want := testkit.Origin(t, code, files[name+".map"], token), testkit.Find(t, source, p.Read(source), token)
				if up := strings.Repeat("../", strings.Count(name, "/")+1); !strings.Contains(files[name+".map"], `"`+up+source+`"`) {
					t.Errorf("the map of %s does not lead to %s", name, up+source)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s in %s, in %s: %s", token, name, mode, diff)
				}
			}
		}
		if found != 3 {
			t.Errorf("%d of the tokens were found", found)
		}
	}
}
