//go:build integration

package repotest

import (
	"os"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	bin := testkit.NewProject(t, nil)
	run(t, testkit.RepoPath("."), nil, "go", "build", "-o", bin.Dir, "./cmd/bundle")

	// Vue's warnings are console errors, which fail the test, and only development builds have them.
	for vue, folder := range map[string]string{"Vue 3": "testdata/vue3", "Vue 2": "testdata"} {
		for _, mode := range []string{"production", "development"} {
			t.Run(vue+" in "+mode, func(t *testing.T) {
				t.Parallel()
				p := testkit.CopyProject(t, testkit.RepoPath(folder+"/demo")).LinkPackagesOf(folder, "vue", "vue-router")
				if err := os.RemoveAll(p.Path("dist")); err != nil {
					t.Fatal(err)
				}
				run(t, p.Dir, nil, bin.Path("bundle"), "--mode="+mode)
				clickThroughDemo(t, testkit.Open(t, testkit.Serve(t, p.Path("dist"))))
			})
		}
	}
}

func clickThroughDemo(t *testing.T, tab *testkit.Tab) {
	tab.WaitText("h1", "Reading list")
	tab.Wait("document.title", "Reading list")
	tab.Wait("document.querySelector('.logo').naturalWidth", "40")
	tab.WaitText("footer", "2 books to go")

	// Two components style "header", and each rule stays in its own.
	tab.WaitStyle(".app > header", "display", "flex")
	tab.WaitStyle(".card > header", "display", "block")
	tab.WaitStyle(".card > header", "padding-top", "16px")
	tab.WaitStyle(".app > header", "padding-top", "0px")

	tab.Type(".new-title", "  Persuasion \r")
	tab.WaitText("li:nth-child(4) label", "Persuasion")
	tab.Wait("document.querySelector('.new-title').value", "")
	tab.Click("li:nth-child(4) input")
	tab.Click("li:nth-child(4) [aria-label='3 of 5 stars']")
	tab.Wait("document.querySelectorAll('li:nth-child(4) .lit').length", "3")
	tab.Click("[aria-label='Remove Frankenstein']")
	tab.WaitText("footer", "1 book to go")

	const scripts = "performance.getEntriesByType('resource').filter(entry => entry.name.endsWith('.js')).length"
	before := tab.Eval(scripts)
	tab.Click("nav a:last-child")
	tab.WaitText("h2", "67% read")
	if tab.Eval(scripts) == before {
		t.Error("the lazy route loaded no script of its own")
	}
	tab.WaitText("li:nth-child(2) .score", "★★★")
	tab.WaitStyle("h2", "font-size", "18px") // by the card's :deep rule
	tab.Wait("Math.round(100 * document.querySelector('.bar').offsetWidth / document.querySelector('.track').offsetWidth)", "67")

	tab.Click("nav a:first-child")
	tab.WaitText("footer", "1 book to go")
}
