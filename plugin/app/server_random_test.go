//go:build integration

package app_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	editSeed   = flag.Uint64("edit-seed", 1, "the seed of TestRandomEdits")
	editRounds = flag.Int("edit-rounds", 25, "how often TestRandomEdits compares the page with a fresh load")
)

// A sketch is a component that can be written out, and changed at random.
type sketch struct {
	*rand.Rand
	index, last int // it uses the components after its own index

	form, root string
	value      int
	nodes      []string
	styles     []string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s *sketch) node(depth int) string {
	n, tag := s.IntN(9)+1, pick(s.Rand, "p", "b")
	inner := func() string {
		if depth > 1 {
			return fmt.Sprint(n)
		}
		return s.node(depth + 1)
	}
	if s.index < s.last && s.IntN(3) == 0 {
		child := fmt.Sprint("C", s.index+1+s.IntN(s.last-s.index))
		return fmt.Sprintf(pick(s.Rand,
			`<%[1]s>%[2]s</%[1]s>`,
			`<%[1]s class="c1"><template #named="{ n }">%[2]s{{ n }}</template></%[1]s>`,
			`<%[1]s><template #default>%[2]s</template></%[1]s>`,
			`<keep-alive><%[1]s :title="value">%[2]s</%[1]s></keep-alive>`,
			`<%[1]s v-once />%.0[2]s`,
		), child, inner())
	}
	attribute := fmt.Sprintf(pick(s.Rand, `%.0s`, `class="c%s"`, `style="order: %s"`, `v-show="value > %s"`, `v-if="value > %s"`,
		`:class="$style && $style.m%s"`, `v-mark="%s"`, `:title="value + %s"`, `v-once%.0s`), fmt.Sprint(n%3))
	return pick(s.Rand, "<slot />", fmt.Sprintf(`<slot name="named" :n="%d" />`, n), "{{ value }}", fmt.Sprintf("<%s><i>%d</i></%[1]s>", tag, n),
		fmt.Sprintf("<%s %s>%s</%[1]s>", tag, attribute, inner()), fmt.Sprintf("<%s %s>%s</%[1]s>", tag, attribute, inner()))
}

func (s *sketch) style() string {
	rule := fmt.Sprintf("%s { %s: %d }", pick(s.Rand, "p", "b", "i", ".c1", ".c2", "div > *"), pick(s.Rand, "order", "z-index"), s.IntN(99))
	return pick(s.Rand, "<style>"+rule, "<style scoped>"+rule, "<style scoped>"+rule+" b { z-index: v-bind(value) }",
		fmt.Sprintf("<style module>.m%d { order: %d }", s.IntN(3), s.IntN(99))) + "</style>"
}

// mutate replaces, adds or removes an item.
func mutate(r *rand.Rand, list []string, item string) []string {
	switch at := r.IntN(len(list) + 1); {
	case at == len(list) || len(list) < 3 && r.IntN(2) == 0:
		return slices.Insert(list, at, item)
	case r.IntN(4) == 0:
		return slices.Delete(list, at, at+1)
	default:
		return slices.Replace(list, at, at+1, item)
	}
}

func (s *sketch) change() {
	switch s.IntN(10) {
	case 0, 1:
		s.value = s.IntN(5)
	case 2:
		s.form = pick(s.Rand, "options", "setup")
		s.root = pick(s.Rand, "div", "section")
	case 3, 4, 5:
		s.styles = mutate(s.Rand, s.styles, s.style())
	default:
		s.nodes = mutate(s.Rand, s.nodes, s.node(0))
	}
}

func (s *sketch) String() string {
	var imports, names string
	for i := s.index + 1; i <= s.last; i++ {
		imports += fmt.Sprintf("import C%d from './C%[1]d.vue'\n", i)
		names += fmt.Sprintf("C%d, ", i)
	}
	value := fmt.Sprint(s.value)
	if s.value%2 == 1 {
		imports += "import { offset } from './offset'\n"
		value += " + offset"
	}
	script := fmt.Sprintf("<script>\n%sexport default { components: { %s }, data: () => ({ value: %s }) }", imports, names, value)
	if s.form == "setup" {
		script = fmt.Sprintf("<script setup>\n%sconst value = %s", imports, value)
	}
	// Vue cannot patch the nodes of a slot that is shown twice.
	before, after, hasSlot := strings.Cut(strings.Join(s.nodes, "\n"), "<slot />")
	if hasSlot {
		before += "<slot />" + strings.ReplaceAll(after, "<slot />", "")
	}
	return fmt.Sprintf("<template><%s>\n%s\n</%[1]s></template>\n%[3]s\n</script>\n%s\n", s.root, before, script, strings.Join(s.styles, "\n"))
}

func TestRandomEdits(t *testing.T) {
	t.Parallel()
	for _, version := range bothVues {
		t.Run("Vue "+string(version), func(t *testing.T) { editAtRandom(t, version) })
	}
}

func editAtRandom(t *testing.T, version vueVersion) {
	const last = 3
	r := rand.New(rand.NewPCG(*editSeed, 0))
	archive := `
-- src/App.vue --
<template><main><C0 /><C1>slot</C1><C2 /></main></template>
<script>
import './globals'
import C0 from './C0.vue'
import C1 from './C1.vue'
import C2 from './C2.vue'
export default { components: { C0, C1, C2 } }
</script>
-- src/globals.js --
` + map[vueVersion]string{"2": `
import Vue from 'vue'
Vue.prototype.$style = null
Vue.directive('mark', { bind(el, { value }) { el.dataset.mark = value } })
`}[version] + "-- src/offset.js --\nexport const offset = 0\n"
	var sketches []*sketch
	for i := range last + 1 {
		s := &sketch{Rand: r, index: i, last: last, form: "options", root: "div"}
		for range 10 {
			s.change()
		}
		sketches = append(sketches, s)
		archive += fmt.Sprintf("-- src/C%d.vue --\n%s", i, s)
	}
	e := version.open(t, archive)
	reloads := 0
	for round := range *editRounds {
		for range 1 + r.IntN(3) {
			s := pick(r, sketches...)
			before := s.String()
			s.change()
			t.Logf("round %d, C%d:\n%sbecomes\n%s", round, s.index, before, s)
			e.Write(fmt.Sprintf("src/C%d.vue", s.index), s.String())
		}
		if r.IntN(5) == 0 {
			t.Logf("round %d: the module changes", round)
			e.Write("src/offset.js", fmt.Sprintln("export const offset =", r.IntN(3)))
		}
		e.expectFresh()
		// A reload makes the page right too, but must stay the exception.
		if e.tab.Eval("window.samePage") != "true" {
			t.Log(e.tab.Eval("sessionStorage.reason"))
			reloads++
			if reloads > *editRounds/20 {
				t.Fatal("the page has reloaded too often")
			}
			e.tab.Eval("window.samePage = true")
		}
		// Static nodes from two templates can share a key, after a fresh load too.
		for _, message := range e.tab.TakeErrors() {
			if !strings.Contains(message, "Duplicate keys") {
				t.Fatal(message)
			}
		}
	}
}
