package app_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func build(t *testing.T, options app.Options) *app.Result {
	t.Helper()
	result, err := app.Build(options)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Warnings) > 0 {
		t.Fatalf("warnings: %+v", result.Warnings)
	}
	return result
}

// joined returns the content of the outputs whose names end in suffix.
func joined(result *app.Result, suffix string) string {
	var all strings.Builder
	for _, file := range result.Files {
		if strings.HasSuffix(file.Path, suffix) {
			all.Write(file.Contents)
		}
	}
	return all.String()
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(dir + "/" + name)
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const lazyApp = `
-- public/index.html --
<head><title>{{ .Title }}</title></head>
-- public/old/robots.txt --
-- .env --
SECRET=hunter2
VUE_APP_SHOWN=shown
-- src/main.js --
import './main.css'
import { used } from 'library'
console.log(process.env, import.meta.env, used, () => import('./a'), () => import('@/b.js'))
-- src/a.js --
import './main.css'
import './shared.css'
import './a.css'
-- src/b.js --
import './b.css'
-- src/b.css --
@import "./shared.css";
@import url(main.css);
-- src/base.css --
.base { top: 4px }
-- src/print.css --
.print { top: 5px }
-- src/main.css --
@import "./base.css";
@import "./print.css" print;
.main { top: 0 }
-- src/shared.css --
@import "/on-the-server.css";
.shared { top: 1px }
-- src/a.css --
.a { top: 2px }
-- node_modules/library/package.json --
{ "sideEffects": ["*.css", "*.scss"] }
-- node_modules/library/index.js --
export * from './used'
export * from './unused'
-- node_modules/library/used.js --
import './used.css'
export const used = () => 1
-- node_modules/library/unused.js --
import './unused.scss'
export const unused = () => 2
-- node_modules/library/used.css --
.used { top: 3px }
-- node_modules/library/unused.scss --
There is no Sass here to compile this.
`

func TestEachStylesheetIsSentOnceAndOnlyIfUsed(t *testing.T) {
	result := build(t, app.Options{Dir: testkit.NewProject(t, testkit.Txtar(lazyApp)).Dir})
	for _, rule := range []string{".main{", ".shared{", ".a{", ".used{", ".base{", "/on-the-server.css"} {
		if n := strings.Count(joined(result, ".css"), rule); n != 1 {
			t.Errorf("%s is sent %d times", rule, n)
		}
	}
	if got := joined(result, result.Entry.Styles[0][1:]); got != ".base{top:4px}@media print{.print{top:5px}}.main{top:0}.used{top:3px}\n" {
		t.Errorf("the page's stylesheet is %q", got)
	}
}

func TestOnlyPublicVariablesReachTheOutput(t *testing.T) {
	t.Setenv("TOKEN", "hunter2")
	p := testkit.NewProject(t, testkit.Txtar(lazyApp))
	all := joined(build(t, app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.SourceMaps = true }}), "")
	if strings.Contains(all, "hunter2") || strings.Contains(all, p.Dir) || !strings.Contains(all, `"VUE_APP_SHOWN":"shown"`) {
		t.Errorf("the output is %s", all)
	}
}

func TestEnvironmentAsAnObject(t *testing.T) {
	const main = "if (a) process.env = {}\nconsole.log(process.env.OTHER, Object.keys(import.meta.env), (process => process.env)(), afterwards)"
	names := map[string]bool{}
	for _, value := range []string{"é😀", "other"} {
		result := build(t, app.Options{Dir: testkit.NewProject(t, testkit.Files{"main.js": main, ".env": "VITE_A=" + value}).Dir, Esbuild: func(o *api.BuildOptions) {
			o.EntryPoints, o.EntryNames, o.Sourcemap = []string{"main.js"}, "[hash]", api.SourceMapLinked
		}})
		code := joined(result, ".js")
		again := api.Transform(code, api.TransformOptions{Charset: api.CharsetUTF8})
		if got := strings.Count(string(again.Code), `"VITE_A": "`+value+`"`); got != 2 || len(again.Errors) > 0 {
			t.Errorf("the object is in %d places of %s", got, code)
		}
		if got, want := testkit.Origin(t, code, joined(result, ".map"), "afterwards"), testkit.Find(t, "main.js", main, "afterwards"); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		names[result.Files[0].Path] = true
	}
	if len(names) != 2 {
		t.Errorf("the hash does not depend on the variables: %v", names)
	}
}

func TestOutputIsTheSameInAnyFolder(t *testing.T) {
	for _, mode := range []string{"production", "development"} {
		tree := func() map[string]string {
			return readTree(t, build(t, app.Options{Dir: testkit.NewProject(t, testkit.Txtar(lazyApp)).Dir, Mode: mode}).OutDir)
		}
		if diff := cmp.Diff(tree(), tree()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSourceMapsSurviveLinking(t *testing.T) {
	files := testkit.Files{
		"src/main.js": "export const load = () => import('./a')\nconsole.log(load, inMain)\n",
		"src/a.js":    "import { load } from './main'\n\nconsole.log(load, inLazy)\n",
		"esvue.json":  `{"sourceMaps": true, "publicPath": "./"}`,
	}
	result := build(t, app.Options{Dir: testkit.NewProject(t, files).Dir})
	for token, name := range map[string]string{"inMain": "src/main.js", "inLazy": "src/a.js"} {
		script := result.Files[slices.IndexFunc(result.Files, func(f app.File) bool { return bytes.Contains(f.Contents, []byte(token)) })]
		got, want := testkit.Origin(t, string(script.Contents), joined(result, script.Path+".map"), token), testkit.Find(t, name, files[name], token)
		if got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		if !bytes.HasSuffix(script.Contents, []byte("sourceMappingURL="+path.Base(script.Path)+".map\n")) {
			t.Errorf("the script does not name its map: %s", script.Contents)
		}
	}
}

func TestSourceMapsLeadIntoComponents(t *testing.T) {
	files := testkit.Files{
		"src/main.js": "import A from './é a.vue'\nimport B from './B.vue'\nconsole.log(A, B, inMain, () => import('./Lazy.vue'))\n",
		"src/é a.vue": "<template>\r\n  <p title=\"😀\">{{ inTemplate }}</p>\r\n</template>\r\n<script>\r\nexport default { é: '\\\\', a: inJoined }\r\n</script>\r\n" +
			"<style scoped>\r\n.a { top: 0 } .inFirst { top: 1px }\r\n</style><style>.inSecond { top: 2px }</style>",
		"src/B.vue":    "<script setup lang=\"ts\">\nconst a: number = inSetup()\n</script>\n<template><p :a=\"a + inOther\"/></template>",
		"src/Lazy.vue": "<script>\nimport B from './B.vue'\nexport default { B, a: inLazy }\n</script>\n<style>\n.inLazyStyle { top: 3px }</style>",
	}
	tokens := map[string][]string{
		"src/main.js": {"inMain"}, "src/é a.vue": {"inTemplate", "inJoined", ".inFirst", ".inSecond"},
		"src/B.vue": {"inSetup", "inOther"}, "src/Lazy.vue": {"inLazy", ".inLazyStyle"},
	}
	for _, content := range []api.SourcesContent{api.SourcesContentInclude, api.SourcesContentExclude} {
		result := build(t, app.Options{Dir: testkit.NewProject(t, files).Dir, Esbuild: func(o *api.BuildOptions) {
			o.Sourcemap, o.SourcesContent = api.SourceMapLinked, content
		}})
		for name, list := range tokens {
			for _, token := range list {
				output := result.Files[slices.IndexFunc(result.Files, func(f app.File) bool {
					return path.Ext(f.Path) == map[bool]string{true: ".css", false: ".js"}[token[0] == '.'] && bytes.Contains(f.Contents, []byte(token))
				})]
				sourceMap := joined(result, output.Path+".map")
				got := testkit.Origin(t, string(output.Contents), sourceMap, token)
				got.File, _ = url.PathUnescape(got.File)
				if want := testkit.Find(t, name, files[name], token); got != want {
					t.Errorf("%s: got %v, want %v", token, got, want)
				}
				var decoded struct{ SourcesContent []string }
				if err := json.Unmarshal([]byte(sourceMap), &decoded); err != nil || slices.Contains(decoded.SourcesContent, files[name]) != (content == api.SourcesContentInclude) {
					t.Errorf("for %s, the map holds %q: %v", name, decoded.SourcesContent, err)
				}
			}
		}
	}
}

func TestOutputFolder(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(lazyApp))
	p.Write("public/edited.txt", "ours")
	p.Write("dist/theirs.txt", "theirs")
	options := app.Options{Dir: p.Dir}
	build(t, options)
	p.Write("dist/edited.txt", "theirs now")
	before := readTree(t, p.Path("dist"))

	p.Write("src/a.css", ".a { background: url(./missing.png) }")
	_, err := app.Build(options)
	if failed, ok := errors.AsType[*app.Error](err); !ok || failed.Error() != `src/a.css:1:17: Could not resolve "./missing.png"` {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(before, readTree(t, p.Path("dist"))); diff != "" {
		t.Errorf("a failed build changed the output:\n%s", diff)
	}

	p.Write("src/main.js", "console.log(1)")
	if err := errors.Join(os.RemoveAll(p.Path("public/old")), os.Remove(p.Path("public/edited.txt"))); err != nil {
		t.Fatal(err)
	}
	result := build(t, options)
	got := readTree(t, p.Path("dist"))
	delete(got, app.ManifestName)
	script := result.Entry.Scripts[0]
	if !strings.Contains(got[script[1:]], "console.log(1)") {
		t.Errorf("the script holds %q", got[script[1:]])
	}
	want := map[string]string{
		"theirs.txt": "theirs", "edited.txt": "theirs now", script[1:]: got[script[1:]],
		"index.html": `<head><title>{{ .Title }}</title><script defer src="` + script + `"></script></head>` + "\n",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOutputFolderMayNotHoldSources(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(lazyApp))
	before := readTree(t, p.Dir)
	for _, dir := range []string{".", "public", "public/built", "src"} {
		if _, err := app.Build(app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.OutDir = dir }}); err == nil {
			t.Errorf("%s was accepted", dir)
		}
	}
	if diff := cmp.Diff(before, readTree(t, p.Dir)); diff != "" {
		t.Error(diff)
	}
}

func TestNoPublicFolder(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"esvue.json": `{"publicDir": "", "outDir": "public/built"}`,
		"index.html": `<script type="module" src="/start.js"></script>`,
		"start.js":   "console.log(1)",
	})
	result := build(t, app.Options{Dir: p.Dir})
	if got := readTree(t, result.OutDir); len(got) != 3 || strings.Contains(got["index.html"], "start.js") {
		t.Errorf("want a page, its script and the manifest, got %v", got)
	}
}

func TestWatch(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(lazyApp))
	ctx, cancel := context.WithCancel(t.Context())
	outputs, done := make(chan string, 100), make(chan error)
	go func() {
		done <- app.Watch(ctx, app.Options{Dir: p.Dir}, func(report app.Report) {
			if report.Err != nil {
				outputs <- report.Err.Error()
			} else {
				outputs <- joined(report.Result, "")
			}
		})
	}()
	defer func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	}()
	for _, step := range []struct{ file, content, want string }{
		{want: ".a{top:2px}"},
		{"src/a.css", ".a { top: 9px }", ".a{top:9px}"},
		{"src/b.js", "import './new/c'", `Could not resolve "./new/c"`},
		{"src/new/c.js", "console.log('found')", `"found"`},
		{"src/new/d.js", "", ""},
		{"src/new/c.js", "import './d'\nconsole.log('more')", `"more"`},
		{".env.local", "VUE_APP_SHOWN=changed", `"changed"`},
		{"esvue.json", `{"titel": 1}`, `unknown key "titel"`},
		{"esvue.json", `{"title": "Named"}`, `"changed"`},
		{"public/index.html", "<title><%= title %></title>", "<title>Named"},
	} {
		if step.file != "" {
			p.Write(step.file, step.content)
		}
		for got := ""; !strings.Contains(got, step.want); {
			select {
			case got = <-outputs:
				if strings.Contains(got, ".main{") && !strings.Contains(got, ".base{") {
					t.Fatalf("after writing %s, an imported stylesheet is lost: %s", step.file, got)
				}
			case <-time.After(20 * time.Second):
				t.Fatalf("after writing %s, the output never held %s: %s", step.file, step.want, got)
			}
		}
	}
}
