package chunks

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// esbuild walks all that each lazy import can reach, and through the router that is the whole app.
// With manyLazy of them it is quicker to stop before linking and to scan again, from esbuild's cache,
// with those imports cut: each names only a key, and an entry that nothing imports lists their modules.
const manyLazy = 128

const (
	lazySuffix  = "?esvue-lazy"
	keyPrefix   = "esvue-lazy:"
	mainSuffix  = "?main" // of what the entry holds otherwise, when it is that list
	stopRequest = "esvue-app:stop"
	stopMessage = "esvue is about to scan again"
)

// A lazySet holds the modules that one build imports lazily.
type lazySet struct {
	sync.Mutex
	found   map[string]lazyImport // by key
	seen    int                   // how many times one has been imported
	loaded  atomic.Int32
	stopped bool // the first scan has ended for no other reason than their number
	cut     bool // the second scan is on
}

// A lazyImport is the first import of a module, by its importer's path and then by its place there.
type lazyImport struct {
	module   api.OnResolveResult
	importer string
	number   int
}

// Build builds once, on the context that has the splitter's plugins.
func (s *Splitter) Build(context api.BuildContext) api.BuildResult {
	s.lazy = &lazySet{found: map[string]lazyImport{}}
	result := context.Rebuild()
	if s.lazy.stopped {
		s.lazy.stopped, s.lazy.cut = false, true
		result = context.Rebuild()
	}
	return result
}

// noteStop takes the error that has stopped the first scan out of its result.
func (l *lazySet) noteStop(result *api.BuildResult) {
	isStop := func(message api.Message) bool { return message.Text == stopMessage }
	if l.stopped = len(result.Errors) == 1 && isStop(result.Errors[0]); !l.stopped {
		result.Errors = slices.DeleteFunc(result.Errors, isStop)
	}
}

// asOneBuild hides from a plugin the end of the first scan and the start of the second.
func (s *Splitter) asOneBuild(build api.PluginBuild) api.PluginBuild {
	onStart, onEnd := build.OnStart, build.OnEnd
	build.OnStart = func(start func() (api.OnStartResult, error)) {
		onStart(func() (api.OnStartResult, error) {
			if s.lazy.cut {
				return api.OnStartResult{}, nil
			}
			return start()
		})
	}
	build.OnEnd = func(end func(*api.BuildResult) (api.OnEndResult, error)) {
		onEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			if s.lazy.stopped {
				return api.OnEndResult{}, nil
			}
			return end(result)
		})
	}
	return build
}

// keyOf names a lazy module, given its path as the metafile spells it.
func keyOf(input string) string { return keyPrefix + strconv.FormatUint(xxhash.Sum64String(input), 36) }

func (e edge) isCut() bool { return e.External && strings.HasPrefix(e.Path, keyPrefix) }

func (s *Splitter) resolveLazy(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	if listed, ok := s.lazy.listed(args.Path); ok {
		return listed
	}
	result := s.locateLazy(build, args)
	key := keyOf(paths.Relative(s.Root, result.Path) + result.Suffix)
	if _, ok := s.lazy.listed(key); ok {
		return api.OnResolveResult{Path: key, External: true}
	}
	if !s.lazy.cut && result.Path != "" {
		s.lazy.add(key, result, paths.Relative(s.Root, args.Importer))
	}
	return result
}

func (l *lazySet) listed(key string) (api.OnResolveResult, bool) {
	if !l.cut {
		return api.OnResolveResult{}, false
	}
	found, ok := l.found[key] // nothing is added any more
	return found.module, ok
}

func (s *Splitter) locateLazy(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	path := s.Locate(args.Path, args.ResolveDir)
	if paths.IsFile(path) {
		return api.OnResolveResult{Path: path, Suffix: lazySuffix}
	}
	found := build.Resolve(args.Path, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: api.ResolveJSImportStatement})
	if len(found.Errors) > 0 || found.External {
		return api.OnResolveResult{}
	}
	if found.Namespace != "file" { // only its request names it
		return api.OnResolveResult{Path: filepath.Join(args.ResolveDir, "module"), Suffix: lazySuffix + "=" + args.Path}
	}
	return api.OnResolveResult{Path: found.Path, Suffix: lazySuffix + found.Suffix}
}

// loadLazy returns the module that stands between import() and what it names.
func (s *Splitter) loadLazy(args api.OnLoadArgs) api.OnLoadResult {
	request, isVirtual := strings.CutPrefix(args.Suffix, lazySuffix+"=")
	if !isVirtual {
		request = "./" + filepath.Base(args.Path) + strings.TrimPrefix(args.Suffix, lazySuffix)
	}
	first := importStatement(EntryRequest)
	if s.lazy.cut {
		first = importStatement(EntryRequest + mainSuffix)
	} else if s.lazy.loaded.Add(1) == manyLazy {
		first += importStatement(stopRequest)
	}
	code := first + "import * as lazy from " + source.Quote(request) + "\nexport { lazy as $lazy }\n"
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: filepath.Dir(args.Path)}
}

func (l *lazySet) add(key string, module api.OnResolveResult, importer string) {
	l.Lock()
	defer l.Unlock()
	l.seen++
	if first, ok := l.found[key]; !ok || importer < first.importer {
		l.found[key] = lazyImport{module, importer, l.seen}
	}
}

// list returns the code of the entry for the second scan. Its order decides that of the
// modules in a shared chunk, which matters to those that import each other.
func (l *lazySet) list() string {
	var code strings.Builder
	code.WriteString(importStatement(EntryRequest + mainSuffix))
	// esbuild orders a chunk from the module nearest to an entry point, so the main one must be such a point.
	code.WriteString("import(" + source.Quote(EntryRequest+mainSuffix) + ")\n")
	for _, key := range slices.SortedFunc(maps.Keys(l.found), func(a, b string) int {
		return cmp.Or(cmp.Compare(l.found[a].importer, l.found[b].importer), l.found[a].number-l.found[b].number)
	}) {
		code.WriteString("import(" + source.Quote(key) + ")\n")
	}
	return code.String()
}

func importStatement(request string) string { return "import " + source.Quote(request) + "\n" }
