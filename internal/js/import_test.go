package js

import (
	"fmt"
	"strings"
	"testing"
)

func TestImports(t *testing.T) {
	for code, want := range map[string]string{
		`import "a"; import b, * as c from 'd'`:              `[import "a"] a | [import b, * as c from 'd'] d default>b *>c`,
		`import { a, b as c, type d, "e f" as g, } from 'h'`: `[import { a, b as c, type d, "e f" as g, } from 'h'] h a>a b>c type:d>d e f>g`,
		`import type from 'a' with { type: 'json' }`:         `[import type from 'a' with { type: 'json' }] a default>type`,
		`import type from from 'a'`:                          `type [import type from from 'a'] a default>from`,
		"export { a as default }\n'b'":                       `export [export { a as default }]  a>default`,
		`export type * from 'a'; export * as b from 'c'`:     `export type [export type * from 'a'] a *> | export [export * as b from 'c'] c *>b`,
		"import a = require('b')\nexport import c = a.d\ne":  `[import a = require('b')] b *>a | [export import c = a.d]  default>c`,

		"import('a'); import.meta.b; c.import\n'd'; export type E = {}; export default {}; `import 'f'`": "",
		"declare module 'a' { import b from 'c' }":                                                       "",
	} {
		tokens, err := ScanModule(code, TS)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for found := range tokens.Imports() {
			start, end := tokens.Offsets(found.Range)
			line := fmt.Sprintf("[%s] %s", code[start:end], found.Module)
			if found.TypeOnly {
				line = "type " + line
			}
			if found.IsExport {
				line = "export " + line
			}
			for _, one := range found.Specifiers {
				line += " " + map[bool]string{true: "type:"}[one.TypeOnly] + one.Name + ">" + one.Alias
			}
			got = append(got, line)
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%s\n got %s\nwant %s", code, strings.Join(got, " | "), want)
		}
	}
}
