package static

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/web"
)

// ServeHTTP serves the build's files, and its page for any other request for HTML.
// It expects the whole path, which starts with the public path.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, isOurs := strings.CutPrefix(r.URL.Path, s.mount)
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, http.StatusText(http.StatusMethodNotAllowed), http.StatusMethodNotAllowed)
	case r.URL.Path+"/" == s.mount:
		redirectToFolder(w, r)
	case !isOurs || web.IsHidden(name) || strings.HasPrefix(strings.ToLower(name), manifestName):
		http.NotFound(w, r)
	case s.isFile(name):
		s.serveFile(w, r, name)
	case (name == "" || strings.HasSuffix(name, "/")) && s.isFile(name+"index.html"):
		s.serveFile(w, r, name+"index.html")
	case s.isFile(name + "/index.html"):
		redirectToFolder(w, r)
	default:
		s.serveRoute(w, r, name)
	}
}

// redirectToFolder adds a slash, without which a page's relative URLs would start from the folder above.
func redirectToFolder(w http.ResponseWriter, r *http.Request) {
	target := url.URL{Path: "./" + path.Base(r.URL.Path) + "/", RawQuery: r.URL.RawQuery}
	w.Header().Set("Location", target.String()) // left relative, for a proxy that strips a prefix
	w.WriteHeader(http.StatusFound)
}

func (s *Site) serveRoute(w http.ResponseWriter, r *http.Request, route string) {
	w.Header().Add("Vary", "Accept")
	page := web.PageFor(route, s.pages, s.fallback)
	if page == "" || !web.WantsPage(r) || isCode(route) {
		// A cache that kept this would hide a file that a deploy is about to add.
		w.Header().Set("Cache-Control", "no-store")
		http.NotFound(w, r)
		return
	}
	s.serveFile(w, r, page)
}

func isCode(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".css", ".map"}, path.Ext(name))
}

func (s *Site) isFile(name string) bool {
	info, err := fs.Stat(s.files, name)
	return err == nil && info.Mode().IsRegular()
}

func (s *Site) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	kind := web.ContentType(name)
	stored := name
	var chosen encoding
	// A type that the name does not tell is sniffed, which compressed bytes would defeat.
	if kind != "" {
		chosen = s.chooseEncoding(w, r, name)
		stored += chosen.extension
	}
	file, err := s.files.Open(stored)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	content, etag, err := s.prepare(file, stored, s.hashed[strings.TrimSuffix(name, ".map")])
	if err != nil {
		http.Error(w, "the file cannot be read", http.StatusInternalServerError)
		return
	}
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	if kind != "" {
		header.Set("Content-Type", kind)
	}
	if chosen.name != "" {
		header.Set("Content-Encoding", chosen.name)
	}
	if etag == "" {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		header.Set("Cache-Control", "no-cache")
		header.Set("Etag", etag)
	}
	http.ServeContent(w, r, name, time.Time{}, content)
}

// A version tells a file from what had its name before, in a folder that can change.
type version struct {
	name           string
	size, modified int64
}

// prepare returns an open file in the form that http.ServeContent needs and, unless its name is hashed, its ETag.
func (s *Site) prepare(file fs.File, name string, isHashed bool) (content io.ReadSeeker, etag string, err error) {
	content, canSeek := file.(io.ReadSeeker)
	if !canSeek { // as in a zip archive
		whole, err := io.ReadAll(file)
		if err != nil {
			return nil, "", err
		}
		content = bytes.NewReader(whole)
	}
	info, err := file.Stat()
	if err != nil || isHashed {
		return content, "", err
	}
	key := version{name, info.Size(), info.ModTime().UnixNano()}
	if known, ok := s.etags.Load(key); ok {
		return content, known.(string), nil
	}
	digest := sha256.New()
	if _, err := io.Copy(digest, content); err != nil {
		return nil, "", err
	}
	etag = fmt.Sprintf(`"%x"`, digest.Sum(nil)[:16])
	s.etags.Store(key, etag)
	_, err = content.Seek(0, io.SeekStart)
	return content, etag, err
}

// An encoding is a kind of compressed copy.
type encoding struct{ name, extension string }

// encodings has the one that compresses best first.
var encodings = []encoding{{"br", ".br"}, {"gzip", ".gz"}}

// chooseEncoding returns the compressed copy of a file that the client likes best, or else the zero encoding.
func (s *Site) chooseEncoding(w http.ResponseWriter, r *http.Request, name string) encoding {
	accepted := strings.Join(r.Header.Values("Accept-Encoding"), ",")
	var best encoding
	bestWeight := 0.0
	hasCopy := false
	for _, e := range encodings {
		if !s.isFile(name + e.extension) {
			continue
		}
		hasCopy = true
		if weight := weightOf(accepted, e.name); weight > bestWeight {
			best = e
			bestWeight = weight
		}
	}
	if hasCopy {
		w.Header().Add("Vary", "Accept-Encoding")
	}
	return best
}

// weightOf returns how much an Accept-Encoding header likes an encoding, from 0 to 1.
func weightOf(header, name string) float64 {
	ofOthers := 0.0
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		listed, parameter, _ := strings.Cut(item, ";")
		weight := 1.0
		if number, ok := strings.CutPrefix(strings.TrimSpace(parameter), "q="); ok {
			weight, _ = strconv.ParseFloat(number, 64) // what is not a number counts as a refusal
		}
		switch strings.TrimSpace(listed) {
		case name:
			return weight
		case "*":
			ofOthers = weight
		}
	}
	return ofOthers
}
