package jsx

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

func compile(code string, dialect js.Dialect) (string, bool, error) {
	out, changed, err := Compile(source.NewFile("/a.jsx", code).Text(), dialect, Options{})
	return out.Code, changed, err
}

func TestErrorsNameTheirPlace(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"x = <a:b />":                    "1:5: a tag cannot have a namespace",
		"x = <input\n v-model={f()} />":  "2:1: v-model needs a variable or a property",
		`x = <input v-model="a" />`:      "1:11: v-model needs a variable or a property",
		"x = <input v-models={[[a]]} />": "1:11: v-models works only on components",
		"x = <A v-models={[a]} />":       "1:7: v-models needs an array of arrays",
		"x = <my-kit.Card />":            "1:5: a tag with a dot must be a variable",
		"x = <in.Card />":                "1:5: a tag with a dot must be a variable",
		"x = <A v-model={[a, <b />]} />": "1:7: the argument of v-model is the name of a prop",
		"x = <p v- />":                   "1:7: the directive has no name",
		"x = <p a={} />":                 "1:7: this attribute has no value",
	} {
		if _, _, err := compile(code, js.JSX); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", code, err, want)
		}
	}
}

// The Babel plugin's output for these fails when it runs.
func TestWhatTheAuthorMeant(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"x = vFocus => <p v-focus />":                    "[vFocus, void 0]",
		"x = <p v-tip:top />":                            `void 0, "top"]`,
		"x = <p icon=<b /> />":                           `"icon": __jsx_createVNode("b"`,
		"a = <A><B>{a}</B></A>":                          "(a => ({ default:",
		`x = <A v-models={[[a, "a", ["trim"]], [b]]} />`: `"modelValue": b, "onUpdate:modelValue"`,
		`x = <p onClick={f} onClick={[g, h]} />`:         `[f, ...[g, h], ]`,
	} {
		if got, _, err := compile(code, js.JSX); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %s, %v; want it to hold %s", code, got, err, want)
		}
	}
}

func FuzzJSX(f *testing.F) {
	f.Add("a = <B {...c} v-e:f_g={[h, i, ['j']]} v-model={[k.l, m]} v-slots={n} class='o' class={[p]}> q &amp; {...r}{a}{/* s */}</B>")
	f.Add("x = <><A>{f(1)}</A><A>{(b)}</A><A>{async c => c}</A><A>{{ d }}</A><input type={e} vModel={g[0]} /></>")
	isValid := func(code string, loader api.Loader) bool {
		return len(api.Transform(code, api.TransformOptions{Loader: loader}).Errors) == 0
	}
	f.Fuzz(func(t *testing.T, code string) {
		_, _, _ = compile(code, js.TS|js.JSX)
		out, changed, _ := compile(code, js.JSX)
		// These two are errors only once an element has become an assignment or a function, and esbuild reports them.
		isReportedLater := strings.Contains(code, "?.") || strings.Contains(code, "await")
		if changed && !isReportedLater && isValid(code+"\nimport 'a'", api.LoaderJSX) && isValid(code, api.LoaderJSX) && !isValid(out, api.LoaderJS) {
			t.Fatalf("the output is not valid:\n%s", out)
		}
	})
}
