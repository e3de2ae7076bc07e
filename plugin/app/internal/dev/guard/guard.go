// Package guard decides what a development server may answer. It holds a project's source,
// and any site that its user visits can send it requests.
package guard

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/web"
)

// Check returns why a request is refused, or nil. Besides this machine's own names, it accepts
// allowedHosts, where ".example.com" covers that domain and those below it.
func Check(r *http.Request, allowedHosts []string) error {
	isListed := func(name string) bool {
		return slices.ContainsFunc(allowedHosts, func(allowed string) bool {
			allowed = strings.ToLower(allowed)
			return name == allowed || strings.HasPrefix(allowed, ".") && strings.HasSuffix("."+name, allowed)
		})
	}
	const advice = "to allow it, add it to devServer.allowedHosts in esvue.json"
	// Another name may be a stranger's, made to resolve to this machine.
	if host := hostname(r.Host); !isOwn(host, r) && !isListed(host) {
		return fmt.Errorf("the host %q is not known here: %s", host, advice)
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		parsed, err := url.Parse(origin)
		if err != nil || !strings.EqualFold(parsed.Host, r.Host) && !isListed(hostname(parsed.Host)) {
			return fmt.Errorf("the origin %q is another site: %s", origin, advice)
		}
		return nil
	}
	// A script tag sends no origin, and lets its page read the code that it loads.
	if r.Header.Get("Sec-Fetch-Site") == "cross-site" && r.Header.Get("Sec-Fetch-Mode") != "navigate" {
		if referrer, err := url.Parse(r.Referer()); err != nil || !isListed(hostname(referrer.Host)) {
			return fmt.Errorf("the request comes from another site: %s", advice)
		}
	}
	return nil
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// isOwn reports whether a name can only mean this machine.
func isOwn(name string, r *http.Request) bool {
	address, err := netip.ParseAddr(name)
	if err != nil {
		return name == "localhost" || strings.HasSuffix(name, ".localhost")
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address
}

// Open opens a regular file that is in dir, also once links are followed, and is not hidden.
func Open(dir, name string) (*os.File, error) {
	if web.IsHidden(name) || !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return root.Open(name)
}
