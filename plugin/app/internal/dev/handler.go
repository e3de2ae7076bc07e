package dev

import (
	"bytes"
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/dev/guard"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

const socketName = "socket"

// ServeHTTP serves the bundle, the proxy, the public files and, for any other page, the application's.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	routes := s.routes.Load()
	if err := guard.Check(r, routes.AllowedHosts); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	name, isOurs := strings.CutPrefix(r.URL.Path, routes.PublicPath)
	isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
	content, isOutput := s.output(name)
	proxied := routes.proxyFor(r)
	switch {
	case isOurs && name == routes.own(socketName):
		s.hub.ServeHTTP(w, r)
	case isOurs && isRead && isOutput:
		serveOutput(w, r, name, content)
	case proxied != nil:
		proxied.ServeHTTP(w, r)
	case routes.Backend != nil && (!isRead || !routes.isPublic(r.URL.Path)):
		s.serveBackend(w, r, routes)
	case isOurs && isRead && !web.IsHidden(name):
		s.serveFile(w, r, routes, name)
	case isRead && (r.URL.Path == "/" || r.URL.Path+"/" == routes.PublicPath):
		http.Redirect(w, r, routes.PublicPath, http.StatusFound)
	default:
		http.NotFound(w, r)
	}
}

// proxyFor returns the handler that passes a request on to another server, or nil.
func (routes *Routes) proxyFor(r *http.Request) http.Handler {
	handler := routes.Proxy.Find(r)
	yields := routes.PublicBeforeProxy
	acceptsHTML := strings.Contains(cmp.Or(r.Header.Get("Accept"), "text/html"), "text/html")
	isForPage := r.Method == http.MethodGet && acceptsHTML && r.Header.Get("Upgrade") == ""
	if handler == nil && !isForPage {
		handler = routes.Proxy.Fallback(nil)
		yields = true
	}
	if handler != nil && yields && routes.isPublic(r.URL.Path) {
		return nil
	}
	return handler
}

func (routes *Routes) isPublic(urlPath string) bool {
	name, ok := strings.CutPrefix(urlPath, routes.PublicPath+routes.PublicPrefix)
	if !ok {
		return false
	}
	file, err := guard.Open(routes.PublicDir, name)
	return err == nil && file.Close() == nil
}

func serveOutput(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	setHeaders(w, name)
	if extension := path.Ext(name); extension != ".js" && extension != ".css" {
		w.Header().Set("Etag", `"`+output.Hash(content)+`"`) // so that new styles find their fonts at hand
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func setHeaders(w http.ResponseWriter, name string) {
	if kind := web.ContentType(name); kind != "" {
		w.Header().Set("Content-Type", kind)
	}
	w.Header().Set("Cache-Control", "no-cache")
}

// serveFile serves a public file, or else a page.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, routes *Routes, name string) {
	isPage := slices.Contains(routes.Pages, name) || slices.Contains(routes.Pages, name+"index.html") || name == "" && len(routes.Pages) > 0
	if public, ok := strings.CutPrefix(name, routes.PublicPrefix); ok && !isPage {
		if strings.HasSuffix(name, "/") {
			public += "index.html"
		}
		if file, err := guard.Open(routes.PublicDir, public); err == nil {
			defer file.Close()
			setHeaders(w, public)
			// With no date, as that of HTTP cannot tell two saves in one second apart.
			http.ServeContent(w, r, public, time.Time{}, file)
			return
		}
	}
	if slices.Contains(routes.Pages, name) {
		s.servePage(w, name)
	} else if isPage || len(routes.Pages) > 0 && web.WantsPage(r) {
		s.servePage(w, web.PageFor(name, routes.Pages, routes.Pages[0]))
	} else {
		http.NotFound(w, r)
	}
}

func (s *Server) servePage(w http.ResponseWriter, name string) {
	build, err := s.current()
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	if build.failed() {
		w.WriteHeader(http.StatusInternalServerError)
	}
	page, _ := build.page(name) // the routes name it
	w.Write([]byte(page))
}
