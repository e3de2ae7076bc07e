package plugin_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func TestCompileLeavesImportsAlone(t *testing.T) {
	p := testkit.NewProject(t, testkit.Txtar(`
-- package.json --
{}
-- A.vue --
<template src="./parts/a.html"/>
<script lang="ts">
import Child from '@/Child.vue'
import './missing.css'
import { ref } from 'vue'
export const pages = import.meta.glob('./*.js')
export default { components: { Child }, setup: () => ({ n: ref<number>(1), mode: process.env.NODE_ENV }) }
</script>
<style scoped>p { background: url(./gone.png) }</style>
<style src="./parts/shared.css"/>
-- parts/a.html --
<p><img src="./a.png">{{ n }}</p>
-- parts/shared.css --
b { color: red }
`))
	for _, vue := range []string{"2.7", "3.5"} {
		result := plugin.Compile(p.Path("A.vue"), plugin.CompileOptions{Options: plugin.Options{Vue: vue, Mode: "development"}, Sourcemap: true})
		if len(result.Errors)+len(result.Warnings) > 0 {
			t.Fatal(result.Errors, result.Warnings)
		}
		wantAll(t, result.Code, `from "@/Child.vue"`, `import "./missing.css"`, `from "vue"`, `from "./parts/a.png"`, "import.meta.glob(",
			"process.env.NODE_ENV", "sourceMappingURL=data:", "!<number>", `!"esvue`, "!shared.css\"", "!as __esModule")
		wantAll(t, result.CSS, "p[data-v-", "./gone.png", "color: red")
	}
}

func TestCompileReportsErrorsAtTheirPlace(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"A.vue": "<template>\n<p>{{ a b }}</p></template>"})
	result := plugin.Compile(p.Path("A.vue"), plugin.CompileOptions{CommonJS: true})
	if places := placesOf(result.Errors); len(places) != 1 || !strings.Contains(places[0], "A.vue:2:") || result.Code != "" {
		t.Errorf("got %v and %q", places, result.Code)
	}
}
