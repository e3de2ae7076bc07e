package script

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

func TestLowerDecorators(t *testing.T) {
	const code = "import unused from 'a'\nexport default @B class C {\n  @D() e\n  f = é + marker + process.env.NODE_ENV\n}"
	out, err := LowerDecorators(text(code), js.JSX)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"import unused from", `C.prototype, "e"`, "this.f = é + marker + process.env.NODE_ENV"} {
		if !strings.Contains(out.Code, want) {
			t.Errorf("no %s in\n%s", want, out.Code)
		}
	}
	if _, got := out.Origin(strings.Index(out.Code, "marker")); got != strings.Index(code, "marker") {
		t.Errorf("marker comes from offset %d", got)
	}
	checkError(t, "@A class B {\n  c = 1 +‸;\n}", "Unexpected", func(code source.Text) error {
		_, err := LowerDecorators(code, js.JSX)
		return err
	})
}

func TestOtherCodeKeepsItsDecorators(t *testing.T) {
	for code, dialect := range map[string]js.Dialect{
		"@A class B {}":                     js.TS,
		"class A { @B accessor c }":         js.JSX,
		"/*\n@A\n*/ class B { c = `\n@D` }": js.JSX,
	} {
		if out, err := LowerDecorators(text(code), dialect); out.Code != code || err != nil {
			t.Errorf("%s: got %q, %v", code, out.Code, err)
		}
	}
	common := text("import a from '@/a'\n/**\n * @param b\n */\nclass C {}")
	if n := testing.AllocsPerRun(10, func() { _, _ = LowerDecorators(common, js.JSX) }); n > 0 {
		t.Errorf("an alias and a comment cost %v allocations", n)
	}
}
