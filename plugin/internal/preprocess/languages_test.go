//go:build integration

package preprocess_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/style"
)

// extensionOf returns the extension for the language of a project that has one tool.
func extensionOf(t *testing.T) string {
	name := t.Name()[strings.LastIndexByte(t.Name(), '/')+1:]
	return map[string]string{"sass": ".scss", "less": ".less", "styl": ".styl"}[name[:4]]
}

var styleTools = slices.Concat(sassTools, lessTools, stylusTools)

func TestDeepCombinatorsAndSavedForms(t *testing.T) {
	forEach(t, styleTools, "", func(t *testing.T, p *project) {
		ext := extensionOf(t)
		p.Write("deep/part"+ext, "\uFEFF// caf\xe9\r\n.p /deep/ .q {\r\n\tcontent: '/deep/ é';\r\n}\r\n")
		p.Write("a"+ext, "@import './deep/part';\n.a>>>.b {\n  c: d;\n}\n.e {\n  >>> .f {\n    g: url(/deep/x.png);\n  }\n  /deep/ {\n    .h {\n      i: j;\n    }\n  }\n}\n")
		got := strings.NewReplacer("'", "", `"`, "", `@charset "UTF-8"; `, "").Replace(strings.Join(strings.Fields(p.output("a"+ext).Text.Code), " "))
		if want := ".p /deep/ .q { content: /deep/ é; } .a >>> .b { c: d; } .e >>> .f { g: url(/deep/x.png); } .e /deep/ .h { i: j; }"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		p.Write("deep/part"+ext, ".p {\n  content: 'caf\xe9';\n}\n")
		p.wantError("a"+ext, "deep/part"+ext+":2", "UTF-8")
	})
}

func TestURLs(t *testing.T) {
	forEach(t, styleTools, `
-- src/entry.png --
-- src/both.png --
-- src/one/both.png --
-- src/one/icon.png --
-- src/one/fonts/a b.eot --
-- src/two/icon.png --
`, func(t *testing.T, p *project) {
		ext := extensionOf(t)
		rule := func(urls ...string) string { return ".a {\n  b: url('" + strings.Join(urls, "'), url('") + "');\n}\n" }
		p.Write("src/one/part"+ext, rule("fonts/a%20b.eot?#iefix", "entry.png", "both.png", "./icon.png", "~@/x.png", "lost.png", "data:,a"))
		p.Write("src/two/part"+ext, rule("icon.png"))
		p.Write("src/a"+ext, "@import 'one/part';\n@import 'two/part';\n"+rule("both.png"))
		out := p.output("src/a" + ext)
		var got []string
		for _, r := range style.References(out.Text) {
			got = append(got, r.URL)
		}
		want := []string{"./one/fonts/a%20b.eot?#iefix", "entry.png", "./one/both.png", "./one/icon.png", "~@/x.png", "lost.png", "data:,a", "./two/icon.png", "both.png"}
		if ext == ".scss" { // sass-loader rewrites no URL, so there the importing file comes first
			want[2] = "both.png"
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}

		p.Write("src/two/part"+ext, "\n\n"+rule("lost.png"))
		p.Write("src/a"+ext, "@import 'two/part';\n")
		p.wantOrigin(p.output("src/a"+ext), "lost.png", "src/two/part"+ext+":4")
	})
}

func TestURLsOfManyPartials(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", "less")
	var imports strings.Builder
	for i := range 120 {
		p.Write(fmt.Sprint(i, "/icon.png"), "")
		p.Write(fmt.Sprint(i, "/part.less"), "a { b: url(icon.png) }")
		fmt.Fprintf(&imports, "@import '%d/part';\n", i)
	}
	p.Write("a.less", imports.String())
	references := style.References(p.output("a.less").Text)
	for i := range 120 {
		if want := fmt.Sprintf("./%d/icon.png", i); references[i].URL != want {
			t.Fatalf("got %s, want %s", references[i].URL, want)
		}
	}
}

func TestLess(t *testing.T) {
	forEach(t, lessTools, `
-- src/A.vue --
<template><p/></template>
<style lang="less">
@import "~@/styles/theme";
@import (reference) "~kit/lib/index.less";
@import (optional) "absent";
.own { a: @primary; b: @global; c: @extra; d: ~`+"`1 + 1`"+`; e: 4px / 2; .mixin(); f: data-uri("dot.svg") }
</style>
-- src/dot.svg --
<svg/>
-- src/styles/theme.less --
@primary: red;
.theme { a: @primary }
-- node_modules/kit/lib/index.less --
.mixin() { m: n }
.unused { a: b }
-- Bad.vue --
<style lang="less">

.a { b: @missing }
</style>
-- lost.less --

@import "nowhere";
-- outer.less --
@import "broken";
-- broken.less --

.a { .nothing(); }
-- plugin.less --
@plugin "answer";
.a { b: answer() }
-- answer.js --
functions.add('answer', () => 42)
`, func(t *testing.T, p *project) {
		p.config.SourceMaps = true
		p.config.Options.Less = preprocess.LessOptions{
			AdditionalData: "@extra: 3;", GlobalVars: map[string]string{"global": "2"}, ModifyVars: map[string]string{"@primary": "blue"},
			JavascriptEnabled: true, Math: "always",
		}
		out := p.wantCSS("src/A.vue", ".theme{a:blue}.own{a:blue;b:2;c:3;d:2;e:2px;m:n;f:url(data:image/svg+xml,%3Csvg%2F%3E%0A)}")
		p.wantOrigin(out, ".theme", "src/styles/theme.less:2")
		p.wantOrigin(out, ".own", "src/A.vue:6")
		p.Write("src/dot.svg", "<g/>")
		p.Write("src/absent.less", ".present { a: b }")
		p.wantCSS("src/A.vue", ".theme{a:blue}.present{a:b}.own{a:blue;b:2;c:3;d:2;e:2px;m:n;f:url(data:image/svg+xml,%3Cg%2F%3E)}")
		p.wantError("Bad.vue", "Bad.vue:3", "@missing is undefined")
		p.wantError("lost.less", "lost.less:2", "nowhere")
		p.wantError("outer.less", "broken.less:2", ".nothing is undefined")
		p.wantCSS("plugin.less", ".a{b:42}")
		p.Write("answer.js", "functions.add('answer', () => 43)")
		p.wantCSS("plugin.less", ".a{b:43}")
		p.Write("random.less", ".a { b: `Math.random()` }")
		if first, second := p.output("random.less"), p.output("random.less"); first.Text.Code == second.Text.Code {
			t.Error("a stylesheet that calls Math.random was cached")
		}
	})
}

func TestStylus(t *testing.T) {
	forEach(t, stylusTools, `
-- src/A.vue --
<template><p/></template>
<style lang="stylus">
@require "~@/styles/theme"
@require "./styles/theme.styl"
@import "parts/**/*"
@import "kit"
.own
  a: primary
  b: shared
  c: given
  d: plugged()
</style>
-- src/styles/theme.styl --
primary = 1
.theme
  a: primary
-- src/parts/a.styl --
.a
  a: b
-- src/parts/more/b.styl --
.b
  a: b
-- shared.styl --
shared = 2
-- node_modules/kit/index.styl --
.kit
  a: b
-- node_modules/plug/index.js --
module.exports = () => style => style.define('plugged', () => 4)
-- Bad.vue --
<style lang="stylus">
.a
  b: c
@import "nowhere"
</style>
-- outer.styl --
@import "broken"
-- broken.styl --
.a
  b: error("my cause")
-- data.styl --
json("data.json")
.a
  b: size
-- data.json --
{"size": 1}
`, func(_ *testing.T, p *project) {
		p.config.SourceMaps = true
		p.config.Options.Stylus = preprocess.StylusOptions{Import: []string{"./shared.styl"}, Define: map[string]any{"given": 3}, Use: []string{"plug"}}
		out := p.wantCSS("src/A.vue", ".theme{a:1}.a{a:b}.b{a:b}.kit{a:b}.own{a:1;b:2;c:3;d:4}")
		p.wantOrigin(out, ".theme", "src/styles/theme.styl:2")
		p.wantOrigin(out, ".own", "src/A.vue:7")
		p.Write("src/parts/more/c.styl", ".c\n  a: b\n")
		p.wantCSS("src/A.vue", ".theme{a:1}.a{a:b}.b{a:b}.c{a:b}.kit{a:b}.own{a:1;b:2;c:3;d:4}")
		p.wantError("Bad.vue", "Bad.vue:4", "nowhere")
		p.wantError("outer.styl", "broken.styl:2", "my cause")
		p.wantCSS("data.styl", ".a{b:1}")
		p.Write("data.json", `{"size": 2}`)
		p.wantCSS("data.styl", ".a{b:2}")
	})
}

func TestPug(t *testing.T) {
	forEach(t, pugTools, `
-- src/A.vue --
<script></script>
<template lang="pug">
.é#top
  p(v-if="n <max") 页 {{ first }}
  my-button(
    v-else
    title="a"
    @click="second(a && b)"
  )
  include parts/footer
  include /shared
  b= greeting
</template>
-- src/parts/footer.pug --

footer {{ third }}
-- shared.pug --
hr
-- Bad.vue --
<template lang="pug">
div
  p(a="b"
</template>
-- lost.pug --
div
  include nowhere
-- throws.pug --
div
  p= nothing.here
-- random.pug --
p= Math.random()
`, func(t *testing.T, p *project) {
		p.config.Options.Pug.Data = map[string]any{"greeting": "hi"}
		p.Write("src/A.vue", strings.Replace(p.Read("src/A.vue"), ".é#top", `#top(title="é")`, 1))
		out := p.output("src/A.vue")
		if want := `<div id="top" title="é"><p v-if="n &lt;max">页 {{ first }}</p><my-button v-else title="a" @click="second(a &amp;&amp; b)"></my-button>` +
			`<footer>{{ third }}</footer><hr><b>hi</b></div>`; out.Text.Code != want {
			t.Errorf("got  %s\nwant %s", out.Text.Code, want)
		}
		for token, place := range map[string]string{"first": "src/A.vue:4", "<my-button": "src/A.vue:5", "second": "src/A.vue:8", "third": "src/parts/footer.pug:2", "<b>": "src/A.vue:12"} {
			p.wantOrigin(out, token, place)
		}
		p.Write("shared.pug", "br")
		if html := p.output("src/A.vue").Text.Code; !strings.Contains(html, "<br>") {
			t.Errorf("an edited include gives %s", html)
		}
		p.wantError("Bad.vue", "Bad.vue:4", "closing bracket")
		p.wantError("lost.pug", "lost.pug:2", "nowhere")
		p.wantError("throws.pug", "throws.pug:2", "here")
		if first, second := p.output("random.pug"), p.output("random.pug"); first.Text.Code == second.Text.Code {
			t.Error("a template that calls Math.random was cached")
		}
	})
}

func TestStylusReloadsAnEditedScript(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.styl --\nuse('size.js')\na\n  b size()\n", "stylus")
	for _, size := range []string{"1", "22"} {
		p.Write("size.js", "module.exports = () => style => style.define('size', () => "+size+")")
		p.wantCSS("a.styl", "a{b:"+size+"}")
	}
}
