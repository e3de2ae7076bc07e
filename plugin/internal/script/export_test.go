package script

import (
	"testing"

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
			if got := HasDefaultExport(script, js.TS|js.JSX); got != want {
				t.Errorf("%q: got %v", script, got)
			}
		}
	}
}

func TestHasDefaultExportDoesNotScanTheCommonCase(t *testing.T) {
	script := "/** A. */\nimport a from 'a'\n\nexport default { data: () => ({ b: `${a}` }) }"
	if n := testing.AllocsPerRun(10, func() { HasDefaultExport(script, 0) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
