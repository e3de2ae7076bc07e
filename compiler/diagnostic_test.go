package compiler_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
)

// checkDiagnostic expects one diagnostic, whose range is between « and » and whose message holds want.
func checkDiagnostic(t *testing.T, marked, want string, pick func(compiler.Result, error) compiler.Diagnostics) {
	t.Helper()
	template := strings.NewReplacer("«", "", "»", "").Replace(marked)
	for _, options := range []compiler.Options{{}, {Module: true, Whitespace: compiler.WhitespaceCondense}} {
		list := pick(compiler.Compile(template, options))
		if len(list) != 1 {
			t.Errorf("%s\ngot %d diagnostics: %v", marked, len(list), list)
			return
		}
		d := list[0]
		if got := template[:d.Start] + "«" + template[d.Start:d.End] + "»" + template[d.End:]; got != marked || !strings.Contains(d.Message, want) {
			t.Errorf("got  %s: %s\nwant %s: %s", got, d.Message, marked, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for marked, want := range map[string]string{
		`<p/>«<p>»</p>`:                                     "exactly one root",
		" «text» <p/>":                                      "outside the root",
		`«<slot>»</slot>`:                                   "cannot be the root",
		`<p «v-for="a in b"»/>`:                             "root element cannot have v-for",
		`<div>«<b>»</div>`:                                  "no matching end tag",
		`<div>«<!-»- a</div>`:                               "never closed",
		`<div a«=»"b></div>`:                                "check its quotes",
		`<div>«<style>»a{}</style></div>`:                   "side effects",
		`<p id="a" «id="b"»/>`:                              "duplicate attribute id",
		`<p :«[a + b]»="c"/>`:                               "dynamic argument",
		`<p «title="{{ a }}"»/>`:                            "interpolation",
		`<p «class="{{ a }}"»/>`:                            "interpolation",
		`<p «style="top: {{ a }}"»/>`:                       "interpolation",
		`<p «:a=" "»/>`:                                     "needs a value",
		`<p :a="b &amp;&amp; c «d»"/>`:                      "invalid expression",
		"<p>\r\n&lt; {{ a }} {{ a +\r\n   b «c» }}</p>":     "invalid expression",
		`<p>{{ «a +» }}</p>`:                                "invalid expression",
		`<p>{{ a | f(1 «2)» }}</p>`:                         "invalid expression",
		`<p>{{ a «|» }}</p>`:                                "name of a filter",
		`<p @click="«1 = 2»"/>`:                             "assignment target",
		`<p @click="«delete(a)»"/>`:                         "operator",
		`<p «@a.prevent.passive="b"»/>`:                     "passive",
		`<div><p «v-else»/></div>`:                          "no v-if before it",
		`<div><p v-if="a"/> «b» <p v-else/></div>`:          "never be shown",
		`<div><p v-if="a"/><p v-else :b="c «d»"/></div>`:    "invalid expression",
		`<div><p «v-for="a"»/></div>`:                       "invalid v-for",
		`<div><p v-for="a«.b» in c"/></div>`:                "invalid parameter list",
		`<div><template :key="«a»"/></div>`:                 "cannot have a key",
		`<div><slot key="«a»"/></div>`:                      "cannot have a key",
		`<p><b v-for="a in b"><i «v-once»/></b></p>`:        "needs a key",
		`«<x inline-template>»<p/><p/></x>`:                 "exactly one child",
		`<p «v-slot»/>`:                                     "only be used on a component",
		`<p><template «#a»/></p>`:                           "direct child of the component",
		`<x><template «#»/></x>`:                            "name of a slot",
		`<x><template slot="a" «#b»/></x>`:                  "together with slot",
		`<x «v-slot»><template #a/></x>`:                    "ambiguous",
		`<x #a="{ b «c }»"/>`:                               "invalid parameter list",
		`<input type="file" «v-model="a"»>`:                 "file input",
		`<input v-model="a" «:value="b"»>`:                  "conflicts with v-model",
		`<p><input v-for="a in b" «v-model="a"»></p>`:       "local variable of v-for",
		`<input v-model="«a + 1»">`:                         "can assign to",
		`<x :a.sync="«f()»"/>`:                              "can assign to",
		strings.Repeat("<b>", 1000) + "«<i>»":               "1000 levels",
		"<p>{{ " + strings.Repeat("[", 1000) + "«[» }}</p>": "1000 levels",
	} {
		checkDiagnostic(t, marked, want, func(_ compiler.Result, err error) compiler.Diagnostics {
			list, _ := errors.AsType[compiler.Diagnostics](err)
			return list
		})
	}
}

func TestWarnings(t *testing.T) {
	for marked, want := range map[string]string{
		`<p><x «v-for="a in b"»/></p>`:                                             "explicit keys",
		`<transition-group><p v-for="(a, i) in b" :key="«i»"/></transition-group>`: "same as no key",
		`<x><template «scope="a"»/></x>`:                                           "deprecated",
		`<x><p v-for="a in b" «slot-scope="c"»/></x>`:                              "ambiguous",
		`<p «v-on.stop="a"»/>`:                                                     "ignores its modifiers",
		`<p «v-model="a"»/>`:                                                       "does nothing on <p>",
	} {
		checkDiagnostic(t, marked, want, func(result compiler.Result, err error) compiler.Diagnostics {
			if err != nil {
				t.Errorf("%s: %v", marked, err)
			}
			return result.Warnings
		})
	}
}

func TestHookErrorsHaveAPlace(t *testing.T) {
	refuse := compiler.Hook{Close: func(el *compiler.Element) error {
		if el.Tag == "font" {
			return errors.New("use CSS")
		}
		el.Class = &compiler.Expression{Range: el.Range, Code: "a b"}
		return nil
	}}
	_, err := compiler.Compile("<p>\n<font/></p>", compiler.Options{Hooks: []compiler.Hook{refuse}})
	if err == nil || !strings.Contains(err.Error(), "2:0: use CSS") || !strings.Contains(err.Error(), "invalid expression") {
		t.Errorf("got %v", err)
	}
}
