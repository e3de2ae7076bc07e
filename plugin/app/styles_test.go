package app_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestAComponentWithNoCodeKeepsItsStyles(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"src/main.js":   "import './Theme.vue'; import('./Page.vue').then(show)",
		"src/Theme.vue": "<style>.theme { top: 0 }</style>",
		"src/Page.vue":  "<template><p/></template><style>.page { top: 0 }</style>",
	})
	result, err := app.Build(app.Options{Dir: p.Dir})
	if err != nil || len(result.Entry.Styles) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if got := strings.TrimSpace(p.Read("dist" + result.Entry.Styles[0])); got != ".theme{top:0}" {
		t.Errorf("the page's stylesheet is %q", got)
	}
}

func TestAWarningBesideAnImportIsAtItsLine(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"src/main.js": "import './A.vue'", "src/b.css": "",
		"src/A.vue": "<template><p/></template>\n<style>\n@import './b.css'; p { widht: 0 }</style>",
	})
	result, err := app.Build(app.Options{Dir: p.Dir})
	if err != nil {
		t.Fatal(err)
	}
	if got := (&app.Error{Errors: result.Warnings}).Error(); !strings.HasPrefix(got, "src/A.vue:3:23: ") {
		t.Errorf("got %s", got)
	}
}

// The sheets of one file reach esbuild as one text, which must not show in what it says about them.
func TestMessagesAboutJoinedSheetsNameTheirFiles(t *testing.T) {
	files := testkit.Files{
		"src/main.js": "import './a.css'\nimport './b.css'\nimport './c.css'\nimport('./lazy')",
		"src/lazy.js": "import './d.css'\nimport './e.css'",
		"src/a.css":   "a { top: 0 }",
		"src/c.css":   "/* c */ i { top: 2px }",
		"src/d.css":   "q { top: 3px }",
		"src/e.css":   "s { top: 4px }",
	}
	for css, isError := range map[string]bool{"\nb { colr: red }": false, "\nb { top: 1px } /* open": true, "\nb { top: 1px": false} {
		files["src/b.css"] = css
		result, err := app.Build(app.Options{Dir: testkit.NewProject(t, files).Dir, NoWrite: true})
		var said []api.Message
		if failed, ok := errors.AsType[*app.Error](err); ok {
			said = failed.Errors
		} else {
			said = result.Warnings
		}
		if (err != nil) != isError || len(said) != 1 || said[0].Location.File != "src/b.css" || said[0].Location.Line != 2 {
			t.Errorf("%q: got %v, %+v", css, err, said)
		}
		if err == nil && !strings.Contains(joined(result, ".css"), "}i{top:2px}") {
			t.Errorf("%q: got %s", css, joined(result, ".css"))
		}
	}
}
