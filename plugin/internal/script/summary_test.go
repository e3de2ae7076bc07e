package script

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/js"
)

func TestHasDefaultExport(t *testing.T) {
	for want, scripts := range map[bool][]string{
		true: {
			"export default {}",
			"/* a */\nimport b from 'b'\r\n  export default {}",
			"const a = `\nexport default 1`; export default{}",
			"export /* a */ default\n1",
			"const a = 1; export { a as default }",
			"export { default } from './a'",
			"export { a, b as 'default' } from './a'",
			"export * as default from './a'",
			"@a.b({}) export default class {}",
			"module.exports = {}",
			"import a from 'a'\nif (a) { module.exports = a }",
			"exports.default = {}",
			"export = {}",
			"export const a = 'unclosed",
		},
		false: {
			"",
			"export const a = 'default'",
			"/*\nexport default {}\n*/",
			"/*/\nexport default {}\n*/",
			"// export default {}",
			"const a = `\nexport default {}`",
			"const a = '\\\nexport default {}'",
			"const a = /export default /",
			"const a = <pre>\nexport default a</pre>",
			"export { default as a } from './a'",
			"export * from './a'",
			"export default interface A {}",
			"export type { A as default }",
			"declare module 'a' {\nexport default a }",
			"a.module.exports = 1 // module.exports = 1",
			"export const a = typeof module === 'object' && module.exports",
		},
	} {
		for _, script := range scripts {
			if got := Summarize(script, tsx).HasDefault; got != want {
				t.Errorf("%q: got %v", script, got)
			}
		}
	}
}

func TestSummarize(t *testing.T) {
	const code = "import a from 'a' // export const b\nif (a) { var c }\nconst { d: e } = a\nexport /**/ default Vue.extend({ functional: true, f() { var g } })"
	want := Summary{
		HasDefault: true, IsFresh: true, Start: strings.Index(code, "export /"), End: strings.Index(code, " Vue"),
		Options: []Option{{"functional", true}, {"f", false}}, Declared: []string{"a", "c", "e"},
	}
	if diff := cmp.Diff(want, Summarize(code, 0)); diff != "" {
		t.Error(diff)
	}
	for _, held := range []string{"export default a", "export default {}.a", "export default defineComponent(a).b()", "// export default {\nexport { a as default }"} {
		if Summarize(held, 0).IsFresh {
			t.Errorf("%q counts as fresh", held)
		}
	}
}

func TestIsForeignJSX(t *testing.T) {
	for code, want := range map[string]bool{
		"import React from'react'":                true,
		"import { useState } from 'preact/hooks'": true,
		"/** @jsx m */ a = <b />":                 true,
		"/** @jsxImportSource vue */ a = <b />":   false,
		"// import a from 'react'\nb = '@jsx'":    false,
		"a = <p>from 'react' @jsx</p>":            false,
	} {
		if got := IsForeignJSX(code, js.JSX); got != want {
			t.Errorf("%q: got %v", code, got)
		}
	}
}
