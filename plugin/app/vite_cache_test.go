//go:build integration && unix

package app_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func outputOf(t *testing.T, p *testkit.Project) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.Path("dist")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.Read("dist/" + name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// cachedBuilds returns a function that builds a project, checks whether that has started Node and what the output holds, and returns the output.
func cachedBuilds(t *testing.T, p *testkit.Project) func(stage string, inNode bool, texts ...string) map[string]string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	bin, cacheDir := t.TempDir(), t.TempDir()
	mark := filepath.Join(bin, "started")
	if err := os.WriteFile(filepath.Join(bin, "node"), fmt.Appendf(nil, "#!/bin/sh\n: > '%s'\nexec '%s' \"$@\"\n", mark, node), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	return func(stage string, inNode bool, texts ...string) map[string]string {
		t.Helper()
		if _, err := app.Build(app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.Preprocess.CacheDir = cacheDir }}); err != nil {
			t.Fatalf("%s: %v", stage, err)
		}
		if started := os.Remove(mark) == nil; started != inNode {
			t.Errorf("%s: Node started: %v", stage, started)
		}
		files := outputOf(t, p)
		all := strings.Join(slices.Collect(maps.Values(files)), "\n")
		for _, text := range texts {
			if absent, isAbsent := strings.CutPrefix(text, "no "); strings.Contains(all, absent) == isAbsent {
				t.Errorf("%s: want %s in the output", stage, text)
			}
		}
		return files
	}
}

func TestASecondBuildNeedsNoNodeAndIsNeverStale(t *testing.T) {
	const own = `{ name: 'own', transform: code => code.replace('__WORD__', fs.readFileSync(process.env.WORDS, 'utf8')) }, `
	p := hostedProject(t, commonImports+"\nimport fs from 'node:fs'", own+commonPlugins, commonFiles)
	outside := testkit.NewProject(t, testkit.Files{"word": "first", "ui/a.html": ""})
	t.Setenv("WORDS", outside.Path("word"))
	p.Write("src/main.ts", p.Read("src/main.ts")+"document.title = '__WORD__'")
	p.Write("src/main.css", fmt.Sprintf("@import 'tailwindcss';\n@source %q;", outside.Path("ui")))
	if err := os.Remove(p.Path("esvue.json")); err != nil {
		t.Fatal(err)
	}
	build := cachedBuilds(t, p)
	if cold := build("cold", true, ".pl-4", "first"); !maps.Equal(cold, build("unchanged", false)) {
		t.Error("the second build differs")
	}
	p.Write("notes.html", `<p class="pl-12">`)
	build("a file that only Tailwind's addon reads", true, ".pl-12")
	outside.Write("ui/more/b.html", `<p class="pl-14">`)
	build("another outside the project", true, ".pl-14")
	outside.Write("word", "second")
	build("a file that the project's plugin reads", true, "second")
	build("unchanged again", false, "second")
}

func TestARecordingServesOnlyTheSameModules(t *testing.T) {
	p := hostedProject(t, "", "", `
-- vite.config.js --
import vue from '@vitejs/plugin-vue'
import { presetWind3 } from 'unocss'
import Uno from 'unocss/vite'

const double = { postcssPlugin: 'double', Once: root => root.walkDecls('margin-left', d => { d.value = parseInt(d.value) * 2 + 'px' }) }
export default { plugins: [vue(), Uno({ presets: [presetWind3()] })], css: { postcss: { plugins: [double] } } }
-- src/Card.vue --
<template><p class="pl-4" /></template>
<style>p { margin-left: 3px }</style>
-- src/main.ts --
import 'virtual:uno.css'
import '../node_modules/library/index.js'
-- node_modules/library/index.js --
import Card from '../../src/Card.vue'
console.log(Card)
`)
	build := cachedBuilds(t, p)
	build("cold", true, ".pl-4", "margin-left:6px")
	build("unchanged", false, ".pl-4", "margin-left:6px")
	p.Write("node_modules/library/index.js", "") // which only esvue reads
	build("fewer modules", true, "no .pl-4")
	build("unchanged again", false, "no .pl-4")
}

func TestAConfigIsRunAgainOnlyIfItMayGiveSomethingElse(t *testing.T) {
	p := hostedProject(t, "", "", `
-- vite.config.js --
import vue from '@vitejs/plugin-vue'
import { word } from './word.js'
export default { plugins: [vue()], define: { WORD: JSON.stringify(word) } }
-- word.js --
export const word = 'first'
-- src/main.ts --
document.title = WORD
`)
	if err := os.Remove(p.Path("esvue.json")); err != nil {
		t.Fatal(err)
	}
	build := cachedBuilds(t, p)
	build("cold", true, "first")
	p.Write("src/main.ts", "document.title = WORD + ' edited'")
	build("an edited source", false, "first edited")
	p.Write("word.js", "export const word = 'other'")
	build("an edited part of the config", true, "other")
	p.Write("word.js", "export const word = Date.now()")
	build("the time", true)
	build("the time again", true)
}

func TestWhatTheLastHooksWriteIsPartOfTheBuild(t *testing.T) {
	const plugin = `{ name: 'last', closeBundle() {
  const word = fs.readFileSync('word', 'utf8').trim()
  fs.mkdirSync('dist/' + word, { recursive: true })
  fs.promises.readFile('word').then(() => fs.promises.writeFile('dist/' + word + '/made.txt', word)) // not awaited
  fs.appendFileSync('dist/index.html', word)
  fs.rmSync('dist/private.txt')
  if (word === 'broken') throw new Error('no')
} }`
	p := hostedProject(t, "import fs from 'node:fs'", plugin, `
-- esvue.json --
{ "plugins": { "config": "vite.config.js" }, "compress": ["gzip"] }
-- word --
first
-- public/private.txt --
-- dist/theirs.txt --
-- src/main.ts --
`)
	build := cachedBuilds(t, p)
	cold := build("cold", true, "</html>\nfirst")
	if _, has := cold["private.txt"]; has || cold["first/made.txt.gz"] == "" {
		t.Errorf("got %v", slices.Sorted(maps.Keys(cold)))
	}
	if err := os.RemoveAll(p.Path("dist/first")); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(cold, build("unchanged", false)) {
		t.Error("the second build differs")
	}

	p.Write("word", "second")
	good := build("another word", true, "no first")
	if _, has := good["theirs.txt"]; !has || good["first/made.txt.gz"] != "" {
		t.Errorf("got %v", slices.Sorted(maps.Keys(good)))
	}
	p.Write("word", "broken")
	p.Write("src/main.ts", "console.log('edited')")
	if _, err := app.Build(uncached(p)); err == nil || !strings.Contains(err.Error(), "vite.config.js:1:0: the Vite plugin last failed: no") {
		t.Errorf("got %v", err)
	}
	if now := outputOf(t, p); !maps.Equal(good, now) {
		t.Errorf("the failed build left %v", slices.Sorted(maps.Keys(now)))
	}
}
