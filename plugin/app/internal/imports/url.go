package imports

import (
	"path/filepath"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/paths"
)

const (
	assetQuery  = "?url"
	workerQuery = "?worker&url"
)

// newURL handles new URL("./file", import.meta.url) at token i. A URL that names no file is left to the browser.
func (r *rewriter) newURL(i int) int {
	if !r.AssetURLs || !r.spells(i, "new", "URL", "(") {
		return i
	}
	arguments := r.Split(i + 2)
	if len(arguments) != 2 || arguments[1].Len() != 5 || !r.spells(arguments[1].From, "import", ".", "meta", ".", "url") {
		return i
	}
	how := r.magicComments(i+2, "lazy")
	if how.ignored {
		return i
	}
	query := assetQuery
	if r.runsAsWorker(i) {
		query = workerQuery
	}
	var entries []entry
	choices := r.choices(arguments[0], 0)
	for _, choice := range choices {
		entries = append(entries, r.filesFor(choice, arguments[0], query, how)...)
	}
	switch {
	case len(entries) == 0:
		return i
	case len(choices) == 1 && choices[0].isFixed():
		r.replace(arguments[0], r.hoist("default", entries[0].request+query)+"+"+source.Quote(choices[0][0][len(entries[0].key):]))
	default:
		var table strings.Builder
		for _, e := range entries {
			table.WriteString(source.Quote(e.key) + ":" + r.hoist("default", e.request+query) + ",")
		}
		r.wrap(arguments[0], r.hoist("builtURL", "esvue:context")+"({"+table.String()+"},", ")")
	}
	return r.List[i+2].Match
}

// runsAsWorker reports whether the expression at token i is the script of a worker or of a worklet.
func (t tokens) runsAsWorker(i int) bool {
	return t.spells(i-2, "Worker", "(") || t.spells(i-2, "SharedWorker", "(") ||
		t.spells(i-4, "serviceWorker", ".", "register", "(") || t.spells(i-3, ".", "addModule", "(")
}

// filesFor lists the files that a URL may name. Each key leaves out the URL's query and fragment.
func (r *rewriter) filesFor(url pattern, at js.Range, query string, how loading) []entry {
	url, _ = url.cutQuery()
	if url.isFixed() {
		name, _, _ := strings.Cut(url[0], "#")
		if request := r.requestForURL(name, query == workerQuery); request != "" {
			return []entry{{name, request}}
		}
		return nil
	}
	url[len(url)-1], _, _ = strings.Cut(url.ending(), "#")
	// Vite reads only template literals. To bundle every file for any other expression would publish what it does not.
	reach := r.Rules.URLVariables
	if reach != toolchain.AnyPath && !r.Is(at, syntax.TemplateStartToken) && !strings.Contains(url.ending(), ".") {
		return nil
	}
	// A URL with no leading dot is still relative.
	bare := ""
	first, _, _ := strings.Cut(url[0], "/")
	if _, isBeside := r.folder("./" + first); isBeside && first != "" && r.Locate(url[0], r.dir) == "" {
		bare = "./"
		url = slices.Concat(pattern{bare + url[0]}, url[1:])
	}
	if _, exists := r.folder(url[0][:strings.LastIndexByte(url[0], '/')+1]); !exists {
		return nil
	}
	listed, _ := r.listFor(url, at, reach == toolchain.AnyPath || reach == toolchain.WholeSegments && url.hasOpenSegment())
	var entries []entry
	for _, name := range listed.names {
		if file := filepath.Join(listed.dir, name); listed.fits(name) && file != r.path && how.admits(file) {
			entries = append(entries, entry{strings.TrimPrefix(listed.prefix, bare) + name, r.relative(file)})
		}
	}
	return entries
}

// requestForURL returns the request for the file that a URL names, or "" if there is none.
// A URL with no leading dot is relative if there is such a file, and otherwise leads into a package.
func (r *rewriter) requestForURL(url string, isWorker bool) string {
	exists := r.isFile
	if isWorker {
		exists = r.isModule
	}
	switch {
	case url == "" || strings.HasSuffix(url, "/") || strings.HasPrefix(url, "//") || strings.Contains(url, ":"):
		return ""
	case url[0] == '/':
		if r.IsRootURL != nil && r.IsRootURL(url) {
			return url
		}
		return ""
	case r.Locate(url, r.dir) != "":
		if exists(url) || isWorker && !r.inPackage { // esbuild reports a worker that is missing
			return url
		}
		return ""
	case exists("./" + url):
		return "./" + url
	}
	target, _ := r.Apply(url)
	if name, _ := paths.SplitPackage(target); paths.FindPackage(name, r.dir) != nil {
		return url
	}
	return ""
}
