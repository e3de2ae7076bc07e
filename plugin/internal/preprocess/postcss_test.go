//go:build integration

package preprocess_test

import (
	"slices"
	"strings"
	"testing"
)

func TestPostCSS(t *testing.T) {
	forEach(t, []string{"postcss", "postcss-7"}, `
-- postcss.config.js --
console.log('noise on stdout')
module.exports = ({ env }) => ({ plugins: [require('./scale')(env === 'production' ? 1 : 0)] })
-- scale.js --
module.exports = offset => (root, result) => root.walkDecls(decl => {
  if (decl.prop === 'bad') throw decl.error('no such property')
  if (decl.prop === 'odd') decl.warn(result, 'odd property')
  decl.value = String(decl.value * 2 + offset)
})
-- A.vue --
<template><p/></template>
<style lang="scss">
@import "part";
.own { a: 1 + 1 }
</style>
-- _part.scss --

.part { odd: 1 }
-- bad.scss --
$a: 1;

.a { bad: $a }
-- node_modules/kit/postcss.config.js --
throw new Error('not ours')
-- node_modules/kit/a.css --
.kit { a: 1 }
`, func(t *testing.T, p *project) {
		p.install("sass-embedded")
		p.config.Mode = "production"
		if out := p.wantCSS("A.vue", ".part{odd:3}.own{a:5}"); len(out.Warnings) != 1 || p.place(out.Warnings[0]) != "_part.scss:2" {
			t.Errorf("warnings: %v", out.Warnings)
		}
		p.wantError("bad.scss", "bad.scss:3", "no such property")
		p.wantCSS("node_modules/kit/a.css", ".kit{a:3}")

		plugin := p.Read("scale.js")
		p.Write("scale.js", "module.exports = (")
		if out := p.wantError("A.vue", "postcss.config.js:1", "cannot load"); !slices.Contains(out.WatchFiles, p.Path("scale.js")) {
			t.Errorf("a broken plugin is not among %v", out.WatchFiles)
		}
		p.Write("scale.js", strings.Replace(plugin, "* 2", "* 10", 1))
		p.wantCSS("A.vue", ".part{odd:11}.own{a:21}")

		p.config.SourceMaps = true
		p.restart()
		out := p.output("A.vue")
		p.wantOrigin(out, ".part", "_part.scss:2")
		p.wantOrigin(out, ".own", "A.vue:4")
	})
}

func TestAPackageKeepsItsOwnPostCSSConfig(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- postcss.config.js --
module.exports = { plugins: [root => root.walkDecls(decl => { decl.value = 'app' })] }
-- node_modules/own/postcss.config.js --
module.exports = { plugins: [root => root.walkDecls(decl => { decl.value = 'own' })] }
-- node_modules/prefixed/package.json --
{"postcss": {"plugins": {"autoprefixer": {}}}}
-- node_modules/broken/.postcssrc --
{"plugins": {"not-installed": {}}}
`, "postcss")
	p.config.Hooks.PackageConfigs = true
	p.config.AddsPrefixes = true
	for name, want := range map[string]string{"own": "own", "prefixed": "written", "broken": "app", "bare": "app"} {
		p.Write("node_modules/"+name+"/dist/a.css", "a { b: written }")
		p.wantCSS("node_modules/"+name+"/dist/a.css", "a{b:"+want+"}")
	}
}

func TestSugarSS(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.sss --\n// a note\n.a >>> .b\n  color: red\n-- bad.sss --\n.a\n  b: 'c\n", "sugarss")
	if got := strings.Join(strings.Fields(p.output("a.sss").Text.Code), " "); got != "/* a note */ .a >>> .b { color: red }" {
		t.Errorf("got %s", got)
	}
	p.wantError("bad.sss", "bad.sss:2", "Unclosed")
}

func TestPlainCSSInAnotherEncoding(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.Write("comment.css", "/* caf\xe9 */ a { b: c }")
	p.wantCSS("comment.css", "a{b:c}")
	const garbled = "a {\n  content: 'caf\xe9' }"
	p.Write("a.css", garbled)
	p.wantError("a.css", "a.css:2", "UTF-8")
	p.Write("node_modules/kit/a.css", garbled)
	p.output("node_modules/kit/a.css")
}

func TestPostCSSConfigForms(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{
		"package.json":       `{"postcss": {"plugins": {"autoprefixer": {"overrideBrowserslist": ["safari 10"]}}}}`,
		".postcssrc":         `{"plugins": [["autoprefixer", {"overrideBrowserslist": ["safari 10"]}]]}`,
		".postcssrc.yml":     "plugins:\n  absent: false\n  autoprefixer:\n    overrideBrowserslist: [safari 10]\n",
		"postcss.config.mjs": `import a from 'autoprefixer'; export default {plugins: [a({overrideBrowserslist: ['safari 10']})]}`,
		"postcss.config.ts":  `const list: string[] = ['safari 10']; export default {plugins: {autoprefixer: {overrideBrowserslist: list}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "-- src/a.css --\n.a { user-select: none }\n", "postcss", "autoprefixer", "yaml", "jiti")
			p.config.AddsPrefixes = true
			p.Write(name, config)
			p.wantCSS("src/a.css", ".a{-webkit-user-select:none;user-select:none}")
		})
	}
}

func TestTailwind(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- postcss.config.js --
module.exports = { plugins: { tailwindcss: {} } }
-- tailwind.config.js --
module.exports = { content: ['./src/**/*.{vue,js}'], theme: { spacing: { 1: '1px' } } }
-- src/main.css --
@tailwind utilities;
-- src/views/A.vue --
<template><p class="flex"/></template>
<style lang="postcss">
.own { @apply m-1 }
</style>
`, "postcss", "tailwindcss")
	out := p.wantCSS("src/main.css", ".m-1{margin:1px}.flex{display:flex}")
	if !slices.Contains(out.WatchFiles, p.Path("src/views/A.vue")) || !slices.Contains(out.WatchDirs, p.Path("src/views")) {
		t.Errorf("watches %v and %v", out.WatchFiles, out.WatchDirs)
	}
	p.wantCSS("src/views/A.vue", ".own{margin:1px}")
	p.Write("src/views/A.vue", strings.Replace(p.Read("src/views/A.vue"), "flex", "flex italic", 1))
	p.wantCSS("src/main.css", ".m-1{margin:1px}.flex{display:flex}.italic{font-style:italic}")
	p.Write("tailwind.config.js", strings.Replace(p.Read("tailwind.config.js"), "1px", "2px", 1))
	p.wantCSS("src/views/A.vue", ".own{margin:2px}")
}
