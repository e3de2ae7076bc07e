package setup

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

func isValid(code string, loader api.Loader) bool {
	return len(api.Transform(code, api.TransformOptions{Loader: loader}).Errors) == 0
}

func FuzzSetup(f *testing.F) {
	for _, c := range bindingCases {
		f.Add("export default {}", c.code)
	}
	for _, c := range typeCases {
		f.Add(c.code, "const { a = 1 } = withDefaults(defineProps<P>(), { b() {} }); defineEmits<P>()")
	}
	for marked := range setupErrors {
		f.Add("", strings.ReplaceAll(marked, "‸", ""))
	}
	f.Fuzz(func(t *testing.T, plain, setup string) {
		for _, dialect := range []js.Dialect{0, js.TS, tsx} {
			script.Summarize(plain, dialect)
			s, err := Parse(scriptsetup.Input{
				Path: "/A.vue", Plain: text(plain), Setup: text(setup), Dialect: dialect,
				Types: tstype.Loader{Import: importFrom(func(name string) (string, bool) { content, ok := typeFiles[name]; return content, ok })},
			})
			if err != nil {
				continue
			}
			// A module that scans has kept its brackets, strings and comments apart.
			if module := s.Module(all); dialect == js.TS && isValid(plain+"\n;"+setup, api.LoaderTS) && isValid(plain, api.LoaderTS) && !strings.Contains(setup, "#!") {
				if _, err := script.Scan(module, dialect); err != nil {
					t.Fatalf("%v\n%s", err, module.Code)
				}
			}
		}
	})
}

// growthCases are inputs that grow with n. Each %d in the repeated part is its index.
var growthCases = []struct{ name, before, repeated, after string }{
	{"statements", "", "let a%d = f<A, B>(x)\n", ""},
	{"declarators", "const ", "a%d = defineExpose(), ", "b = 1"},
	{"run-on declarations", "x = <a/>; ", "const A%d = b ", ""},
	{"late imports", "", "f(); import { a%d } from 'a'\n", ""},
	{"props", "withDefaults(defineProps<{", "a%d?: string | boolean\n", "}>(), {})"},
	{"union", "defineProps<", "{ a%d: 1 } | ", "{}>()"},
	{"intersection", "defineProps<", "{ a%d: 1 } & ", "{}>()"},
	{"references", "let a; defineProps({", "b%d: a => a, ", "})"},
	{"comparisons", "x = ", "a%d < ", "b"},
	{"arrows", "x = ", "a%d => ", "<b/>"},
	{"classes", "x = <a/>; ", "class A%d ", ""},
	{"methods", "x = {", "a%d() { return <B>c</B> },", "}"},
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
	if s, err := Parse(scriptsetup.Input{Setup: text(code), Dialect: tsx}); err == nil {
		s.Module(all)
	}
}

func TestMemoryGrowsLinearly(t *testing.T) {
	allocated := func(code string) float64 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pool of scanners
		runtime.ReadMemStats(&before)
		compileAny(code)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for _, c := range growthCases {
		if ratio := allocated(grow(c.before, c.repeated, c.after, 5000)) / allocated(grow(c.before, c.repeated, c.after, 500)); ratio > 25 {
			t.Errorf("%s: ten times the input takes %.0f times the memory", c.name, ratio)
		}
	}
}

func TestExponentialTypeIsRefused(t *testing.T) {
	code := "type A0<T> = { a: T }\n"
	for i := range 60 {
		code += fmt.Sprintf("type A%d<T> = A%d<T> | A%d<T[]>\n", i+1, i, i)
	}
	if _, err := Parse(scriptsetup.Input{Setup: text(code + "defineProps<A60<1>>()"), Dialect: js.TS}); err == nil || !strings.Contains(err.Error(), "too complex") {
		t.Errorf("got %v", err)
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
