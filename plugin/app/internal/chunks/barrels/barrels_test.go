package barrels_test

import (
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app/internal/chunks/barrels"
)

const library = `
-- node_modules/@ui/kit/package.json --
{ "sideEffects": ["*.css"] }
-- node_modules/@ui/kit/plain.js --
export const a = f(1, 2)
export async function* b() {}
export class C {}
export default 1
export { x as d, y as "e f", z as default }
export * as g from './elsewhere'
-- node_modules/@ui/kit/nested/index.mjs --
export * from '../plain.js'
export let h
-- node_modules/@ui/kit/types.js --
export {}
-- node_modules/@ui/kit/common.js --
exports.a = 1
-- node_modules/@ui/kit/several.js --
export var a = 1, b = 2
-- node_modules/@ui/kit/pattern.js --
export const { a } = b
-- node_modules/@ui/kit/outward.js --
export * from 'other'
-- node_modules/@ui/kit/circle.js --
export * from './circle'
-- node_modules/impure/package.json --
{}
-- node_modules/impure/plain.js --
export const a = 1
`

func TestExpand(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(library))
	var expander barrels.Expander
	expand := func(file, code string) string {
		return expander.Expand(p.Path("node_modules/"+file), source.Text{Code: code}).Code
	}
	for code, want := range map[string]string{
		`export * from './plain'`:                       `export {a,b,C,d,"e f",g} from './plain'`,
		`export*from"./nested";export function a(){}`:   `export{h,b,C,d,"e f",g}from"./nested";export function a(){}`,
		`export * from './plain'; export*from'./plain'`: `export {a,b,C,d,"e f",g} from './plain'; export{}from'./plain'`,
		`export * from './several'`:                     `export {a,b} from './several'`,
		`export * from './pattern'`:                     `export {a} from './pattern'`,
		`export * from './types.js'`:                    `export {} from './types.js'`,
	} {
		if got := expand("@ui/kit/index.js", code); got != want {
			t.Errorf("%s\nbecame %s", code, got)
		}
	}
	for _, request := range []string{"./common", "./outward", "./circle", "./missing", "other"} {
		if code := "export * from '" + request + "'"; expand("@ui/kit/index.js", code) != code {
			t.Errorf("the names of %s were guessed", request)
		}
	}
	if code := "export * from './plain'"; expand("impure/index.js", code) != code {
		t.Error("a package whose modules all stay was rewritten")
	}
	p.Write("node_modules/@ui/kit/types.js", "export const added = 1")
	if got := expand("@ui/kit/index.js", "export * from './types'"); got != "export {added} from './types'" {
		t.Errorf("after an update: %s", got)
	}
}
