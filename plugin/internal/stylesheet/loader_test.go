package stylesheet_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// options builds main.js with the loader alone. setUp may be nil.
func options(config stylesheet.Config, setUp func(*stylesheet.Loader)) api.BuildOptions {
	return api.BuildOptions{
		EntryPoints: []string{"main.js"}, MinifyWhitespace: true, AssetNames: "[name]",
		Loader: map[string]api.Loader{".png": api.LoaderFile, ".eot": api.LoaderFile},
		Alias:  map[string]string{"@": "./src"},
		Plugins: []api.Plugin{{Name: "styles", Setup: func(build api.PluginBuild) {
			emitter := emit.New(build)
			config.Runner = preprocess.New(preprocess.Config{Root: emitter.Root, AddsPrefixes: true, Options: preprocess.Options{NoCache: true}})
			build.OnStart(func() (api.OnStartResult, error) {
				config.Runner.Begin()
				return api.OnStartResult{}, nil
			})
			build.OnDispose(config.Runner.Close)
			if loader := stylesheet.New(build, emitter, config); setUp != nil {
				setUp(loader)
			}
		}}},
	}
}

func extract() api.BuildOptions { return options(stylesheet.Config{}, nil) }

func masked(code string) string {
	return strings.TrimSpace(regexp.MustCompile(`_[a-z0-9]{8}\b`).ReplaceAllString(code, "_H"))
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %s in\n%s", part, got)
		}
	}
}

const references = `
-- main.js --
import './src/css/a.css'
-- src/css/a.css --
@import "~kit/kit";
a { a: url(bare.png); b: url(~@/tilde.png); c: url(@/alias.png); d: url(~kit/font.eot?#iefix); e: url(two%20words.png);
    f: url(/public.png); g: url(#id); h: url(data:,a%20b); i: url(//example.com/a.png); j: image-set("set.png" 1x) }
-- src/css/bare.png --
-- src/css/set.png --
-- src/css/two words.png --
-- src/tilde.png --
-- src/alias.png --
-- node_modules/kit/font.eot --
-- node_modules/kit/kit.css --
.kit { top: 0 }
`

func TestReferencesResolveAsInCSSLoader(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(references))
	for name, delivery := range map[string]stylesheet.Delivery{".css": stylesheet.Extract, ".js": stylesheet.Inject} {
		for _, packages := range []api.Packages{api.PackagesBundle, api.PackagesExternal} {
			o := options(stylesheet.Config{Delivery: delivery}, nil)
			o.Packages = packages
			wantAll(t, p.Build(o).File(name), ".kit{top:0}", "./bare.png", "./tilde.png", "./alias.png", "./font.eot?#iefix",
				"./two words.png", "./set.png", "url(/public.png)", "url(#id)", "url(data:,a%20b)", "url(//example.com/a.png)")
		}
	}
}

const modules = `
-- main.js --
import a from './a.module.css'
import { b } from './b#1.module.css'
import forced from './plain.css?module'
import { ink } from './theme.css'
import './imports.css'
console.log(a, b, forced, ink)
-- a.module.css --
.a { composes: base from './base.css'; top: 1px }
-- b#1.module.css --
.b { composes: base from '~@/../base.css'; top: 2px }
-- base.css --
.base { composes: root from './root.module.css'; top: 3px }
-- root.module.css --
.root { top: 4px }
-- plain.css --
.__proto__ { top: 5px }
-- theme.css --
:export { ink: #123456 }
.theme { top: 6px }
-- imports.css --
@import './other.module.css';
@import './vars.css' print;
-- other.module.css --
.other { top: 7px }
-- vars.css --
:export { a: b }
.vars { top: 8px }
`

func TestModulesAndExports(t *testing.T) {
	out := testkit.NewProject(t, testkit.Txtar(modules)).Build(extract())
	want := ".root_H{top:4px}.base_H{top:3px}.a_H{top:1px}.b_H{top:2px}.__proto___H{top:5px}.theme{top:6px}.other_H{top:7px}@media print{.vars{top:8px}}"
	if got := masked(out.File(".css")); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	wantAll(t, masked(out.File(".js")), `"a":"a_H base_H root_H"`, `"b":"b_H base_H root_H"`, `["__proto__"]:"__proto___H"`, `"ink":"#123456"`)
}

func TestClassNamesDependOnTheSeedAlone(t *testing.T) {
	name := func(config stylesheet.Config) string {
		out := testkit.NewProject(t, testkit.Txtar(modules)).Build(options(config, nil))
		return regexp.MustCompile(`"a_\w+ base_\w+`).FindString(out.File(".js"))
	}
	client := name(stylesheet.Config{Seed: "one"})
	if server := name(stylesheet.Config{Seed: "one", Delivery: stylesheet.Server}); client == "" || server != client {
		t.Errorf("the client has %s and the server %s", client, server)
	}
	if other := name(stylesheet.Config{Seed: "two"}); other == client {
		t.Errorf("two apps share %s", other)
	}
}

func TestTheHostsLoaderWins(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"main.js": "import a from './a.scss'; import b from './b.module.css'; console.log(a, b)",
		"a.scss":  "$a: 1;", "b.module.css": ".b {}",
	})
	o := extract()
	o.Loader = map[string]api.Loader{".scss": api.LoaderText, ".module.css": api.LoaderText}
	wantAll(t, p.Build(o).File(".js"), `"$a: 1;"`, `".b {}"`)
}

func TestFaultsArePlaced(t *testing.T) {
	for _, delivery := range []stylesheet.Delivery{stylesheet.Extract, stylesheet.Inject} {
		for css, want := range map[string]string{
			".a {}\n.b { c: url(~gone/a.png) }":             `a.module.css:2:8: Could not resolve "~gone/a.png"`,
			".a {}\n.b { composes: c from './gone.css' }":   `a.module.css:2:22: could not resolve "./gone.css"`,
			".a {}\n.b { composes: c from './cycle.css' }":  `cycle.css:1:22: "./a.module.css" takes names from this style sheet in turn`,
			".a {}\n.b { composes: c from './broken.css' }": `broken.css:1:0: this rule has no closing "}"`,
		} {
			p := testkit.NewProject(t, testkit.Files{
				"main.js": "import './a.module.css'", "a.module.css": css,
				"cycle.css": ".c { composes: a from './a.module.css' }", "broken.css": ".c {",
			})
			var got []string
			for _, m := range api.Build(p.Options(options(stylesheet.Config{Delivery: delivery}, nil))).Errors {
				got = append(got, fmt.Sprintf("%s:%d:%d: %s", m.Location.File, m.Location.Line, m.Location.Column, m.Text))
			}
			if !slices.Equal(got, []string{want}) {
				t.Errorf("delivery %d: got %q, want %s", delivery, got, want)
			}
		}
	}
}

func TestRebuildsSeeComposedFiles(t *testing.T) {
	for _, delivery := range []stylesheet.Delivery{stylesheet.Extract, stylesheet.Inject} {
		p := testkit.NewProject(t, testkit.Files{
			"main.js":      "import './a.module.css'",
			"a.module.css": "@value gap from './values.css'; .a { top: gap }",
			"values.css":   "@value gap: 1px;",
		})
		ctx, err := api.Context(p.Options(options(stylesheet.Config{Delivery: delivery}, nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer ctx.Dispose()
		for _, gap := range []string{"1px", "2px"} {
			p.Write("values.css", "@value gap: "+gap+";")
			out := p.Output(ctx.Rebuild())
			wantAll(t, out.Files["out/main.css"]+out.Files["out/main.js"], "{top:"+gap+"}")
		}
	}
}

func TestWatchingNoticesAMissingFileAppear(t *testing.T) {
	for name, css := range map[string]string{"late.css": ".a { composes: b from './late.css' }", "late.png": ".a { b: url(late.png) }"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := testkit.NewProject(t, testkit.Files{"main.js": "import './src/a.module.css'", "src/a.module.css": css})
			failed := make(chan bool, 16)
			o := options(stylesheet.Config{Delivery: stylesheet.Inject}, nil)
			o.Plugins = append(o.Plugins, api.Plugin{Name: "results", Setup: func(build api.PluginBuild) {
				build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
					failed <- len(result.Errors) > 0
					return api.OnEndResult{}, nil
				})
			}})
			ctx, err := api.Context(p.Options(o))
			if err != nil {
				t.Fatal(err)
			}
			defer ctx.Dispose()
			if err := ctx.Watch(api.WatchOptions{}); err != nil || !<-failed {
				t.Fatalf("the first build did not fail: %v", err)
			}
			p.Write("src/"+name, ".b {}")
			for stillFailing := true; stillFailing; {
				select {
				case stillFailing = <-failed:
				case <-time.After(30 * time.Second):
					t.Fatal("no build passed")
				}
			}
		})
	}
}

func TestCompileBetweenBuilds(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"main.js": "import './base.css'", "base.css": ".old {}"})
	var loader *stylesheet.Loader
	ctx, failure := api.Context(p.Options(options(stylesheet.Config{}, func(l *stylesheet.Loader) { loader = l })))
	if failure != nil {
		t.Fatal(failure)
	}
	defer ctx.Dispose()
	p.Output(ctx.Rebuild())
	p.Write("base.css", ".base {}")

	if sheet, err := loader.CompileFile(p.Path("base.css")); err != nil || sheet.CSS.Code != ".base {}" {
		t.Errorf("got %q, %v", sheet.CSS.Code, err)
	}
	text := source.NewFile(p.Path("A.vue"), ".a{composes:base from './base.css';animation:k}@keyframes k{}").Text()
	sheet, err := loader.Compile(stylesheet.Block{Text: text, Path: p.Path("A.vue"), ID: "id", Scoped: true, Module: true}, 0)
	got := masked(sheet.CSS.Code + " " + sheet.Exports["a"] + " " + sheet.Exports["k"])
	if want := ".a_H-id[data-v-id]{animation:k_H-id}@keyframes k_H-id{} a_H-id base_H k_H-id"; err != nil || got != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
	if !slices.Contains(sheet.WatchFiles, p.Path("base.css")) {
		t.Errorf("it watches %q", sheet.WatchFiles)
	}
}

func TestInjectedCSSIsLoweredAndMinified(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"main.js": "import './a.css'", "a.css": ".a { .b { color: #ff0000 } }"})
	o := options(stylesheet.Config{Delivery: stylesheet.Inject}, nil)
	o.MinifySyntax, o.Engines = true, []api.Engine{{Name: api.EngineChrome, Version: "80"}}
	out := p.Build(o)
	wantAll(t, out.File(".js"), `".a .b{color:red}"`)
	if len(out.Files) != 1 {
		t.Errorf("there are %d outputs", len(out.Files))
	}
}
