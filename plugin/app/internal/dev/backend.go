package dev

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/esvue/esvue/plugin/app/internal/web"
)

// serveBackend passes a request on to the back end, and has its pages load the application from this server.
func (s *Server) serveBackend(w http.ResponseWriter, r *http.Request, routes *Routes) {
	if web.WantsPage(r) {
		// The page must come whole and as text.
		r = r.Clone(r.Context())
		for _, name := range []string{"Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
			r.Header.Del(name)
		}
	}
	routes.Backend.Fallback(func(response *http.Response) error {
		header := response.Header
		if to, err := url.Parse(header.Get("Location")); err == nil && to.Host == response.Request.URL.Host {
			to.Scheme = ""
			to.Host = r.Host
			header.Set("Location", to.String())
		}
		if !strings.HasPrefix(header.Get("Content-Type"), "text/html") || header.Get("Content-Encoding") != "" || r.Method == http.MethodHead {
			return nil
		}
		return s.adoptPage(response, routes)
	}).ServeHTTP(w, r)
}

func (s *Server) adoptPage(response *http.Response, routes *Routes) error {
	page, err := io.ReadAll(response.Body)
	_ = response.Body.Close() // it has been read
	if err != nil {
		return err
	}
	if tags := routes.findBuiltTags(page); slices.ContainsFunc(tags, func(tag builtTag) bool { return tag.entry != "" }) {
		build, err := s.current()
		if err != nil {
			return err
		}
		page = build.replaceTags(page, tags)
		response.Header.Set("Cache-Control", "no-store")
	}
	response.Body = io.NopCloser(bytes.NewReader(page))
	response.Header.Set("Content-Length", strconv.Itoa(len(page)))
	return nil
}

// A builtTag is an element of a back end's page that loads a file of an earlier build.
type builtTag struct {
	start, end int
	entry      string // set if the file is the script that starts an entry
	nonce      string
}

// replaceTags puts each entry's tags in the place of its script, and drops the other tags.
func (s *served) replaceTags(page []byte, tags []builtTag) []byte {
	var out []byte
	at := 0
	placed := map[string]bool{"": true}
	for _, tag := range tags {
		out = append(out, page[at:tag.start]...)
		at = tag.end
		if entry, err := s.entry(tag.entry); err == nil && !placed[tag.entry] {
			out = append(out, entry.Tags(tag.nonce)...)
			placed[tag.entry] = true
		}
	}
	return append(out, page[at:]...)
}

func (routes *Routes) findBuiltTags(page []byte) (tags []builtTag) {
	listed := routes.readManifest()
	tokens := html.NewTokenizer(bytes.NewReader(page))
	end := 0
	inScript := false
	for tokens.Next() != html.ErrorToken {
		start := end
		end += len(tokens.Raw())
		token := tokens.Token()
		if inScript {
			tags[len(tags)-1].end = end
			inScript = token.Type != html.EndTagToken
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		address := map[string]string{"script": attributes["src"], "link": attributes["href"]}[token.Data]
		if entry, ok := routes.recognize(address, listed); ok {
			inScript = token.Data == "script"
			if !inScript {
				entry = ""
			}
			tags = append(tags, builtTag{start: start, end: end, entry: entry, nonce: attributes["nonce"]})
		}
	}
	return tags
}

// readManifest returns how the URLs of the last build to disk end, with the entry that each starts, if any.
func (routes *Routes) readManifest() map[string]string {
	var manifest struct {
		PublicPath string
		Entries    map[string]web.Entry
	}
	content, _ := os.ReadFile(routes.Manifest)
	_ = json.Unmarshal(content, &manifest) // without one, the names of the files must tell
	suffix := func(url string) string { return "/" + strings.TrimPrefix(url, manifest.PublicPath) }
	listed := map[string]string{}
	for name, entry := range manifest.Entries {
		for _, url := range slices.Concat(entry.Scripts, entry.Styles, entry.Preloads) {
			listed[suffix(url)] = ""
		}
		if len(entry.Scripts) > 0 {
			listed[suffix(entry.Scripts[len(entry.Scripts)-1])] = name
		}
	}
	return listed
}

var builtName = regexp.MustCompile(`^(.+?)([-.][\w-]{8})?\.(?:js|css)$`)

// recognize reports whether a URL names a script or stylesheet of some build, and of which entry.
// It also knows the URLs that a back end writes for Vite's development server.
func (routes *Routes) recognize(address string, listed map[string]string) (entry string, ok bool) {
	parsed, err := url.Parse(address)
	if err != nil || address == "" || routes.isPublic(parsed.Path) {
		return "", false
	}
	file := path.Join("/", parsed.Path)
	for suffix, entry := range listed {
		if strings.HasSuffix(file, suffix) {
			return entry, true
		}
	}
	dir, name := path.Split(file)
	parts := builtName.FindStringSubmatch(name)
	isHashed := parts != nil && parts[2] != "" && strings.HasSuffix(dir, path.Join("/", routes.AssetsDir)+"/")
	for entry, source := range routes.Entries {
		hasFixedName := parsed.Host == "" && strings.HasPrefix(dir, routes.PublicPath) && (name == entry+".js" || name == entry+".css")
		if hasFixedName || isHashed && parts[1] == entry || source != "" && strings.HasSuffix(file, "/"+source) {
			return entry, true
		}
	}
	return "", isHashed || strings.HasSuffix(file, "/@vite/client")
}
