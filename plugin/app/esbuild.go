package app

import (
	"maps"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/browsers"
)

// esbuildOptions returns the options for the project, with the host's plugins and none of ours,
// and whether they are for the application and not for entry points that the host names.
func (p *project) esbuildOptions() (options api.BuildOptions, isApp bool) {
	// The defaults depend on whether the host names entry points, and the host must see the defaults.
	if p.options.Esbuild != nil {
		options = p.commonOptions()
		p.options.Esbuild(&options)
	}
	if isApp = len(options.EntryPoints)+len(options.EntryPointsAdvanced) == 0 && options.Stdin == nil; isApp {
		options = p.appOptions()
	}
	if options.Outfile != "" && options.Outdir == p.settings.OutDir {
		options.Outdir = ""
	} else {
		options.Outdir = p.path(options.Outdir)
	}
	if options.Engines == nil && options.Target == api.DefaultTarget && (isApp || p.browsers != nil && isForBrowser(options)) {
		p.targetBrowsers(&options)
	}
	options.AbsWorkingDir, options.Write, options.LogLevel = p.root, false, api.LogLevelSilent
	return options, isApp
}

func (p *project) commonOptions() api.BuildOptions {
	minify := p.isProduction()
	options := api.BuildOptions{
		AbsWorkingDir: p.root, Bundle: true, Outdir: p.settings.OutDir,
		MinifyWhitespace: minify, MinifyIdentifiers: minify, MinifySyntax: minify,
		Alias: maps.Clone(p.aliases.prefixes), Define: map[string]string{},
		ResolveExtensions: []string{".tsx", ".ts", ".mjs", ".js", ".jsx", ".vue", ".json", ".css"},
	}
	if p.pkg.usesVite() {
		options.ResolveExtensions = []string{".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json", ".vue", ".css"}
	}
	maps.Copy(options.Define, p.settings.Define)
	if p.settings.SourceMaps {
		options.Sourcemap = api.SourceMapLinked
	}
	return options
}

func isForBrowser(options api.BuildOptions) bool {
	return options.Platform == api.PlatformDefault || options.Platform == api.PlatformBrowser
}

func (p *project) targetBrowsers(options *api.BuildOptions) {
	var notes []string
	options.Engines, notes = browsers.Engines(p.browsers)
	for _, note := range notes {
		p.warn(note, `Remove the query, or set "browserslist" in esvue.json.`)
	}
	options.Supported = merged(browsers.Supported(), options.Supported)
}

// merged adds overrides to defaults and returns those.
func merged[V any](defaults, overrides map[string]V) map[string]V {
	maps.Copy(defaults, overrides)
	return defaults
}
