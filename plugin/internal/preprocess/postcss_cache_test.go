//go:build integration && unix

package preprocess_test

import (
	"strings"
	"testing"
)

// runs checks a build by a new runner, and whether it had to start Node.
func runs(p *project, started func() []int) func(stage, name, want string, inNode bool) {
	return func(stage, name, want string, inNode bool) {
		p.t.Helper()
		before := len(started())
		p.restart()
		p.wantCSS(name, want)
		if got := len(started()) > before; got != inNode {
			p.t.Errorf("%s: Node started: %v", stage, got)
		}
	}
}

func TestPostCSSResultsAreKeptUntilAnythingThatAPluginReadChanges(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, `
-- postcss.config.mjs --
import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { local } from './local.mjs'
import packaged from 'packaged'

let remembered
export default { plugins: [root => root.walkDecls(decl => {
  remembered ??= readFileSync('unreported.txt', 'utf8').trim()
  decl.value = [local, packaged, remembered, process.env.FLAVOUR, readdirSync('icons').length, existsSync('flag')].join(' ')
})] }
-- local.mjs --
export const local = 'a'
-- node_modules/packaged/index.js --
module.exports = 'b'
-- unreported.txt --
c
-- icons/one --
-- first.css --
i { a: 0 }
-- second.css --
p { a: 0 }
`, "postcss")
	t.Setenv("FLAVOUR", "d")
	run := runs(p, started)
	run("cold", "first.css", "i{a:a b c d 1 false}", true)
	p.wantCSS("second.css", "p{a:a b c d 1 false}")
	p.Write("unreported.txt", "C") // which only the first task has read
	p.wantCSS("second.css", "p{a:a b C d 1 false}")
	run("after a rebuild", "second.css", "p{a:a b C d 1 false}", true)
	t.Setenv("UNREAD", "1")
	p.Write("unread.txt", "")
	run("cached", "second.css", "p{a:a b C d 1 false}", false)
	for _, step := range []struct{ file, content, want string }{
		{"local.mjs", "export const local = 'A'", "A b C d 1 false"},
		{"node_modules/packaged/index.js", "module.exports = 'B'", "A B C d 1 false"},
		{"icons/two", "", "A B C d 2 false"},
		{"flag", "", "A B C d 2 true"},
	} {
		p.Write(step.file, step.content)
		run(step.file, "second.css", "p{a:"+step.want+"}", true)
	}
	t.Setenv("FLAVOUR", "D")
	run("a variable", "second.css", "p{a:A B C D 2 true}", true)
}

func TestANewFileThatTakesARequireOutdatesResults(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, `
-- postcss.config.js --
module.exports = { plugins: [root => { root.first.first.value = require('./value') }] }
-- value/index.js --
module.exports = 'folder'
-- a.css --
a { b: c }
`, "postcss")
	run := runs(p, started)
	run("cold", "a.css", "a{b:folder}", true)
	run("cached", "a.css", "a{b:folder}", false)
	p.Write("value.js", "module.exports = 'file'")
	run("a new file", "a.css", "a{b:file}", true)
}

func TestPostCSSResultsOfUnknowableInputsAreNotKept(t *testing.T) {
	started := spyOn(t)
	for _, effect := range []string{"require('child_process').execSync('true')", "new Date()", "require('fs').writeFileSync('out.json', '')"} {
		p := newProject(t, "-- a.css --\na { b: c }\n", "postcss")
		p.Write("postcss.config.js", "module.exports = { plugins: [() => { "+effect+" }] }")
		run := runs(p, started)
		run(effect, "a.css", "a{b:c}", true)
		run(effect, "a.css", "a{b:c}", true)
	}
}

func TestTailwindResultsAreKept(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, `
-- postcss.config.js --
module.exports = { plugins: { tailwindcss: {}, autoprefixer: {} } }
-- tailwind.config.js --
module.exports = { content: ['./src/**/*.html'], theme: { spacing: { 1: '1px' } } }
-- src/main.css --
@tailwind utilities;
-- src/own.css --
.own { @apply m-1 }
-- src/views/a.html --
<p class="flex">
`, "postcss", "tailwindcss", "autoprefixer")
	run := runs(p, started)
	run("cold", "src/main.css", ".flex{display:flex}", true)
	run("cold", "src/own.css", ".own{margin:1px}", true)
	run("cached", "src/main.css", ".flex{display:flex}", false)
	p.Write("src/views/a.html", `<p class="block">`)
	run("an edit", "src/main.css", ".block{display:block}", true)
	run("an edit that does not concern it", "src/own.css", ".own{margin:1px}", false)
	p.Write("src/new/b.html", `<p class="italic">`)
	run("a new file", "src/main.css", ".block{display:block}.italic{font-style:italic}", true)
	p.Write("tailwind.config.js", strings.Replace(p.Read("tailwind.config.js"), "1px", "2px", 1))
	run("the config", "src/own.css", ".own{margin:2px}", true)
}

// Tailwind 4 scans in native code, and reports the files at the root but not the root itself.
func TestANativeScannerFindsANewFileAtTheRoot(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, `
-- postcss.config.js --
require.cache['scanner.node'] = {}
const listUnseen = () => process.binding('fs').readdir('.', 'utf8', false)
module.exports = { plugins: [(root, result) => {
  const pages = listUnseen().filter(name => name.endsWith('.html'))
  result.messages.push(...pages.map(file => ({ type: 'dependency', file })))
  root.first.first.value = String(pages.length)
}] }
-- a.css --
a { pages: 0 }
-- one.html --
`, "postcss")
	p.config.Hooks.OutDir = p.Path("dist")
	run := runs(p, started)
	run("cold", "a.css", "a{pages:1}", true)
	p.Write("dist/index.html", "")
	run("cached", "a.css", "a{pages:1}", false)
	p.Write("two.html", "")
	run("a new file", "a.css", "a{pages:2}", true)
}
