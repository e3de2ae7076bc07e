//go:build integration

package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/script"
)

var kindNames = map[vue3.Binding]string{
	vue3.BindingData: "data", vue3.BindingProp: "props", vue3.BindingPropAlias: "props-aliased", vue3.BindingLet: "setup-let",
	vue3.BindingConst: "setup-const", vue3.BindingReactive: "setup-reactive-const", vue3.BindingMaybeRef: "setup-maybe-ref",
	vue3.BindingRef: "setup-ref", vue3.BindingOption: "options", vue3.BindingLiteral: "literal-const",
}

// parts returns the setup, props and emits of a compiled module, each printed by esbuild.
func parts(t *testing.T, module string) map[string]string {
	t.Helper()
	c, err := script.Scan(source.Text{Code: erase(t, module)}, 0)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for i := range c.List {
		if c.Text(i) != "{" {
			continue
		}
		entries := map[string]string{}
		for _, p := range c.Properties(i) {
			if start, end := c.Offsets(p.Range); p.Key == "setup" || p.Key == "props" || p.Key == "emits" {
				entries[p.Key] = c.Source[start:end]
			}
		}
		if strings.Contains(entries["setup"], "setup(__props") {
			found = entries
		}
	}
	return found
}

func TestScriptsAgainstVue(t *testing.T) {
	t.Parallel()
	files := testkit.Txtar(scripts)
	p := testkit.NewProject(t, files).LinkVue3("3.5")
	vueTypes := func(specifier, importer string) (*source.File, error) {
		if specifier != "vue" {
			return importFrom(files)(specifier, importer)
		}
		path := testkit.RepoPath("testdata/vue3/node_modules/@vue/runtime-dom/dist/runtime-dom.d.ts")
		content, err := os.ReadFile(path)
		return source.NewFile(filepath.ToSlash(path), string(content)), err
	}
	for _, production := range []bool{false, true} {
		var references map[string]struct {
			Content  string
			Bindings map[string]string
		}
		out := p.Node(fmt.Sprintf("console.log(JSON.stringify(require(%s)(require(%s), %v)))",
			source.Quote(testkit.RepoPath("plugin/internal/vue3/setup/testdata/reference.js")),
			source.Quote(testkit.RepoPath("testdata/vue3/node_modules/vue/compiler-sfc")), production))
		if err := json.Unmarshal([]byte(out), &references); err != nil || len(references) == 0 {
			t.Fatal(err, out)
		}
		for name, want := range references {
			input := inputOf(t, name, files[name])
			input.Production = production
			input.Types.Import = vueTypes
			s, err := Parse(input)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			kinds := map[string]string{}
			for name, kind := range s.Bindings {
				kinds[name] = kindNames[kind]
			}
			if diff := cmp.Diff(want.Bindings, kinds); diff != "" {
				t.Errorf("bindings of %s (-Vue +ours):\n%s", name, diff)
			}
			if diff := cmp.Diff(parts(t, want.Content), parts(t, write(s, "() => {}"))); diff != "" {
				t.Errorf("%s, production %v (-Vue +ours):\n%s", name, production, diff)
			}
		}
	}
}
