// Package sass drives Dart Sass, and serves imports to it and to Sass compiled to JavaScript.
package sass

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
	"github.com/esvue/esvue/plugin/internal/style"
)

// Sass reads file: URLs by itself, unseen, so files get URLs of the form
// esvue://COMPILATION-FILE/path. The host survives when Sass resolves a relative import,
// and so tells which file asks.
const scheme = "esvue"

var lastID atomic.Int64

// An Importer serves the imports of one compilation.
type Importer struct {
	id    string
	trace *files.Trace
	read  func(path string) (string, error)

	mu    sync.Mutex
	paths []string // by file number; the input is first
}

// NewImporter returns the importer for an input in the file at path.
// read returns the text of an imported file, or of the input for "".
func NewImporter(path string, trace *files.Trace, read func(path string) (string, error)) *Importer {
	return &Importer{id: strconv.FormatInt(lastID.Add(1), 10), trace: trace, read: read, paths: []string{path}}
}

// URL returns the URL of the input.
func (im *Importer) URL() string {
	path, _ := im.file(0)
	return im.url(0, path)
}

func (im *Importer) url(number int, path string) string {
	u := url.URL{Scheme: scheme, Host: im.id + "-" + strconv.Itoa(number), Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return u.String()
}

// splitHost returns the parts of the host of the URL that s starts with. number is 0 for other text.
func splitHost(s string) (id string, number int) {
	rest, ok := strings.CutPrefix(s, scheme+"://")
	if !ok {
		return "", 0
	}
	host, _, _ := strings.Cut(rest, "/")
	id, digits, _ := strings.Cut(host, "-")
	number, _ = strconv.Atoi(digits)
	return id, number
}

// file returns a file's path, and its name in a tool.Result.
func (im *Importer) file(number int) (path, name string) {
	im.mu.Lock()
	defer im.mu.Unlock()
	if number <= 0 || number >= len(im.paths) {
		return im.paths[0], ""
	}
	return im.paths[number], im.paths[number]
}

// Path returns the path of the imported file that has a URL, or "".
func (im *Importer) Path(fileURL string) string {
	_, number := splitHost(fileURL)
	_, name := im.file(number)
	return name
}

// Canonicalize returns the URL of the file that an import names, or "". The import is as written in
// the file with the URL from, or else Sass has already resolved it against that URL and from is "".
func (im *Importer) Canonicalize(written, from string) (string, error) {
	_, number := splitHost(from + written)
	importer, importerName := im.file(number)
	name := specifier(written, filepath.Dir(importer))
	if name == "" {
		return "", nil
	}
	rule := files.SassImport
	if code, err := im.read(importerName); err == nil && isUsed(code, name) {
		rule = files.SassUse
	}
	found, err := im.trace.Find(rule, name, filepath.Dir(importer))
	if len(found) == 0 {
		return "", err
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	number = slices.Index(im.paths[1:], found[0]) + 1
	if number == 0 {
		number = len(im.paths)
		im.paths = append(im.paths, found[0])
	}
	return im.url(number, found[0]), nil
}

// specifier turns a URL from Sass back into what a file in dir wrote, or "" if it is remote.
func specifier(written, dir string) string {
	u, err := url.Parse(written)
	switch {
	case err != nil || u.Scheme == "pkg":
		return written
	case u.Scheme == "":
		return u.Path
	case len(u.Scheme) == 1: // a Windows drive
		if name, err := url.PathUnescape(written); err == nil {
			return name
		}
		return written
	case u.Scheme != scheme && u.Scheme != "file":
		return ""
	}
	path := filepath.FromSlash(u.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	if inside, ok := strings.CutPrefix(path, dir+string(filepath.Separator)); ok && u.Scheme == scheme {
		return filepath.ToSlash(inside)
	}
	return path
}

// isUsed reports whether code loads name as a module, and not with @import.
// godartsass does not pass on which rule asks.
func isUsed(code, name string) bool {
	if !strings.Contains(code, "@use") && !strings.Contains(code, "@forward") {
		return false // load-css() needs a @use too
	}
	base := filepath.Base(name)
	loading := false
	for r := style.NewReader(code, "scss"); r.Next(); {
		switch piece := r.Code(); {
		case r.Kind == style.Word:
			loading = piece == "use" || piece == "forward" || piece == "load-css"
		case r.Kind == style.String && loading && filepath.Base(strings.Trim(piece, `"'`)) == base:
			return true
		}
	}
	return false
}

// Load returns the text of the file with a URL that Canonicalize gave, and its syntax:
// "scss", "indented" or "css".
func (im *Importer) Load(fileURL string) (code, syntax string, err error) {
	path := im.Path(fileURL)
	if path == "" {
		return "", "", fmt.Errorf("%s was not imported", fileURL)
	}
	code, err = im.read(path)
	return code, Syntax(strings.TrimPrefix(filepath.Ext(path), ".")), err
}

// Syntax returns Sass's name for the syntax of a language.
func Syntax(lang string) string {
	if lang == "sass" {
		return "indented"
	}
	return lang
}

// Finish turns the URLs in a result into paths.
func (im *Importer) Finish(result *tool.Result) {
	for i := range result.Sources {
		result.Sources[i] = im.Path(result.Sources[i])
	}
	for i := range result.Warnings {
		result.Warnings[i].Path = im.Path(result.Warnings[i].Path)
	}
	if result.Error != nil {
		result.Error.Path = im.Path(result.Error.Path)
	}
}
