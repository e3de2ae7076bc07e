package jsx

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

func isValid(code string, loader api.Loader) bool {
	return len(api.Transform(code, api.TransformOptions{Loader: loader}).Errors) == 0
}

func FuzzJSX(f *testing.F) {
	for _, c := range jsxCases {
		f.Add(c.code)
	}
	f.Add("export default a => <B {...c} {...{ on, props: d }} vE:f_g={i} v-model_trim={j[k]} vOn:click_stop={l}> m &amp; {...n}{/* o */}</B>")
	f.Fuzz(func(t *testing.T, code string) {
		_, _, _ = Compile(text(code), tsx)
		out, changed, _ := Compile(text(code), js.JSX)
		if changed && isValid(code, api.LoaderJSX) && isValid(code+"\nimport 'a'", api.LoaderJSX) && !isValid(out.Code, api.LoaderJS) {
			t.Fatalf("the output is not valid:\n%s", out.Code)
		}
	})
}

// growthCases are inputs that grow with n. Each %d in the repeated part is its index.
var growthCases = []struct{ name, before, repeated, after string }{
	{"statements", "", "let a%d = f<A, B>(x)\n", ""},
	{"run-on declarations", "x = <a/>; ", "const A%d = b ", ""},
	{"comparisons", "x = ", "a%d < ", "b"},
	{"arrows", "x = ", "a%d => ", "<b/>"},
	{"classes", "x = <a/>; ", "class A%d ", ""},
	{"methods", "x = {", "a%d() { return <B>c</B> },", "}"},
	{"children", "x = <a>", "<b>{c%d}</b>\n", "</a>"},
	{"attributes", "x = <a ", "b%d={c} onClick={d} v-e={f} ", "/>"},
	{"spreads", "x = <a ", "b%d {...c} ", "/>"},
	{"type parameters", "x = <a/>; ", "type A%d = <T>(a: T) => T\n", ""},
}

func grow(before, repeated, after string, n int) string {
	var code strings.Builder
	for i := range n {
		fmt.Fprintf(&code, repeated, i)
	}
	return before + code.String() + after
}

func compileAny(code string) {
	_, _, _ = Compile(text(code), tsx)
}

func TestMemoryGrowsLinearly(t *testing.T) {
	allocated := func(code string) float64 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pool of scanners
		runtime.ReadMemStats(&before)
		compileAny(code)
		runtime.ReadMemStats(&after)
		const noise = 16 << 10 // the runtime's own, which would decide the ratio where nothing is compiled
		return float64(after.TotalAlloc - before.TotalAlloc + noise)
	}
	for _, c := range growthCases {
		if ratio := allocated(grow(c.before, c.repeated, c.after, 5000)) / allocated(grow(c.before, c.repeated, c.after, 500)); ratio > 25 {
			t.Errorf("%s: ten times the input takes %.0f times the memory", c.name, ratio)
		}
	}
}

// BenchmarkGrowth shows linear time as equal MB/s at both sizes.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range growthCases {
		for _, n := range []int{5000, 50000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				code := grow(c.before, c.repeated, c.after, n)
				b.SetBytes(int64(len(code)))
				for b.Loop() {
					compileAny(code)
				}
			})
		}
	}
}
