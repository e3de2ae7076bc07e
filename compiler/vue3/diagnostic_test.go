package vue3_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler/vue3"
)

var unmark = strings.NewReplacer("«", "", "»", "")

// checkErrors expects of each template one error, whose range is between « and » and whose message holds the value.
func checkErrors(t *testing.T, options vue3.Options, cases map[string]string) {
	t.Helper()
	for marked, want := range cases {
		template := unmark.Replace(marked)
		_, err := vue3.Compile(template, options)
		list, _ := errors.AsType[vue3.Diagnostics](err)
		if len(list) != 1 {
			t.Errorf("%.200s\ngot %d errors: %v", marked, len(list), err)
			continue
		}
		d := list[0]
		if got := template[:d.Start] + "«" + template[d.Start:d.End] + "»" + template[d.End:]; got != marked || !strings.Contains(d.Message, want) {
			t.Errorf("got  %.200s: %s\nwant %.200s: %s", got, d.Message, marked, want)
		}
	}
}

func TestErrorsInMarkup(t *testing.T) {
	var attributes strings.Builder
	for i := range 1001 {
		attributes.WriteString(" a" + strconv.Itoa(i))
	}
	checkErrors(t, vue3.Options{}, map[string]string{
		`<div>«<b»></div>`:                    "<b> has no end tag",
		`<p></p>«</b>»`:                       "no start tag",
		`<p>«</>»</p>`:                        "has no name",
		`<p>«</»p`:                            "never closed",
		`<div>«<p» a="b></div>`:               "never closed",
		`<p>«<!--» a</p>`:                     "never closed",
		`<p>«{{» a </p>`:                      "no closing }}",
		`<p>«<![CDATA[»a]]></p>`:              "only be used inside SVG",
		`<svg>«<![CDATA[»a</svg>`:             "never closed",
		`<p>«<?xml?>»</p>`:                    "only be used inside SVG",
		`<p a «a»/>`:                          "duplicate attribute a",
		`<p «a»=></p>`:                        "no value",
		`<p a=b«"c»></p>`:                     "without quotes",
		`<p a«"b»/>`:                          "cannot contain \"",
		`<p «=a»/>`:                           "cannot start with",
		`<p «/» a></p>`:                       `directly before its ">"`,
		`<p «v-»/>`:                           "needs a name",
		`<p :«[a»="b"/>`:                      `has no "]"`,
		`<p :a="b «c»"/>`:                     "invalid expression",
		`<p :a="b &amp;&amp; c «d»"/>`:        "invalid expression",
		`<p :a="b «<!-- c»"/>`:                "HTML comment",
		`<p>{{ «a +» }}</p>`:                  "invalid expression",
		`<p v-for="a in b «c»"/>`:             "invalid expression",
		`<x #a="b«.c»"/>`:                     "invalid parameter list",
		strings.Repeat("<b>", 1000) + "«<i»>": "1000 levels",
		"«<p»" + attributes.String() + "/>":   "1000 attributes",
	})
}

func TestErrorsInDirectives(t *testing.T) {
	bindings := map[string]vue3.Binding{"title": vue3.BindingProp, "save": vue3.BindingConst}
	checkErrors(t, vue3.Options{Bindings: bindings}, map[string]string{
		`<p «v-if»/>`:                                "needs an expression",
		`<p «:a=" "»/>`:                              "needs an expression",
		`<p «:[a]»/>`:                                "needs an expression",
		`<p «v-bind»/>`:                              "needs an expression",
		`<p «@a»/>`:                                  "needs an expression",
		`<p «v-show»/>`:                              "needs an expression",
		`<p «v-html»/>`:                              "needs an expression",
		`<input «v-model»>`:                          "needs an expression",
		`<p «v-for="a"»/>`:                           "invalid v-for",
		`<p v-if="a"/>b«<p v-else/>»`:                "no v-if",
		`<p v-if="a"/><p v-else/>«<p v-else/>»`:      "cannot follow v-else",
		`<p v-if="a" key="k"/><p v-else «key="k"»/>`: "same key",
		`<template v-for="a in b"><p «:key="a"»/></template>`:                "cannot stand on a child",
		`<p v-for="a in b"><i v-if="a" :key="a"/><b v-else «:key="a"»/></p>`: "same key",
		`<p v-for="«_ctx» in b"/>`:                                           "needs the name _ctx",
		`<p «v-text="a"»>b</p>`:                                              "would replace the content",
		`<p «v-model="a"»/>`:                                                 "can only be used on <input>",
		`<input «v-model:a»="b">`:                                            "only on a component",
		`<input type="file" «v-model="a"»>`:                                  "file input",
		`<input v-model="«a + 1»">`:                                          "can assign to",
		`<input v-model="«a?.b»">`:                                           "can assign to",
		`<input v-for="a in b" v-model="«a»">`:                               "variable of v-for",
		`<input v-model="«title»">`:                                          "the prop title",
		`<input v-model="«save»">`:                                           "the constant save",
		`<p «v-slot»/>`:                                                      "only be used on a component",
		`<p><template «#a»/></p>`:                                            "only be used on a component",
		`<x #a><template «#b»/></x>`:                                         "both a component",
		`<x><template #a/><template «v-slot:a»/></x>`:                        "given twice",
		`<x><template #default/>«<p/>»</x>`:                                  "never be shown",
		`<x><template #a «v-else»/></x>`:                                     "no v-if",
		`<slot «v-tip»/>`:                                                    "cannot be used on <slot>",
	})
}

// Vue's production build lets these pass, so an app that it builds must build here too.
func TestErrorsOnlyInDevelopment(t *testing.T) {
	cases := map[string]string{
		`<Transition>«<a/><b/>»</Transition>`:  "exactly one",
		`<KeepAlive>«<a/><b/>»</KeepAlive>`:    "exactly one",
		`<input «:value="a"» v-model="b">`:     "conflicts with v-model",
		`<p «@vnode-mounted»="a"/>`:            "has removed",
		`<p>«<style>p { top: 0 }</style>»</p>`: "does nothing",
	}
	checkErrors(t, vue3.Options{Development: true}, cases)
	for marked := range cases {
		if _, err := vue3.Compile(unmark.Replace(marked), vue3.Options{}); err != nil {
			t.Errorf("%s: %v", marked, err)
		}
	}
}

func TestErrorsOnTheServer(t *testing.T) {
	checkErrors(t, vue3.Options{Server: true}, map[string]string{
		`«<Teleport/>»`:                          `needs a "to"`,
		`<p><b «:a'b»="c"/></p>`:                 "cannot be the name",
		`<p><input «value="a"» v-model="b"></p>`: "conflicts with v-model",
		`<x><y><p «v-model="a"»/></y></x>`:       "can only be used on <input>",
	})
}

func TestFeaturesThatTheVersionLacks(t *testing.T) {
	checkErrors(t, vue3.Options{Version: vue3.Version{Major: 3, Minor: 3, Patch: 13}}, map[string]string{
		`«<math/>»`:                  "needs Vue 3.4, and this project has 3.3.13",
		`<Teleport to="a" «defer»/>`: "needs Vue 3.5",
	})
}

func TestAllErrorsComeInOneRun(t *testing.T) {
	_, err := vue3.Compile("<p a a>\n{{ b + }}\n<input v-model=\"1\">\n<i v-else/>\n</b></p>", vue3.Options{})
	list, _ := errors.AsType[vue3.Diagnostics](err)
	if len(list) != 5 {
		t.Fatalf("got %v", err)
	}
	for i, d := range list {
		if d.Line != i+1 {
			t.Errorf("error %d is on line %d: %v", i, d.Line, d)
		}
	}
}

// Each template marks the place of its warning with ‸, if it has one.
func TestWarningsOfSharedCaches(t *testing.T) {
	for _, marked := range []string{
		`<p v-for="a in b"><i ‸v-memo="[c]">{{ a }}</i></p>`,
		`<template v-for="a in b" :key="a"><i ‸v-memo="[a]"/></template>`,
		`<p v-for="a in b"><i v-for="c in a" ‸v-memo="[c]"/></p>`,
		`<Table #cell="{ row }"><i ‸v-memo="[]">{{ row }}</i></Table>`,
		`<Table #cell="{ row }"><i ‸v-once>{{ row }}</i></Table>`,
		`<Table><template #cell="{ row }"><i v-if="row" ‸v-once/></template></Table>`,
		`<Table #cell="{ row }"><i v-for="a in row" ‸v-once/></Table>`,
		`<p v-for="a in b" v-memo="[a]">{{ a }}</p>`,
		`<p v-for="a in b"><i v-memo="[c]">{{ c }}</i><i v-once>{{ a }}</i></p>`,
		`<Table #cell="{ row }"><i v-once>{{ title }}</i>{{ row }}</Table>`,
	} {
		var want, got []int
		if at := strings.Index(marked, "‸"); at >= 0 {
			want = append(want, at)
		}
		result, err := vue3.Compile(strings.Replace(marked, "‸", "", 1), vue3.Options{})
		for _, warning := range result.Warnings {
			got = append(got, warning.Start)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got the warnings %v (%v)", marked, result.Warnings, err)
		}
	}
}

func TestASlotHasOneParameterOnTheServer(t *testing.T) {
	checkErrors(t, vue3.Options{Server: true}, map[string]string{
		`<x v-slot="«a,»">b</x>`:                    "one name or pattern",
		`<x v-slot="«...a»">b</x>`:                  "one name or pattern",
		`<x><template #a="«b, c»">d</template></x>`: "one name or pattern",
	})
}
