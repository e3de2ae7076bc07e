//go:build integration

package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

const iconLibrary = `
-- package.json --
{ "devDependencies": { "vite": "^5.4.0" } }
-- index.html --
<!DOCTYPE html><script type="module" src="/src/main.js"></script>
-- node_modules/icons/package.json --
{ "main": "index.js", "sideEffects": ["setup.js"] }
-- node_modules/icons/index.js --
import * as flags from './flags/index.js'
export { flags }
export * from './flags/index.js'
export { brand } from './brand.js'
-- node_modules/icons/flags/index.js --
export { us } from './us.js'
export { fr } from './fr.js'
-- node_modules/icons/flags/us.js --
import '../setup.js'
export const us = [window.polyfill, window.setUp, 'stars'].join()
-- node_modules/icons/flags/fr.js --
export const fr = ['tricolour'].join()
-- node_modules/icons/brand.js --
export const brand = ['logotype'].join()
-- node_modules/icons/setup.js --
window.setUp = 'set up'
-- src/polyfill.js --
window.polyfill = 'filled'
-- src/main.js --
import './polyfill'
import { us } from 'icons'
import { early } from './cycle'
export function hoisted() { return us }
import('./lazy').then(lazy => { window.result = early + ' ' + lazy.default })
-- src/cycle.js --
import { hoisted } from './main'
export const early = hoisted()
-- src/lazy.js --
import { flags, brand } from 'icons'
export default Object.values(flags).join(' ') + ' ' + brand
`

func resultOf(t *testing.T, result *app.Result) string {
	t.Helper()
	server := httptest.NewServer(http.FileServer(http.Dir(result.OutDir)))
	defer server.Close()
	tab := testkit.Open(t, server.URL)
	tab.Wait("typeof result", "string")
	return tab.Eval("result")
}

func TestEachChunkTakesOnlyItsOwnPartOfALibrary(t *testing.T) {
	t.Parallel()
	result := build(t, app.Options{Dir: testkit.NewProject(t, testkit.Txtar(iconLibrary)).Dir})
	if got, want := resultOf(t, result), "filled,set up,stars tricolour filled,set up,stars logotype"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, url := range result.Entry.Scripts {
		if code := filesOf(result)[url[1:]]; strings.Contains(code, "tricolour") || strings.Contains(code, "logotype") {
			t.Errorf("%s holds what only the lazy module uses", url)
		}
	}
}

// Each module passes on and uses the exports of earlier ones. The first belong to a library, in which
// some have side effects. However a value is reached, its module must have run.
func TestWhatALibraryPassesOnHasItsValue(t *testing.T) {
	t.Parallel()
	const graphs, size, inLibrary = 60, 12, 8
	r := rand.New(rand.NewPCG(1, 0))
	files := testkit.Files{
		"package.json":                  `{"devDependencies": {"vite": "^5.4.0"}}`,
		"index.html":                    `<!DOCTYPE html><script type="module" src="/main.js"></script>`,
		"node_modules/lib/package.json": `{"sideEffects": ["m3.js", "m5.js"]}`,
	}
	main := "const values = []\n"
	for graph := range graphs {
		var names []string
		var exports [size][]string
		for i := range size {
			folder := map[bool]string{true: "node_modules/lib", false: "src"}[i < inLibrary]
			names = append(names, fmt.Sprintf("/%s/g%d/m%d.js", folder, graph, i))
			code, used := "", "'+'"
			for n := range min(i, 1+r.IntN(3)) {
				from := r.IntN(i)
				name, alias := exports[from][r.IntN(len(exports[from]))], fmt.Sprintf("v%d_%d", i, n)
				if r.IntN(3) == 0 || i == size-1 {
					code += fmt.Sprintf("import { %s as %s } from %q\n", name, alias, names[from])
					used += "," + alias + " || 'missing'"
				} else {
					code += fmt.Sprintf("export { %s as %s } from %q\n", name, alias, names[from])
					exports[i] = append(exports[i], alias)
				}
			}
			if r.IntN(12) == 0 {
				code += "await 0\n"
			}
			if used != "'+'" || exports[i] == nil || r.IntN(2) == 0 {
				code += "export const own = [" + used + "].join('')\n"
				exports[i] = append(exports[i], "own")
			}
			files[names[i][1:]] = code
		}
		for _, name := range []string{names[size-1], names[r.IntN(size)]} {
			main += fmt.Sprintf("values.push(...Object.values(await import(%q)).map(value => value || 'missing'))\n", name)
		}
	}
	files["main.js"] = main + "window.result = values.join(' ')"
	if got := resultOf(t, build(t, app.Options{Dir: testkit.NewProject(t, files).Dir})); strings.Contains(got, "missing") || len(got) < 2*graphs {
		t.Errorf("got %s", got)
	}
}
