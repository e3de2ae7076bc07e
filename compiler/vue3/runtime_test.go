//go:build integration

package vue3_test

import (
	"strconv"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/testkit"
)

// onEachVue builds a component whose options are given as code, for each version of Vue.
func onEachVue(t *testing.T, template, componentOptions string, isServer bool, check func(*testing.T, *testkit.Component)) {
	t.Helper()
	for _, version := range testkit.Vue3Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			minor, _ := strconv.Atoi(version[len("3."):])
			options := vue3.Options{Server: isServer}
			if version != "3.5" {
				options.Version = vue3.Version{Major: 3, Minor: minor}
			}
			result, err := vue3.Compile(template, options)
			if err != nil {
				t.Fatal(err)
			}
			p := testkit.NewProject(t, testkit.Files{
				"render.js": result.Module(),
				"main.js":   `import { h } from "vue"; import * as compiled from "./render.js"; export default { ...compiled, ` + componentOptions + " }",
			})
			flags := map[string]string{"__VUE_OPTIONS_API__": "true", "__VUE_PROD_DEVTOOLS__": "false", "__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "false"}
			check(t, p.LinkVue3(version).Vue3Component("main.js", api.BuildOptions{Bundle: true, Define: flags}))
		})
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestOnceInALoopKeepsEachItemsFirstValue(t *testing.T) {
	const template = `<div><p v-for="row in rows" :key="row.id"><b v-once>{{ row.n }}</b>{{ row.n }}<i v-for="x in row.xs"><u v-once>{{ x }}</u></i></p></div>`
	const options = `data: () => ({ rows: [{ id: 1, n: 1, xs: ["a", "b"] }, { id: 2, n: 2, xs: ["c"] }] })`
	onEachVue(t, template, options, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`
			const seen = []
			for (const change of [() => {}, () => vm.rows[0].n = vm.rows[0].xs[0] = 9, () => vm.rows.shift(), () => vm.rows = []]) {
				change()
				await tick()
				seen.push($("div").textContent)
			}
			return seen.join("|")`), "11ab22c|19ab22c|22c|")
	})
}

func TestOnceInABranch(t *testing.T) {
	const template = `<div><p v-if="n < 1">a{{ n }}</p><p v-else v-once>b{{ n }}</p><template v-if="n != 2"><i v-once>c{{ n }}</i></template></div>`
	onEachVue(t, template, `data: () => ({ n: 0 })`, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`
			const seen = []
			for (vm.n of [0, 1, 2, -1]) {
				await tick()
				seen.push($("div").textContent.replace(/c-?\d$/, "c"))
			}
			return seen.join("|")`), "a0c|b1c|b1|a-1c")
	})
}

func TestSlotsOfALoopOfSlotsFollowTheOuterLoop(t *testing.T) {
	const template = `<p><Box v-for="row in rows"><Box><template v-for="name in row" #[name]>shown</template></Box></Box></p>`
	const options = `components: { Box: { render() { return h("b", this.$slots.default?.()) } } }, data: () => ({ rows: [["other"]] })`
	onEachVue(t, template, options, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`vm.rows = [["default"]]; await tick(); return $("p").textContent`), "shown")
	})
}

func TestAConditionBesideALoopOfSlotsTestsEachItem(t *testing.T) {
	const template = `<p><Box><template v-for="name in ['a', 'b']" v-if="name != hidden" #[name]>c</template></Box></p>`
	const options = `components: { Box: { render() { return Object.keys(this.$slots).join() } } }, data: () => ({ hidden: "a" })`
	onEachVue(t, template, options, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`const first = $("p").textContent; vm.hidden = "b"; await tick(); return first + $("p").textContent`), "ba")
	})
}

func TestBranchesOfOutletsAreNotPatchedIntoEachOther(t *testing.T) {
	const template = `<div><slot v-if="n < 0" /><slot v-else-if="n"><input></slot><slot v-else><input></slot></div>`
	onEachVue(t, template, `data: () => ({ n: 0 })`, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`const before = $("input"); vm.n++; await tick(); return before === $("input")`), "false")
	})
}

func TestCachedTreesSurviveRemounting(t *testing.T) {
	const template = `<div><p v-if="n"><b>a</b>b</p><p v-if="n"><i id="1"/><i id="2"/><i id="3"/><i id="4"/><i id="5">c</i></p></div>`
	onEachVue(t, template, `data: () => ({ n: 1 })`, false, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Mount(`for (vm.n of [0, 1, 0, 1]) await tick(); return $("div").textContent`), "abc")
	})
}

func TestModelsOnTheServer(t *testing.T) {
	const template = `<p><input type="checkbox" true-value="y" v-model="no"><input type="checkbox" true-value="y" v-model="yes"><b class="" :class="yes"/></p>`
	onEachVue(t, template, `data: () => ({ no: "n", yes: "y" })`, true, func(t *testing.T, c *testkit.Component) {
		expect(t, c.Render(), `<p><input type="checkbox"><input type="checkbox" checked><b class="y"></b></p>`)
	})
}
