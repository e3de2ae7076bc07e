package browsers

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestEngines(t *testing.T) {
	const typical, oldest = "87.0 88.0 78.0 14.0 73.0 14.0", "64.0 79.0 67.0 11.3 51.0 11.1"
	for _, c := range []struct {
		config, want string
		notes        int
	}{
		{"", typical, 0},
		{"> 1%\r\nlast 2 versions # recent\r\nnot ie <= 10", typical, 0},
		{">0.1%", oldest, 0},
		{"Chrome>=100, chrome 90 or safari 15.2-15.3", "90.0 15.2", 0},
		{"chrome >= 30", "64.0", 0},
		{"ie 11", oldest, 1},
		{"chrome 70\n[development]\nchrome 120\n[staging production]\nfirefox 100", "100.0", 0},
	} {
		engines, notes := Engines(queriesInFile(c.config, "production"))
		var versions []string
		for _, engine := range engines {
			versions = append(versions, engine.Version)
		}
		if got := strings.Join(versions, " "); got != c.want || len(notes) != c.notes {
			t.Errorf("%q: got %s with notes %q, want %s", c.config, got, notes, c.want)
		}
	}
}

func FuzzEngines(f *testing.F) {
	f.Add("[production]\nlast 2 chrome versions, ios >= 12.2 and > 1%")
	f.Fuzz(func(t *testing.T, config string) {
		engines, _ := Engines(queriesInFile(config, "production"))
		const code = "const { a, ...b } = c; for await (const d of e) import(d)"
		result := api.Transform("async function f() {"+code+"}", api.TransformOptions{Engines: slices.Clip(engines), Supported: Supported()})
		if len(engines) == 0 || len(result.Errors) > 0 {
			t.Errorf("%v: %v", engines, result.Errors)
		}
	})
}
