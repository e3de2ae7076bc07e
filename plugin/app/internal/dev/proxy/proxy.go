// Package proxy passes some of a development server's requests on to other servers.
package proxy

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Rule says where requests go. In JSON, a string is a rule with just a target.
type Rule struct {
	// Target is the server's URL. A request's path is added to its own.
	Target string `json:"target"`
	// PathRewrite maps regular expressions to what replaces them in the path, where $1 is a group.
	// Only the longest one that matches applies.
	PathRewrite map[string]string `json:"pathRewrite"`
	// ChangeOrigin sends the target's name in Host and Origin. The default is true.
	ChangeOrigin *bool `json:"changeOrigin"`
	// WS passes WebSockets on. The default is true.
	WS *bool `json:"ws"`
	// Secure checks the target's certificate. The default is true.
	Secure *bool `json:"secure"`
	// Headers are set on each request.
	Headers map[string]string `json:"headers"`
}

// UnmarshalJSON reads an object or a string.
func (r *Rule) UnmarshalJSON(data []byte) error {
	if strings.HasPrefix(string(data), `"`) {
		return json.Unmarshal(data, &r.Target)
	}
	type fields Rule
	return json.Unmarshal(data, (*fields)(r))
}

// A Table holds rules in the order in which they are tried.
type Table []*route

type route struct {
	Rule
	key       string
	pattern   *regexp.Regexp // nil if key is a prefix
	target    *url.URL
	rewrites  []rewrite
	transport *http.Transport
}

type rewrite struct {
	pattern     *regexp.Regexp
	replacement string
}

// New returns the table for rules, whose keys are prefixes or, if they start with "^",
// regular expressions. Longer keys are tried first.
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

func newRoute(key string, rule Rule) (r *route, err error) {
	r = &route{Rule: rule, key: key}
	if strings.HasPrefix(key, "^") {
		if r.pattern, err = regexp.Compile(key); err != nil {
			return nil, err
		}
	} else if !strings.HasPrefix(key, "/") {
		return nil, fmt.Errorf("a key must start with / or ^, as in %q", "/"+key)
	}
	if r.target, err = url.Parse(rule.Target); err == nil {
		r.target.Scheme = map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}[r.target.Scheme]
	}
	if err != nil || r.target.Scheme == "" || r.target.Host == "" {
		return nil, fmt.Errorf("the target must be a URL such as http://localhost:3000, but is %q", rule.Target)
	}
	for _, from := range longestFirst(rule.PathRewrite) {
		pattern, err := regexp.Compile(from)
		if err != nil {
			return nil, err
		}
		// Unlike JavaScript, Go would read "$1st" as a group of that name.
		r.rewrites = append(r.rewrites, rewrite{pattern, regexp.MustCompile(`\$(\d+)`).ReplaceAllString(rule.PathRewrite[from], "$${$1}")})
	}
	r.transport = &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: !isOn(rule.Secure)}, DisableCompression: true, MaxIdleConnsPerHost: 8,
	}
	return r, nil
}

func isOn(setting *bool) bool { return setting == nil || *setting }

// Find returns the handler for a request, or nil if no rule covers it.
func (t Table) Find(request *http.Request) http.Handler {
	for _, r := range t {
		matches := strings.HasPrefix(request.URL.Path, r.key) || r.pattern != nil && r.pattern.MatchString(request.URL.RequestURI())
		if matches && (isOn(r.WS) || request.Header.Get("Upgrade") == "") {
			return &httputil.ReverseProxy{
				Rewrite: r.redirect, Transport: r.transport, FlushInterval: -1, ErrorHandler: r.fail, ErrorLog: log.New(io.Discard, "", 0),
			}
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

func (r *route) redirect(p *httputil.ProxyRequest) {
	path := p.In.URL.EscapedPath()
	for _, rewrite := range r.rewrites {
		if at := rewrite.pattern.FindStringSubmatchIndex(path); at != nil {
			path = path[:at[0]] + string(rewrite.pattern.ExpandString(nil, rewrite.replacement, path, at)) + path[at[1]:]
			break
		}
	}
	if plain, err := url.PathUnescape(path); err == nil {
		p.Out.URL.Path, p.Out.URL.RawPath = plain, path
	}
	p.Out.URL.RawQuery = p.In.URL.RawQuery // as it came, even where Go could not parse it
	p.SetURL(r.target)
	if !isOn(r.ChangeOrigin) {
		p.Out.Host = p.In.Host
	} else if p.In.Header.Get("Origin") != "" {
		p.Out.Header.Set("Origin", r.target.Scheme+"://"+r.target.Host)
	}
	if user := r.target.User; user != nil && p.Out.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		p.Out.SetBasicAuth(user.Username(), password)
	}
	for name, value := range r.Headers {
		if p.Out.Header.Set(name, value); strings.EqualFold(name, "Host") {
			p.Out.Host = value
		}
	}
}

func (r *route) fail(w http.ResponseWriter, _ *http.Request, err error) {
	http.Error(w, fmt.Sprintf("The proxy for %s could not reach %s: %v", r.key, r.target.Host, err), http.StatusBadGateway)
}
