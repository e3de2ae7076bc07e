//go:build integration

package preprocess_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

// compareWithTool builds each source as a file, and wants what the untouched tool gives, or an error where it does.
// render is a JavaScript function of the code and the file's path.
func (p *project) compareWithTool(ext, render string, sources []string) {
	p.t.Helper()
	for i, code := range sources {
		p.Write(fmt.Sprint("case", i, ext), code)
	}
	reference := exec.Command("node", "-e", fmt.Sprintf(`Promise.all(Array.from({ length: %d }, async (_, i) => {
  const file = path.resolve('case' + i + %q)
  try { return await (%s)(fs.readFileSync(file, 'utf8'), file) } catch { return null }
})).then(all => console.log(JSON.stringify(all)))`, len(sources), ext, render))
	reference.Dir = p.Dir
	output, err := reference.Output()
	var wanted []*string
	if err != nil || json.Unmarshal(output, &wanted) != nil {
		p.t.Fatalf("the tool gave %s, %v", output, err)
	}
	refused := 0
	for i, want := range wanted {
		out, err := p.build(fmt.Sprint("case", i, ext))
		switch {
		case want == nil && err != nil:
			refused++
		case want == nil:
			p.t.Errorf("the tool refuses\n%s\nand we give %q", sources[i], out.Text.Code)
		case err != nil || out.Text.Code != *want:
			p.t.Errorf("%s\ngives %q, %v\nwant  %q", sources[i], out.Text.Code, err, *want)
		}
	}
	if refused > len(sources)/2 {
		p.t.Errorf("the tool refuses %d of %d cases", refused, len(sources))
	}
}

func randomPug(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var out strings.Builder
	depth := 0
	for range 1 + random.IntN(6) {
		var attributes []string
		for _, name := range []string{"class", "style", ":a", "@b.c", `"[d]"`, "#e", "class"} {
			if random.IntN(5) == 0 {
				attributes = append(attributes, name+pick(`="x y"`, `="x y"`, `=''`, `='a"<&>'`, `!="<b>"`, ` = "é\n"`, "=`a\n  b`", "", "=1", "=false", `="a" + 'b'`))
			}
		}
		list := "(" + strings.Join(attributes, pick(" ", ", ", "\n  ")) + ")"
		tag := pick("p", "p", "my-tag", "A.b.c", ".d#e", "ul: li", "svg:a", "input", "br", "html", "constructor") + pick("", list, list)
		line := pick(tag, tag, tag, tag+" text {{ a < b }}", tag+" a #[b"+list+" c] d", tag+"/", tag+".", "| piped  ", "|", "<i>raw</i>",
			"// seen", "//- unseen", tag+` \#{a} #{1 + 1}`, tag+"&attributes({a: 1})")
		out.WriteString(strings.Repeat("  ", depth) + line + pick("\n", "\n", "\r\n", "\n\n"))
		depth = random.IntN(depth + 2)
	}
	return out.String()
}

func TestPlainPugEqualsPug(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sources := make([]string, 400)
	for i := range sources {
		sources[i] = randomPug(random)
	}
	forEach(t, pugTools, "", func(_ *testing.T, p *project) {
		p.config.Options.NoCache = true
		p.compareWithTool(".pug", `(code, filename) => require('pug').render(code, { filename, doctype: 'html' })`, sources)
	})
}

func TestStylusSheetsDoNotAffectEachOther(t *testing.T) {
	forEach(t, stylusTools, `
-- kit.styl --
size ?= 1
list = 1 2
table = { a: 1 }
box(n = size)
  inner(m)
    m * n * size
  for i in 1..2
    if i > 1
      w-{i}: inner(i)
  .in
    {block}
$base
  c: red
`, func(_ *testing.T, p *project) {
		sources := []string{
			"@import 'kit'\npush(list, 3)\ntable.a = 2\na\n  +box()\n    b: list table.a\n",
			"size = 5\nred = blue\n@import 'kit'\na\n  @extend $base\n  box(2)\n  b: list table.a\n",
			"a\n  @import 'kit'\n  box()\n  b: typeof(teal) lighten(navy, 10%) (white is defined) alpha(red, .5) transparent\n  {table}\n",
			"darken(a, b)\n  a\nfor c in red green\n  .{c}\n    b: darken(c, 1) lookup('olive') tint(c, 10%)\n",
			"m()\n  +cache('k')\n    a: b\na\n  m()\nb\n  m()\n",
		}
		p.compareWithTool(".styl", `(code, filename) => require('stylus').render(code, { filename, cache: false })`, append(sources, sources...))
	})
}

func TestLessJavaScriptSeesItsVariables(t *testing.T) {
	forEach(t, lessTools, "", func(_ *testing.T, p *project) {
		p.config.Options.Less.JavascriptEnabled = true
		p.compareWithTool(".less", `async (code, filename) => (await require('less').render(code, { filename, javascriptEnabled: true })).css`, []string{
			"@n: 2; @list: 1, 2; a { b: `@{n} * 3`; c: ~`@{list}.join('-')` }",
			"a { @n: 2px; b: ~`this.n.toJS()`; @self: ~'this'; c: ~`@{self}.n.toJS()` }",
			"a { @n: 1; @m: `Number(this.n.toJS()) + 1`; b: `@{m} + 1` }",
			"a { b: `@{missing}` }",
		})
	})
}
