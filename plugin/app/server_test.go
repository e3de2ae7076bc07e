package app_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// A running is a project with its development server.
type running struct {
	*testkit.Project
	t      *testing.T
	server *app.Server
	url    string
}

func runServer(t *testing.T, p *testkit.Project) *running {
	t.Helper()
	server, err := app.NewServer(app.Options{Dir: p.Dir}, func(report app.Report) {
		if report.Err == nil && len(report.Result.Warnings) > 0 {
			t.Errorf("warnings: %+v", report.Result.Warnings)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	t.Cleanup(server.Close)
	return &running{p, t, server, web.URL}
}

// get takes headers as pairs of a name and a value.
func (r *running) get(path string, headers ...string) (status int, body string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, r.url+path, nil)
	r.check(err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	r.check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	r.check(err)
	return response.StatusCode, string(content)
}

func (r *running) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// load returns the page together with the files that it names.
func (r *running) load() string {
	r.t.Helper()
	_, all := r.get("/")
	for _, match := range regexp.MustCompile(`(?:src|href)="(/[^"]+)"`).FindAllStringSubmatch(all, -1) {
		status, content := r.get(match[1])
		all += content
		if status != http.StatusOK {
			r.t.Fatalf("%s: status %d", match[1], status)
		}
	}
	return all
}

// edit replaces text in a file.
func (r *running) edit(name, from, to string) {
	r.t.Helper()
	content := r.Read(name)
	if !strings.Contains(content, from) {
		r.t.Fatalf("%s does not hold %q", name, from)
	}
	r.Write(name, strings.Replace(content, from, to, 1))
}

// A notice is a message to a page.
type notice struct {
	Reload             bool
	Errors             []string
	Sheets, Components []json.RawMessage
}

// listen connects as a page does, and returns a function that waits for the next edit or error.
func (r *running) listen() func() (notice, string) {
	r.t.Helper()
	r.server.Entry()
	socket, _, err := websocket.Dial(r.t.Context(), r.url+"/assets/@esvue/socket", nil) //nolint:bodyclose // Dial closes it
	r.check(err)
	socket.SetReadLimit(-1)
	r.t.Cleanup(func() { _ = socket.CloseNow() })
	read := func() (n notice, text string) {
		r.t.Helper()
		defer time.AfterFunc(20*time.Second, func() { _ = socket.CloseNow() }).Stop()
		_, data, err := socket.Read(r.t.Context())
		r.check(err)
		r.check(json.Unmarshal(data, &n))
		return n, string(data)
	}
	read() // the greeting
	return func() (notice, string) {
		r.t.Helper()
		for {
			if n, text := read(); n.Reload || len(n.Errors)+len(n.Sheets)+len(n.Components) > 0 {
				return n, text
			}
		}
	}
}

const smallApp = `
-- package.json --
{}
-- .env --
SECRET=hunter2
-- notes.txt --
hunter2
-- public/robots.txt --
robots
-- public/docs/index.html --
docs
-- public/.env --
hunter2
-- src/main.js --
import App from './App.vue'
import { word } from './word'
console.log(App, word, import.meta.glob('./pages/*.js', { eager: true }), process.env.NODE_ENV)
-- src/word.js --
export const word = 'word0'
-- src/pages/a.js --
-- src/App.vue --
<template><p>text0</p></template>
<script>export default { data: () => ({ n: 'script0' }) }</script>
<style scoped>p { content: "style0" }</style>
`

func runSmallApp(t *testing.T, settings string) *running {
	t.Helper()
	p := testkit.NewProject(t, testkit.Txtar(smallApp))
	p.Write("esvue.json", settings)
	return runServer(t, p)
}

func TestServerRoutes(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{"publicPath": "https://cdn.example/admin/"}`)
	const page = `<div id="app">`
	script := r.server.Entry().Scripts[1]
	for _, test := range []struct {
		path, accept string
		status       int
		want         string
	}{
		{"/admin/", "", 200, page},
		{"/", "", 200, page},
		{"/admin/index.html", "", 200, page},
		{"/admin/users/7", "*/*", 200, page},
		{"/admin/users/j.doe", "text/html,*/*", 200, page},
		{"/admin/users/7", "application/json", 404, ""},
		{"/admin/missing.png", "image/*,*/*", 404, ""},
		{"/admin/assets/old-12345678.js", "*/*", 404, ""},
		{"/elsewhere", "text/html", 404, ""},
		{"/admin/robots.txt", "", 200, "robots"},
		{"/admin/docs/", "text/html", 200, "docs"},
		{script, "", 200, `"development"`},
		{script + ".map", "", 200, `src/App.vue"`},
	} {
		if status, body := r.get(test.path, "Accept", test.accept); status != test.status || !strings.Contains(body, test.want) {
			t.Errorf("%s as %q: got %d %.200q, want %d %q", test.path, test.accept, status, body, test.status, test.want)
		}
	}
	if _, err := os.Stat(r.Path("dist")); err == nil {
		t.Error("the server wrote to the disk")
	}
}

func TestServerKeepsOtherFilesToItself(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{`{}`, `{"publicDir": ""}`} {
		r := runSmallApp(t, settings)
		if runtime.GOOS != "windows" {
			r.check(os.Symlink("../.env", r.Path("public/link.txt")))
			r.check(os.Symlink("..", r.Path("public/up")))
		}
		for path := range strings.FieldsSeq(`/.env /public/.env /notes.txt /../notes.txt /%2e%2e/notes.txt /..%2fnotes.txt /..%5cnotes.txt
			/docs/../../notes.txt //notes.txt /link.txt /up/notes.txt /assets/../../.env /src/main.js /package.json /` + r.Path("notes.txt")) {
			if status, body := r.get(path); status != http.StatusNotFound {
				t.Errorf("%s with %s: got %d %q", path, settings, status, body)
			}
		}
		if strings.Contains(r.load(), "hunter2") {
			t.Error("the bundle holds a secret")
		}
	}
}

func TestServerRefusesOtherSites(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{"devServer": {"allowedHosts": [".team.test"]}}`)
	for headers, want := range map[string]int{
		"Host localhost:8080":        200,
		"Host app.localhost":         200,
		"Host [::1]:8080":            200,
		"Host My.Team.test":          200,
		"Host team.test":             200,
		"Host myteam.test":           403,
		"Host other.test":            403,
		"Host localhost.other.test":  403,
		"Host 192.0.2.1":             403,
		"Origin " + r.url:            200,
		"Origin https://a.team.test": 200,
		"Origin http://other.test":   403,
		"Origin http://localhost:1":  403,
		"Origin null":                403,
		"Sec-Fetch-Site cross-site":  403,
		"Sec-Fetch-Site cross-site Sec-Fetch-Mode navigate": 200,
	} {
		if status, _ := r.get("/robots.txt", strings.Fields(headers)...); status != want {
			t.Errorf("%s: got %d, want %d", headers, status, want)
		}
	}
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://other.test"}}}
	if _, response, err := websocket.Dial(t.Context(), r.url+"/assets/@esvue/socket", options); err == nil || response.StatusCode != http.StatusForbidden { //nolint:bodyclose // Dial closes it
		t.Errorf("another site's socket: %v", err)
	}
}

func TestServerListensOnLoopback(t *testing.T) {
	t.Parallel()
	listener, url, err := runSmallApp(t, `{"devServer": {"port": 0}}`).server.Listen()
	if err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") || url != "http://"+listener.Addr().String()+"/" {
		t.Fatal(url, err)
	}
	defer listener.Close()
	port := strings.Trim(strings.TrimPrefix(url, "http://127.0.0.1"), ":/")
	if _, _, err := runSmallApp(t, `{"devServer": {"port": `+port+`}}`).server.Listen(); err == nil || !strings.Contains(err.Error(), "port "+port) {
		t.Errorf("a taken port gave %v", err)
	}
}

func TestServerProxy(t *testing.T) {
	t.Parallel()
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") == "" {
			fmt.Fprintf(w, "%s|%s|%s|%s", r.Host, r.RequestURI, r.Header.Get("Origin"), r.Header.Get("X-Key"))
		} else if socket, err := websocket.Accept(w, r, nil); err == nil {
			_, data, _ := socket.Read(r.Context())
			_ = socket.Write(r.Context(), websocket.MessageText, append(data, r.URL.Path...))
			_ = socket.CloseNow()
		}
	}))
	defer backend.Close()
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	r := runSmallApp(t, fmt.Sprintf(`{"devServer": {"proxy": {
		"/api": %q,
		"/api/old": {"target": "%[1]s/base", "pathRewrite": {"^/api/old": ""}, "headers": {"X-Key": "k"}},
		"^/v\\d+/": {"target": %[1]q, "changeOrigin": false, "pathRewrite": {"^/v(\\d+)": "/$1st"}},
		"/broken": %q
	}}}`, backend.URL, broken.URL))
	there, here := backend.Listener.Addr().String(), strings.TrimPrefix(r.url, "http://")
	for path, want := range map[string]string{
		"/api/a%2Fb?q=1;2": there + "|/api/a%2Fb?q=1;2|" + backend.URL + "|",
		"/api/old/users":   there + "|/base/users|" + backend.URL + "|k",
		"/v1/x":            here + "|/1st/x|" + r.url + "|",
		"/robots.txt":      "robots\n",
	} {
		if _, got := r.get(path, "Origin", r.url); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if status, body := r.get("/broken"); status != http.StatusBadGateway || !strings.Contains(body, "/broken") {
		t.Errorf("got %d %q", status, body)
	}
	if status, _ := r.get("/api", "Origin", "http://other.test"); status != http.StatusForbidden {
		t.Errorf("another site got %d", status)
	}

	socket, _, err := websocket.Dial(t.Context(), r.url+"/api/old/chat", nil) //nolint:bodyclose // Dial closes it
	r.check(err)
	r.check(socket.Write(t.Context(), websocket.MessageText, []byte("hello ")))
	if _, got, err := socket.Read(t.Context()); string(got) != "hello /base/chat" {
		t.Errorf("got %q, %v", got, err)
	}
	_ = socket.CloseNow()
}

func TestServerRefusesBadSettings(t *testing.T) {
	t.Parallel()
	for proxy, want := range map[string]string{
		`{"api": "http://localhost"}`:                      "must start with /",
		`{"/api": "localhost:3000"}`:                       "must be a URL",
		`{"^(": "http://localhost"}`:                       "missing closing )",
		`{"/api": {"target": "http://localhost", "x": 1}}`: `esvue.json:1:`,
	} {
		p := testkit.NewProject(t, testkit.Files{"esvue.json": `{"devServer": {"proxy": ` + proxy + `}}`})
		if _, err := app.NewServer(app.Options{Dir: p.Dir}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", proxy, err, want)
		}
	}
}

func TestRequestsAreNeverStale(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	expect := func(want string) {
		t.Helper()
		if got := r.load(); !strings.Contains(got, want) {
			t.Fatalf("the page lacks %s:\n%.2000s", want, got)
		}
	}
	for i := range 8 {
		for name, stem := range map[string]string{"src/App.vue": []string{"text", "script", "style"}[i%3], "src/word.js": "word"} {
			next := fmt.Sprintf("%s%d", stem, i+1)
			r.Write(name, regexp.MustCompile(stem+`\d+`).ReplaceAllString(r.Read(name), next))
			expect(next)
		}
	}
	r.Write("src/pages/b.js", "console.log('new page')")
	expect("new page")
	r.check(os.Remove(r.Path("src/word.js")))
	if status, body := r.get("/"); status != http.StatusInternalServerError || !strings.Contains(body, "src/main.js:2:") {
		t.Errorf("got %d %s", status, body)
	}
	r.Write("src/word/index.js", "export const word = 'in a folder'")
	expect("in a folder")
	r.edit("src/word/index.js", "in a folder", "watched there")
	expect("watched there")
	r.Write("esvue.json", `{"titel": "x"}`)
	expect("unknown key")
	r.Write("esvue.json", `{"title": "Named"}`)
	expect("<title>Named")

	// A switch of branch replaces folders.
	r.check(os.Rename(r.Path("src"), r.Path("old")))
	r.Write("src/main.js", "console.log('other branch')")
	expect("other branch")
	r.check(os.RemoveAll(r.Path("src")))
	r.check(os.Rename(r.Path("old"), r.Path("src")))
	expect("watched there")
	r.edit("src/word/index.js", "watched there", "still watched")
	expect("still watched")
}

func TestSavesAsEditorsMakeThem(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	next, path := r.listen(), r.Path("src/App.vue")
	original := r.Read("src/App.vue")
	inParts := func(cut func(string) int) func(string) {
		return func(content string) {
			file, err := os.Create(path)
			r.check(err)
			defer file.Close()
			for _, part := range []string{content[:cut(content)], content[cut(content):]} {
				_, err = file.WriteString(part)
				r.check(err)
				time.Sleep(40 * time.Millisecond)
			}
		}
	}
	for name, save := range map[string]func(content string){
		"truncate, then write": inParts(func(string) int { return 0 }),
		"a block at a time":    inParts(func(content string) int { return strings.Index(content, "<script>") }),
		"rename over": func(content string) {
			r.Write("src/App.vue.tmp", content)
			r.check(os.Rename(path+".tmp", path))
		},
		"back up, then write": func(content string) {
			r.check(os.Rename(path, path+"~"))
			time.Sleep(40 * time.Millisecond)
			r.Write("src/App.vue", content)
			r.check(os.Remove(path + "~"))
		},
		"a burst": func(content string) {
			for range 20 {
				r.Write("src/App.vue", content)
			}
		},
	} {
		save(strings.Replace(original, "text0", name, 1))
		if n, text := next(); len(n.Components) != 1 || !strings.Contains(text, name) || !strings.Contains(text, `"recreate":false`) {
			t.Fatalf("%s: the page got %s", name, text)
		}
		r.server.Entry()
	}

	// None of this concerns a page, so the next that it hears of is the style.
	r.Write("src/word.js", r.Read("src/word.js"))
	r.Write("src/unused.js", "1")
	r.Write("server.log", "1")
	r.server.Entry()
	r.edit("src/App.vue", "style0", "style1")
	if n, text := next(); len(n.Sheets) != 1 || len(n.Components) > 0 {
		t.Errorf("the page got %s", text)
	}
	r.edit("public/robots.txt", "robots", "changed")
	if n, text := next(); !n.Reload {
		t.Errorf("the page got %s", text)
	}
}

func TestAnImportThatOthersHaveNeedsNoBuild(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	next := r.listen()
	// A build would fail on the first of these files, so only a preview can send the second.
	r.edit("src/main.js", "console.log(", "console.log((")
	next()
	r.edit("src/App.vue", "<script>", "<script>import { word } from './word';")
	if n, text := next(); len(n.Components) != 1 {
		t.Errorf("the page got %s", text)
	}
}

func TestAnImportThatFailsIsNeverPreviewed(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	next := r.listen()
	for _, edit := range [][2]string{{"<script>", "<script>import { wrod } from './word'; console.log(wrod);"}, {"text0", "text1"}} {
		r.edit("src/App.vue", edit[0], edit[1])
		if n, text := next(); len(n.Components) > 0 || len(n.Errors) == 0 {
			t.Errorf("the page got %s", text)
		}
	}
}

func TestEditsOfFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const name = "src/Мой 'app' 100%.vue"
	p := testkit.NewProject(t, testkit.Txtar(smallApp))
	p.Write(name, "\ufeff"+strings.ReplaceAll(p.Read("src/App.vue"), "\n", "\r\n"))
	p.Write("src/main.js", `import App from "./`+name[len("src/"):]+`"; console.log(App)`)
	r := runServer(t, p)
	next := r.listen()
	for _, stem := range []string{"text", "style", "script"} {
		r.edit(name, stem+"0", stem+"1")
		if n, text := next(); len(n.Sheets)+len(n.Components) != 1 || !strings.Contains(text, stem+"1") {
			t.Errorf("the page got %s", text)
		}
	}
}

func TestUpdatesHaveSourceMaps(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	next := r.listen()
	for _, lang := range []string{"js", "ts"} {
		content := "<template><p>text0</p></template>\n<script lang=\"" + lang + "\">\nexport default { data: () => ({ n: marker }) }</script><style scoped>p {}</style>"
		r.Write("src/App.vue", content)
		n, _ := next()
		var update struct {
			Parts map[string]struct{ Code string }
		}
		r.check(json.Unmarshal(n.Components[0], &update))
		code, encoded, _ := strings.Cut(slices.Collect(maps.Values(update.Parts))[0].Code, "//# sourceMappingURL=data:application/json;base64,")
		sourceMap, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		r.check(err)
		got, want := testkit.Origin(t, code, string(sourceMap), "marker"), testkit.Find(t, "src/App.vue", content, "marker")
		got.File = strings.TrimPrefix(got.File, "/")
		if got != want || !strings.Contains(string(sourceMap), "text0") {
			t.Errorf("got %v, want %v, from %s", got, want, sourceMap)
		}
	}
}

func TestProductionHoldsNoHotCode(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"production", "development"} {
		result := build(t, app.Options{Dir: testkit.NewProject(t, testkit.Txtar(smallApp)).Dir, Mode: mode})
		if found := regexp.MustCompile(`__esvue_|@esvue|WebSocket|__hot|@media esvue`).FindString(joined(result, "")); found != "" {
			t.Errorf("a %s build holds %s", mode, found)
		}
	}
}

// It is not parallel, since it measures the whole process.
func TestResourcesStayFlat(t *testing.T) {
	type usage struct{ heap, goroutines, files int }
	measure := func() usage {
		time.Sleep(400 * time.Millisecond) // esbuild keeps a goroutine for a while after each build
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		files, _ := os.ReadDir("/dev/fd") // Windows has none
		return usage{int(stats.HeapAlloc), runtime.NumGoroutine(), len(files)}
	}
	before := measure()
	r := runSmallApp(t, `{}`)
	next := r.listen()
	padding := strings.Repeat("padding ", 1000) // a kept copy of each version would be 8 MB
	content := r.Read("src/App.vue") + "<!-- " + padding + " -->"
	edit := func(from, to int) usage {
		for i := from; i < to; i++ {
			stem := []string{"text", "script", "style"}[i%3]
			content = regexp.MustCompile(stem+`\d+`).ReplaceAllString(content, fmt.Sprint(stem, i+1))
			r.Write("src/App.vue", content)
			if n, text := next(); n.Reload || !strings.Contains(text, fmt.Sprint(stem, i+1)) {
				t.Fatalf("edit %d: the page got %s", i, text)
			}
			if i%20 == 19 {
				r.server.Entry()
			}
		}
		return measure()
	}
	early, late := edit(0, 100), edit(100, 1100)
	t.Logf("after 100 edits: %+v; after 1,000 more: %+v", early, late)
	if late.heap > early.heap+512<<10 || late.goroutines > early.goroutines+2 || late.files > early.files {
		t.Error("the server leaks")
	}
	r.server.Close()
	// The listener and the page's end of the socket are still open.
	if closed := measure(); closed.goroutines > before.goroutines+4 || closed.files > before.files+2 {
		t.Errorf("before: %+v; after Close: %+v", before, closed)
	}
}
