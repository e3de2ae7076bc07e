package app

import (
	"net"
	"net/http"

	"github.com/esvue/esvue/plugin/app/internal/dev"
	"github.com/esvue/esvue/plugin/app/internal/dev/proxy"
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
type Server struct{ server *dev.Server }

// NewServer loads a project and starts to build it, by default in development mode.
// It calls report, if that is not nil, after each build; report must not use the server.
// An error in the settings is an *Error. The server must be closed.
func NewServer(options Options, report func(Report)) (*Server, error) {
	if report == nil {
		report = func(Report) {}
	}
	project, err := loadForServer(options, report)
	var server *dev.Server
	if err == nil {
		server, err = dev.New(project, func() *dev.Project {
			project, _ := loadForServer(options, report) // its builds report the error
			return project
		})
	}
	if err != nil {
		project.Watch.Close()
		return nil, err
	}
	return &Server{server}, nil
}

// Close disconnects the pages, and stops watching and building.
func (s *Server) Close() { s.server.Close() }

// Listen listens where the settings say, and returns the application's URL as well.
// A program with a listener of its own has no need of it.
func (s *Server) Listen() (listener net.Listener, url string, err error) { return s.server.Listen() }

// Entry returns what a page must load, for a program that renders its own HTML. Call it for each
// page: it waits for a build of the files as they are now. If that fails, the entry shows the
// errors in the page, and reloads it when they have been fixed.
func (s *Server) Entry() Entry {
	entry, _ := s.server.Entry("") // a closed server has nothing to load
	return Entry{Scripts: entry.Scripts, Styles: entry.Styles}
}

// ServeHTTP serves the bundle, the proxy, the public files and, for any other page, the application's.
// It expects the whole path, which starts with the public path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.server.ServeHTTP(w, r) }
