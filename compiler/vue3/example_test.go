package vue3_test

import (
	"fmt"

	"github.com/esvue/esvue/compiler/vue3"
)

func ExampleCompile() {
	result, err := vue3.Compile(`<p class="hint">{{ name }}</p>`, vue3.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(result.Module())
	// Output:
	// import { openBlock as _openBlock } from "vue"
	// import { createElementBlock as _createElementBlock } from "vue"
	// import { toDisplayString as _toDisplayString } from "vue"
	// const _hoisted_1 = {class: "hint"};
	// export function render(_ctx, _cache) {
	// return (_openBlock(), _createElementBlock("p", _hoisted_1, _toDisplayString(_ctx.name), 1))
	// }
}

func ExampleCompile_errors() {
	_, err := vue3.Compile("<p v-else>\n  <b></p>", vue3.Options{})
	fmt.Println(err)
	// Output:
	// 1:0: v-else has no v-if or v-else-if directly before it
	// 2:2: <b> has no end tag
}

func ExampleCompileExpression() {
	result, _ := vue3.CompileExpression("size * scale + margin", vue3.Options{
		Inline:   true,
		Bindings: map[string]vue3.Binding{"size": vue3.BindingRef, "scale": vue3.BindingProp, "margin": vue3.BindingLet},
	})
	fmt.Println(result.Render.Text, result.Helpers)
	// Output: size.value * __props.scale + _unref(margin) [unref]
}

func ExampleTemplate_String() {
	fmt.Print(vue3.Parse(`<li v-if="ready" v-for="item in list" :key="item">No. {{ item }}</li>`, vue3.Options{}))
	// Output:
	// v-if="ready"
	//   v-for="item in list"
	//     <li> :key="item"
	//       "No. " {{ item }}
}
