package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestNoLinkLetsABuildOverwriteItsSources(t *testing.T) {
	t.Parallel()
	sources := testkit.Files{
		"index.html": `<script type="module" src="/lib/app.js"></script>`, "lib/app.js": "console.log('a source')",
		"src/app.js": "not imported", "public/docs/a.txt": "public", "esvue.json": `{"entryNames": "js/[name]"}`,
	}
	for _, c := range []struct{ link, target, want string }{
		{"dist", ".", "holds the project's sources"},
		{"dist", "public/docs", "overlaps the public folder"},
		{"dist/js", "lib", "refusing to overwrite the input file lib/app.js"},
		{"dist/js", "src", "refusing to overwrite the input file src/app.js"},
		{"dist/docs", "public/docs", "refusing to overwrite the input file public/docs/a.txt"},
		{"public/built", "dist", "leads into the output folder"},
		{"public/all", ".", "leads into the output folder"},
		{"dist/index.html", "index.html", ""},
	} {
		p := testkit.NewProject(t, sources)
		if c.link != "dist" {
			p.Write("dist/old.txt", "")
		}
		if err := os.Symlink(p.Path(c.target), filepath.Join(p.Dir, c.link)); err != nil {
			t.Skip(err)
		}
		_, err := app.Build(app.Options{Dir: p.Dir})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s leading to %s: %v", c.link, c.target, err)
		}
		for name, content := range sources {
			if p.Read(name) != content {
				t.Errorf("with %s leading to %s, %s was overwritten", c.link, c.target, name)
			}
		}
	}
}

func TestManifestNamesOnlyWhatIsLinked(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"src/main.js": "import('./_view')", "src/_view.js": "console.log(1)", "public/unlisted.pdf": ""})
	result := build(t, app.Options{Dir: p.Dir, Esbuild: func(o *api.BuildOptions) { o.Sourcemap = api.SourceMapExternal }})
	text := p.Read("dist/" + app.ManifestName)
	var manifest app.Manifest
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(text, "unlisted") || strings.Contains(text, ".map") || withoutHashes(manifest.Hashed) != "assets/app.js assets/loader.js assets/view.js" {
		t.Error(text)
	}
	if manifest.Tags() != result.Entry.Tags() || manifest.Entries["app"].Tags() != result.Entry.Tags() {
		t.Errorf("the manifest's tags are %s", manifest.Tags())
	}
}
