package stylesheet_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// compileBlocks compiles the first of a component's scoped blocks.
func compileBlocks(t *testing.T, p *testkit.Project, config stylesheet.Config, codes ...string) (sheet stylesheet.Sheet, err error) {
	t.Helper()
	var blocks []stylesheet.Block
	for _, code := range codes {
		blocks = append(blocks, stylesheet.Block{Text: source.NewFile(p.Path("A.vue"), code).Text(), Path: p.Path("A.vue"), ID: "id", Scoped: true})
	}
	blocks[0].Siblings = blocks
	var loader *stylesheet.Loader
	ctx, failure := api.Context(p.Options(options(config, func(l *stylesheet.Loader) { loader = l })))
	if failure != nil {
		t.Fatal(failure)
	}
	defer ctx.Dispose()
	return loader.Compile(blocks[0], 0)
}

func TestABlockUsesItsSiblingsKeyframes(t *testing.T) {
	sheet, err := compileBlocks(t, testkit.NewProject(t, nil), stylesheet.Config{}, "a{animation:spin 1s,fade 1s}", "@keyframes spin{}")
	if want := "a[data-v-id]{animation:spin-id 1s,fade 1s}"; err != nil || sheet.CSS.Code != want {
		t.Errorf("got %s, %v", sheet.CSS.Code, err)
	}
}

func TestInlinedImports(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"lib/a.css": "@charset 'utf-8';@import url(//fonts.test/a);@import 'b.css';a{b:url(dot.png)}\n/*# sourceMappingURL=a.css.map */",
		"lib/b.css": "@import 'a.css';b{}", "lib/dot.png": "", "open.css": "\na{",
	})
	config := stylesheet.Config{Hooks: stylesheet.Hooks{Rules: stylesheet.Rules{Imports: stylesheet.ImportsInlined}}}
	sheet, err := compileBlocks(t, p, config, "@import 'lib/a.css' layer(x) print;@import 'lib/b.css' layer(x) print;c{}")
	want := `@import url(//fonts.test/a);@layer x {@media print {b[data-v-id]{}a[data-v-id]{b:url("./lib/dot.png")}}}c[data-v-id]{}`
	if got := strings.ReplaceAll(sheet.CSS.Code, "\n", ""); err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if !slices.Equal(sheet.WatchFiles, []string{p.Path("lib/a.css"), p.Path("lib/b.css")}) {
		t.Errorf("it watches %q", sheet.WatchFiles)
	}
	for code, want := range map[string]string{"@import 'open.css';": "open.css:2:0: this rule has no", "\n@import 'gone.css';": "A.vue:2:8: Could not resolve"} {
		if _, err := compileBlocks(t, p, config, code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", code, err)
		}
	}
}

func TestImportsThatMultiplyMeetALimit(t *testing.T) {
	files := testkit.Files{"40.css": ""}
	for i := range 40 {
		files[fmt.Sprint(i, ".css")] = fmt.Sprintf("@import '%d.css' print; @import '%[1]d.css' screen;", i+1)
	}
	config := stylesheet.Config{Hooks: stylesheet.Hooks{Rules: stylesheet.Rules{Imports: stylesheet.ImportsInlined}}}
	if _, err := compileBlocks(t, testkit.NewProject(t, files), config, "@import '0.css';"); err == nil || !strings.Contains(err.Error(), "20000 sheets") {
		t.Errorf("got %v", err)
	}
}

func TestTransformsSurroundTheOtherStages(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"b.css": "b{}"})
	add := func(name string) stylesheet.Transform {
		return func(s stylesheet.Source) (stylesheet.Transformed, error) {
			return stylesheet.Transformed{Text: source.Text{Code: fmt.Sprintf("%s%s{n:%d}", s.Text.Code, name, len(s.Text.Code))}, WatchFiles: []string{name}}, nil
		}
	}
	hooks := stylesheet.Hooks{Before: add("before"), After: add("after"), Rules: stylesheet.Rules{Imports: stylesheet.ImportsInlined}}
	sheet, err := compileBlocks(t, p, stylesheet.Config{Hooks: hooks}, "@import'b.css';")
	if want := "b[data-v-id]{}\nbefore[data-v-id]{n:15}after[data-v-id]{n:16}"; err != nil || sheet.CSS.Code != want || len(sheet.WatchFiles) != 3 {
		t.Errorf("got %q, %v, watching %q", sheet.CSS.Code, err, sheet.WatchFiles)
	}
}

func TestSheetsAsStrings(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"main.js":      "import css from './a.module.css?inline'; console.log(css)",
		"a.module.css": "@import './lib/c.css'; .a { composes: b from './lib/b.css'; top: 1px }",
		"lib/b.css":    ".b { top: 2px }", "lib/c.css": ".c { top: url(map.tiles) }", "lib/map.tiles": "",
	})
	for _, delivery := range []stylesheet.Delivery{stylesheet.Extract, stylesheet.Inject} {
		out := p.Build(options(stylesheet.Config{Delivery: delivery}, nil))
		wantAll(t, masked(out.File(".js")), `".b_H{top:2px}.c{top:"+url(`, `"./map.tiles"`, `"}.a_H{top:1px}"`)
		if len(out.Files) != 2 || strings.Contains(out.File(".js"), "createElement") {
			t.Errorf("delivery %d: a string must reach no page", delivery)
		}
	}
}

func TestInjectedCSSHasASourceMap(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"main.js": "import './a.css'", "a.css": ".a { top: 0 }\n\n.second { top: 0 }"})
	o := options(stylesheet.Config{Delivery: stylesheet.Inject}, nil)
	o.Sourcemap = api.SourceMapLinked
	found := regexp.MustCompile("css:([\"`])((?s:.*?))(?:\n|\\\\n)/\\*# sourceMappingURL=[^,]*,(\\S+) ").FindStringSubmatch(p.Build(o).File(".js"))
	if found == nil {
		t.Fatal("there is no map")
	}
	sourceMap, _ := base64.StdEncoding.DecodeString(found[3])
	if at := testkit.Origin(t, found[2], string(sourceMap), ".second"); !strings.HasSuffix(at.File, "a.css") || at.Line != 3 {
		t.Errorf(".second maps to %v", at)
	}
	o.Sourcemap = api.SourceMapExternal
	if strings.Contains(p.Build(o).File(".js"), "sourceMappingURL") {
		t.Error("a hidden map is in the script")
	}
}
