package app

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/browsers"
)

// esbuildOptions returns the options for the project, with the host's plugins and the project's resolver.
func (p *project) esbuildOptions() (options api.BuildOptions) {
	if p.isApp() {
		options = p.appOptions()
		p.settings.PublicPath = options.PublicPath // which the host may have changed
	} else {
		options = p.namedEntryOptions()
	}
	switch {
	case options.Outfile != "" && options.Outdir == p.settings.OutDir:
		options.Outdir = ""
	case options.Outdir == p.given.Outdir && !filepath.IsAbs(options.Outdir):
		options.Outdir = filepath.Join(p.given.AbsWorkingDir, options.Outdir) // a flag knows nothing of the setting "root"
	default:
		options.Outdir = p.path(options.Outdir)
	}
	if options.Engines == nil && options.Target == api.DefaultTarget && (p.isApp() || p.browsers != nil && isForBrowser(options)) {
		p.targetBrowsers(&options)
	}
	if options.Tsconfig == "" && options.TsconfigRaw == "" {
		options.TsconfigRaw = p.tsconfigOverride
	}
	if options.Bundle && (p.toolchain.Tool != "" || len(p.aliases.rooted) > 0) {
		options.Plugins = append(slices.Clip(options.Plugins), p.resolver(options))
	}
	options.AbsWorkingDir = p.root
	options.Write = false
	options.LogLevel = api.LogLevelSilent
	return options
}

// readLoaders has esbuild read the settings that are two of its own flags.
func (p *project) readLoaders() (err error) {
	flags := []string{"--bundle"}
	for extension, loader := range p.settings.Loaders {
		flags = append(flags, "--loader:"+extension+"="+loader)
	}
	for _, name := range p.settings.Drop {
		flags = append(flags, "--drop:"+name)
	}
	p.loaders, err = cli.ParseBuildOptions(flags)
	if err != nil {
		return fmt.Errorf(`in the setting "loaders" or "drop": %w`, err)
	}
	return nil
}

func (p *project) commonOptions() api.BuildOptions {
	minify := p.minifies()
	options := api.BuildOptions{
		AbsWorkingDir: p.root, Bundle: true, Outdir: p.settings.OutDir,
		MinifyWhitespace: minify, MinifyIdentifiers: minify, MinifySyntax: minify,
		Define: merged(p.settings.Define), Loader: maps.Clone(p.loaders.Loader), Drop: p.loaders.Drop,
	}
	p.setResolution(&options)
	if p.settings.SourceMaps {
		options.Sourcemap = api.SourceMapLinked
	}
	return options
}

func (p *project) namedEntryOptions() api.BuildOptions {
	options := p.commonOptions()
	// esbuild also puts the public path before the names of chunks, and Node must find those on disk.
	loadsChunksFromDisk := p.given.Splitting && !isForBrowser(p.given)
	if path := p.settings.PublicPath; path != "./" && (path != "/" || p.file.hasPublicPath) && !loadsChunksFromDisk {
		options.PublicPath = path
	}
	options.EntryPoints = slices.Clone(p.settings.EntryPoints)
	options.EntryNames = p.settings.EntryNames
	options.ChunkNames = p.settings.ChunkNames
	options.AssetNames = p.settings.AssetNames
	if p.options.Esbuild != nil {
		p.options.Esbuild(&options)
	}
	return options
}

func isForBrowser(options api.BuildOptions) bool {
	return options.Platform == api.PlatformDefault || options.Platform == api.PlatformBrowser
}

func (p *project) targetBrowsers(options *api.BuildOptions) {
	queries := p.browsers
	if queries == nil {
		queries = p.toolchain.Scripts(p.pkg).Browsers
	}
	var notes []string
	options.Engines, notes = browsers.Engines(queries)
	for _, note := range notes {
		p.warn(note, `Remove the query, or set "browserslist" in esvue.json.`)
	}
	options.Supported = merged(browsers.Supported(), options.Supported)
}

// merged returns a new map with the entries of all the layers, of which the last wins.
func merged[V any](layers ...map[string]V) map[string]V {
	all := map[string]V{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
