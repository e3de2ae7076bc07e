//go:build integration

package app_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestFailedFilesAreFetchedAgain(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- src/main.js --
window.load = () => import('./view').then(module => module.default, error => error.name).then(text => { window.got = text })
-- src/other.js --
import './base.css'
-- src/view.js --
import './base.css'
import './view.css'
export default getComputedStyle(document.body).zIndex + getComputedStyle(document.body).order
window.never = () => import('./other')
-- src/base.css --
body { z-index: 1; order: 7 }
-- src/view.css --
body { z-index: 2 }
`))
	result := build(t, app.Options{Dir: p.Dir})
	var broken atomic.Value
	var status atomic.Int32
	handler := func(w http.ResponseWriter, r *http.Request) {
		if matched, _ := path.Match(broken.Load().(string), path.Base(r.URL.Path)); !matched {
			w.Header().Set("Cache-Control", "no-store")
			http.FileServer(http.Dir(result.OutDir)).ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Cache-Control", "max-age=600")
		w.WriteHeader(int(status.Load()))
		w.Write([]byte("<!DOCTYPE html><style>a { top: 0 }</style><p>Back soon"))
	}
	tab := testkit.Open(t, "about:blank")
	for i, pattern := range []string{"chunk-*.css", "view-*.js", "chunk-*.css", "view-*.js"} {
		status.Store([]int32{http.StatusOK, http.StatusBadGateway}[i/2])
		broken.Store(pattern)
		tab.Goto(serve(t, handler)) // another origin, so nothing is cached
		tab.Eval("void load()")
		tab.Wait("window.got", "ChunkLoadError")
		broken.Store("")
		tab.Eval("void load()")
		tab.Wait("window.got", "27") // view.css still comes after base.css
		tab.TakeErrors()
	}
}

func TestPublicPathSetAtRunTime(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- src/public-path.js --
window.before = __webpack_public_path__
__webpack_public_path__ = '/moved/'
-- src/main.js --
import './public-path'
import('./view').then(module => fetch(module.default)).then(response => response.text()).then(text => { window.got = before + text })
-- src/view.js --
import './view.css'
export { default } from './_größe #1.png'
-- src/view.css --
body { background: url("./_größe%20%231.png") }
-- src/_größe #1.png --
image
`))
	result := build(t, app.Options{Dir: p.Dir})
	files := http.FileServer(http.Dir(result.OutDir))
	tab := testkit.Open(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/assets/view") {
			t.Errorf("%s was fetched from the old path", r.URL.Path)
		}
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/moved")
		files.ServeHTTP(w, r)
	}))
	tab.Wait("window.got", "/image\n")
	tab.Eval(`void fetch(getComputedStyle(document.body).backgroundImage.slice(5, -2)).then(r => r.text()).then(text => { window.got = text })`)
	tab.Wait("window.got", "image\n")
}

const severalEntries = `
-- esvue.json --
{ "entries": { "shop": "index.html", "admin": "admin/index.html", "widget": "src/widget.js" }, "publicPath": "./", "viteManifest": ".vite/manifest.json" }
-- index.html --
<!DOCTYPE html><script type="module" src="/src/shop.js"></script>
-- admin/index.html --
<!DOCTYPE html><script type="module">import { visit } from '/src/shared.js'; import '/src/admin.css'; visit('admin')</script>
-- src/shared.js --
import './shared.css'
const visits = []
export const visit = name => import('./lazy').then(module => { window.got = [visits.push(name), module.default] + '' })
-- src/lazy.js --
import './lazy.css'
export { default } from './only-shop'
-- src/only-shop.js --
export default window.runs = (window.runs || 0) + 1
-- src/shop.js --
import { visit } from './shared'
import './only-shop'
import './shop.css'
visit('shop')
-- src/widget.js --
import { visit } from './shared'
visit('widget')
-- src/shared.css --
body { z-index: 1 }
-- src/shop.css --
body { z-index: 2 }
-- src/admin.css --
body { z-index: 3 }
-- src/lazy.css --
body { order: 4 }
`

func TestSeveralEntries(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(severalEntries))
	result := build(t, app.Options{Dir: p.Dir})
	if n := strings.Count(joined(result, ".js"), "window.got"); n != 1 || result.Page != "index.html" || len(result.Entries["widget"].Preloads) == 0 {
		t.Errorf("the shared module is sent %d times; the entries are %+v", n, result.Entries)
	}
	var vite map[string]struct{ File string }
	if err := json.Unmarshal([]byte(p.Read("dist/.vite/manifest.json")), &vite); err != nil {
		t.Fatal(err)
	}
	p.Write("dist/both.html", "<!DOCTYPE html>"+string(result.Entries["shop"].Tags()+result.Entries["widget"].Tags()))
	p.Write("dist/module.html", `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="script-src 'nonce-abc'; style-src 'nonce-abc'">`+
		`<script type="module" nonce="abc" src="`+vite["src/widget.js"].File+`"></script>`)
	if err := os.Rename(p.Path("dist"), p.Path("sub")); err != nil {
		t.Fatal(err)
	}
	url := testkit.Serve(t, p.Dir) + "/sub/"
	tab := testkit.Open(t, "about:blank")
	for page, want := range map[string][2]string{"": {"1,1", "2"}, "admin/": {"1,1", "3"}, "both.html": {"2,1", "1"}, "module.html": {"1,1", "auto"}} {
		tab.Goto(url + page)
		tab.Wait("window.got", want[0])
		tab.WaitStyle("body", "z-index", want[1])
		tab.WaitStyle("body", "order", "4")
	}
}

func TestEntriesWithFixedNames(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(severalEntries))
	build(t, app.Options{Dir: p.Dir, Configure: func(s *app.Settings) {
		s.ViteManifest, s.EntryNames, s.ChunkNames = "", "[ext]/[name]", "parts/of/[name]"
	}})
	p.Write("dist/own.html", `<!DOCTYPE html><link rel="stylesheet" href="css/shop.css"><script src="js/shop.js"></script>`)
	tab := testkit.Open(t, testkit.Serve(t, p.Path("dist"))+"/own.html")
	tab.Wait("window.got", "1,1")
	tab.WaitStyle("body", "z-index", "2")
	tab.WaitStyle("body", "order", "4")
}

func TestVue2ServerRendererReadsTheManifest(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- esvue.json --
{ "ssrManifest": "client.json" }
-- src/main.js --
export const views = [() => import('./Shown.vue'), () => import('./Hidden.vue')]
-- src/Shown.vue --
<template><p>shown</p></template><style>p { top: 1px }</style>
-- src/Hidden.vue --
<template><p>hidden</p></template>
`)).LinkPackages()
	build(t, app.Options{Dir: p.Dir})
	server := build(t, app.Options{Dir: p.Dir, NoWrite: true, Esbuild: func(o *api.BuildOptions) {
		o.EntryPoints, o.Platform, o.Packages = []string{"src/Shown.vue"}, api.PlatformNode, api.PackagesExternal
	}})
	p.Write("server.cjs", joined(server, ".js"))
	html := p.Node(`const Vue = require('vue'), context = { _registeredComponents: new Set() }
		require('vue-server-renderer').createRenderer({ template: '<head></head><!--vue-ssr-outlet-->', clientManifest: require('./dist/client.json') })
			.renderToString(new Vue({ render: h => h(require('./server.cjs').default) }), context).then(console.log)`)
	want := `(?s)stylesheet" href="/assets/Shown-\w+\.css".*<script src="/assets/Shown-\w+\.js" defer></script><script src="/assets/loader-\w+\.js" defer></script>$`
	if !regexp.MustCompile(want).MatchString(strings.TrimSpace(html)) || strings.Contains(html, `src="/assets/Hidden`) {
		t.Error(html)
	}
}

func TestVue3ServerRendererReadsTheManifest(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(`
-- package.json --
{ "dependencies": { "vue": "^3.5.0" } }
-- esvue.json --
{ "ssrManifest": ".vite/ssr-manifest.json" }
-- src/main.js --
export const views = [() => import('./Shown.vue'), () => import('./Hidden.vue')]
-- src/Shown.vue --
<template><p>shown</p></template><style>p { top: 1px }</style>
-- src/Hidden.vue --
<template><p>hidden</p></template>
`)).LinkPackagesOf("testdata/vue3")
	build(t, app.Options{Dir: p.Dir})
	server := build(t, app.Options{Dir: p.Dir, NoWrite: true, Esbuild: func(o *api.BuildOptions) {
		o.EntryPoints, o.Platform, o.Packages = []string{"src/Shown.vue"}, api.PlatformNode, api.PackagesExternal
	}})
	p.Write("server.cjs", joined(server, ".js"))
	urls := p.Node(`const manifest = require('./dist/.vite/ssr-manifest.json'), context = {}
		require('vue/server-renderer').renderToString(require('vue').createSSRApp(require('./server.cjs').default), context)
			.then(() => console.log([...context.modules].flatMap(id => manifest[id]).join(' ')))`)
	if got := withoutHashes(strings.Fields(urls)); got != "/assets/Shown.css /assets/Shown.js /assets/chunk.js" {
		t.Errorf("the page would preload %s", got)
	}
}
