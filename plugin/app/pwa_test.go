//go:build integration

package app_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

const pwaProject = `
-- package.json --
{ "name": "shop", "devDependencies": { "@vue/cli-service": "^5.0.8", "@vue/cli-plugin-pwa": "^5.0.8" } }
-- esvue.json --
{ "publicPath": "/shop/", "outDir": "www/shop" }
-- public/index.html --
<!DOCTYPE html>
<head><link rel="icon" href="data:,"></head><body><p></p></body>
-- public/terms.txt --
-- www/favicon.ico --
-- src/main.js --
document.querySelector('p').textContent = 'first ' + document.querySelector('meta[name=theme-color]').content
if (process.env.NODE_ENV === 'production') navigator.serviceWorker.register(process.env.BASE_URL + 'service-worker.js')
-- src/service-worker.js --
import { precacheAndRoute } from 'workbox-precaching'
import { takeOver } from '@/take-over'

precacheAndRoute(self.__WB_MANIFEST)
takeOver()
-- src/take-over.js --
export function takeOver() {
  self.skipWaiting()
  self.addEventListener('activate', () => self.clients.claim())
}
`

func newPWAProject(t *testing.T, options string) *testkit.Project {
	p := testkit.NewProject(t, testkit.Txtar(pwaProject))
	p.Write("vue.config.js", `module.exports = { pwa: { name: 'Ann "&" Co', themeColor: 'teal', `+options+`,
		manifestOptions: { icons: [] }, iconPaths: { faviconSVG: null, favicon32: null, favicon16: null } } }`)
	return p.LinkPackagesOf("testdata/references", "@vue/cli-plugin-pwa", "workbox-precaching")
}

func TestAReturningVisitorGetsTheNewReleaseOfAVueCLIPWA(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]string{
		"generated": `workboxOptions: { skipWaiting: true, clientsClaim: true }`,
		"injected":  `workboxPluginMode: 'InjectManifest', workboxOptions: { swSrc: './src/service-worker.js' }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPWAProject(t, options)
			build(t, app.Options{Dir: p.Dir})
			url := testkit.Serve(t, p.Path("www")) + "/shop/"
			tab := testkit.Open(t, url)
			tab.WaitText("p", "first teal")
			tab.Wait(`document.querySelector('meta[name=apple-mobile-web-app-title]').content`, `Ann "&" Co`)
			tab.Wait(`(await (await fetch(document.querySelector('link[rel=manifest]').href)).json()).name`, `Ann "&" Co`)
			tab.Wait(`navigator.serviceWorker.controller.state`, "activated")
			tab.Wait(`Boolean(await caches.match('/shop/terms.txt', { ignoreSearch: true }))`, "true")

			p.Write("src/main.js", strings.Replace(p.Read("src/main.js"), "first", "second", 1))
			build(t, app.Options{Dir: p.Dir})
			tab.Eval(`window.old = navigator.serviceWorker.controller, 0`)
			// A call of update() may join a check that the browser began before the build, so each try makes one.
			tab.Wait(`await (await navigator.serviceWorker.ready).update(), navigator.serviceWorker.controller !== old && navigator.serviceWorker.controller.state`, "activated")
			tab.Goto(url)
			tab.WaitText("p", "second teal")
		})
	}
}

func TestAVueCLIPWAHasItsTagsUnderServe(t *testing.T) {
	t.Parallel()
	server, err := app.NewServer(app.Options{Dir: newPWAProject(t, "workboxOptions: {}").Dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	page, err := server.Page("")
	if want := `<link rel="manifest" href="/shop/manifest.json">`; err != nil || !strings.Contains(page, want) {
		t.Errorf("got %v and a page without %s:\n%s", err, want, page)
	}
}

func TestAPWAPluginThatIsNotInstalledIsAnError(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(pwaProject))
	if _, err := app.Build(app.Options{Dir: p.Dir}); err == nil || !strings.Contains(err.Error(), "@vue/cli-plugin-pwa is not installed") {
		t.Errorf("got %v", err)
	}
	p.Write("public/service-worker.js", "// by hand")
	build(t, app.Options{Dir: p.Dir})
}
