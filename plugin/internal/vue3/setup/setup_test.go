package setup

import (
	_ "embed"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
	"github.com/esvue/esvue/sfc"
)

//go:embed testdata/scripts.txtar
var scripts string

func inputOf(t testing.TB, name, content string) Input {
	t.Helper()
	file := source.NewFile("/"+name, content)
	descriptor, err := sfc.Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	input := Input{Input: scriptsetup.Input{Path: file.Path}}
	if b := descriptor.Script; b != nil {
		input.Plain = file.Slice(b.Start, b.End)
		input.Dialect = js.DialectOf(b.Lang())
	}
	if b := descriptor.ScriptSetup; b != nil {
		input.Setup = file.Slice(b.Start, b.End)
		input.Dialect = js.DialectOf(b.Lang())
		input.HasSetup = true
	}
	return input
}

func importFrom(files testkit.Files) func(specifier, importer string) (*source.File, error) {
	return func(specifier, importer string) (*source.File, error) {
		for _, suffix := range []string{"", ".ts"} {
			name := path.Join(path.Dir(importer), specifier) + suffix
			if content, ok := files[name[1:]]; ok {
				return source.NewFile(name, content), nil
			}
		}
		return nil, fs.ErrNotExist
	}
}

var typeFiles = testkit.Txtar(`
-- env.d.ts --
/// <reference path="more.d.ts" />
interface Global { a: Flag }
-- more.d.ts --
export {}
declare global { type Flag = boolean }
-- cycle.ts --
export * from './cycle'
export interface Broken extends Absent {}
export interface Fine { a: boolean }
`)

// setupOf returns the input for a block in TSX.
func setupOf(code string) Input {
	return Input{HasSetup: true, Input: scriptsetup.Input{
		Path: "/A.vue", Setup: source.NewFile("/A.vue", code).Text(), Dialect: js.TS | js.JSX, Production: true,
		Types: tstype.Loader{Import: importFrom(typeFiles)},
	}}
}

func write(s *Script, render string) string {
	var out source.Buffer
	s.Write(&out, Output{Name: "component", Render: source.Text{Code: render}, Used: func(name string) bool { return name != "unused" }})
	return out.Text().Code
}

// erase returns code as compact JavaScript, and fails the test if esbuild cannot read it.
func erase(t testing.TB, code string) string {
	t.Helper()
	result := api.Transform(code, api.TransformOptions{Loader: api.LoaderTSX, JSX: api.JSXPreserve, MinifyWhitespace: true})
	if len(result.Errors) > 0 {
		result = api.Transform(code, api.TransformOptions{Loader: api.LoaderTS, MinifyWhitespace: true})
	}
	if len(result.Errors) > 0 {
		t.Fatalf("%s%s", api.FormatMessages(result.Errors, api.FormatMessagesOptions{})[0], code)
	}
	return string(result.Code)
}

// outputCases hold what Vue refuses or gets wrong. The rest is compared with Vue in the integration tests.
var outputCases = []struct{ code, want string }{
	{"const { as: Tag } = defineProps(['as']); f(<Tag><Tag.b /></Tag>)", "f(<__props.as><__props.as.b/></__props.as>)"},
	{"const { icon, label } = defineProps([]); f(<label><icon /></label>)", "f(<label><__props.icon/></label>)"},
	{"const a = f\ndefineProps([]);\n[1].map(a)", "const a=f;[1].map(a)"},
	{"if (a)\n  b()\nconst c = await { d: 1 }", "_withAsyncContext(()=>({d:1}))"},
	{"a: for await (const b of c) await b\nd()", "{a:for await(const b of(__temp=c,[,__restore]=_withAsyncContext(()=>{}),__temp))await b;__restore()}d()"},
	{"/// <reference path='env.d.ts' />\ndefineProps<Global & { b: Flag }>()", "props:{a:{type:Boolean},b:{}}"},
	{"import * as all from './cycle'; defineProps<all.Fine>()", "props:{a:{type:Boolean}}"},
	{"import { unused, b } from 'a'; import C from './C.vue'; let d; const e = f`g`", "{e,get d(){return d},set d(d_){d=d_},C,get b(){return b}}"},
	{"defineOptions(shared)", "Object.assign({},shared,{setup"},
}

func TestOutput(t *testing.T) {
	for _, c := range outputCases {
		s, err := Parse(setupOf(c.code))
		if err != nil {
			t.Errorf("%s: %v", c.code, err)
			continue
		}
		if got := erase(t, write(s, "")); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.code, got, c.want)
		}
	}
}

func TestEsbuildSeesTheSyntaxOfTypeArguments(t *testing.T) {
	s, err := Parse(setupOf("defineProps<{ a: string, b: | }>()"))
	if err != nil || len(api.Transform(write(s, "r"), api.TransformOptions{Loader: api.LoaderTS}).Errors) == 0 {
		t.Error("a missing type is accepted", err)
	}
}

func TestATaggedTemplateMayBeARef(t *testing.T) {
	if s, err := Parse(setupOf("const a = b`c`")); err != nil || s.Bindings["a"] != vue3.BindingMaybeRef {
		t.Error(s, err)
	}
}

func TestAModelMakesAReactiveConstantAVariable(t *testing.T) {
	s, err := Parse(setupOf("import { reactive } from 'vue'; const a = reactive([]); const b = reactive([])"))
	if err != nil {
		t.Fatal(err)
	}
	s.MarkModels([]string{"a", "a"})
	if got := erase(t, write(s, "r")); !strings.Contains(got, "let a=reactive([]);const b=") || s.Bindings["a"] != vue3.BindingLet {
		t.Error(got, s.Bindings)
	}
}

func TestStatementsKeepTheirLines(t *testing.T) {
	const code = "\nimport a from 'a'\ndefineProps({\n  b: String,\n})\nimport c from 'c'\nmarker()"
	s, err := Parse(setupOf(code))
	if err != nil {
		t.Fatal(err)
	}
	if before, _, _ := strings.Cut(write(s, "r"), "marker"); strings.Count(before, "\n") != strings.Count(code, "\n") {
		t.Error(before)
	}
}

// errorCases mark the place of each error with ‸.
var errorCases = map[string]string{
	"f()\nwhile (a‸)":                                          "ends in the middle",
	"if (a) b; ‸else":                                          "ends in the middle",
	"‸export const a = 1":                                      "cannot export values",
	"‸return {}":                                               "cannot return",
	"import { ‸defineProps as a } from 'vue'":                  "another name",
	"defineProps([]); ‸defineProps([])":                        "second time",
	"defineEmits<{}>(‸[])":                                     "not both",
	"const a = f(‸defineProps([]))":                            "top level",
	"if (a)\n  ‸defineExpose({})":                              "top level",
	"let a; defineProps({ b: { default: () => ‸a } })":         "cannot use a",
	"const { a, b = ‸a } = defineProps([])":                    "cannot use a",
	"const a = f(); defineModel({ get: a, default: ‸a })":      "cannot use a",
	"const { a } = defineProps([]); ‸a++":                      "cannot be assigned",
	"const { a } = defineProps([]); [‸a] = b":                  "cannot be assigned",
	"const { a } = defineProps([]); watch(‸a as any, f)":       "present value",
	"const { ‸[a]: b } = defineProps([])":                      "computed key",
	"const { a: ‸{ b } } = defineProps([])":                    "nested pattern",
	"const { a = ‸1 } = defineProps<{ a: string }>()":          "has the type Number",
	"‸withDefaults(a, {})":                                     "first argument",
	"withDefaults(‸defineProps([]), {})":                       "declared by a type",
	"‸withDefaults(defineProps<{}>())":                         "second argument",
	"defineModel(); ‸defineModel('modelValue')":                "second time",
	"defineSlots(‸{})":                                         "no arguments",
	"const a = ‸defineOptions({})":                             "no result",
	"defineOptions({ ‸slots: {} })":                            "cannot declare slots",
	"defineEmits<‸{ a: [], (e: 'b'): void }>()":                "cannot mix",
	"defineProps<{ a: 1 } & ‸Absent>()":                        "neither declared",
	"defineProps<Omit<{ a: 1 }, ‸keyof B>>()":                  "not a list of names",
	"import { Absent } from './cycle'; defineProps<‸Absent>()": "not a type exported",
	"import { Broken } from './cycle'; defineProps<‸Broken>()": "(at /cycle.ts:2)",
	"type A<T> = A<T> | A<T[]>; defineProps<‸A<1>>()":          "too complex",
}

func checkError(t *testing.T, marked, want string, version vue3.Version) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "‸")
	input := setupOf(before + after)
	input.Version = version
	_, err := Parse(input)
	var list source.Diagnostics
	list.Add(err)
	if len(list) != 1 || list[0].Start != len(before) || !strings.Contains(list[0].Message, want) {
		t.Errorf("%s\n got %v\nwant %q at the mark", marked, err, want)
	}
}

func TestErrors(t *testing.T) {
	for marked, want := range errorCases {
		checkError(t, marked, want, vue3.Version{})
	}
}

func TestOlderVersions(t *testing.T) {
	checkError(t, "‸defineModel()", "needs Vue 3.4", vue3.Version{Major: 3, Minor: 3})
	input := setupOf("const { a } = defineProps(['a']); watch(a, f)")
	input.Version = vue3.Version{Major: 3, Minor: 4}
	s, err := Parse(input)
	if err != nil {
		t.Fatal(err)
	}
	if got := erase(t, write(s, "r")); !strings.Contains(got, "const{a}=__props;watch(a,f)") {
		t.Error(got)
	}
}

func TestMemoryGrowsLinearly(t *testing.T) {
	allocated := func(pattern string, n int) float64 {
		before, rest, _ := strings.Cut(pattern, "«")
		repeated, after, _ := strings.Cut(rest, "»")
		var code strings.Builder
		for i := range n {
			fmt.Fprintf(&code, repeated, i)
		}
		var start, end runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pool of scanners
		runtime.ReadMemStats(&start)
		s, err := Parse(setupOf(before + code.String() + after))
		if err != nil {
			t.Fatal(err)
		}
		write(s, "")
		runtime.ReadMemStats(&end)
		return float64(end.TotalAlloc - start.TotalAlloc)
	}
	for _, pattern := range []string{
		"«const a%d = await f()\n»", "«defineModel('a%d', { get() {} })\n»", "const { «a%d = 1,» } = defineProps([])",
		"defineProps<{ «a%d: string\n» }>()", "defineProps<«{ a: 1, b%d: 1 } | »{}>()", "«f(); import a%d from 'a'\n»",
	} {
		if ratio := allocated(pattern, 5000) / allocated(pattern, 500); ratio > 25 {
			t.Errorf("%s: ten times the input takes %.0f times the memory", pattern, ratio)
		}
	}
}

func FuzzSetup(f *testing.F) {
	for name, content := range testkit.Txtar(scripts) {
		if strings.HasSuffix(name, ".vue") {
			input := inputOf(f, name, content)
			f.Add(input.Plain.Code, input.Setup.Code)
		}
	}
	for _, c := range outputCases {
		f.Add("export default {}", c.code)
	}
	for marked := range errorCases {
		f.Add("", strings.ReplaceAll(marked, "‸", ""))
	}
	f.Add("", "{ await @ }")
	f.Fuzz(func(t *testing.T, plain, setup string) {
		for _, dialect := range []js.Dialect{0, js.TS} {
			input := setupOf(setup)
			input.Plain = source.Text{Code: plain}
			input.Dialect = dialect
			s, err := Parse(input)
			if err != nil {
				continue
			}
			s.MarkModels([]string{"a", "c"})
			module := write(s, "")
			isValid := func(code string) bool {
				return len(api.Transform(code, api.TransformOptions{Loader: api.LoaderTS}).Errors) == 0
			}
			if dialect == js.TS && !strings.Contains(plain+setup, "#!") && isValid(plain+"\nexport {}") && isValid(setup+"\nexport {}") {
				if _, err := script.Scan(source.Text{Code: module}, dialect); err != nil {
					t.Fatalf("%v\n%s", err, module)
				}
			}
		}
	})
}
