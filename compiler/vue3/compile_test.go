package vue3_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler/vue3"
)

// Vue's own code for these is invalid, or does something else. Each wanted fragment is model-labelled.
func TestWhereVueFails(t *testing.T) {
	options := readVariants(t)["inline"]
	options.Bindings["Error"] = vue3.BindingRef
	for template, want := range map[string]string{
		`<p @a="[count = 1, ...found] = user"/>`:   `[count.value = 1, ...found.value] = user`,
		`<p @a="count = 'row' + draft++"/>`:        `'row' + (_isRef(draft) ? draft.value++ : draft++)`,
		`<p @a="(found as any) = 1"/>`:             `(found.value       ) = 1`,
		`<p @a="for (count of user) save();"/>`:    `for (count.value of user)`,
		`<input v-model="(found as string)">`:      `_isRef(found) ? found.value = $event : null`,
		`<p>{{ Error.text }}{{ this.$route }}</p>`: `(Error.value.text) + _toDisplayString(_ctx.$route)`,
		`<p :a="count, 1"/>`:                       `{a: (count.value, 1)}`,
		`<p :a="count // b"/>`:                     "count.value // b\n}",
		`<p style="content: ';'"/>`:                `{content: "';'"}`,
		`<Label/>`:                                 `_resolveComponent("Label")`,
		`<a-b/><a_b/>`:                             `const _component_a_b$1 = _resolveComponent("a_b")`,
		`<Card.my-title/>`:                         `Card["my-title"]`,
	} {
		if result, err := vue3.Compile(template, options); err != nil || !strings.Contains(result.Hoists.Text+result.Render.Text, want) {
			t.Errorf("%s\n got %s (%v)\nwant %s", template, result.Render.Text, err, want)
		}
	}
}

func TestTypesAreErased(t *testing.T) {
	options := readVariants(t)["inline"]
	for typed, plain := range map[string]string{
		`<p v-for="(row: Row<A, B>, n: number) in (found as Row[])" :a="row!.b"/>`: `<p v-for="(row, n) in found" :a="row.b"/>`,
		`<Card #a="{ row = count }: { row?: Map<A, B> }">{{ row }}</Card>`:         `<Card #a="{ row = count }">{{ row }}</Card>`,
		`<p @a="(e: Event): void => { const b: C = e; save<D>(b) }"/>`:             `<p @a="(e) => { const b = e; save(b) }"/>`,
		`<p :a="<B>found" :b="count satisfies C" @c="found! += 1"/>`:               `<p :a="found" :b="count" @c="found += 1"/>`,
		`<input v-model="draft!" @a="user.go as any">`:                             `<input v-model="draft" @a="user.go">`,
	} {
		var modules [2]string
		for i, template := range []string{typed, plain} {
			result, err := vue3.Compile(template, options)
			if err != nil {
				t.Fatalf("%s: %v", template, err)
			}
			modules[i] = normalized(t, result.Hoists.Text+"export default "+result.Render.Text)
		}
		if modules[0] != modules[1] {
			t.Errorf("%s\n got %swant %s", typed, modules[0], modules[1])
		}
	}
}

func TestChainedAssignmentsGrowLinearly(t *testing.T) {
	template := `<p @a="` + strings.Repeat("draft = ", 100) + `1"/>`
	result, err := vue3.Compile(template, readVariants(t)["inline"])
	if err != nil || len(result.Render.Text) > 20*len(template) {
		t.Errorf("got %d bytes (%v)", len(result.Render.Text), err)
	}
}

func TestDelimitersAndLineEndings(t *testing.T) {
	const template = "<div :a=\"b +\n c\">\n[[ d ]] {{ e }}\n<pre>\nf\ng</pre><textarea>\nh\ni</textarea></div>"
	options := vue3.Options{Delimiters: [2]string{"[[", "]]"}}
	lf, err := vue3.Compile(template, options)
	if err != nil || !strings.Contains(lf.Render.Text, `_toDisplayString(_ctx.d) + " {{ e }} "`) {
		t.Fatalf("got %s (%v)", lf.Render.Text, err)
	}
	crlf, err := vue3.Compile(strings.ReplaceAll(template, "\n", "\r\n"), options)
	if err != nil || normalized(t, crlf.Module()) != normalized(t, lf.Module()) {
		t.Errorf("got %s (%v)", crlf.Render.Text, err)
	}
}

func TestAssets(t *testing.T) {
	const template = `<p><img src="/a.png" srcset="./b.png, /c.png 2x,https://example.com/d,e.png 3x"><image href="@/f.svg#g"/><img src="./b.png"></p>`
	isPublic := func(path string) bool { return path == "/c.png" }
	result, err := vue3.Compile(template, vue3.Options{Assets: vue3.AssetOptions{Absolute: true, Keep: isPublic}})
	want := []vue3.Asset{{Path: "/a.png", Start: 8, End: 20}, {Path: "./b.png", Start: 21, End: 79}, {Path: "@/f.svg", Start: 87, End: 103}}
	if err != nil || !slices.Equal(result.Assets, want) {
		t.Errorf("got %v (%v)", result.Assets, err)
	}
	for _, want := range []string{`srcset: _imports_1 + ", /c.png 2x, https://example.com/d,e.png 3x"`, `href: _imports_2 + "#g"`, `{src: _imports_1}`} {
		if !strings.Contains(result.Render.Text, want) {
			t.Errorf("%s\nlacks %s", result.Render.Text, want)
		}
	}
}

func TestWhatAScriptNeedsToKnow(t *testing.T) {
	template := vue3.Parse(`<my-box.Part v-my-tip:[a]="b.c" ref="d" :e v-for="x in f"><input v-model="(g as H)"><input v-model="i.j"></my-box.Part>`, vue3.Options{TypeScript: true})
	if got := slices.Sorted(maps.Keys(template.Names())); strings.Join(got, " ") != "MyBox a b d e f g i myBox vMyTip" {
		t.Errorf("the names are %v", got)
	}
	if got := template.Models(); !slices.Equal(got, []string{"g"}) {
		t.Errorf("the models are %v", got)
	}
}

func TestMappingsReachNames(t *testing.T) {
	const template = "<p\n  :a=\"one &amp;&amp; two\">{{ three.four }}</p>"
	result, err := vue3.Compile(template, vue3.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"one", "two", "three"} {
		want := vue3.Mapping{Generated: strings.Index(result.Render.Text, "_ctx."+name), Original: strings.Index(template, name)}
		if !slices.Contains(result.Render.Mappings, want) {
			t.Errorf("%v lacks %v for %s", result.Render.Mappings, want, name)
		}
	}
}

// Compilations share pooled memory, of which nothing may show in a result.
func TestResultsDoNotDependOnOtherCompilations(t *testing.T) {
	templates := readArchive(t, "testdata/templates.txtar")
	var group sync.WaitGroup
	for _, options := range readVariants(t) {
		group.Go(func() {
			var first []vue3.Result
			for _, template := range templates {
				result, _ := vue3.Compile(string(template.Data), options)
				first = append(first, result)
				_, _ = vue3.Compile(`<x v-for="count in a"><p v-once><b :c="d`, options)
			}
			for i, template := range slices.Backward(templates) {
				if again, _ := vue3.Compile(string(template.Data), options); again.Module() != first[i].Module() {
					t.Errorf("%s changed", template.Name)
				}
			}
		})
	}
	group.Wait()
}

// checkOutput fails if a template that compiles gives invalid code or mappings. It reports whether it compiled.
func checkOutput(t *testing.T, template string, options vue3.Options) bool {
	t.Helper()
	parsed := vue3.Parse(template, options)
	_, _, _ = parsed.String(), parsed.Names(), parsed.Models()
	result, err := parsed.Compile(options)
	if err != nil {
		return false
	}
	code := result.Hoists.Text + "(" + result.Render.Text + ")"
	if checked := api.Transform(code, api.TransformOptions{}); len(checked.Errors) > 0 {
		t.Fatalf("%q\n%s\n%s", template, code, checked.Errors[0].Text)
	}
	at := 0
	for _, m := range result.Render.Mappings {
		if m.Generated < at || result.Render.Text[m.Generated:][:m.Length] != template[m.Original:][:m.Length] {
			t.Fatalf("%q\n%s\nhas the mapping %+v", template, code, m)
		}
		at = m.Generated + m.Length
	}
	return true
}

// Any directive may stand on any tag: that gives valid code or an error.
func TestAnyMixOfTagsAndDirectives(t *testing.T) {
	tags := strings.Fields("p input select option textarea svg style template template slot Card component Transition TransitionGroup KeepAlive Teleport Suspense")
	attrs := strings.Fields(`v-if="count" v-else-if="1" v-else v-for="(a,b)in[1]" v-for="a&#32;in&#32;found" v-once v-memo="[a]" v-pre #a #[a]="{b}" v-slot
		:key="a" key="k" v-model="draft" v-model:[a].b="a.b" v-show="" v-text="" :b="(a!)as(B)" :c="a!.b" v-html="a,b" v-focus:a.b v-is v-bind="a" v-on="a" @a="draft++" @[a].right
		:is="a" is="vue:Teleport" is="vue:" to="a" tag="ul" ref="count" style="a:b" :style="[]" class :[a].prop="1" name="a" :value="a" type="checkbox" src="./a"`)
	random := rand.New(rand.NewPCG(1, 2))
	var write func(depth int) string
	write = func(depth int) string {
		tag := tags[random.IntN(len(tags))]
		out := "<" + tag
		for range random.IntN(4) {
			out += " " + attrs[random.IntN(len(attrs))]
		}
		out += ">"
		for range random.IntN(depth + 1) {
			out += []string{"", "", " ", "a", "{{a}}", "<!---->"}[random.IntN(6)] + write(depth-1)
		}
		return out + "</" + tag + ">"
	}
	variants := readVariants(t)
	compiled := 0
	for range 500 {
		template := write(2)
		for _, options := range variants {
			if checkOutput(t, template, options) {
				compiled++
			}
		}
	}
	if compiled < 300 {
		t.Errorf("only %d compiled", compiled)
	}
}

func FuzzCompile(f *testing.F) {
	for i, template := range readArchive(f, "testdata/templates.txtar") {
		f.Add(string(template.Data), uint8(i))
	}
	variants := readVariants(f)
	order := slices.Sorted(maps.Keys(variants))
	f.Fuzz(func(t *testing.T, template string, flags uint8) {
		options := variants[order[int(flags)%len(order)]]
		options.Server = options.Server || flags&4 != 0
		checkOutput(t, template, options)
	})
}
