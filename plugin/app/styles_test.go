package app_test

import (
	"strings"
	"testing"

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
