package app_test

import (
	"compress/gzip"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/esvue/esvue/plugin/app"
	"github.com/esvue/esvue/plugin/app/static"
)

var _ static.Frontend = (*app.Server)(nil)

func TestServerTags(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	for _, name := range []string{"", "app"} {
		tags, err := r.server.Tags(name, `n"1`)
		if count := strings.Count(string(tags), ` nonce="n&#34;1"`); err != nil || count < 3 || count != strings.Count(string(tags), `="/assets/`) {
			t.Errorf("%q: got %s, %v", name, tags, err)
		}
	}
	if _, err := r.server.Tags("admin", ""); err == nil || !strings.Contains(err.Error(), `no entry "admin": it has ["app"]`) {
		t.Errorf("got %v", err)
	}
	r.server.Close()
	if _, err := r.server.Tags("", ""); err == nil {
		t.Error("a closed server gave tags")
	}
}

func TestServerPageRunsAsATemplate(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	r.Write("public/index.html", `<head><title>{{ .Title }}</title></head><div id="app"></div>`)
	expect := func(want string) {
		t.Helper()
		text, err := r.server.Page("")
		r.check(err)
		page, err := template.New("").Parse(text)
		r.check(err)
		var out strings.Builder
		r.check(page.Execute(&out, map[string]string{"Title": "Shop"}))
		if !strings.Contains(out.String(), want) || !strings.Contains(out.String(), "@esvue/client") {
			t.Errorf("got %s", &out)
		}
	}
	expect("<title>Shop</title>")
	r.edit("src/App.vue", "text0", "{{ 1 + }}")
	expect("src/App.vue:1:")
}

func TestServerInFrontOfABackend(t *testing.T) {
	t.Parallel()
	const own = `<script src="/js/own.js"></script><!-- <script src="/assets/app-AAAAAAAA.js"></script> -->`
	pages := map[string]string{
		"/built": `<link rel="stylesheet" href="/assets/app-AAAAAAAA.css"><link rel="preload" href="/assets/shared-BBBBBBBB.js">` +
			`<script defer src="/static/assets/app-CCCCCCCC.js" nonce="n"></script>` + own,
		"/fixed":  `<SCRIPT nonce=n src='/js/app.js?v=1'> </SCRIPT>` + own,
		"/vite":   `<script type="module" src="http://localhost:5173/@vite/client"></script><script nonce="n" type="module" src="http://localhost:5173/src/main.js"></script>` + own,
		"/listed": `<script src="/files/v1/shared.js"></script><script nonce="n" src="/files/v1/start.js"></script>` + own,
		"/login":  own,
	}
	var backend *httptest.Server
	backend = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, isPage := pages[r.URL.Path]
		switch {
		case r.URL.Path == "/away":
			http.Redirect(w, r, backend.URL+"/built", http.StatusFound)
		case !isPage:
			fmt.Fprint(w, "backend ", r.Host, r.URL.Path)
		case strings.Contains(r.Header.Get("Accept-Encoding"), "gzip"):
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			fmt.Fprint(zipped, page)
		default:
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, page)
		}
	}))
	defer backend.Close()
	r := runSmallApp(t, fmt.Sprintf(`{"devServer": {"backend": %q}}`, backend.URL))
	r.Write("dist/"+app.ManifestName, `{"publicPath": "/files/", "entries": {"app": {"scripts": ["/files/v1/shared.js", "/files/v1/start.js"]}}}`)
	tags, err := r.server.Tags("", "n")
	r.check(err)
	for path, want := range map[string]string{
		"/built": string(tags) + own, "/fixed": string(tags) + own, "/vite": string(tags) + own, "/away": string(tags) + own,
		"/listed": string(tags) + own, "/login": own, "/robots.txt": "robots\n", "/": "backend " + r.url[len("http://"):] + "/",
	} {
		if _, got := r.get(path, "Accept", "text/html"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
}
