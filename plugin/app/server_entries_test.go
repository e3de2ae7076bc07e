//go:build integration

package app_test

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

const twoEntries = `
-- package.json --
{}
-- esvue.json --
{ "entries": { "shop": "index.html", "admin": "admin/index.html", "island": "src/island.js" } }
-- index.html --
<!DOCTYPE html><head></head><div id="shop"></div><script type="module" src="/src/shop.js"></script>
-- admin/index.html --
<!DOCTYPE html><head></head><div id="admin"></div><script type="module" src="/src/admin.js"></script>
-- src/mount.js --
import Vue from 'vue'
import Shared from './Shared.vue'
export const mount = name => new Vue({ render: h => h(Shared, { props: { name } }) }).$mount('#' + name)
-- src/shop.js --
import { mount } from './mount'
mount('shop')
-- src/admin.js --
import { mount } from './mount'
import './admin.css'
mount('admin')
-- src/island.js --
import { mount } from './mount'
mount('island')
-- src/admin.css --
p { z-index: 1 }
-- src/Shared.vue --
<template><p @click="n++">one {{ name }} {{ n }}</p></template>
<script>export default { props: ['name'], data: () => ({ n: 0 }) }</script>
<style>p { order: 1 }</style>
`

func TestHotReloadOfSeveralEntries(t *testing.T) {
	t.Parallel()
	r := runServer(t, testkit.NewProject(t, testkit.Txtar(twoEntries)).LinkPackages("vue"))
	mux := http.NewServeMux()
	mux.Handle("/", r.server)
	mux.HandleFunc("/islands", func(w http.ResponseWriter, _ *http.Request) {
		var tags template.HTML
		for _, entry := range []string{"island", "admin"} {
			more, err := r.server.Tags(entry, "n")
			r.check(err)
			tags += more
		}
		w.Header().Set("Content-Security-Policy", "script-src 'nonce-n'; style-src 'nonce-n'")
		fmt.Fprint(w, `<!DOCTYPE html>`, tags, `<div id="island"></div><div id="admin"></div>`)
	})
	mux.HandleFunc("/all", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><iframe src="/cart/7"></iframe><iframe src="/admin/users"></iframe><iframe src="/islands"></iframe>`)
	})
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)

	tab := testkit.Open(t, web.URL+"/all")
	const all = `[0, 1, 2].flatMap(i => [...frames[i].document.querySelectorAll('p')])`
	const state = all + `.map(p => [p.textContent, getComputedStyle(p).order, getComputedStyle(p).zIndex].join(' ')).join()`
	tab.Wait(state, "one shop 0 1 auto,one admin 0 1 1,one island 0 1 1,one admin 0 1 1")
	tab.Eval(all + ".forEach(p => p.click())")
	r.edit("src/Shared.vue", "one", "two")
	r.edit("src/Shared.vue", "order: 1", "order: 2")
	r.edit("src/admin.css", "1", "3")
	for range 2 { // before and after the build
		tab.Wait(state, "two shop 1 2 auto,two admin 1 2 3,two island 1 2 3,two admin 1 2 3")
		r.server.Entry()
	}
}

func TestHotReloadInFrontOfABackend(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(twoEntries)).LinkPackages("vue")
	built := build(t, app.Options{Dir: p.Dir})
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html>`, built.Entries["admin"].Tags(), `<div id="admin"></div>`)
	}))
	t.Cleanup(backend.Close)
	p.Write("esvue.json", fmt.Sprintf(`{"devServer": {"backend": %q},`, backend.URL)+p.Read("esvue.json")[1:])
	r := runServer(t, p)
	tab := testkit.Open(t, r.url+"/users")
	tab.Click("p")
	r.edit("src/Shared.vue", "one", "two")
	tab.WaitText("p", "two admin 1")
}
