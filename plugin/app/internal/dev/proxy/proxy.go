// Package proxy passes some of a development server's requests on to other servers.
package proxy

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dlclark/regexp2"
)

// FallbackKey is the key of the rule for requests that nothing else answers.
const FallbackKey = "*"

// passedHeader lists the routes that a request has taken.
const passedHeader = "X-Esvue-Proxy"

// A Rule says where requests go.
type Rule struct {
	// Its key is the start of a path, or a regular expression if it starts with "^", unless one of these says otherwise.
	KeyIsPattern, KeyMayBeGlob bool

	Target       string            // a request's path is added to this URL's own
	PathRewrite  map[string]string // the longest expression that matches the path and query is replaced
	Headers      map[string]string
	CookieDomain *string // replaces the domain of the target's cookies; "" removes it

	// These send the target's name in Host, in Origin, and in the Origin of a WebSocket.
	ChangeHost, ChangeOrigin, ChangeSocketOrigin bool

	NoSockets bool
	Insecure  bool // accepts any certificate
	Forwarded bool // adds the X-Forwarded headers
}

// A Table holds rules in the order in which they are tried.
type Table []*route

type route struct {
	Rule
	key       string
	id        string // in passedHeader
	matches   func(*url.URL) bool
	target    *url.URL
	rewrites  []rewrite
	transport *http.Transport
	edit      func(*http.Response) error // may be nil
}

type rewrite struct {
	pattern     *regexp2.Regexp
	replacement string
}

// New returns the table for rules. Longer keys are tried first.
func New(rules map[string]Rule) (Table, error) {
	var table Table
	for _, key := range longestFirst(rules) {
		r, err := newRoute(key, rules[key])
		if err != nil {
			return nil, fmt.Errorf("devServer.proxy[%q]: %w", key, err)
		}
		table = append(table, r)
	}
	return table, nil
}

func longestFirst[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
}

var schemes = map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}

func newRoute(key string, rule Rule) (*route, error) {
	matches, err := matcher(key, rule)
	if err != nil {
		return nil, err
	}
	target, err := url.Parse(rule.Target)
	if err != nil || schemes[target.Scheme] == "" || target.Host == "" {
		return nil, fmt.Errorf("the target must be a URL such as http://localhost:3000, but is %q", rule.Target)
	}
	target.Scheme = schemes[target.Scheme]
	r := &route{Rule: rule, key: key, id: rand.Text()[:8], matches: matches, target: target, transport: &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: rule.Insecure}, DisableCompression: true, MaxIdleConnsPerHost: 8,
	}}
	for _, from := range longestFirst(rule.PathRewrite) {
		pattern, err := compile(from)
		if err != nil {
			return nil, err
		}
		r.rewrites = append(r.rewrites, rewrite{pattern, rule.PathRewrite[from]})
	}
	return r, nil
}

// compile accepts Go's syntax, and what JavaScript's has beyond it, such as lookaheads.
func compile(pattern string) (*regexp2.Regexp, error) { return regexp2.Compile(pattern, regexp2.RE2) }

func isMatch(pattern *regexp2.Regexp, text string) bool {
	ok, _ := pattern.MatchString(text) // it fails only on a timeout, and has none
	return ok
}

func matcher(key string, rule Rule) (func(*url.URL) bool, error) {
	switch {
	case key == FallbackKey:
		return func(*url.URL) bool { return false }, nil
	case rule.KeyIsPattern:
		pattern, err := compile(key)
		return func(u *url.URL) bool { return isMatch(pattern, u.EscapedPath()) }, err
	case strings.HasPrefix(key, "^"):
		pattern, err := compile(key)
		return func(u *url.URL) bool { return isMatch(pattern, u.RequestURI()) }, err
	case rule.KeyMayBeGlob && strings.Contains(key, "*") && doublestar.ValidatePattern(key):
		return func(u *url.URL) bool { return doublestar.MatchUnvalidated(key, u.Path) }, nil
	case strings.HasPrefix(key, "/"):
		return func(u *url.URL) bool { return strings.HasPrefix(u.Path, key) || strings.HasPrefix(u.RequestURI(), key) }, nil
	}
	return nil, fmt.Errorf("a key must start with / or ^, as in %q", "/"+key)
}

// Find returns the handler for a request, or nil if no key matches it.
func (t Table) Find(request *http.Request) http.Handler {
	for _, r := range t {
		if r.matches(request.URL) && (!r.NoSockets || !isSocket(request)) {
			return r
		}
	}
	return nil
}

// Fallback returns the handler for FallbackKey, or nil. If edit is not nil, it may change the response.
func (t Table) Fallback(edit func(*http.Response) error) http.Handler {
	for _, r := range t {
		if r.key == FallbackKey {
			editing := *r
			editing.edit = edit
			return &editing
		}
	}
	return nil
}

// Close closes the connections that are not in use.
func (t Table) Close() {
	for _, r := range t {
		r.transport.CloseIdleConnections()
	}
}

func isSocket(request *http.Request) bool { return request.Header.Get("Upgrade") != "" }

func (r *route) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if strings.Contains(request.Header.Get(passedHeader), r.id) {
		message := fmt.Sprintf("The proxy for %s leads back to this server. Set its target, %s, to the address of your back end.", r.key, r.target.Host)
		http.Error(w, message, http.StatusLoopDetected)
		return
	}
	proxy := httputil.ReverseProxy{
		Rewrite: r.redirect, ModifyResponse: r.modify, Transport: r.transport,
		FlushInterval: -1, ErrorHandler: r.fail, ErrorLog: log.New(io.Discard, "", 0),
	}
	proxy.ServeHTTP(w, request)
}

func (r *route) redirect(p *httputil.ProxyRequest) {
	// The query goes on as it came, even where Go could not parse it.
	path, query, _ := strings.Cut(r.rewrite(p.In.URL.RequestURI()), "?")
	p.Out.URL.RawQuery = query
	if plain, err := url.PathUnescape(path); err == nil {
		p.Out.URL.Path = plain
		p.Out.URL.RawPath = path
	}
	p.SetURL(r.target)
	if !r.ChangeHost {
		p.Out.Host = p.In.Host
	}
	header := p.Out.Header
	header.Set(passedHeader, strings.TrimSpace(p.In.Header.Get(passedHeader)+" "+r.id))
	if header.Get("Origin") != "" && (r.ChangeOrigin || r.ChangeSocketOrigin && isSocket(p.In)) {
		header.Set("Origin", r.target.Scheme+"://"+r.target.Host)
	}
	r.forward(p)
	if user := r.target.User; user != nil && header.Get("Authorization") == "" {
		password, _ := user.Password()
		p.Out.SetBasicAuth(user.Username(), password)
	}
	for name, value := range r.Headers {
		header.Set(name, value)
	}
	p.Out.Host = cmp.Or(header.Get("Host"), p.Out.Host)
}

// forward passes on the headers of a proxy in front of this one, which Go drops, and adds ours if the rule says so.
func (r *route) forward(p *httputil.ProxyRequest) {
	for name, values := range p.In.Header {
		if name == "Forwarded" || strings.HasPrefix(name, "X-Forwarded-") {
			p.Out.Header[name] = values
		}
	}
	if r.Forwarded {
		p.SetXForwarded()
		p.Out.Header.Set("X-Forwarded-Port", cmp.Or((&url.URL{Host: p.In.Host}).Port(), "80"))
	}
}

func (r *route) rewrite(uri string) string {
	for _, rewrite := range r.rewrites {
		if isMatch(rewrite.pattern, uri) {
			rewritten, err := rewrite.pattern.Replace(uri, rewrite.replacement, -1, 1)
			if err == nil {
				return rewritten
			}
		}
	}
	return uri
}

func (r *route) modify(response *http.Response) error {
	if r.CookieDomain != nil {
		for i, line := range response.Header["Set-Cookie"] {
			if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Domain != "" {
				cookie.Domain = *r.CookieDomain
				response.Header["Set-Cookie"][i] = cookie.String()
			}
		}
	}
	if r.edit == nil {
		return nil
	}
	return r.edit(response)
}

func (r *route) fail(w http.ResponseWriter, _ *http.Request, err error) {
	http.Error(w, fmt.Sprintf("The proxy for %s could not reach %s: %v", r.key, r.target.Host, err), http.StatusBadGateway)
}
