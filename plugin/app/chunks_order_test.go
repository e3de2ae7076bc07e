//go:build integration

package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// randomModule returns the code of one module of a graph. It logs when it runs and what it sees
// of the others, which are any at all, so there are cycles.
func randomModule(r *rand.Rand, graph, self, size int, awaits bool) string {
	var imports, body strings.Builder
	log := func(value string) { fmt.Fprintf(&body, "log(%d, 'm%d:' + %s)\n", graph, self, value) }
	log("'start'")
	for i := range r.IntN(4) {
		switch other := r.IntN(size); r.IntN(7) {
		case 0:
			fmt.Fprintf(&imports, "import './m%d.mjs'\n", other)
		case 1:
			fmt.Fprintf(&imports, "export { count as passed%d } from './m%d.mjs'\n", i, other)
		case 2:
			fmt.Fprintf(&imports, "import * as all%d from './m%d.mjs'\n", i, other)
			log(fmt.Sprintf("all%d['co' + log.unt]", i))
		case 3:
			fmt.Fprintf(&imports, "import common%d from './c%d.cjs'\n", i, r.IntN(2))
			log(fmt.Sprintf("common%d.next()", i))
		default:
			fmt.Fprintf(&imports, "import { count as count%[1]d, bump as bump%[1]d } from './m%d.mjs'\n", i, other)
			log(fmt.Sprintf("[count%[1]d, bump%[1]d(), JSON.stringify({ count%[1]d })]", i))
		}
	}
	if awaits && r.IntN(4) == 0 {
		body.WriteString(strings.Repeat("await 0\n", 1+r.IntN(3)))
		log("'resumed'")
	}
	for range r.IntN(3) {
		name := []string{"", "", "", `/* webpackChunkName: "one" */`, fmt.Sprintf(`/* webpackChunkName: "g%d" */`, graph)}[r.IntN(5)]
		fmt.Fprintf(&body, "later(%d, () => import(%s './m%d.mjs'))\n", graph, name, r.IntN(size))
	}
	return imports.String() + "export var count = log.zero\nexport function bump() { return count = (count || 0) + (this ? 100 : 1) }\n" + body.String()
}

// randomGraphs returns an app that holds several graphs. Once they have run, it makes their lazy
// imports one at a time, as the language leaves the order of two at once to the host.
func randomGraphs(seed uint64, awaits bool) testkit.Files {
	const graphs = 25
	r := rand.New(rand.NewPCG(seed, 0))
	files := testkit.Files{
		"package.json": `{"devDependencies": {"vite": "^5.4.0"}}`,
		"index.html":   `<!DOCTYPE html><script type="module" src="/main.mjs"></script>`,
		"log.mjs": `export const logs = [], queue = []
globalThis.log = Object.assign((graph, text) => (logs[graph] ||= []).push(text), { unt: 'unt', zero: 0 })
globalThis.later = (graph, load) => queue.push([graph, load])`,
	}
	main := "import { logs, queue } from './log.mjs'\n"
	for graph := range graphs {
		size := 2 + r.IntN(10)
		for i := range size {
			files[fmt.Sprintf("g%d/m%d.mjs", graph, i)] = randomModule(r, graph, i, size, awaits)
		}
		for i := range 2 {
			files[fmt.Sprintf("g%d/c%d.cjs", graph, i)] = fmt.Sprintf("log(%d, 'c%d'); var n = 0; exports.next = function () { return ++n }", graph, i)
		}
		main += fmt.Sprintf("import './g%d/m0.mjs'\n", graph)
	}
	files["main.mjs"] = main + `globalThis.done = (async () => {
  for (const [graph, load] of queue) {
    const module = await load()
    log(graph, 'got:' + Object.keys(module).sort().map(key => key === 'bump' ? module.bump.call() : module[key]))
  }
  return globalThis.result = logs.map(log => log.join(' ')).join('\n')
})()`
	return files
}

// ESVUE_SEEDS=50 tries more graphs.
func TestModulesRunInTheOrderThatNodeGives(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("ESVUE_SEEDS"))
	tab := testkit.Open(t, "about:blank")
	for seed := range uint64(max(seeds, 2)) {
		p := testkit.NewProject(t, randomGraphs(seed, seed%2 == 1))
		want := strings.Split(strings.TrimSpace(p.Node(`import('./main.mjs').then(() => done).then(console.log)`)), "\n")
		check := func(how string, handler http.Handler) {
			server := httptest.NewServer(handler)
			defer server.Close()
			tab.Goto(server.URL)
			tab.Wait("typeof result", "string")
			for graph, got := range strings.Split(tab.Eval("result"), "\n") {
				if got != want[graph] {
					t.Errorf("seed %d, graph %d, %s:\n got %s\nwant %s", seed, graph, how, got, want[graph])
				}
			}
			tab.Goto("about:blank")
		}
		check("built", http.FileServer(http.Dir(build(t, app.Options{Dir: p.Dir}).OutDir)))
		server, err := app.NewServer(app.Options{Dir: p.Dir}, nil)
		if err != nil {
			t.Fatal(err)
		}
		check("served", server)
		server.Close()
	}
}
