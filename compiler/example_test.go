package compiler_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/esvue/esvue/compiler"
)

func ExampleCompile() {
	result, err := compiler.Compile(`<p :title="tip">{{ count | pad }}</p>`, compiler.Options{})
	fmt.Println(result.Render, err)
	// Output: with(this){return _c('p',{attrs:{"title":tip}},[_v(_s(_f("pad")(count)))])} <nil>
}

func ExampleCompile_module() {
	result, _ := compiler.Compile(`<ul><li v-for="row in rows">{{ row[column] }}</li></ul>`, compiler.Options{Module: true})
	fmt.Println(result.Render)
	// Output: var _vm=this,_c=_vm._self._c;return _c('ul',_vm._l((_vm.rows),function(row){return _c('li',[_vm._v(_vm._s(row[_vm.column]))])}),0)
}

func ExampleCompile_errors() {
	_, err := compiler.Compile("<div>\n  <b>{{ a b }}\n</div>", compiler.Options{})
	faults, _ := errors.AsType[compiler.Diagnostics](err)
	for _, fault := range faults {
		fmt.Println(fault.Line, fault.Column, fault.LineText[fault.Column:][:fault.End-fault.Start])
	}
	// Output:
	// 2 2 <b>
	// 2 10 b
}

func ExampleHook() {
	stripTestIDs := compiler.Hook{Open: func(el *compiler.Element) error {
		el.Attrs = slices.DeleteFunc(el.Attrs, func(a compiler.Attribute) bool {
			return a.Name == "data-test" || a.Name == ":data-test"
		})
		return nil
	}}
	result, _ := compiler.Compile(`<p data-test="a"><b :data-test="b"/></p>`, compiler.Options{Hooks: []compiler.Hook{stripTestIDs}})
	fmt.Println(result.StaticRenderFns)
	// Output: [with(this){return _c('p',[_c('b')])}]
}

func ExampleDirectiveHook() {
	translate := func(el *compiler.Element, d compiler.Directive) (keep bool, err error) {
		text := &compiler.Expression{Range: d.Value.Range, Code: "$t(" + d.Value.Code + ")"}
		el.Props = append(el.Props, compiler.Binding{Argument: compiler.Argument{Name: "textContent"}, Value: text})
		return false, nil
	}
	result, _ := compiler.Compile(`<p v-t="key"/>`, compiler.Options{Module: true, Directives: map[string]compiler.DirectiveHook{"t": translate}})
	fmt.Println(result.Render)
	// Output: var _vm=this,_c=_vm._self._c;return _c('p',{domProps:{"textContent":_vm.$t(_vm.key)}})
}

func ExampleParse() {
	template, _ := compiler.Parse(`<div :id="a"><p><b>fixed</b></p></div>`, compiler.Options{})
	compiler.Optimize(template)
	paragraph := template.Root().Children[0].(*compiler.Element)
	fmt.Println(template.Root().Bindings[0].Name, template.Root().Static, paragraph.StaticRoot)
	// Output: id false true
}
