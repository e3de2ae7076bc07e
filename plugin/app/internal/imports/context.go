package imports

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// contextArguments are those of a webpack context. One that was not given is empty.
type contextArguments struct {
	folder, recursive, filter, mode js.Range
	include, exclude, chunkName     js.Range
}

// requireContext rewrites require.context(folder, recursive, filter, mode) at token i.
func (r *rewriter) requireContext(i int) int {
	given := append(r.Split(i+3), make([]js.Range, 4)...)
	return r.folderContext(through(i, r.List[i+3].Match), contextArguments{folder: given[0], recursive: given[1], filter: given[2], mode: given[3]})
}

// webpackContext rewrites import.meta.webpackContext(folder, options) at token i.
func (r *rewriter) webpackContext(i int) int {
	if !r.isCall(i + 4) {
		return i
	}
	call := through(i, r.List[i+5].Match)
	given := append(r.Split(i+5), make([]js.Range, 2)...)
	options, ok := r.properties(given[1])
	if !ok && given[1].Len() > 0 {
		r.refuseContext(call)
		return i
	}
	return r.folderContext(call, contextArguments{
		folder: given[0], recursive: options["recursive"], filter: options["regExp"], mode: options["mode"],
		include: options["include"], exclude: options["exclude"], chunkName: options["chunkName"],
	})
}

func (r *rewriter) refuseContext(call js.Range) {
	name, _, _ := strings.Cut(r.slice(call), "(")
	r.refuse(call, "the arguments of "+name+" must be literals",
		`The files are listed when the app is built. Write, for example, require.context('./modules', true, /\.js$/).`)
}

func (r *rewriter) folderContext(call js.Range, given contextArguments) int {
	folder := r.pattern(given.folder, 0)
	recursive, isBool := r.boolAt(given.recursive)
	mode, isString := r.stringAt(given.mode)
	if !folder.isFixed() || !isBool && given.recursive.Len() > 0 || !isString && given.mode.Len() > 0 {
		r.refuseContext(call)
		return call.From
	}
	how := loading{mode: cmp.Or(mode, "sync")}
	how.chunk, _ = r.stringAt(given.chunkName)
	var matches func(key string) bool
	err := r.readFilters(given.include, given.exclude, &how)
	if given.filter.Len() > 0 && err == nil {
		matches, err = r.filterAt(given.filter)
	}
	if err != nil {
		r.refuse(call, err.Error(), "Use a simple literal, and filter the context's keys() in code.")
		return call.From
	}
	loaders, request := cutLoaders(folder[0])
	request, query, _ := strings.Cut(request, "?")
	dir, ok := r.folder(request)
	if !ok {
		r.fail(given.folder, fmt.Sprintf("there is no folder %q", request), "")
		return call.From
	}
	depth := source.MaxDepth
	if isBool && !recursive {
		depth = 0
	}
	var entries []entry
	for key, name := range r.spellings(r.list(dir, depth, false)) {
		file := filepath.Join(dir, name)
		isWanted := matches != nil && matches("./"+key) || matches == nil && (loaders+query != "" || r.Loadable(path.Ext(name)))
		if isWanted && how.admits(file) {
			entries = append(entries, entry{"./" + key, loaders + r.relative(file) + strings.TrimSuffix("?"+query, "?")})
		}
	}
	r.replace(call, r.context(entries, how))
	return call.To - 1
}

// cutLoaders splits a request such as "!raw-loader!./texts" after its inline loaders.
func cutLoaders(request string) (loaders, rest string) {
	end := strings.LastIndexByte(request, '!') + 1
	if !strings.Contains(request[:end], "loader") {
		return "", request
	}
	return request[:end], request[end:]
}

// An entry is a key of a context and the request that loads it.
type entry struct{ key, request string }

// context returns the code of a function that loads each of the entries by its key.
func (r *rewriter) context(entries []entry, how loading) string {
	if how.mode == "sync" || how.mode == "weak" {
		return runtime + ".create(" + r.table(entries, how) + ")"
	}
	return runtime + ".createAsync(" + r.table(entries, how) + ")"
}

// table returns an object literal that maps keys to the functions that load them.
func (r *rewriter) table(entries []entry, how loading) string {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	// A chunk is named after the first key for its file, so that all keys for one file give the same name.
	firsts := map[string]int{}
	var code strings.Builder
	for index, e := range slices.Compact(entries) {
		first, seen := firsts[e.request]
		if !seen {
			first = index
			firsts[e.request] = index
		}
		code.WriteString(source.Quote(e.key) + ":()=>" + r.load(entries[first], first, numbered(how)) + ",")
	}
	return "{" + code.String() + "}"
}

// numbered gives each file of a context a chunk of its own, as webpack does unless the mode is "lazy-once".
func numbered(how loading) loading {
	if how.chunk != "" && how.mode != "lazy-once" && !strings.Contains(how.chunk, "[index]") && !strings.Contains(how.chunk, "[request]") {
		how.chunk += "[index]"
	}
	return how
}

// load returns the code that loads an entry.
func (r *rewriter) load(e entry, index int, how loading) string {
	switch how.mode {
	case "sync", "weak":
		return "require(" + source.Quote(e.request) + ")"
	case "eager":
		return runtime + ".eager(()=>require(" + source.Quote(e.request) + "))"
	}
	return "import(" + r.request(e, index, how) + ")"
}

// request returns the argument by which import() asks for an entry.
func (r *rewriter) request(e entry, index int, how loading) string {
	if how.chunk == "" {
		return source.Quote(e.request)
	}
	words := strings.FieldsFunc(path.Base(e.key), func(c rune) bool { return strings.ContainsRune(`. @?&=`, c) })
	name := strings.NewReplacer("[index]", strconv.Itoa(index), "[request]", strings.Join(words, "-")).Replace(how.chunk)
	return "/* webpackChunkName: " + source.Quote(strings.ReplaceAll(name, "*", "-")) + " */" + source.Quote(e.request)
}
