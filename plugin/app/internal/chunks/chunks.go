// Package chunks cuts an application into the files that its page loads at once and those that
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
package chunks

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// EntryRequest is the entry point to give esbuild.
const EntryRequest = "esvue-app:entry"

const entryFile = "node_modules/.esvue/app.entry"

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
	lazy      *lazySet                // of the build in progress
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
		build.OnLoad(api.OnLoadOptions{Filter: `\.css$`, Namespace: "file"}, callback.Guard(s.loadPlain))
	}}
	return slices.Concat([]api.Plugin{{Name: "esvue-split", Setup: s.setup}}, scriptsOnly, callback.Plugins(others, s.intercept), []api.Plugin{last})
}

func (s *Splitter) setup(build api.PluginBuild) {
	s.options = build.InitialOptions
	build.OnStart(func() (api.OnStartResult, error) {
		s.sheets.Clear()
		return api.OnStartResult{}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if suffix, ok := strings.CutPrefix(args.Path, EntryRequest); ok {
			return api.OnResolveResult{Path: filepath.Join(s.Root, entryFile), Suffix: suffix}, nil
		}
		if args.Path == stopRequest {
			return api.OnResolveResult{Errors: []api.Message{{Text: stopMessage}}}, nil
		}
		if args.Kind == api.ResolveJSImportStatement && isWebURL(args.Path) {
			return api.OnResolveResult{Errors: []api.Message{{Text: "an import statement cannot load a URL", Notes: []api.Note{{Text: outsideHint}}}}}, nil
		}
		if args.Kind != api.ResolveJSDynamicImport || !s.options.Splitting {
			return api.OnResolveResult{}, nil
		}
		return s.resolveLazy(build, args), nil
	}))
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, callback.Guard(s.load))
	// This runs before the other plugins' OnEnd, so they also see the messages about CSS.
	build.OnEnd(callback.Guard(func(result *api.BuildResult) (api.OnEndResult, error) {
		if s.lazy.noteStop(result); len(result.Errors) > 0 {
			return api.OnEndResult{}, nil
		}
		return api.OnEndResult{}, s.finish(result)
	}))
}

const outsideHint = `Use import(), or load it with a script tag and name its global variable under "externals" in esvue.json.`

func isWebURL(request string) bool {
	return strings.HasPrefix(request, "https://") || strings.HasPrefix(request, "http://") || strings.HasPrefix(request, "//")
}

func (s *Splitter) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	switch {
	case strings.HasPrefix(args.Suffix, lazySuffix):
		return s.loadLazy(args), nil
	case strings.HasSuffix(args.Path, ".entry") && paths.Relative(s.Root, args.Path) == entryFile:
		return api.OnLoadResult{Contents: new(s.entryCode(args.Suffix)), Loader: api.LoaderJS, ResolveDir: s.Root}, nil
	case !s.StylesInScripts && canWait(args):
		return s.setAside(args, api.OnLoadResult{}), nil
	}
	return api.OnLoadResult{}, nil
}

func (s *Splitter) entryCode(suffix string) string {
	if s.lazy.cut && suffix != mainSuffix {
		return s.lazy.list()
	}
	var code strings.Builder
	for _, request := range s.Imports() {
		code.WriteString(importStatement(request))
	}
	return code.String()
}

// intercept records a plugin's callbacks for the second build, and sets aside the CSS they load.
func (s *Splitter) intercept(build api.PluginBuild) api.PluginBuild {
	build = s.asOneBuild(build)
	onResolve := build.OnResolve
	build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		s.callbacks = append(s.callbacks, func(second api.PluginBuild) { second.OnResolve(options, resolve) })
		onResolve(options, resolve)
	}
	return callback.Loads(build, func(options api.OnLoadOptions, load callback.Load) callback.Load {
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
