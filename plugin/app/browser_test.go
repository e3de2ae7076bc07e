//go:build integration

package app_test

import (
	"os"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func fixture(t *testing.T, name string) *testkit.Project {
	t.Helper()
	archive, err := os.ReadFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := testkit.NewProject(t, testkit.Txtar(string(archive)))
	p.LinkPackages()
	return p
}

// open builds a project into a folder below the server's root, and opens its page.
func open(t *testing.T, p *testkit.Project, mode, publicPath string) (*testkit.Tab, *app.Result) {
	t.Helper()
	result := build(t, app.Options{Dir: p.Dir, Mode: mode, Configure: func(s *app.Settings) {
		s.OutDir, s.PublicPath, s.Preprocess.NoCache = "www/sub", publicPath, true
	}})
	p.Write("www/favicon.ico", "")
	return testkit.Open(t, testkit.Serve(t, p.Path("www"))+"/sub/"), result
}

const imageWidths = `Array.from(document.images, image => image.naturalWidth).join()`

func TestVueCLIProject(t *testing.T) {
	for mode, publicPath := range map[string]string{"production": "./", "development": "/sub/"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			tab, _ := open(t, fixture(t, "vue-cli"), mode, publicPath)
			tab.WaitText("#facts", "shop|https://example.test/api|undefined|first,shared|./deep/two.js,./one.js|1|first,shared,one|/x|undefined object true|true|hello|hello|0")
			tab.WaitText("#spaces", "ab")
			tab.Wait(imageWidths, "12,12")
			tab.Wait(`document.querySelector('#icon').getBBox().width > 0 && document.querySelector('#icon-dot circle').getAttribute('clip-path')`, "url(#icon-dot_a)")
			tab.Wait(`document.querySelector('#component').getAttribute('class') + document.querySelector('#component').childElementCount`, "given own1")

			// Lazy styles come after the page's, in import order, and apply before the view mounts.
			tab.Click("#to-b")
			tab.WaitStyle("#b", "color", "rgb(2, 2, 2)")
			tab.Click("#to-a")
			tab.WaitText("#a", "rgb(3, 3, 3) 1 true")
			tab.Wait(`document.styleSheets.length + ' ' + window.order`, "3 first,shared,one")
			tab.Eval(`void loadNamed().then(module => { window.two = module.default })`)
			tab.Wait(`window.two`, "2")
		})
	}
}

func TestViteProject(t *testing.T) {
	for _, publicPath := range []string{"./", "/sub"} {
		t.Run(publicPath, func(t *testing.T) {
			t.Parallel()
			tab, _ := open(t, fixture(t, "vite"), "production", publicPath)
			tab.WaitText("#facts", `["Notes!","production",true,null,{"./notes/a.txt":"alpha\n"}]`)
			tab.WaitStyle("#page", "z-index", "5")
			tab.WaitStyle("body", "margin-top", "7px")
			tab.Wait(imageWidths, "1,2,2")
		})
	}
}

func TestVuetifyProject(t *testing.T) {
	t.Parallel()
	tab, result := open(t, fixture(t, "vuetify"), "development", "./")
	tab.WaitStyle("#button", "border-top-left-radius", "13px")
	tab.WaitText("#size", "measured")
	if strings.Contains(joined(result, ""), "v-calendar-weekly") {
		t.Error("the bundle holds a component that is not used")
	}
}

func TestWebpackTemplateProject(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, fixture(t, "webpack"), "production", "/sub/")
	tab.WaitText("#facts", "live|./static/config.js|global|text|lazily|undefined")
	tab.WaitText("#views", "1234")
	tab.Wait(`window.amd`, "3four")
	tab.Wait(`window.answers.join()`, "production8,production8")
}

func TestPublicPathThatTheServerFillsIn(t *testing.T) {
	t.Parallel()
	const image = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`
	p := testkit.NewProject(t, testkit.Files{
		"public/index.html": `<head></head><img src="<%= BASE_URL %>public.svg"><div id="app"></div>`,
		"public/public.svg": image,
		"src/main.js":       "import Vue from 'vue'\nconst Lazy = () => import('./Lazy.vue')\nnew Vue({ render: h => h(Lazy) }).$mount('#app')",
		"src/Lazy.vue":      `<template><p><img src="./a.svg"></p></template><style>p { z-index: 3 }</style>`,
		"src/a.svg":         image,
	}).LinkPackages("vue")
	result := build(t, app.Options{Dir: p.Dir, Configure: func(s *app.Settings) { s.OutDir, s.PublicPath = "www/files", "{{ .Static }}" }})
	p.Write("www/deep/route/index.html", strings.ReplaceAll(joined(result, ".html"), "{{ .Static }}", "/files"))
	p.Write("www/favicon.ico", "")
	tab := testkit.Open(t, testkit.Serve(t, p.Path("www"))+"/deep/route/")
	tab.Wait(imageWidths, "7,7")
	tab.WaitStyle("p", "z-index", "3")
}

func TestCompositionAPIPackageIsVuesOwn(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"src/main.js": `import Plugin, { createApp, getCurrentInstance, h, inject, onMounted, ref } from '@vue/composition-api'
		let runs = 0
		const Child = { setup: () => ({ given: inject('given') }), render() { return h('i', this.given) } }
		const outside = h('b', 'outside')
		createApp({ setup(props, { root }) {
			const facts = ref([++runs, root === getCurrentInstance().root.proxy])
			onMounted(() => facts.value.push('mounted'))
			return () => h('p', [facts.value.join(), h(Child), outside])
		} }).use(Plugin).provide('given', 'given').mount('#app')`}).LinkPackages("vue")
	tab, _ := open(t, p, "development", "./")
	tab.WaitText("p", "1,true,mountedgivenoutside")
}
