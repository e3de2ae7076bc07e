//go:build integration

package style

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
)

// A sheetMaker writes random style sheets of the kinds that Vue 3 scopes correctly.
type sheetMaker struct{ *rand.Rand }

func (m sheetMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m sheetMaker) compound(depth int) string {
	if depth > 0 && m.IntN(5) == 0 {
		return m.pick("", "", ".f") + m.pick(":is(", ":where(", ":not(", ":has(") + m.complex(depth-1) + m.pick("", ", "+m.complex(depth-1)) + ")"
	}
	return m.pick(".a", "p", "*", "[b]", "#c.d", ":hover", "*:focus", ".e::after", "*.g")
}

func (m sheetMaker) complex(depth int) string {
	selector := m.compound(depth)
	for range m.IntN(3) {
		combinator := m.pick(" ", " ", " > ", " + ")
		if strings.Trim(selector, "* ") == "" {
			combinator = " " // Vue breaks "* > a"
		}
		selector += combinator + m.compound(depth)
	}
	return selector
}

func (m sheetMaker) selector(isParent bool) string {
	before := m.pick("", ".h ", ".h", ".h > ", ":is(.i, .j) ", ".h * ")
	switch kind := m.IntN(10); {
	case kind == 0:
		return before + m.pick(":deep(", "::v-deep(") + m.complex(0) + ")" + m.pick("", " .k", ":hover")
	case kind == 1:
		return before + ":global(" + m.complex(0) + ")"
	case kind == 2 && !isParent:
		return m.pick("", ".h ", ".h > ") + ":slotted(" + m.complex(1) + ")" + m.pick("", " .k", ":hover")
	case kind == 3 && !isParent:
		return m.pick("", ".h ", ".h") + m.pick(":is(", ":where(", ":has(") + m.pick("", ".l ") + ":deep(.m)" + m.pick("", ", .n") + ")" + m.pick("", " .k")
	case kind == 4 && !isParent:
		return m.pick(".h >>> .o", ".h /deep/ .o", ".h ::v-deep .o", "::v-deep .o", m.complex(1)+", "+m.complex(1))
	case isParent:
		return ".p " + m.complex(1) // Vue leaves no selector for a parent that is "*"
	}
	if selector := m.complex(2); strings.Trim(selector, "* ") != "" {
		return selector
	}
	return ".s *" // below :deep(), Vue leaves nothing of a lone "*"
}

func (m sheetMaker) rule(depth int) string {
	if depth == 0 || m.IntN(2) == 0 {
		return m.selector(false) + "{ order: 1; animation: 1s spin }"
	}
	var body string
	for range 1 + m.IntN(3) {
		body += m.pick("top: 0;", "/* c */", "&:hover { left: 0 }", "> :first-child { left: 0 }", "> * { left: 0 }", "@media print { right: 0; .q { left: 0 } }", m.rule(depth-1))
	}
	parent := m.selector(true)
	if depth == 1 && strings.Contains(parent, "deep") {
		parent = ".r" // below another :deep(), Vue would scope it again
	}
	return parent + "{" + body + m.pick("", "bottom: 0") + "}"
}

func TestInnermostScopingMatchesVue3(t *testing.T) {
	t.Parallel()
	m := sheetMaker{rand.New(rand.NewPCG(1, 2))}
	sheets := make([]string, 1500)
	for i := range sheets {
		sheets[i] = m.rule(2) + m.pick("", "@keyframes spin { to { top: 0 } }")
	}
	input, _ := json.Marshal(sheets)
	vue := exec.Command("node", "-e", `console.warn = () => {}
		const sheets = JSON.parse(require('fs').readFileSync(0, 'utf8'))
		const { compileStyle } = require('vue/compiler-sfc')
		console.log(JSON.stringify(sheets.map(source => compileStyle({ source, filename: 'a.vue', id: 'data-v-ID', scoped: true }).code)))`)
	vue.Dir = testkit.RepoPath("testdata/vue3")
	vue.Stdin = bytes.NewReader(input)
	vue.Stderr = t.Output()
	output, err := vue.Output()
	var wanted []string
	if err != nil || json.Unmarshal(output, &wanted) != nil || len(wanted) != len(sheets) {
		t.Fatalf("Vue gave %.200q, %v", output, err)
	}
	minify := func(css string) string {
		return strings.ReplaceAll(string(api.Transform(css, api.TransformOptions{Loader: api.LoaderCSS, MinifyWhitespace: true}).Code), "( ", "(")
	}
	failures := 0
	for i, sheet := range sheets {
		out, _, err := innermost.Scope(text(sheet), "ID")
		if got, want := minify(out.Code), minify(wanted[i]); err != nil || got != want {
			t.Errorf("%s\n got %s want %s%v", sheet, got, want, err)
			failures++
		}
		if failures == 8 {
			break
		}
	}
}
