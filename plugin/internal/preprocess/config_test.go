package preprocess_test

import (
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

func TestRunsPostCSS(t *testing.T) {
	for _, c := range []struct {
		file, content            string
		withTargets, withoutThem bool
	}{
		{"package.json", `{"devDependencies": {"postcss": "8"}}`, false, false},
		{"package.json", `{"postcss": {"plugins": {"autoprefixer": {}}}}`, false, true},
		{"postcss.config.js", "// see https://postcss.org\nmodule.exports = {\r\n  'plugins': { autoprefixer: {} }\r\n}", false, true},
		{"postcss.config.js", "\uFEFFconst autoprefixer = require('autoprefixer')\nmodule.exports = { plugins: [autoprefixer()] };", false, true},
		{".postcssrc.yml", "plugins:\n  autoprefixer: {}\n", false, true},
		{"postcss.config.js", "module.exports = { plugins: { autoprefixer: { grid: true } } }", true, true},
		{"postcss.config.js", "module.exports = { plugins: { autoprefixer: {}, tailwindcss: {} } }", true, true},
		{"postcss.config.js", "module.exports = require('./other')", true, true},
		{"src/.postcssrc", `{"plugins": {"cssnano": {}}}`, true, true},
		{"other/.postcssrc", `{"plugins": {"cssnano": {}}}`, false, false},
	} {
		p := testkit.NewProject(t, testkit.Files{c.file: c.content})
		for targets, want := range map[bool]bool{true: c.withTargets, false: c.withoutThem} {
			if got := preprocess.New(preprocess.Config{Root: p.Dir, AddsPrefixes: targets}).RunsPostCSS(p.Path("src/a.css")); got != want {
				t.Errorf("%s holding %q, with targets %v: got %v", c.file, c.content, targets, got)
			}
		}
	}
}
