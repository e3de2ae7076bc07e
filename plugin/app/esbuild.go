package app

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/browsers"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/vuetify"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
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

func (p *project) appOptions() api.BuildOptions {
	options := p.commonOptions()
	names := path.Join(filepath.ToSlash(p.settings.AssetsDir), "[name]-[hash]")
	options.EntryNames, options.ChunkNames, options.AssetNames = names, names, names
	options.Splitting, options.Format, options.PublicPath = true, api.FormatESModule, p.settings.PublicPath
	// As in webpack, require() takes the same build of a package as import does.
	options.MainFields = []string{"browser", "module", "main"}
	if p.options.Esbuild != nil {
		p.options.Esbuild(&options)
	}
	options.EntryPointsAdvanced = []api.EntryPoint{{InputPath: chunks.EntryRequest, OutputPath: "app"}}
	options.Metafile, options.AbsPaths = true, options.AbsPaths&^api.MetafileAbsPath
	if options.Splitting = options.Splitting && options.Format == api.FormatESModule; !options.Splitting {
		options.Format = api.FormatIIFE
	}
	// The page runs classic scripts.
	options.Supported = merged(map[string]bool{"top-level-await": false, "import-meta": false}, options.Supported)
	options.Define = merged(map[string]string{"import.meta.url": "document.baseURI"}, options.Define)
	options.PublicPath = normalPublicPath(options.PublicPath)
	p.env["BASE_URL"] = options.PublicPath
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

// pluginOptions returns the settings that are the plugin's, with Vuetify's additions.
func (p *project) pluginOptions() plugin.Options {
	options := p.settings.Options
	options.Host = &extension.Hooks{}
	if options.Mode = "development"; p.isProduction() {
		options.Mode = "production"
	}
	if !p.settings.Vuetify {
		return options
	}
	options.Host.AutoImport = vuetify.AutoImport(p.installed("vuetify"))
	if file := vuetify.VariablesFile(p.root); file != "" {
		rule := "@import " + strconv.Quote(filepath.ToSlash(file))
		sass, scss := &options.Preprocess.Sass.AdditionalData, &options.Preprocess.SCSS.AdditionalData
		*sass, *scss = strings.TrimSpace(*sass+"\n"+rule), strings.TrimSpace(*scss+"\n"+rule+";")
	}
	return options
}

func (p *project) idioms(options api.BuildOptions, isApp bool) *imports.Config {
	aliases := maps.Clone(p.aliases.folders)
	for key, target := range options.Alias {
		if aliases[key] = target; strings.HasPrefix(target, ".") {
			aliases[key] = p.path(target)
		}
	}
	return &imports.Config{
		Root: p.root, Constants: options.Define, Aliases: aliases, OnDemand: p.settings.ImportOnDemand, Browser: isForBrowser(options), AssetURLs: isApp,
		Extensions: slices.DeleteFunc(slices.Clone(options.ResolveExtensions), paths.IsStylesheet),
	}
}

func (p *project) modules(options api.BuildOptions, globals globals) modules.Config {
	return modules.Config{
		Root: p.root, PublicFile: p.publicFile, PublicPath: p.env["BASE_URL"], Browser: isForBrowser(options),
		Exact: p.aliases.exact, Globals: p.settings.Externals,
		Builtins: map[string]string{"globals": globals.module},
	}
}

func (p *project) svg() (modules.SVG, error) {
	svg := modules.SVG{SymbolID: p.settings.SVGSprite.SymbolID, ComponentQuery: p.settings.SVGComponent}
	if dir := p.settings.SVGSprite.Dir; dir != "" {
		var err error
		if svg.SpriteDir, err = filepath.EvalSymlinks(p.path(dir)); err != nil {
			return svg, source.Diagnostic{Message: "svgSprite.dir names " + dir + ", which is not a folder"}
		}
	}
	return svg, nil
}
