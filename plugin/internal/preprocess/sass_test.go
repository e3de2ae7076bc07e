//go:build integration

package preprocess_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

func TestSassImports(t *testing.T) {
	forEach(t, sassTools, `
-- src/my views/页 #1.vue --
<style lang="scss">
@use "../styles/module" as m;
@import "~@/styles/alias", "@/styles/folder";
@import "~kit", "kit/extra", "~@scope/kit/a";
@import "on-path";
@import "../styles/indented";
@import "src/styles/plain";
@import "only-bundler/x";
@import "kept.css";
.own { a: m.$x; b: $given }
</style>
-- src/styles/_module.scss --
$x: 1;
-- src/styles/module.import.scss --
.import-only { a: b }
-- src/styles/_alias.scss --
@import "~kit/nested";
-- src/styles/folder/_index.scss --
@import "../sibling";
-- src/styles/sibling.scss --
.sibling { a: b }
-- src/styles/indented.sass --
.indented
  a: b
@import module
-- src/styles/plain.css --
.plain { a: b }
-- lib/_on-path.scss --
.on-path { a: b }
-- hidden/_x.scss --
.bundler { a: b }
-- given.scss --
@import "~kit/nested";
-- node_modules/kit/package.json --
{"main": "index.js", "sass": "scss/main.scss"}
-- node_modules/kit/scss/main.scss --
.main { a: b }
-- node_modules/kit/_extra.scss --
$given: 2;
-- node_modules/kit/nested.scss --
.nested { a: b }
-- node_modules/@scope/kit/a.scss --
.scoped { a: b }
-- node_modules/lib/Button.sass --
.button
  a: b
`, func(_ *testing.T, p *project) {
		p.config.Options.LoadPaths = []string{"lib"}
		p.config.Options.Sass.AdditionalData = `@import "` + filepath.ToSlash(p.Path("given.scss")) + `"`
		p.config.Resolve = func(specifier, _ string) (string, bool) {
			return p.Path("hidden/_x.scss"), specifier == "only-bundler/_x.scss"
		}
		p.wantCSS("src/my views/页 #1.vue", `@import"kept.css";.nested{a:b}.sibling{a:b}.main{a:b}.scoped{a:b}.on-path{a:b}`+
			`.indented{a:b}.import-only{a:b}.plain{a:b}.bundler{a:b}.own{a:1;b:2}`)
		p.wantCSS("node_modules/lib/Button.sass", ".nested{a:b}.button{a:b}")
	})
}

func TestSassMessagesAndMaps(t *testing.T) {
	forEach(t, sassTools, `
-- Block.vue --
<template><p>😀</p></template>
<style lang="scss">
/* 😀😀 */ .a { b: c }
.b { c: $missing }
</style>
-- Partial.vue --
<style lang="scss">
@import "broken";
</style>
-- _broken.scss --
// 😀
.a {
  @include nothing;
}
-- Lost.vue --
<style lang="scss">

@import "nowhere";
</style>
-- twice.scss --
@import "both";
-- both.scss --
-- _both.scss --
-- Good.vue --
<template><p/></template>
<style lang="scss">
@import "part", "~noisy/old";
.own { a: b }
</style>
-- _part.scss --

@warn "careful";
.part { a: (4px / 2) }
-- node_modules/noisy/old.scss --
@warn "not for the user";
$a: darken(red, 1%);
`, func(t *testing.T, p *project) {
		p.config.SourceMaps = true
		p.config.Options.SCSS.AdditionalData = "$one: 1;\n$two: 2;"
		p.wantError("Block.vue", "Block.vue:4", "Undefined variable")
		out := p.wantError("Partial.vue", "_broken.scss:3", "Undefined mixin.\nReached from Partial.vue")
		if !slices.Contains(out.WatchFiles, p.Path("_broken.scss")) {
			t.Errorf("a failed build watches %v", out.WatchFiles)
		}
		if out := p.wantError("Lost.vue", "Lost.vue:3", "find stylesheet"); !slices.Contains(out.WatchDirs, p.Dir) {
			t.Errorf("a missing import watches %v", out.WatchDirs)
		}
		p.wantError("twice.scss", "twice.scss:1", "ambiguous")
		for range 2 { // compiled, then cached
			out = p.wantCSS("Good.vue", ".part{a:2px}.own{a:b}")
			p.wantOrigin(out, ".part", "_part.scss:3")
			p.wantOrigin(out, ".own", "Good.vue:4")
			if len(out.Warnings) != 1 || p.place(out.Warnings[0]) != "_part.scss:2" || out.Warnings[0].Message != "careful" {
				t.Errorf("warnings: %v", out.Warnings)
			}
			p.restart()
		}
		p.config.Options.SCSS.AdditionalData = `@import "gone";`
		p.restart()
		p.wantError("Good.vue", "Good.vue:2", "additionalData")
	})
}

func TestSass2Guard(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- Divide.vue --
<style lang="scss">
$gap: 10px;
.a { margin: 0 $gap/2 }
</style>
-- darken.scss --
@import "theme";
-- _theme.scss --
.a {
  color: darken(red, 10%);
}
-- fails.scss --
.a { width: (1 / 5) * 100% }
-- fine.scss --
@use "sass:math";
.a { font: 12px/1.5 a; width: math.div(4px, 2); grid-area: 1 / 2 }
`, "sass-2")
	for range 2 {
		p.wantError("Divide.vue", "Divide.vue:3", "npm install -D sass-embedded@1")
		p.wantError("darken.scss", "_theme.scss:2", "darken()")
		p.restart()
	}
	p.wantError("fails.scss", "fails.scss:1", "npm install -D sass-embedded@1")
	p.wantCSS("fine.scss", ".a{font:12px / 1.5 a;width:2px;grid-area:1 / 2}")
	p.install("sass-1.80")
	p.wantCSS("Divide.vue", ".a{margin:0 5px}")
}

func TestSassOnPathNeedsNoNode(t *testing.T) {
	p := newProject(t, "-- a.scss --\n.a { b: 1 + 1 }\n")
	t.Setenv("PATH", t.TempDir())
	p.wantError("a.scss", "a.scss:1", "npm install -D sass-embedded@1")

	programs, _ := filepath.Glob(testkit.RepoPath("testdata/node_modules/sass-embedded-" + runtime.GOOS + "-*/dart-sass"))
	programs = slices.DeleteFunc(programs, func(dir string) bool { return strings.Contains(dir, "musl") })
	if len(programs) == 0 {
		t.Fatal("sass-embedded has no program for this machine")
	}
	tools := t.TempDir() // what Sass's launcher needs, and no node
	for _, name := range []string{"dirname", "readlink"} {
		if err := os.Symlink("/usr/bin/"+name, filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", programs[0]+string(os.PathListSeparator)+tools)
	p.wantCSS("a.scss", ".a{b:2}")
}

func TestMissingTools(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.less --\na{}\n-- a.styl --\na{}\n-- a.pug --\np\n-- a.css --\na{}\n-- a.xyz --\na{}\n")
	p.wantError("a.less", "a.less:1", "npm install -D less")
	p.wantError("a.styl", "a.styl:1", "npm install -D stylus")
	p.wantError("a.pug", "a.pug:1", "npm install -D pug")
	p.wantError("a.xyz", "a.xyz:1", `unknown style language "xyz"`)
	p.Write(".postcssrc.js", "module.exports = {plugins: {other: {}}}")
	p.wantError("a.css", "a.css:1", "npm install -D postcss")
	p.install("postcss")
	p.wantError("a.css", ".postcssrc.js:1", "npm install -D other")
	p.config.Options.PostCSS = preprocess.PostCSSOptions{Off: true}
	p.restart()
	p.wantCSS("a.css", "a{}")
}

func TestSassLibrary(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- node_modules/kit/settings.scss --
$gap: 1px !default;
-- node_modules/kit/own.scss --
a { b: variable-exists(gap) }
-- uses.sass --
a
  b: $gap
-- plain.scss --
a { b: c }
`, "sass-embedded")
	p.config.Hooks.SassLibrary = "kit/settings.scss"
	p.wantCSS("uses.sass", "a{b:1px}")
	p.wantCSS("node_modules/kit/own.scss", "a{b:false}")
	if out := p.wantCSS("plain.scss", "a{b:c}"); len(out.WatchFiles) > 0 {
		t.Errorf("a sheet that cannot need the library loads %v", out.WatchFiles)
	}
}
