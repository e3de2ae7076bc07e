package paths_test

import (
	"path/filepath"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/paths"
)

func TestAliases(t *testing.T) {
	root := t.TempDir()
	aliases := paths.NewAliases(map[string]string{"@": "./src", "@/ui": "./lib", "old": "new/dist"}, root)
	for request, want := range map[string]string{
		"@": "src", "@/a/b": "src/a/b", "@/ui/c": "lib/c", "@/uix": "src/uix", "../d": "d",
		"@vue/shared": "", "old/e": "", "vue": "",
	} {
		if want != "" {
			want = filepath.Join(root, want)
		}
		if got := aliases.Locate(request, filepath.Join(root, "here")); got != want {
			t.Errorf("%s is at %q, want %q", request, got, want)
		}
	}
	if got, ok := aliases.Apply("old/e"); got != "new/dist/e" || !ok {
		t.Errorf("old/e became %q, %v", got, ok)
	}
}

func TestTheNearestPackageWins(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"node_modules/@a/b/package.json":     `{"version": "1.0.0"}`,
		"app/node_modules/@a/b/package.json": "\uFEFF" + `{"version": "2.13.1-beta"}`,
		"node_modules/styles/main.css":       "",
	})
	name, rest := paths.SplitPackage("@a/b/c/d")
	found := paths.FindPackage(name, p.Path("app/src"))
	if major, minor := paths.MajorMinor(found.Version); major != 2 || minor != 13 || rest != "c/d" {
		t.Errorf("found %+v, with the rest %q", found, rest)
	}
	if paths.FindPackage("styles", p.Path("app")) == nil || paths.FindPackage("none", p.Path("app")) != nil {
		t.Error("a package is any folder of that name, and nothing else")
	}
}
