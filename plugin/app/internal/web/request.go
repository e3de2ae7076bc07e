package web

import (
	"cmp"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
)

// knownTypes holds those about which the system's table may be wrong, as it often is on Windows.
var knownTypes = map[string]string{
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".map": "application/json; charset=utf-8", ".wasm": "application/wasm", ".webmanifest": "application/manifest+json",
}

// ContentType returns the media type that a file's name tells, or "".
func ContentType(name string) string {
	extension := strings.ToLower(path.Ext(name))
	return cmp.Or(knownTypes[extension], mime.TypeByExtension(extension))
}

// IsHidden reports whether a slash-separated path goes through a name such as ".env" or "..".
func IsHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != ".well-known"
	})
}

// WantsPage reports whether a request that names no file is for one of the application's routes.
// A missing script must not get the page, which would fail later and with a stranger error.
func WantsPage(r *http.Request) bool {
	accept := cmp.Or(r.Header.Get("Accept"), "*/*")
	return strings.Contains(accept, "text/html") || accept == "*/*" && path.Ext(r.URL.Path) == ""
}

// PageFor returns which of an application's pages shows a route, or "" if it has none. Both are paths
// in the output folder. admin.html and admin/index.html show all routes under admin, and fallback shows the rest.
func PageFor(route string, pages []string, fallback string) string {
	best := fallback
	longest := -1
	for _, page := range pages {
		prefix := strings.TrimSuffix(strings.TrimSuffix("/"+page, path.Ext(page)), "/index") + "/"
		if len(prefix) > longest && strings.HasPrefix("/"+route+"/", prefix) {
			best = page
			longest = len(prefix)
		}
	}
	return best
}
