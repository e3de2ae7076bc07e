package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/dev/guard"
	"github.com/esvue/esvue/plugin/app/internal/dev/live"
	"github.com/esvue/esvue/plugin/app/internal/dev/proxy"
	"github.com/esvue/esvue/plugin/app/internal/output"
)

// DevServer holds the settings of the development server.
type DevServer struct {
	// Host is the address to listen on. The default is 127.0.0.1, which only this machine can reach.
	Host string `json:"host"`
	// Port is the port to listen on. The default is 8080, and 0 picks a free one.
	Port *int `json:"port"`
	// AllowedHosts are the names to accept in Host and Origin, besides this machine's own.
	// ".example.com" covers that domain and those below it.
	AllowedHosts []string `json:"allowedHosts"`
	// Proxy maps the start of a path, or a regular expression that starts with "^", to another server.
	Proxy map[string]ProxyRule `json:"proxy"`
}

// A ProxyRule has a Target URL, and optionally PathRewrite, Headers, ChangeOrigin, WS and Secure,
// as docs/dev-server.md describes.
type ProxyRule = proxy.Rule

// A Server is a development server. It serves an application from memory, and updates the pages
// that show it as its files change.
type Server struct {
	hub    *live.Hub
	routes atomic.Pointer[routes]
	builds atomic.Pointer[[]*served] // those that pages may still load from, the newest last

	requests chan chan *served // for a build that has every change so far
	stop     func()
	stopped  chan struct{}
}

// routes is what the settings say about requests.
type routes struct {
	DevServer
	publicPath string // starts and ends with a slash
	assetsDir  string
	publicDir  string // absolute
	publicIn   string // the folder of its files in URLs, with a slash at the end; or empty
	hasPage    bool
	pageName   string
	proxy      proxy.Table
}

// NewServer loads a project and starts to build it, by default in development mode.
// It calls report, if that is not nil, after each build; report must not use the server.
// An error in the settings is an *Error. The server must be closed.
func NewServer(options Options, report func(Report)) (*Server, error) {
	stopping := make(chan struct{})
	s := &Server{
		hub: live.NewHub(), requests: make(chan chan *served),
		stop: sync.OnceFunc(func() { close(stopping) }), stopped: make(chan struct{}),
	}
	s.builds.Store(new([]*served))
	d, err := newSupervisor(s, options, report)
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(s.stopped)
		d.run(stopping)
	}()
	return s, nil
}

// Close disconnects the pages, and stops watching and building.
func (s *Server) Close() {
	s.stop()
	<-s.stopped
	s.hub.Close()
}

// Listen listens where the settings say, and returns the application's URL as well.
// A program with a listener of its own has no need of it.
func (s *Server) Listen() (listener net.Listener, url string, err error) {
	r := s.routes.Load()
	host, port := cmp.Or(r.Host, "127.0.0.1"), *cmp.Or(r.Port, new(8080))
	if listener, err = net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port))); err != nil {
		if failed, ok := errors.AsType[*net.OpError](err); ok {
			err = failed.Err
		}
		return nil, "", fmt.Errorf("cannot listen on port %d of %s: %w", port, host, err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return listener, "http://" + address.String() + r.publicPath, nil
}

// Entry returns what a page must load, for a program that renders its own HTML. Call it for each
// page: it waits for a build of the files as they are now. If that fails, the entry shows the
// errors in the page, and reloads it when they have been fixed.
func (s *Server) Entry() Entry { return s.current().entry }

func (s *Server) current() *served {
	answer := make(chan *served, 1)
	select {
	case s.requests <- answer:
		select {
		case build := <-answer:
			return build
		case <-s.stopped:
		}
	case <-s.stopped:
	}
	return &served{status: http.StatusServiceUnavailable}
}

// ServeHTTP serves the bundle, the proxy, the public files and, for any other page, the application's.
// It expects the whole path, which starts with the public path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	routes := s.routes.Load()
	if err := guard.Check(r, routes.AllowedHosts); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	name, isOurs := strings.CutPrefix(r.URL.Path, routes.publicPath)
	isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
	if isOurs && name == routes.own(socketName) {
		s.hub.ServeHTTP(w, r)
		return
	}
	if content, ok := s.output(name); ok && isOurs && isRead {
		serveOutput(w, r, name, content)
		return
	}
	switch target := routes.proxy.Find(r); {
	case target != nil:
		target.ServeHTTP(w, r)
	case !isRead:
		http.NotFound(w, r)
	case isOurs:
		s.serveFile(w, r, routes, name)
	case r.URL.Path == "/" || r.URL.Path+"/" == routes.publicPath:
		http.Redirect(w, r, routes.publicPath, http.StatusFound)
	default:
		http.NotFound(w, r)
	}
}

const socketName = "socket"

// own returns the path of one of the server's own resources.
func (r *routes) own(name string) string { return path.Join(r.assetsDir, "@esvue", name) }

// output looks in older builds too. Names are hashed, so none is ever stale.
func (s *Server) output(name string) ([]byte, bool) {
	for _, build := range slices.Backward(*s.builds.Load()) {
		if content, ok := build.files[name]; ok {
			return content, true
		}
	}
	return nil, false
}

func serveOutput(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	setHeaders(w, name)
	if extension := path.Ext(name); extension != ".js" && extension != ".css" {
		w.Header().Set("Etag", `"`+output.Hash(content)+`"`) // so that new styles find their fonts at hand
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func setHeaders(w http.ResponseWriter, name string) {
	// The system's table may be wrong about these, as it often is on Windows.
	known := map[string]string{".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".map": "application/json"}
	if kind, ok := known[path.Ext(name)]; ok {
		w.Header().Set("Content-Type", mime.FormatMediaType(kind, map[string]string{"charset": "utf-8"}))
	}
	w.Header().Set("Cache-Control", "no-cache")
}

// serveFile serves a public file, or else the page.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, routes *routes, name string) {
	if guard.IsHidden(name) {
		http.NotFound(w, r)
		return
	}
	isPage := routes.hasPage && (name == "" || name == routes.pageName)
	if public, ok := strings.CutPrefix(name, routes.publicIn); ok && !isPage {
		if strings.HasSuffix(name, "/") {
			public += "index.html"
		}
		if file, err := guard.Open(routes.publicDir, public); err == nil {
			defer file.Close()
			setHeaders(w, public)
			// With no date, as that of HTTP cannot tell two saves in one second apart.
			http.ServeContent(w, r, public, time.Time{}, file)
			return
		}
	}
	accept := cmp.Or(r.Header.Get("Accept"), "*/*")
	if !isPage && (!routes.hasPage || !strings.Contains(accept, "text/html") && (accept != "*/*" || path.Ext(name) != "")) {
		http.NotFound(w, r)
		return
	}
	build := s.current()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(build.status)
	w.Write(build.page)
}
