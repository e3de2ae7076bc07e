package app

import (
	"encoding/json"
	"html/template"
	"net"
	"net/http"

	"github.com/esvue/esvue/plugin/app/internal/dev"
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
	// In a Vue CLI project every key is a regular expression. The key "*" takes all requests that
	// are neither for a file of the application nor for a page.
	Proxy map[string]ProxyRule `json:"proxy"`
	// Backend is a running server that renders the pages. It gets every request that is not for
	// a file of the application, and its pages are changed to load the application from this server.
	Backend ProxyRule `json:"backend"`
}

// A ProxyRule says where requests go. In JSON, a string is a rule with just a target.
// A nil option has the default of the tool that built the project, which docs/dev-server.md lists.
type ProxyRule struct {
	// Target is the server's URL. A request's path is added to its own.
	Target string `json:"target"`
	// PathRewrite maps regular expressions to what replaces them in the path and query, where $1 is a group.
	// Only the longest one that matches applies.
	PathRewrite map[string]string `json:"pathRewrite"`
	// Headers are set on each request.
	Headers map[string]string `json:"headers"`
	// ChangeOrigin sends the target's name in Host.
	ChangeOrigin *bool `json:"changeOrigin"`
	// RewriteWSOrigin sends the target's name in the Origin of a WebSocket.
	RewriteWSOrigin bool `json:"rewriteWsOrigin"`
	// WS passes WebSockets on. The default is true.
	WS *bool `json:"ws"`
	// Secure checks the target's certificate.
	Secure *bool `json:"secure"`
	// XFwd adds the headers X-Forwarded-For, -Host, -Port and -Proto.
	XFwd *bool `json:"xfwd"`
	// CookieDomainRewrite replaces the domain of the cookies that the target sets. "" removes it.
	CookieDomainRewrite *string `json:"cookieDomainRewrite"`

	isShort bool // it was written as a string, for which Vite has other defaults
}

// UnmarshalJSON reads an object or a string.
func (r *ProxyRule) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		r.isShort = true
		return json.Unmarshal(data, &r.Target)
	}
	type fields ProxyRule
	return json.Unmarshal(data, (*fields)(r))
}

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
	if err != nil {
		project.Watch.Close()
		return nil, err
	}
	return &Server{dev.New(project, func() *dev.Project {
		project, _ := loadForServer(options, report) // its builds report the error
		return project
	})}, nil
}

// Close disconnects the pages, and stops watching and building.
func (s *Server) Close() { s.server.Close() }

// Listen listens where the settings say, and returns the application's URL as well.
// A program with a listener of its own has no need of it.
func (s *Server) Listen() (listener net.Listener, url string, err error) { return s.server.Listen() }

// Tags returns the HTML that loads an entry, for a program that renders its own pages. The name ""
// is the default entry's. Each tag carries the nonce, unless it is empty.
//
// Call it for each page: it waits for a build of the files as they are now. If that fails, the
// tags show the errors in the page, and reload it when they have been fixed.
func (s *Server) Tags(entry, nonce string) (template.HTML, error) {
	found, err := s.server.Entry(entry)
	return found.Tags(nonce), err
}

// Page returns one of the application's pages with its tags, for a program that runs it as a template.
// The name is its path in the output folder, or "" for the default page. Call it for each request, as with Tags.
// If the build fails, it returns a page that shows the errors.
func (s *Server) Page(name string) (string, error) { return s.server.Page(name) }

// Entry is like Tags for the default entry, but returns the URLs.
func (s *Server) Entry() Entry {
	entry, _ := s.server.Entry("") // a closed server has nothing to load
	return Entry{Scripts: entry.Scripts, Styles: entry.Styles}
}

// ServeHTTP serves the bundle, the proxy, the public files and, for any other page, the application's.
// It expects the whole path, which starts with the public path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.server.ServeHTTP(w, r) }
