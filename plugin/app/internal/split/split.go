// Package split cuts an application into the files that its page loads at once and those that
// each lazy import loads later.
//
// Left alone, esbuild puts the CSS of lazy imports both into the entry's stylesheet and into files
// that nothing loads, and it reorders modules that the entry shares with lazy code. So:
//
//   - Each import() goes through a module that imports the entry first. Everything that the entry
//     needs is then needed by every chunk, and stays in one file, in order.
//   - Stylesheets are set aside while the scripts are bundled. A second build bundles them in
//     groups that follow the import graph, each stylesheet once.
//   - Chunks become classic scripts, and a small loader replaces import() to fetch a chunk along
//     with its CSS. esbuild splits only ES modules, but those are always in strict mode, which
//     breaks old packages that work under webpack.
package split

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/tap"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// EntryRequest is the entry point to give esbuild.
const EntryRequest = "esvue-app:entry"

const (
	entryFile  = "node_modules/.esvue/app.entry"
	lazySuffix = "?esvue-lazy"
)

// A Splitter serves one esbuild context.
type Splitter struct {
	Root string
	// Imports returns the requests that the entry imports, relative to Root.
	Imports func() []string
	// Locate is a short cut to the file that a request in a folder names. It may return "".
	Locate func(request, dir string) string
	// StylesInScripts is set if another plugin turns stylesheets into JavaScript.
	StylesInScripts bool
	// BabelInterop makes the default import of a CommonJS module that is marked __esModule its
	// exports.default everywhere. Like Node, esbuild does not do so under "type": "module".
	BabelInterop bool
	// StyleLoader, if set, is the code of a function that loads a lazy script's CSS in the loader's place.
	StyleLoader string

	// Entry holds the files of the last build that succeeded, and Lazy its lazy entry points.
	Entry Entry
	Lazy  []Lazy

	options   *api.BuildOptions
	callbacks []func(api.PluginBuild) // registers the other plugins' callbacks on the second build
	sheets    sync.Map                // a path as the metafile spells it → *sheet
}

// A Lazy is a module that is imported lazily, with the base name of its script and its stylesheets.
type Lazy struct {
	Source, Script string
	Styles         []string
}

// An Entry lists what a page must load, as slash-separated paths in the output folder.
type Entry struct {
	Scripts, Styles []string
}

// Plugins returns the plugins of the build. Those in scriptsOnly do not see what CSS refers to.
func (s *Splitter) Plugins(scriptsOnly, others []api.Plugin) []api.Plugin {
	last := api.Plugin{Name: "esvue-split", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `\.css$`, Namespace: "file"}, emit.Guard(s.loadPlain))
	}}
	return slices.Concat([]api.Plugin{{Name: "esvue-split", Setup: s.setup}}, scriptsOnly, tap.Plugins(others, s.intercept), []api.Plugin{last})
}

func (s *Splitter) setup(build api.PluginBuild) {
	s.options = build.InitialOptions
	build.OnStart(func() (api.OnStartResult, error) {
		s.sheets.Clear()
		return api.OnStartResult{}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: tap.Everything}, emit.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Path == EntryRequest {
			return api.OnResolveResult{Path: filepath.Join(s.Root, entryFile)}, nil
		}
		if args.Kind == api.ResolveJSImportStatement && isWebURL(args.Path) {
			return api.OnResolveResult{Errors: []api.Message{{Text: "an import statement cannot load a URL", Notes: []api.Note{{Text: outsideHint}}}}}, nil
		}
		if args.Kind != api.ResolveJSDynamicImport || !s.options.Splitting {
			return api.OnResolveResult{}, nil
		}
		return s.resolveLazy(build, args), nil
	}))
	build.OnLoad(api.OnLoadOptions{Filter: tap.Everything, Namespace: "file"}, emit.Guard(s.load))
	// This runs before the other plugins' OnEnd, so they also see the messages about CSS.
	build.OnEnd(emit.Guard(func(result *api.BuildResult) (api.OnEndResult, error) {
		if len(result.Errors) > 0 {
			return api.OnEndResult{}, nil
		}
		return api.OnEndResult{}, s.finish(result)
	}))
}

const outsideHint = `Use import(), or load it with a script tag and name its global variable under "externals" in esvue.json.`

func isWebURL(request string) bool {
	return strings.HasPrefix(request, "https://") || strings.HasPrefix(request, "http://") || strings.HasPrefix(request, "//")
}

func (s *Splitter) resolveLazy(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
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

func (s *Splitter) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if suffix, ok := strings.CutPrefix(args.Suffix, lazySuffix); ok {
		request, isVirtual := strings.CutPrefix(suffix, "=")
		if !isVirtual {
			request = "./" + filepath.Base(args.Path) + suffix
		}
		code := "import " + source.Quote(EntryRequest) + "\nimport * as lazy from " + source.Quote(request) + "\nexport { lazy as $lazy }\n"
		return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: filepath.Dir(args.Path)}, nil
	}
	if strings.HasSuffix(args.Path, ".entry") && emit.Relative(s.Root, args.Path) == entryFile {
		var code strings.Builder
		for _, request := range s.Imports() {
			code.WriteString("import " + source.Quote(request) + "\n")
		}
		return api.OnLoadResult{Contents: new(code.String()), Loader: api.LoaderJS, ResolveDir: s.Root}, nil
	}
	if !s.StylesInScripts && canWait(args) {
		return s.setAside(args, api.OnLoadResult{}), nil
	}
	return api.OnLoadResult{}, nil
}

// intercept records a plugin's callbacks for the second build, and sets aside the CSS they load.
func (s *Splitter) intercept(build api.PluginBuild) api.PluginBuild {
	onResolve := build.OnResolve
	build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		s.callbacks = append(s.callbacks, func(second api.PluginBuild) { second.OnResolve(options, resolve) })
		onResolve(options, resolve)
	}
	return tap.Loads(build, func(options api.OnLoadOptions, load tap.Load) tap.Load {
		s.callbacks = append(s.callbacks, func(second api.PluginBuild) { second.OnLoad(options, load) })
		return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			result, err := load(args)
			if err == nil && result.Contents != nil && len(result.Errors) == 0 && (result.Loader == api.LoaderCSS || result.Loader == api.LoaderGlobalCSS) {
				result = s.setAside(args, result)
			}
			return result, err
		}
	})
}
