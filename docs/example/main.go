// Example is a Go server with two Vue pages. docs/go-server.md walks through it.
package main

import (
	"crypto/rand"
	"embed"
	"flag"
	"html/template"
	"log"
	"net/http"

	"github.com/esvue/esvue/plugin/app"
	"github.com/esvue/esvue/plugin/app/static"
)

//go:generate go tool bundle
//go:embed all:dist
var dist embed.FS

var layout = template.Must(template.New("").Parse(`<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>{{.Name}}</title>{{.Tags}}</head>
<body><a href="/">Shop</a> <a href="/admin">Admin</a><div id="app" data-user="{{.User}}"></div></body></html>`))

func main() {
	address := flag.String("address", "127.0.0.1:8080", "where to listen")
	hot := flag.Bool("hot", false, "serve the sources in this folder, with hot reload")
	flag.Parse()

	var frontend static.Frontend
	frontend, err := static.New(dist)
	if *hot {
		frontend, err = app.NewServer(app.Options{}, nil)
	}
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/static/", frontend)
	http.Handle("GET /{$}", page(frontend, "shop"))
	http.Handle("GET /admin", page(frontend, "admin"))
	log.Fatal(http.ListenAndServe(*address, nil))
}

func page(frontend static.Frontend, entry string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		nonce := rand.Text()
		tags, err := frontend.Tags(entry, nonce)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Security-Policy", "script-src 'nonce-"+nonce+"'")
		if err := layout.Execute(w, map[string]any{"Name": entry, "Tags": tags, "User": "Ada"}); err != nil {
			log.Print(err)
		}
	}
}
