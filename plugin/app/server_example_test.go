package app_test

import (
	"fmt"
	"html/template"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/app"
)

// A back end mounts the server beside its API, and renders its own HTML.
func ExampleServer() {
	dir, _ := os.MkdirTemp("", "frontend")
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, "main.js"), []byte("document.title = 'Hello'"), 0o666)

	server, err := app.NewServer(app.Options{Dir: dir, Configure: func(s *app.Settings) {
		s.Entry, s.PublicPath, s.NoPage = "main.js", "/static/", true
	}}, nil)
	if err != nil {
		log.Print(err)
		return
	}
	defer server.Close()

	page := template.Must(template.New("").Parse(`<!DOCTYPE html><head>{{.}}</head><div id="app"></div>`))
	mux := http.NewServeMux()
	mux.Handle("/static/", server)
	mux.HandleFunc("/api/time", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("noon")) })
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, server.Entry().Tags()) })

	// A real program would call http.ListenAndServe("127.0.0.1:8080", mux).
	get := func(path string) string {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
		return response.Body.String()
	}
	script := server.Entry().Scripts[1] // the first is the client for hot reload
	fmt.Println(strings.Contains(get("/"), script), strings.Contains(get(script), "Hello"), get("/api/time"))
	// Output: true true noon
}
