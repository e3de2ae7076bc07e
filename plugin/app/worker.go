package app

import (
	"maps"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
)

// workerBundler returns the function that bundles a web worker into one script, in a build of
// its own that has the page's aliases, variables and targets.
func (p *project) workerBundler(page api.BuildOptions, globals globals) func(path string) api.OnLoadResult {
	page.Define = merged(maps.Clone(page.Define), map[string]string{"import.meta.url": "self.location.href"})
	page.Plugins, page.Loader = slices.Clone(page.Plugins), maps.Clone(page.Loader)
	// With no output folder, assets become data URLs.
	page.Outdir, page.Outfile, page.Stdin, page.EntryPointsAdvanced = "", "", nil, nil
	page.Format, page.Splitting, page.Sourcemap, page.Metafile = api.FormatIIFE, false, api.SourceMapNone, false
	page.LegalComments, page.GlobalName = api.LegalCommentsEndOfFile, ""

	return func(path string) api.OnLoadResult {
		options, vue, idioms := page, p.vueConfig(), p.idioms(page, true)
		idioms.Loadable = func(extension string) bool { return slices.Contains(idioms.Extensions, extension) }
		vue.hooks.RewriteScript = idioms.Rewrite
		var inputs inputList
		options.EntryPoints = []string{path}
		options.Plugins = slices.Concat([]api.Plugin{inputs.plugin(), globals.objects.Plugin()}, page.Plugins, []api.Plugin{p.modules(page, globals).Plugin(), vue.plugin()})
		built := api.Build(options)
		result := api.OnLoadResult{Errors: built.Errors, Warnings: built.Warnings, WatchFiles: inputs.paths}
		if len(built.Errors) == 0 {
			result.Contents = new(string(built.OutputFiles[0].Contents))
		}
		return result
	}
}

// An inputList collects the files that a build loads, even one that fails.
type inputList struct {
	sync.Mutex
	paths []string
}

func (l *inputList) plugin() api.Plugin {
	return api.Plugin{Name: "esvue-inputs", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			l.Lock()
			defer l.Unlock()
			l.paths = append(l.paths, args.Path)
			return api.OnLoadResult{}, nil
		})
	}}
}
