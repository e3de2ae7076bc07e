package setup

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

var typeFiles = testkit.Txtar(`
-- /shapes.ts --
import type { Flag as F } from './lib'
export interface Shape { sides: number; filled?: F }
interface Hidden { h: string }
export { Hidden as Renamed }
export default interface Fallback { f: Date }
export namespace Deep { type Local = boolean; export interface Inner { i: Local } }
-- /lib/index.ts --
export * from './cycle'
export * from './missing'
export * from './flag'
export * as shapes from '../shapes'
export type { default as Again } from '../shapes'
export { type ButtonProps } from '../Button.vue'
-- /lib/cycle.ts --
export * from '.'
-- /lib/flag.d.ts --
export declare type Flag = boolean;
export declare const enum Size { S = 's' }
-- /Button.vue --
<script lang="ts">
export interface ButtonProps extends Shape { label: string }
</script>
<script setup lang="ts">
import type { Shape } from './shapes'
</script>
`)

// typeCases holds declarations, the last of them P, and the props that P gives.
var typeCases = []struct{ code, want string }{
	{"type P = { a: string; b?: number, readonly c: boolean\n 'd-e': object; f(): void; get g(): Date; [k: string]: any; readonly: symbol }", "a:String b?:Number c:Boolean d-e:Object f:Function g:Date readonly:Symbol"},
	{"type P = { a: 'x' | 1 | -1 | true; b: string[] | [1] | Array<1>; c: () => 1 | 2; d: (new () => 1) | `a${1}`; e: 1n }", "a:String,Number,Boolean b:Array c:Function d:Function,String e:BigInt"},
	{"type P = { a?: string | null; b: string | undefined; c: any; d?: X | string; e?: X | boolean; f: typeof g; h }", "a?:String b:String,null c: d?: e?:Boolean,anything f: h:"},
	{"type P = { a: string & {}; b: { c: 1 } & { d: 1 }; e: (() => 1) & { f: 1 }; g: X & { h: 1 }; i: readonly 1[]; j: Record<string, 1> }", "a:String b:Object e:Function g: i:Array j:Object"},
	{"type P = { a: 1 extends 2 ? boolean : 3\n b: <T>(c: T) => void\n d?<T>(): void }", "a: b:Function d?:Function"},
	{"enum A { a, b = 2 }\nenum B { a = 'a' }\nclass C {}\ninterface D { (): 1 }\ninterface E extends Array<1> {}\ntype P = { a: A; b: B.a; c: C; d: D; e: E }", "a:Number b:String c: d:Function e:Array"},
	{"interface A { a: 1; b: 1 }\ninterface B<T = string> { c: T }\ninterface P extends A, B { b?: 'x' }\ninterface P { d: 1 }", "a:Number b?:String c:String d:Number"},
	{"type P = { a?: 1; b?: 1 } & ({ b: 1 } & { c: 1 })", "a?:Number b:Number c:Number"},
	{"type P =\n | { a: 1; b: 1 }\n | { a: 'x'; c: 1 }", "a:Number,String b?:Number c?:Number"},
	{"type A = { a: 1; b?: 'x'; c: true }\ntype P = Partial<Pick<A, 'a'>> & Required<Readonly<Omit<A, 'a' | 'c'>>> & Record<'d' | 'e', Date>", "a?:Number b:String d:Date e:Date"},
	{"type A = { a: 1; b?: 'x' }\ntype P = Pick<A, Exclude<keyof A, 'a'>> & { c: A['a' | 'b']; d: NonNullable<1 | null>; e: Extract<1 | 'x', string>; f: A[][number] }", "b?:String c:Number,String d:Number e:String f:Object"},
	{"type A = { a: 1; b?: 'x' }\ntype M<T> = { -readonly [K in keyof T]-?: T[K] }\ntype P = M<A> & { [K in 'c' | 'd']?: boolean }", "a:Number b:String c?:Boolean d?:Boolean"},
	{"type Box<T extends object, U = T> = T & { u: U }\ntype P = Box<Box<{ a: 1 }, string>>", "a:Number u:Object"},
	{"type Json = string | Json[] | { [k: string]: Json }\ninterface P { a: Json; b: P; c: P['a'] }", "a:String,Array,Object b:Object c:String,Array,Object"},
	{"import type { Shape as P } from './shapes'", "sides:Number filled?:Boolean"},
	{"import F, { Renamed, Deep } from './shapes'\ntype P = F & Renamed & Deep.Inner", "f:Date h:String i:Boolean"},
	{"import * as lib from './lib'\ntype P = lib.Again & lib.shapes.Renamed & { s: lib.Size; t: import('./lib').Flag }", "f:Date h:String s:String t:Boolean"},
	{"import { ButtonProps as P } from './lib'", "sides:Number filled?:Boolean label:String"},
	{"import { X } from './absent'\ntype P = { a: X }", "a:"},
	{"import { HTMLAttributes } from 'vue'\ninterface P extends HTMLAttributes, /* @vue-ignore */ X { a: 1 }", "a:Number"},
}

func setupWithTypes(t *testing.T, code string, production bool) *Setup {
	t.Helper()
	s, err := Parse(scriptsetup.Input{
		Path: "/A.vue", Setup: text(code), Dialect: js.TS, Production: production,
		Types: tstype.Loader{Import: importFrom(func(name string) (string, bool) { content, ok := typeFiles[name]; return content, ok })},
	})
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	return s
}

func describeProps(s *Setup) string {
	var props []string
	for _, p := range s.props.typed {
		props = append(props, p.name+map[bool]string{true: ":", false: "?:"}[p.required]+strings.Join(p.constructors, ","))
	}
	return strings.NewReplacer(acceptAnything, "anything", acceptNull, "null").Replace(strings.Join(props, " "))
}

func TestPropsFromTypes(t *testing.T) {
	for _, c := range typeCases {
		s := setupWithTypes(t, c.code+"\ndefineProps<P>()", false)
		if got := describeProps(s); got != c.want || len(s.Warnings) > 0 {
			t.Errorf("%s\n got %s %v\nwant %s", c.code, got, s.Warnings, c.want)
		}
		erase(t, s.Module(all).Code, js.TS, api.FormatDefault)
	}
}

func TestUnreadableBaseIsAWarning(t *testing.T) {
	s := setupWithTypes(t, "import { B } from './shapes'\ninterface P extends B { a: 1 }\ndefineProps<P>()", false)
	if describeProps(s) != "a:Number" || len(s.Warnings) != 1 || s.Warnings[0].Line != 2 || !strings.Contains(s.Warnings[0].Message, `B is not a type exported by "./shapes"`) {
		t.Errorf("got %s, %v", describeProps(s), s.Warnings)
	}
}

func TestProductionKeepsOnlyTypesThatChangeValues(t *testing.T) {
	const props = "defineProps<{ a: string; b?: string | boolean; c?: () => 1; d?: () => 1; e?: 1[] }>()"
	for defaults, want := range map[string]string{
		"{ 'c': f, e() { return [] } }": `{"a":{},"b":{type:[String,Boolean]},"c":{type:Function,default:f},"d":{},"e":{default(){return[]}}}`,
		"{ ...f }":                      `__mergeDefaults({"a":{},"b":{type:[String,Boolean]},"c":{type:Function},"d":{type:Function},"e":{}},{...f})`,
	} {
		module := setupWithTypes(t, "withDefaults("+props+", "+defaults+")", true).Module(all)
		if got := erase(t, module.Code, js.TS, api.FormatDefault); !strings.Contains(got, want) {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestTypeCacheFollowsEdits(t *testing.T) {
	var cache tstype.Cache
	for _, name := range []string{"a", "a", "b"} {
		s, err := Parse(scriptsetup.Input{
			Path: "/A.vue", Setup: text("import { P } from './p.ts'; defineProps<P>()"), Dialect: js.TS,
			Types: tstype.Loader{Cache: &cache, Import: importFrom(func(string) (string, bool) { return "export type P = { " + name + ": 1 }", true })},
		})
		if err != nil || describeProps(s) != name+":Number" {
			t.Fatalf("want the prop %s, got %+v, %v", name, s, err)
		}
	}
}

func TestTypesFromAComponentInEachSpellingOfTypeScript(t *testing.T) {
	for _, lang := range []string{"ts", "tsx", "typescript"} {
		other := `<script lang="` + lang + `">export type P = { a: 1 }</script>`
		s, err := Parse(scriptsetup.Input{
			Path: "/A.vue", Setup: text("import { P } from './B.vue'; defineProps<P>()"), Dialect: js.TS,
			Types: tstype.Loader{Import: importFrom(func(string) (string, bool) { return other, true })},
		})
		if err != nil || describeProps(s) != "a:Number" {
			t.Errorf("lang=%q: want the prop a, got %+v, %v", lang, s, err)
		}
	}
}
