package compiler_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/compiler"
)

// Vue's own code for these is invalid or does nothing. Each wanted fragment is model-labelled.
func TestWhereVueFails(t *testing.T) {
	for template, want := range map[string][2]string{
		`<p>{{ a <b ? '<i>' : c }}</p>`:                            {`_s(a <b ? '<i>' : c)`, `_s(_vm.a <_vm.b ? '<i>' : _vm.c)`},
		`<p :a="b // c"/>`:                                         {"b // c\n}", "_vm.b // c\n}"},
		`<p>{{ é / 2 | f }}{{ /[/|]/.x | g (1) }}</p>`:             {`_f("f")(é / 2))+_s(_f("g")(/[/|]/.x,1)`, `_f("g")(/[/|]/.x,1)`},
		`<p><b v-for="{ a = 'x in y' } in c">{{ this.d }}</b></p>`: {`function({ a = 'x in y' }){return _c('b',[_v(_s(_self.d))`, `_s(_vm.d)`},
		`<p @a="async e => f(e);" @b="c?.d" @e="f[g.h]"/>`:         {`"a":async e => f(e),"b":c?.d,"e":f[g.h]`, `"e":_vm.f[_vm.g.h]`},
		`<p @a="if (b) c()" @d="e(f(g))"/>`:                        {`{if (b) c()},"d":function($event){return e(f(g))}`, `return _vm.e(_vm.f(_vm.g))`},
		`<p @a="void(0)" @b="typeof(c) && d()"/>`:                  {`{void(0)}`, `typeof(_vm.c) && _vm.d()`},
		`<p @a="(e => f(e))" @b.stop="(c)"/>`:                      {`"a":(e => f(e))`, `return (_vm.c).apply`},
		`<p>{{ f({a: {b}}) }}&lt;{{ '{{ c }}' }}{{ d }}</p>`:       {`_s(f({a: {b}}))+"<"+_s('{{ c }}')+_s(d)`, `_vm.f({a: {b: _vm.b}})`},
		`<p :a="b | /* c */ d(e) | f // g"/>`:                      {`_f("f")(_f("d")(b,e))`, `_vm._f("f")(_vm._f("d")(_vm.b,_vm.e))`},
		`<p style="content: 'a\';b'; top: 0"/>`:                    {`{"content":"'a\\';b'","top":"0"}`, `"top":"0"`},
		`<p style="/* a: b; */ top: 0 /* c */; d: '/*'"/>`:         {`{"top":"0","d":"'/*'"}`, `{"top":"0","d":"'/*'"}`},
		`<p :a="{ await }">{{ await }}{{ await.b + 1 }}</p>`:       {`_s(await)+_s(await.b + 1)`, `{ await: _vm.await }}},[_vm._v(_vm._s(_vm.await)+_vm._s(_vm.await.b + 1))`},
		`<p @a="api.delete(b)"/>`:                                  {`return api.delete(b)`, `return _vm.api.delete(_vm.b)`},
		`<p @a.ctrl.shift.alt.meta.exact="b"/>`:                    {`metaKey)return null;return b.apply`, `return _vm.b.apply`},
		`<p @[a]="b" @[a].stop="c"/>`:                              {`_d({},[a,[b,function`, `_vm._d({},[_vm.a,[_vm.b,function`},
		`<x v-model="a?.b"/>`:                                      {`$set(a, "b", $$v)`, `_vm.$set(_vm.a, "b", $$v)`},
		"<p style=\"--a: ';'; b:\n c,\n d\"/>":                     {`{"--a":"';'","b":"c,\n d"}`, `"b":"c,\n d"`},
		"<pre a=\"b\r\nc\">\r\nd\r\ne</pre>":                       {`{"a":"b\nc"}},[_v("d\ne")]`, `_v("d\ne")`},
		`<p a\b="c" @d\="e" v-f\:g\>{{ h | i\ }}</p>`:              {`"a\\b":"c"},on:{"d\\":e}},[_v(_s(_f("i\\")`, `name:"f\\",rawName:"v-f\\:g\\",arg:"g\\"`},
	} {
		for i, options := range []compiler.Options{{}, {Module: true}} {
			if result, err := compiler.Compile(template, options); err != nil || !strings.Contains(result.Render, want[i]) {
				t.Errorf("%s\n got %s (%v)\nwant %s", template, result.Render, err, want[i])
			}
		}
	}
}

func TestTypesChangeNoReading(t *testing.T) {
	for template, want := range map[string]string{
		`<p @a="b as any" @c="d.e!"/>`:        `"a":_vm.b,"c":_vm.d.e}`,
		`<p @a="(b as any).c"/>`:              `"a":(_vm.b       ).c}`,
		`<p @a="function (e: Event) {}"/>`:    `"a":(function(e) {`,
		`<p :a="b as C | D | null"/>`:         `"a":_vm.b `,
		`<p :a="b as string | number | up"/>`: `"a":_vm._f("up")(_vm.b `,
	} {
		if result, err := compiler.Compile(template, compiler.Options{Module: true, TypeScript: true}); err != nil || !strings.Contains(result.Render, want) {
			t.Errorf("%s\n got %s (%v)\nwant %s", template, result.Render, err, want)
		}
	}
}

func TestLocalsCannotHideTheInstance(t *testing.T) {
	_, err := compiler.Compile(`<p><b v-for="(a, _c) in b"/></p>`, compiler.Options{Module: true})
	if err == nil || !strings.Contains(err.Error(), "1:14: the render function needs the name _c") {
		t.Errorf("got %v", err)
	}
}

func TestOnceInASlotWarnsOfLostLocals(t *testing.T) {
	result, err := compiler.Compile(`<x v-slot="{ a }"><b v-once>{{ a }}{{ c }}</b>{{ a }}</x>`, compiler.Options{Module: true})
	if err != nil || len(result.Warnings) != 1 || result.Warnings[0].Column != 31 {
		t.Errorf("got %v (%v)", result.Warnings, err)
	}
}

func TestModelOnWhatCannotBeAssignedShowsItsValue(t *testing.T) {
	result, err := compiler.Compile(`<input v-model="a.b.toFixed(2)">`, compiler.Options{Module: true})
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Render, `_vm.$set(_vm.a.b, "toFixed(2)", `) {
		t.Errorf("got %s, %v (%v)", result.Render, result.Warnings, err)
	}
}

func TestUniqueKeysKeepsTheBindingThatWins(t *testing.T) {
	const template = `<p id="a" :id="b"><input type="radio" :checked="c" v-model="d"><slot a-b="e" :aB="f"/></p>`
	result, err := compiler.Compile(template, compiler.Options{UniqueKeys: true})
	for _, want := range []string{`attrs:{"id":b}`, `domProps:{"checked":_q(d,null)}`, `{"aB":f}`} {
		if err != nil || !strings.Contains(result.Render, want) {
			t.Errorf("got %s (%v), want %s", result.Render, err, want)
		}
	}
}

func TestCondenseKeepsLineComments(t *testing.T) {
	result, err := compiler.Compile("<p>{{ a // b\n  + c }}</p>", compiler.Options{Whitespace: compiler.WhitespaceCondense})
	if err != nil || !strings.Contains(result.Render, "a // b\n  + c") {
		t.Errorf("got %s (%v)", result.Render, err)
	}
}

func TestSetupBindings(t *testing.T) {
	bindings := map[string]compiler.SetupBinding{
		"MyBox": compiler.SetupImport, "myBox": compiler.SetupLocal, "Kit": compiler.SetupImport, "Map": compiler.SetupImport,
		"vFocus": compiler.SetupImport, "row": compiler.SetupImport, "label": compiler.SetupLocal, "transition": compiler.SetupLocal,
	}
	result, err := compiler.Compile(`<my-box v-focus><Kit.Dot v-for="row in Map" :key="row"/><transition><label>{{ other | label }}</label></transition></my-box>`,
		compiler.Options{Module: true, Setup: func(name string) compiler.SetupBinding { return bindings[name] }})
	for _, want := range []string{`_c(_setup.MyBox,`, `(_setup.Map),function(row){return _c(_setup.Kit["Dot"],{key:row})`, `_c('transition',[_c('label',[_vm._v(_vm._s((_vm.$options.filters.label||_setup.label)(_vm.other))`} {
		if err != nil || !strings.Contains(result.Render, want) {
			t.Errorf("got %s (%v)\nwant %s", result.Render, err, want)
		}
	}
	if used := result.Names; len(used) != 5 || !used["MyBox"] || !used["Kit"] || !used["Map"] || !used["vFocus"] {
		t.Errorf("the used names are %v", used)
	}
}

func allTemplates(tb testing.TB) (templates []string) {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/golden/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range archive.Files {
			templates = append(templates, string(file.Data))
		}
	}
	if len(templates) == 0 {
		tb.Fatal("found no templates")
	}
	return templates
}

func TestConcurrentUse(t *testing.T) {
	templates := allTemplates(t)
	compileAll := func() string {
		var all strings.Builder
		for _, template := range templates {
			result, _ := compiler.Compile(template, compiler.Options{Module: true})
			all.WriteString(result.Render)
		}
		return all.String()
	}
	want := compileAll()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if compileAll() != want {
				t.Error("the code depends on what else is being compiled")
			}
		})
	}
	group.Wait()
}

func TestAllocationsAreFewerThanElements(t *testing.T) {
	template := "<div>" + strings.Repeat(`<p class="a" :title="b.c" v-show="!d">text</p> `, 1000) + "</div>"
	allocations := testing.AllocsPerRun(5, func() { _, _ = compiler.Compile(template, compiler.Options{Module: true}) })
	if allocations > 300 {
		t.Errorf("1,000 elements took %.0f allocations", allocations)
	}
}

// FuzzCompile checks that whatever compiles is valid JavaScript whose mappings are true.
func FuzzCompile(f *testing.F) {
	for i, template := range allTemplates(f) {
		f.Add(template, uint8(i))
	}
	f.Fuzz(func(t *testing.T, template string, flags uint8) {
		result, err := compiler.Compile(template, compiler.Options{
			Module: flags&1 == 0, Server: flags&2 != 0, Functional: flags&4 != 0, Comments: flags&8 != 0,
			TypeScript: flags&0xF0 == 0x30, Whitespace: compiler.Whitespace(flags >> 6),
		})
		if err != nil {
			return
		}
		for i, body := range append([]string{result.Render}, result.StaticRenderFns...) {
			checked := api.Transform("(function(_c,_vm){"+body+"})", api.TransformOptions{})
			if len(checked.Errors) > 0 {
				t.Fatalf("%s\n%s", body, checked.Errors[0].Text)
			}
			if result.Mappings == nil {
				continue
			}
			at := 0
			for _, m := range result.Mappings[i] {
				if m.Generated < at || body[m.Generated:][:m.Length] != template[m.Original:][:m.Length] {
					t.Fatalf("%s\nhas the mapping %+v", body, m)
				}
				at = m.Generated + m.Length
			}
		}
	})
}

func TestATreeOutlastsLaterCompiles(t *testing.T) {
	var kept []*compiler.Element
	keep := compiler.Hook{Close: func(el *compiler.Element) error {
		kept = append(kept, el)
		return nil
	}}
	const template = `<a :b="c"><i><u/></i></a>`
	plain, _ := compiler.Compile(template, compiler.Options{})
	hooked, _ := compiler.Compile(template, compiler.Options{Hooks: []compiler.Hook{keep}})
	for _, other := range allTemplates(t) {
		_, _ = compiler.Compile(other, compiler.Options{})
	}
	for _, result := range []compiler.Result{plain, hooked} {
		root := result.AST.Root()
		if root != result.AST.Root() || root.Tag != "a" || root.Bindings[0].Value.Code != "c" || !root.Children[0].(*compiler.Element).StaticRoot {
			t.Errorf("the tree is %+v", root)
		}
	}
	if len(kept) != 3 || kept[0].Tag != "u" || kept[2] != hooked.AST.Root() {
		t.Errorf("the hook kept %+v", kept)
	}
}

func TestReusedMemoryLeavesNoTrace(t *testing.T) {
	for _, options := range []compiler.Options{{}, {Module: true}} {
		for _, template := range allTemplates(t) {
			tree, parseErr := compiler.Parse(template, options)
			compiler.Optimize(tree)
			want, generateErr := compiler.Generate(tree, options)
			got, err := compiler.Compile(template, options)
			if failed := parseErr != nil || generateErr != nil; failed != (err != nil) || !failed && got.Render != want.Render {
				t.Errorf("%s\n got %s, %v\nwant %s", template, got.Render, err, want.Render)
			}
		}
	}
}
