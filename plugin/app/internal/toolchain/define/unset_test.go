package define_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/define"
)

var defined = map[string]string{"process.env": "a", "process.env.SET": "1", "import.meta.env": "b", "import.meta.env.SET": "1"}

func hide(code string) string {
	return define.HideUnset(source.NewFile("a.ts", code).Text(), js.TS, defined).Code
}

func TestUsesThatNeedNoValue(t *testing.T) {
	for code, want := range map[string]string{
		`f(process.env.A, import.meta.env.SET_NOT)`:            `f(undefined, undefined)`,
		`f(process?.env?.A, process.env["B"].length)`:          `f(undefined, undefined.length)`,
		`f(process.env && process.env.SET)`:                    `f(Object() && process.env.SET)`,
		`f(import.meta.env ? import.meta.env.SET : 0)`:         `f(Object() ? import.meta.env.SET : 0)`,
		`if (process.env) f(typeof process.env, !process.env)`: `if (Object()) f(typeof Object(), !Object())`,
		`process.env.A = 1; delete process.env.B`:              `Object().A = 1; delete Object().B`,
		`f("A" in process.env, process.env.A === "1")`:         `f("A" in Object(), undefined === "1")`,
		"f(process\n  .env\n  .A)":                             "f(undefined)",
	} {
		if got := hide(code); strings.Join(strings.Fields(got), "") != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%s became %s, want %s", code, got, want)
		}
	}
}

func TestOtherUsesStay(t *testing.T) {
	for _, code := range []string{
		`f(process.env.SET, process.env["SET"], import.meta.env?.SET)`,
		`f(process.env, process.env[name], !process.env[name], typeof process.env?.[name])`,
		`f("SET" in process.env ? 1 : 0, name in process.env && 1, process.env.hasOwnProperty("SET"))`,
		`function f(process) { return process.env.A }`,
		`import process from "process"; f(process.env.A)`,
		`f(job.process.env.A, "process.env.A") // process.env.A`,
	} {
		if got := hide(code); got != code {
			t.Errorf("%s became %s", code, got)
		}
	}
}

func FuzzHideUnset(f *testing.F) {
	f.Add(`if (process.env && import.meta.env["A"]) process.env.B = 1`)
	f.Fuzz(func(t *testing.T, code string) {
		if got := hide(code); !strings.Contains(code, "env") && got != source.NewFile("", code).Content {
			t.Errorf("%q became %q", code, got)
		}
	})
}
