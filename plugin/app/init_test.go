//go:build integration

package app_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// TestInit runs the config of each project in testdata/init. The text before an archive's files is the esvue.json to expect.
func TestInit(t *testing.T) {
	t.Setenv("SESSION", "a-secret")
	archives, err := os.ReadDir("testdata/init")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range archives {
		t.Run(strings.TrimSuffix(entry.Name(), ".txtar"), func(t *testing.T) {
			content, err := os.ReadFile("testdata/init/" + entry.Name())
			if err != nil {
				t.Fatal(err)
			}
			p := projectWithPackages(t, testkit.Txtar(string(content)))
			if _, err := app.Init(app.Options{Dir: p.Dir}); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(txtar.Parse(content).Comment), p.Read("esvue.json")); diff != "" {
				t.Errorf("(-want +got):\n%s\nwhich is:\n%s", diff, p.Read("esvue.json"))
			}
		})
	}
}

func TestInitReplacesNoFile(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"esvue.json": "mine"})
	if _, err := app.Init(app.Options{Dir: p.Dir}); err == nil || p.Read("esvue.json") != "mine" {
		t.Errorf("got %v, and the file holds %q", err, p.Read("esvue.json"))
	}
}

func TestAFaultInAConfigIsAtItsLine(t *testing.T) {
	t.Parallel()
	for name, code := range map[string]string{
		"webpack.config.js": "// a note\n\nmodule.exports = missing()",
		"vite.config.ts":    "// a note\ntype A = string\nexport default missing()",
	} {
		p := projectWithPackages(t, testkit.Files{name: code, "package.json": `{"type": "commonjs"}`, "src/main.js": ""})
		_, err := app.Build(app.Options{Dir: p.Dir})
		if err == nil || !strings.HasPrefix(err.Error(), name+":3:") || !strings.Contains(err.Error(), "missing is not defined") {
			t.Errorf("got %v", err)
		}
		if _, err := app.Init(app.Options{Dir: p.Dir}); err == nil {
			t.Errorf("%s: Init wrote %s", name, p.Read("esvue.json"))
		}
	}
}
