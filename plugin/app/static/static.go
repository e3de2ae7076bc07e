// Package static serves a finished build, such as one that go:embed has put in a program.
// It does not link esbuild.
package static

import (
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/plugin/app/internal/web"
)

// A Frontend serves an application's files, and gives the tags that load them. Both a [Site]
// and the development server of package app are one, so a program can switch between them.
type Frontend interface {
	http.Handler
	Tags(entry, nonce string) (template.HTML, error)
}

// A Site is a finished build. It is safe for concurrent use.
type Site struct {
	files    fs.FS
	manifest manifest
	mount    string // the path of the public URL, with a slash at both ends
	hashed   map[string]bool
	pages    []string
	fallback string   // the page for a route that no other page is named after
	etags    sync.Map // version → its ETag
}

const (
	manifestName = "esvue-manifest.json"
	newestFormat = 2
)

type manifest struct {
	web.Entry  // the default one
	Version    int
	PublicPath string
	Entries    map[string]struct {
		web.Entry
		Page string
	}
	Hashed []string
}

// New returns the site for an output folder. As go:embed keeps the folder's own name,
// the folder may also be the only thing in files, at any depth.
//
// New reads the manifest once, so make a new Site after a new build.
func New(files fs.FS) (*Site, error) {
	files, content, err := findManifest(files)
	if err != nil {
		return nil, err
	}
	s := &Site{files: files, hashed: map[string]bool{}}
	if err := json.Unmarshal(content, &s.manifest); err != nil {
		return nil, fmt.Errorf("reading %s: %w", manifestName, err)
	}
	if s.manifest.Version > newestFormat {
		return nil, fmt.Errorf("%s has format %d, which a newer esvue wrote; upgrade this program's esvue", manifestName, s.manifest.Version)
	}
	if s.manifest.Version < newestFormat {
		s.upgradeManifest()
	}
	s.mount, err = mountOf(s.manifest.PublicPath)
	if err != nil {
		return nil, err
	}
	for _, name := range s.manifest.Hashed {
		s.hashed[name] = true
	}
	s.findPages()
	return s, nil
}

func findManifest(files fs.FS) (folder fs.FS, content []byte, err error) {
	for dir := "."; ; {
		content, err = fs.ReadFile(files, path.Join(dir, manifestName))
		if err == nil {
			folder, err = fs.Sub(files, dir)
			return folder, content, err
		}
		entries, _ := fs.ReadDir(files, dir) // a folder that cannot be listed holds no build
		if !errors.Is(err, fs.ErrNotExist) || len(entries) != 1 || !entries[0].IsDir() {
			return nil, nil, fmt.Errorf("the files hold no finished build; run bundle first: %w", err)
		}
		dir = path.Join(dir, entries[0].Name())
	}
}

// upgradeManifest fills in what format 1 did not say. Its public path is what comes before a file in a script's URL.
func (s *Site) upgradeManifest() {
	s.manifest.PublicPath = "/"
	if len(s.manifest.Scripts) == 0 {
		return
	}
	script := s.manifest.Scripts[0]
	for i := range len(script) {
		name, err := url.PathUnescape(script[i+1:])
		if script[i] == '/' && err == nil && s.isFile(name) {
			s.manifest.PublicPath = script[:i+1]
			return
		}
	}
}

func mountOf(publicPath string) (string, error) {
	parsed, err := url.Parse(publicPath)
	if err != nil || strings.ContainsAny(parsed.Path, "{[") {
		return "", fmt.Errorf("the build's public path %q is not a URL; only your own templates can fill in a template action", publicPath)
	}
	return strings.TrimSuffix(path.Join("/", parsed.Path), "/") + "/", nil
}

func (s *Site) findPages() {
	for _, name := range slices.Sorted(maps.Keys(s.manifest.Entries)) {
		entry := s.manifest.Entries[name]
		if entry.Page == "" {
			continue
		}
		s.pages = append(s.pages, entry.Page)
		if slices.Equal(entry.Scripts, s.manifest.Scripts) {
			s.fallback = entry.Page
		}
	}
	if s.manifest.Entries == nil && s.isFile("index.html") {
		s.fallback = "index.html"
	}
}

// Tags returns the HTML that loads an entry, for the head of a page. The empty name stands for the
// default entry. The nonce may be empty; otherwise each tag carries it, and so do lazy chunks.
func (s *Site) Tags(entry, nonce string) (template.HTML, error) {
	if named, ok := s.manifest.Entries[entry]; ok {
		return named.Tags(nonce), nil
	}
	if entry == "" || entry == "app" && s.manifest.Entries == nil {
		return s.manifest.Tags(nonce), nil
	}
	return "", fmt.Errorf("the build has no entry %q, only %q", entry, slices.Sorted(maps.Keys(s.manifest.Entries)))
}
