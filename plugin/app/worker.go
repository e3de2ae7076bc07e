package app

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// files returns the server of workers and assets for a build inside these workers, of which the innermost is last.
func (f *importForms) files(workers []string) modules.Files {
	files := modules.Files{
		Root: f.root, AsModules: f.toolchain.Imports().QueriesAreModules,
		BundleWorker:     func(path string, inline bool) api.OnLoadResult { return f.bundleWorker(path, workers, inline) },
		BundleStylesheet: func(path string) api.OnLoadResult { return f.bundleStylesheet(path, &f.outputs) },
	}
	if len(workers) > 0 {
		files.Self = workers[len(workers)-1]
	}
	return files
}

// bundleWorker bundles a web worker into one classic script, which runs whatever type the page asks for.
func (f *importForms) bundleWorker(path string, outer []string, inline bool) api.OnLoadResult {
	if slices.Contains(outer, path) {
		return api.OnLoadResult{Errors: []api.Message{{Text: "workers cannot start each other in a circle, as each one's name depends on the other's"}}}
	}
	workers := append(slices.Clip(outer), path)
	options := f.nestedOptions()
	options.Define = merged(options.Define, map[string]string{"import.meta.url": "self.location.href"})
	options.EntryPoints = []string{path}
	if inline {
		inlineAssets(&options)
	} else if options.Outdir != "" {
		options.Sourcemap = f.esbuild.Sourcemap
	}
	result := f.nestedBuild(options, workers, &f.outputs)
	if len(result.Errors) == 0 {
		return result
	}
	// A classic script cannot hold top-level await, but esbuild makes an async function of a module that import() loads.
	options.EntryPoints = nil
	options.Stdin = &api.StdinOptions{Contents: "import(" + source.Quote(path) + ")", ResolveDir: f.root}
	options.Format = api.FormatESModule
	options.Supported = merged(options.Supported, map[string]bool{"top-level-await": true})
	options.Banner = map[string]string{"js": options.Banner["js"] + "\n" + `(()=>{"use strict";`}
	options.Footer = map[string]string{"js": "})();\n" + options.Footer["js"]}
	return f.nestedBuild(options, workers, &f.outputs)
}

// inlineAssets makes each asset a data URL.
func inlineAssets(options *api.BuildOptions) {
	options.Outdir = ""
	for extension, loader := range options.Loader {
		if loader == api.LoaderFile {
			options.Loader[extension] = api.LoaderDataURL
		}
	}
}

// bundleStylesheet compiles a stylesheet into one file, and adds the assets that it refers to to outputs.
func (f *importForms) bundleStylesheet(path string, outputs *sync.Map) api.OnLoadResult {
	options := f.nestedOptions()
	options.EntryPoints = []string{path}
	options.Inject = nil
	return f.nestedBuild(options, nil, outputs)
}

const nestedEntry = "esvue-nested"

// nestedOptions returns the options for a build of one file, which has the application's aliases, variables and targets.
// The application's build names that file, so its own assets go beside the application's.
func (f *importForms) nestedOptions() api.BuildOptions {
	options := f.esbuild
	options.Loader = maps.Clone(options.Loader)
	options.Supported = merged(options.Supported)
	options.Stdin, options.EntryPointsAdvanced = nil, nil
	options.Format = api.FormatIIFE
	options.Splitting = false
	options.GlobalName = ""
	options.Sourcemap = api.SourceMapNone
	options.Metafile = false
	options.LegalComments = api.LegalCommentsEndOfFile
	if options.Outfile != "" {
		options.Outdir, options.Outfile = filepath.Dir(f.path(options.Outfile)), ""
	}
	folder := path.Dir(options.AssetNames)
	options.EntryNames, options.AssetNames = path.Join(folder, nestedEntry+"-[hash]"), path.Join(folder, "asset-[hash]")
	if options.PublicPath == "" || options.PublicPath == "./" {
		options.PublicPath = "./" + strings.Repeat("../", strings.Count(options.AssetNames, "/"))
	}
	return options
}

// nestedBuild answers with the code of a build's entry, and adds its other files to outputs.
func (f *importForms) nestedBuild(options api.BuildOptions, workers []string, outputs *sync.Map) api.OnLoadResult {
	vue := f.vueConfig()
	vue.InjectStyles, vue.ShadowMode = false, false
	f.attach(&vue)
	var inputs inputList
	first := []api.Plugin{f.globals.objects.Plugin()}
	if workers != nil {
		first = append(first, f.scriptPlugins(workers)...)
	}
	plugins := slices.Concat(first, f.esbuild.Plugins, []api.Plugin{f.plugin(false), vue.plugin()})
	options.Plugins = observeLoads(plugins, inputs.record)

	built := api.Build(options)
	result := api.OnLoadResult{Errors: built.Errors, Warnings: built.Warnings, WatchFiles: slices.Compact(inputs.files), WatchDirs: inputs.dirs}
	for _, file := range built.OutputFiles {
		isEntry := options.Outdir == "" || strings.HasPrefix(filepath.Base(file.Path), nestedEntry) && filepath.Ext(file.Path) != ".map"
		if !isEntry {
			outputs.Store(paths.Relative(options.Outdir, file.Path), file.Contents)
		} else if result.Contents == nil || workers == nil { // a worker has no use for CSS, which comes after its script
			result.Contents = new(string(file.Contents))
		}
	}
	return result
}

// An inputList collects what a build depends on, even one that fails.
type inputList struct {
	sync.Mutex
	files, dirs []string
}

// record notes each file that a plugin is asked to load, and what the answer watches. One of ours is asked about every file.
func (l *inputList) record(args api.OnLoadArgs, result api.OnLoadResult) {
	l.Lock()
	defer l.Unlock()
	if args.Namespace == "file" {
		l.files = append(l.files, args.Path)
	}
	l.files = append(l.files, result.WatchFiles...)
	l.dirs = append(l.dirs, result.WatchDirs...)
}
