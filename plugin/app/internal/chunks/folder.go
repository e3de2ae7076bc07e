package chunks

import (
	"cmp"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// URL escapes a slash-separated path.
func URL(path string) string { return (&url.URL{Path: path}).EscapedPath() }

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// SafeName returns a slash-separated path that go:embed takes, and that means nothing special in a URL.
func SafeName(name string) string {
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		part = strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || strings.ContainsRune("0123456789-._~@", c) {
				return c
			}
			return '_'
		}, part)
		part = strings.TrimRight(strings.TrimLeft(part, "_."), ".")
		if windowsDevice.MatchString(part) || strings.HasPrefix(part, "-") {
			part = "x" + part
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return cmp.Or(strings.Join(parts, "/"), "file")
}

func isHashed(template string) bool { return strings.Contains(template, "[hash]") }

// folderOf returns the folders at the start of a template for names that hold no placeholder.
func folderOf(template string) string {
	fixed, _, _ := strings.Cut(template, "[")
	return path.Dir(fixed + "x")
}

// relativeTo returns the path from one folder to a file or another folder. Both are in the output folder.
func relativeTo(dir, target string) string {
	relative, _ := filepath.Rel(filepath.FromSlash("/"+dir), filepath.FromSlash("/"+target)) // both are rooted
	return filepath.ToSlash(relative)
}

// A folder collects the files of a build.
type folder struct {
	options *api.BuildOptions

	mu     sync.Mutex
	taken  map[string]int // how often each path has been asked for, in lower case, which is all the same to some file systems
	files  []api.OutputFile
	hashed []string
}

func (f *folder) relative(absolute string) string { return paths.Relative(f.options.Outdir, absolute) }

// reserve returns a path that nothing else has, with a number in it if need be.
func (f *folder) reserve(name string) string {
	extension := path.Ext(name)
	free := name
	for key := strings.ToLower(name); f.taken[strings.ToLower(free)] > 0; {
		f.taken[key]++
		free = strings.TrimSuffix(name, extension) + strconv.Itoa(f.taken[key]) + extension
	}
	f.taken[strings.ToLower(free)] = 1
	return free
}

func (f *folder) put(name string, contents []byte, hashed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.files = append(f.files, api.OutputFile{Path: filepath.Join(f.options.Outdir, name), Contents: contents})
	if hashed {
		f.hashed = append(f.hashed, name)
	}
}

// A file is a script or stylesheet on its way into the folder.
type file struct {
	kind string // "js" or "css"
	path string // with [hash] in it until the file is complete
	// url is how the loader asks for the file. It changes with the content, even if the path does not.
	url string
}

// newFile names a file by one of esbuild's templates.
func (f *folder) newFile(template, name, kind string) *file {
	extension := cmp.Or(f.options.OutExtension["."+kind], "."+kind)
	fill := strings.NewReplacer("[name]", SafeName(name), "[dir]", ".", "[ext]", extension[1:])
	created := &file{kind: kind, path: path.Clean(fill.Replace(cmp.Or(template, "[name]"))) + extension}
	if !isHashed(created.path) {
		created.path = f.reserve(created.path)
	}
	return created
}

// urlWith returns the url that the file would have with some hash.
func (f *file) urlWith(hash string) string {
	if isHashed(f.path) {
		return URL(strings.ReplaceAll(f.path, "[hash]", hash))
	}
	return URL(f.path) + "?" + hash
}

// noHash holds the place of a hash that is not yet known.
const noHash = "00000000"

// content is what goes into a file.
type content struct {
	code []byte
	// head, if set, returns the start of code given the file's url. So far it has been given one with noHash.
	head      func(url string) string
	sourceMap []byte // or nil
	notices   string
}

// complete names a file after its content, and adds it with its map and its legal notices.
func (f *folder) complete(to *file, c content) {
	digest := xxhash.New()
	for _, part := range [][]byte{[]byte(c.notices), c.code, c.sourceMap} {
		_, _ = digest.Write(part) // never fails
	}
	hash := base32.StdEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, digest.Sum64()))[:len(noHash)]
	hashed := isHashed(to.path)
	to.url = to.urlWith(hash)
	to.path = strings.ReplaceAll(to.path, "[hash]", hash)
	if c.head != nil {
		copy(c.code, c.head(to.url))
	}
	code := f.addNotices(c.code, to, c.notices)
	if c.sourceMap != nil {
		code = f.addSourceMap(code, to, c.sourceMap)
	}
	f.put(to.path, code, hashed)
}

func (f *folder) addNotices(code []byte, to *file, notices string) []byte {
	mode := f.options.LegalComments
	if notices == "" || mode != api.LegalCommentsLinked && mode != api.LegalCommentsExternal {
		return append(code, notices...)
	}
	f.put(to.path+".LEGAL.txt", []byte(notices), false)
	if mode == api.LegalCommentsLinked {
		code = append(code, "/*! For license information please see "+URL(path.Base(to.path))+".LEGAL.txt */\n"...)
	}
	return code
}

func (f *folder) addSourceMap(code []byte, to *file, sourceMap []byte) []byte {
	mode := f.options.Sourcemap
	if mode != api.SourceMapInline {
		f.put(to.path+".map", sourceMap, false)
	}
	if mode == api.SourceMapExternal {
		return code
	}
	link := URL(path.Base(to.path)) + ".map"
	if mode != api.SourceMapLinked {
		link = "data:application/json;base64," + base64.StdEncoding.EncodeToString(sourceMap)
	}
	if to.kind == "css" {
		return append(code, "/*# sourceMappingURL="+link+" */\n"...)
	}
	return append(code, "//# sourceMappingURL="+link+"\n"...)
}
