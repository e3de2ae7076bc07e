package setup

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/vue2/jsx"
)

var bindingCases = []struct{ code, want string }{
	{"const a = 1, b = f(1, 2); let c\nvar d", "a b c d"},
	{"const { a, b: c, d = 1, [e]: f, g: { h } = {}, ...i } = x, [j, , [k], ...l] = y", "a c d f h i j k l"},
	{"function a() { const b = 1 } async function* c() {} class D extends f({}) { e = 1 }", "a c D"},
	{"import a, { b, c as d, type E, default as f, type as } from 'a'\nimport * as g from 'g'\nimport type H from 'h'\nimport type from 't'", "a b d f g type"},
	{"const a = f<A, B>(1), b: Map<A, B> = new Map<A, B>(), c = d < e, f = g > h", "a b c f"},
	{"let a: Ref<A<B>>\nlet b!: () => void\nconst c = d as () => void\nconst e = [] as const\nconst f = 1", "a b c e f"},
	{"const a = b\n  ? c\n  : d,\n  e = f\n    .g()\nh = 1, i = 2", "a e"},
	{"const a = function ()\n{\n}, b = class\nextends C\n{}, d = <T,>(e: T): e is T => true, f = 1", "a b d f"},
	{"type A = { b: 1 }\ninterface C {}\ndeclare const d: 1\nenum E { f }\nconst enum G {}\nnamespace H { export type I = 1 }\nnamespace J { export const k = 1 }", "E G J"},
	{"const a = 1 < 2, b = 3 > 2, c = f() < 2, d = e > g", "a b c d"},
	{"function a(b: 1): { c: 1 }\nfunction a(b) { return b }\nconst d = 1", "a d"},
	{"if (a) { const b = 1 } else for (const c of d) e()\nconst f = 1\n;[g] = h", "f"},
	{"const type = 1, module = 2\nlet declare\ntype\nasync\nfunction a() {}", "type module declare a"},
	{"const props = defineProps(['a']), emit = defineEmits(['b'])", "props emit"},
	{"const { a, b: c, d = 1, ...rest } = defineProps(['a', 'b', 'd'])", "c rest"},
	{"const a = <b onClick={() => { const c = 1 }}>it's</b>, d = 1", "a d"},
}

func TestBindings(t *testing.T) {
	for _, c := range bindingCases {
		s, err := Parse(scriptsetup.Input{Setup: text(c.code), Dialect: tsx})
		if err != nil {
			t.Errorf("%s: %v", c.code, err)
			continue
		}
		if got := strings.Join(exposed(s), " "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.code, got, c.want)
		}
		module, _, _ := jsx.Compile(s.Module(all), tsx)
		erase(t, module.Code, tsx, api.FormatDefault)
	}
}

func exposed(s *Setup) (names []string) {
	for _, b := range s.bindings {
		if s.Has(b.name) {
			names = append(names, b.name)
		}
	}
	return names
}

func TestModule(t *testing.T) {
	for _, c := range []struct{ name, plain, setup, want string }{
		{
			name:  "only used imports are returned, and those that can change are live",
			setup: "import Used from './U.vue'\nimport { used, Type, other } from 'a'\nlet b: Type",
			want:  `import Used from"./U.vue";import{used}from"a";export default{setup(__props,__context){let b;return{__sfc:true,Used,get used(){return used},set used(_){},get b(){return b},set b(b_){b=b_}}}};`,
		},
		{
			name:  "module code moves out of setup",
			setup: "a()\nimport 'b'\n[c] = d\nexport type E = 1\nenum F {}\ndeclare const g: 1 // end",
			want:  `var F=(F2=>{return F2})(F||{});export default{setup(__props,__context){a();[c]=d;return{__sfc:true,F}}};import"b";`,
		},
		{
			name:  "the names of macros work before their declarations",
			setup: "a(p, e)\nconst p = defineProps(['b'])\nconst e = defineEmits(['c'])\ndefineExpose({ p })",
			want:  `{const p=__props;const e=__context.emit;a(p,e);__context.expose({p});return{__sfc:true,p,e}},props:["b"],emits:["c"]}`,
		},
		{
			name:  "a macro inside an expression",
			setup: "const { a } = toRefs(defineProps(['a']) as any), s = defineSlots<{}>()",
			want:  `const{a}=toRefs(__props),s=__context.slots;`,
		},
		{
			name:  "imports of macros and repeated imports are dropped",
			plain: "import V, { ref } from 'vue'",
			setup: "import V, { defineProps, ref, withDefaults } from 'vue'\ndefineProps([])\nref(V)",
			want:  `import V,{ref}from"vue";export default{setup(__props,__context){ref(V);`,
		},
		{
			name:  "a function of the user's is no macro",
			setup: "function defineModel() {}\ndefineModel(); a.defineProps(); (defineEmits => defineEmits())()",
			want:  `defineModel();a.defineProps();(defineEmits=>defineEmits())();`,
		},
		{
			name:  "parameters, keys and types may share a name with a variable",
			setup: "const value = 1; class A {}\ndefineProps({ value: { type: Object as PropType<A>, validator: value => value.value, default(a: A): A { const value = 1; return { value } } } })",
			want:  `props:{value:{type:Object,`,
		},
		{name: "options", setup: "defineOptions({ name: 'B', inheritAttrs: false })", want: `name:"B",inheritAttrs:false}`},
		{name: "options by reference", plain: "const o = {}", setup: "defineOptions(o)", want: `,...o}`},
		{name: "await in functions", setup: "const a = async () => await b; const c = { async d() { await e }, await: 1 }", want: `await b`},
		{name: "emits from signatures", setup: "defineEmits<{ (e: 'a' | 'b', c: 1): void; (e: 'd'): void }>()", want: `emits:["a","b","d"]`},
		{name: "emits from tuples", setup: "defineEmits<{ a: []; 'b:c': [d: 1] }>()", want: `emits:["a","b:c"]`},
		{name: "emits from a function", setup: "type E = (e: 'a') => void\ndefineEmits<E>()", want: `emits:["a"]`},
		{name: "defaults of a pattern", setup: "const { a = 1, b = [] } = defineProps(['a', 'b'])", want: `__mergeDefaults(["a","b"],{"a":1,"b":()=>[]})`},
		{name: "default export", plain: "export default Vue.extend({})", setup: "", want: `const __default__=Vue.extend({});`},
		{name: "default class", plain: "@C export default class A {}", setup: "", want: `const __default__=A;`},
		{name: "nameless class", plain: "export default @C class {}", setup: "", want: `__default__=__decorateClass([C],__default__);`},
		{name: "default by name", plain: "const a = {}, b = 1; export { a as default, b }", setup: "", want: `export{b};const __default__=a;`},
		{name: "default from a module", plain: "export { default } from './a'", setup: "", want: `import{default as __default__}from"./a"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, err := Parse(scriptsetup.Input{Plain: text(c.plain), Setup: text(c.setup), Dialect: js.TS})
			if err != nil {
				t.Fatal(err)
			}
			module := s.Module(func(name string) bool { return strings.EqualFold(name, "used") })
			if got := erase(t, module.Code, js.TS, api.FormatDefault); !strings.Contains(got, c.want) {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestModuleKeepsLinesAndOrigins(t *testing.T) {
	file := source.NewFile("/A.vue", strings.ReplaceAll(`<template><p>é</p></template>
<script lang="tsx">
export default { name: one }
</script>

<script setup lang="tsx">
import { two } from 'a'
const props = defineProps<{
  a: string
}>()
import {
  b
} from 'b'
const c = <p
  id="é">
  {three}
  <b />
</p>
four()
</script>`, "\n", "\r\n"))
	input, _ := inputOf(t, file)
	s, err := Parse(input)
	if err != nil {
		t.Fatal(err)
	}
	module, _, err := jsx.Compile(s.Module(all), input.Dialect)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"one", "two", "three", "four"} {
		at, want := strings.Index(module.Code, word), strings.Index(file.Content, word)
		if _, got := module.Origin(at); got != want {
			t.Errorf("%s comes from offset %d, want %d", word, got, want)
		}
		if got, want := strings.Count(module.Code[:at], "\n"), strings.Count(file.Content[:want], "\n"); got != want {
			t.Errorf("%s is on line %d, want %d", word, got+1, want+1)
		}
	}
}

func TestIsImport(t *testing.T) {
	s, err := Parse(scriptsetup.Input{Plain: text("import { a, b } from 'a'"), Setup: text("import type C from 'c'\nconst b = 1"), Dialect: js.TS})
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.DeleteFunc([]string{"a", "b", "C", "d"}, func(name string) bool { return !s.IsImport(name) }); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %v", got)
	}
}

var setupErrors = map[string]string{
	"if (a‸)":                           "ends in the middle of a statement",
	"const a = ‸'b":                     "unterminated string",
	"‸export const a = 1":               "cannot export values",
	"‸export default {}":                "cannot export values",
	"const a = ‸await b()":              "await at the top level",
	"if (a) { for ‸await (b of c); }":   "await at the top level",
	"defineProps([]); ‸defineProps([])": "a second time",
	"defineProps([]); withDefaults(‸defineProps<{}>(), {})":          "a second time",
	"defineEmits([]); const e = ‸defineEmits([])":                    "a second time",
	"defineProps<{}>(‸[])":                                           "not both",
	"const a = 1; defineProps({ b: { default: ‸a } })":               "cannot use a",
	"defineProps({ b: { default: c => c ? d : ‸a } }); let a":        "cannot use a",
	"function a() {}; withDefaults(defineProps<{ a: 1 }>(), { ‸a })": "cannot use a",
	"const a = 1; defineOptions({ name: `${‸a}` })":                  "cannot use a",
	"defineOptions({ ‸props: [] })":                                  "cannot declare props",
	"‸withDefaults(a, {})":                                           "must be a call of defineProps",
	"‸withDefaults()":                                                "must be a call of defineProps",
	"withDefaults(‸defineProps([]), {})":                             "declared by a type",
	"‸withDefaults(defineProps<{}>())":                               "second argument",
	"onMounted(() => ‸defineExpose({}))":                             "only at the top level",
	"const a = ‸defineModel()":                                       "needs Vue 3",
	"import { a } from 'a'; import { ‸b as a } from 'a'":             "already imported",
	"defineProps<‸A>()":                                              "neither declared in this file nor imported",
	"defineProps<‸string>()":                                         "not an object type",
	"defineProps<{ a: 1 } & ‸ReturnType<B>>()":                       "ReturnType<B>",
	"import { A } from './a'; defineProps<‸A>()":                     `"./a" cannot be read`,
	"type A = A; defineProps<‸A>()":                                  "defined by itself",
	"type A<T> = A<T[]>; defineProps<‸A<1>>()":                       "too complex",
	"defineProps<Omit<{ a: 1 }, ‸B>>()":                              "neither declared",
	"defineProps<Record<‸string, 1>>()":                              "not a list of names",
}

func TestSetupErrors(t *testing.T) {
	compile := func(dialect js.Dialect) func(source.Text) error {
		return func(code source.Text) error {
			_, err := Parse(scriptsetup.Input{Setup: code, Dialect: dialect})
			return err
		}
	}
	for marked, want := range setupErrors {
		checkError(t, marked, want, compile(js.TS))
	}
	checkError(t, "defineProps‸<{ a: string }>()", `lang="ts"`, compile(0))
}
