package static_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app/static"
)

const build = `
-- esvue-manifest.json --
{
  "version": 2, "publicPath": "https://cdn.test/ui/", "scripts": ["/ui/assets/app-A.js"],
  "entries": {
    "app": {"scripts": ["/ui/assets/app-A.js"], "page": "index.html"},
    "admin": {"scripts": ["/ui/a\"b.js"], "styles": ["/ui/b.css"], "preloads": ["/ui/c.js", "/ui/c.css"], "page": "admin.html"}
  },
  "hashed": ["assets/app-A.js"]
}
-- esvue-manifest.json.gz --
-- index.html --
home
-- admin.html --
admin
-- docs/index.html --
docs
-- assets/app-A.js --
plain
-- assets/app-A.js.gz --
gzip
-- assets/app-A.js.br --
brotli
-- assets/app-A.js.map --
map
-- robots.txt --
robots
-- robots.txt.gz --
gzip
-- .vite/manifest.json --
-- .well-known/security.txt --
contact
`

func filesOf(archive string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range testkit.Txtar(archive) {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

func newSite(t *testing.T, files fs.FS) *static.Site {
	t.Helper()
	site, err := static.New(files)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func get(site http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	site.ServeHTTP(response, request)
	return response
}

func zipped(t *testing.T, files fs.FS) fs.FS {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := writer.AddFS(files); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	reader, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func TestWhatEachPathGets(t *testing.T) {
	t.Parallel()
	const html, missing = "text/html,*/*;q=0.8", "404 page not found"
	for _, files := range []fs.FS{filesOf(build), zipped(t, filesOf(build))} {
		site := newSite(t, files)
		for _, test := range []struct{ path, accept, want string }{
			{"/ui/", html, "home"},
			{"/ui/robots.txt", "", "robots"},
			{"/ui/docs/", html, "docs"},
			{"/ui/.well-known/security.txt", "", "contact"},
			{"/ui/users/ann.lee", html, "home"},
			{"/ui/users/1", "", "home"},
			{"/ui/admin", html, "admin"},
			{"/ui/admin/users/1", html, "admin"},
			{"/ui/administrators", html, "home"},
			{"/ui/assets/", html, "home"},
			{"/ui/assets/app-B.js", "*/*", missing},
			{"/ui/assets/app-B.js", html, missing},
			{"/ui/logo.png", "image/*,*/*;q=0.8", missing},
			{"/ui/api/users", "application/json", missing},
			{"/ui/esvue-manifest.json", html, missing},
			{"/ui/esvue-manifest.json.gz", "", missing},
			{"/ui//esvue-manifest.json", "", missing},
			{"/ui/assets/../esvue-manifest.json", "", missing},
			{"/ui/.vite/manifest.json", "", missing},
			{"/robots.txt", html, missing},
		} {
			if got := strings.TrimSpace(get(site, test.path, "Accept", test.accept).Body.String()); got != test.want {
				t.Errorf("%s, accepting %q: got %q, want %q", test.path, test.accept, got, test.want)
			}
		}
		for path, want := range map[string]string{"/ui": "./ui/", "/ui/docs?a=1": "./docs/?a=1"} {
			if got := get(site, path).Header().Get("Location"); got != want {
				t.Errorf("%s leads to %q, want %q", path, got, want)
			}
		}
	}
}

func TestOnlyReadsAreAllowed(t *testing.T) {
	t.Parallel()
	response := httptest.NewRecorder()
	newSite(t, filesOf(build)).ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/ui/", nil))
	if response.Code != http.StatusMethodNotAllowed {
		t.Errorf("got status %d", response.Code)
	}
}

func TestTheBestCompressedCopyIsChosen(t *testing.T) {
	t.Parallel()
	site := newSite(t, filesOf(build))
	for accepted, want := range map[string][2]string{
		"":                       {"", "plain"},
		"gzip, deflate, br":      {"br", "brotli"},
		"GZIP":                   {"gzip", "gzip"},
		"br;q=0.5, gzip":         {"gzip", "gzip"},
		"br; q=0, *":             {"gzip", "gzip"},
		"gzip;q=0, br;q=no, zst": {"", "plain"},
	} {
		response := get(site, "/ui/assets/app-A.js", "Accept-Encoding", accepted)
		header := response.Header()
		got := [2]string{header.Get("Content-Encoding"), strings.TrimSpace(response.Body.String())}
		if got != want || header.Get("Vary") != "Accept-Encoding" || header.Get("Content-Type") != "text/javascript; charset=utf-8" {
			t.Errorf("accepting %q: got %q with %v, want %q", accepted, got, header, want)
		}
	}
}

func TestCaching(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Txtar(build))
	site := newSite(t, os.DirFS(p.Dir))
	for path, want := range map[string]string{
		"/ui/assets/app-A.js": "public, max-age=31536000, immutable", "/ui/assets/app-A.js.map": "public, max-age=31536000, immutable",
		"/ui/robots.txt": "no-cache", "/ui/route": "no-cache", "/ui/assets/app-B.js": "no-store",
	} {
		if got := get(site, path).Header().Get("Cache-Control"); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	etag := get(site, "/ui/robots.txt").Header().Get("Etag")
	if got := get(site, "/ui/robots.txt", "If-None-Match", etag).Code; got != http.StatusNotModified {
		t.Errorf("an unchanged file gets status %d", got)
	}
	if got := get(site, "/ui/robots.txt", "If-None-Match", etag, "Accept-Encoding", "gzip").Code; got != http.StatusOK {
		t.Errorf("another encoding gets status %d", got)
	}
	p.Write("robots.txt", "new rules")
	if got := get(site, "/ui/robots.txt", "If-None-Match", etag).Body.String(); got != "new rules" {
		t.Errorf("a changed file gets %q", got)
	}
}

func TestTagsStaySafe(t *testing.T) {
	t.Parallel()
	site := newSite(t, filesOf(build))
	const nonce = ` nonce="&#34;&gt;&lt;b"`
	want := `<script defer src="/ui/a&#34;b.js"` + nonce + `></script><link rel="stylesheet" href="/ui/b.css"` + nonce + `>` +
		`<link rel="preload" as="script" href="/ui/c.js"` + nonce + `><link rel="preload" as="style" href="/ui/c.css"` + nonce + `>`
	if got, err := site.Tags("admin", `"><b`); err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if got, err := site.Tags("<shop>", ""); got != "" || err == nil || !strings.Contains(err.Error(), `no entry "<shop>", only ["admin" "app"]`) {
		t.Errorf("an unknown entry gives %q, %v", got, err)
	}
}

func TestABuildOfTheFirstFormatIsServed(t *testing.T) {
	t.Parallel()
	site := newSite(t, filesOf(`
-- web/dist/esvue-manifest.json --
{"scripts": ["/my%20ui/assets/app-A.js"], "styles": [], "files": {"assets/app-A.js": "0", "index.html": "0"}}
-- web/dist/assets/app-A.js --
-- web/dist/index.html --
home
`))
	if got := get(site, "/my%20ui/route").Body.String(); got != "home\n" {
		t.Errorf("a route gets %q", got)
	}
	for _, entry := range []string{"", "app"} {
		if got, err := site.Tags(entry, ""); err != nil || got != `<script defer src="/my%20ui/assets/app-A.js"></script>` {
			t.Errorf("the tags of %q are %s, %v", entry, got, err)
		}
	}
}

func TestNewSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	const manifest = "-- esvue-manifest.json --\n"
	for archive, want := range map[string]string{
		"-- dist/index.html --\n":   "run bundle first",
		manifest + "{":              "reading esvue-manifest.json",
		manifest + `{"version": 3}`: "a newer esvue",
		manifest + `{"version": 2, "publicPath": "{{ . }}/"}`: "template action",
	} {
		if _, err := static.New(filesOf(archive)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", archive, err, want)
		}
	}
}

func TestOnlyTheStandardLibraryIsLinked(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.Name}}{{end}}", ".").Output()
	if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != "web static" {
		t.Errorf("got the packages %q, %v", got, err)
	}
}
