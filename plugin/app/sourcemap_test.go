//go:build integration

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-sourcemap/sourcemap"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// Render functions go round esbuild, so their mappings are ours. Two of these are the same code in different places.
func TestMapsLeadIntoRenderFunctions(t *testing.T) {
	const template = "<template>\n  <ul title=\"é😀\">\n    <li v-for=\"row in rows\" @click=\"pick(row.first,\n row.second)\">{{ third }}</li>\n  </ul>\n</template>\n"
	for _, packages := range []string{"testdata", "testdata/vue3"} {
		files := testkit.Files{
			"esvue.json":  `{"sourceMaps": true}`,
			"src/main.js": "import A from './A.vue'\nimport B from './B.vue'\nconsole.log(A, B, after)",
			"src/A.vue":   template,
			"src/B.vue":   "<!-- lower -->\n\n" + template,
		}
		p := testkit.NewProject(t, files)
		p.LinkPackagesOf(packages, "vue")
		result := build(t, app.Options{Dir: p.Dir})
		code := joined(result, ".js")
		consumer, err := sourcemap.Parse("", []byte(joined(result, ".js.map")))
		if err != nil {
			t.Fatal(err)
		}
		originAt := func(offset int) string {
			file, name, line, column, _ := consumer.Source(strings.Count(code[:offset], "\n")+1, offset-strings.LastIndexByte(code[:offset], '\n')-1)
			return fmt.Sprint(testkit.Position{File: strings.TrimLeft(file, "./"), Line: line, Column: column}, name)
		}
		check := func(offset int, file, token, name string) {
			t.Helper()
			if got, want := originAt(offset), fmt.Sprint(testkit.Find(t, file, files[file], token), name); got != want {
				t.Errorf("with %s, %s: got %s, want %s", packages, token, got, want)
			}
		}
		for file, find := range map[string]func(s, part string) int{"src/A.vue": strings.Index, "src/B.vue": strings.LastIndex} {
			check(find(code, ".first,")+1, file, "first", "")
			check(find(code, ".second)")-1, file, "row.second", "row")
			check(find(code, ".third")+1, file, "third", "")
		}
		check(strings.LastIndex(code, "after"), "src/main.js", "after", "")
	}
}
