package app

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/app/internal/vitehost"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// importForms serves what webpack and Vite add to JavaScript's own imports.
type importForms struct {
	*project
	rewriter *imports.Config
	svg      modules.SVG
	globals  globals
	esbuild  api.BuildOptions // the application's, without our plugins
	host     *vitehost.Host   // nil if no Vite plugin runs

	outputs sync.Map // path in the output folder → []byte, for the files that nested builds refer to; their names are hashed
}

// newImportForms adds the tool's kinds of asset to esbuild's options.
func (p *project) newImportForms(options *api.BuildOptions, globals globals) (*importForms, error) {
	loaders := map[string]api.Loader{}
	for _, extension := range p.toolchain.Imports().Assets {
		loaders[extension] = api.LoaderFile
	}
	options.Loader = merged(loaders, options.Loader)
	f := &importForms{project: p, globals: globals, esbuild: *options}
	f.rewriter = &imports.Config{
		Root: p.root, Rules: p.toolchain.Imports(), Aliases: p.locator(*options), Constants: options.Define, OnDemand: p.settings.onDemand(),
		Extensions: slices.DeleteFunc(slices.Clone(p.extensions()), paths.IsStylesheet), Browser: isForBrowser(*options), AssetURLs: p.isApp(),
		IsRootURL: p.isRootURL,
	}
	f.host = f.newHost()
	f.svg = modules.SVG{SymbolID: p.settings.SVGSprite.SymbolID, ComponentQuery: p.settings.SVGComponent}
	if dir := p.settings.SVGSprite.Dir; dir != "" {
		resolved, err := filepath.EvalSymlinks(p.path(dir))
		if err != nil {
			return f, source.Diagnostic{Message: "svgSprite.dir names " + dir + ", which is not a folder"}
		}
		f.svg.SpriteDir = resolved
	}
	return f, nil
}

// attach sets the plugin's hooks.
func (f *importForms) attach(vue *vueConfig) {
	vue.hooks.RewriteScript = f.rewriter.Rewrite
	if f.host != nil {
		f.host.Attach(&vue.hooks)
	}
	if f.toolchain.Imports().RootURLsInTemplates && f.rewriter.AssetURLs {
		vue.hooks.ImportsRootURL = f.isRootURL
	}
}

// rewriteInline rewrites one of the module scripts that a page holds itself.
func (f *importForms) rewriteInline(script extension.Script, index int) (extension.Rewritten, error) {
	if f.host != nil {
		return f.host.RewriteInline(script, index)
	}
	return f.rewriter.Rewrite(script)
}

// isRootURL reports whether a URL such as /logo.png names a public file, or a file of the project.
func (p *project) isRootURL(url string) bool {
	name, _, _ := strings.Cut(url, "#")
	name, _, _ = strings.Cut(name, "?")
	return p.publicFile(name) != "" || paths.IsFile(filepath.Join(p.root, name))
}

// scriptPlugins returns the plugins that must not see what CSS refers to, for a build inside these workers.
func (f *importForms) scriptPlugins(workers []string) []api.Plugin {
	i18n := modules.I18n{Root: f.root}
	for _, glob := range f.settings.I18n.Include {
		i18n.Include = append(i18n.Include, f.path(glob))
	}
	plugins := []api.Plugin{i18n.Plugin(), f.svg.Plugin(), f.files(workers).Plugin()}
	if f.host != nil {
		plugins = slices.Insert(plugins, 1, f.host.Plugin())
	}
	return plugins
}

// plugin returns the one that goes after the host program's, and before the plugin for Vue,
// in the application's own build or in any other.
func (f *importForms) plugin(isApp bool) api.Plugin {
	config := modules.Config{
		Root: f.root, PublicFile: f.publicFile, PublicPath: f.env["BASE_URL"], KnowsBase: isApp,
		EmptiesNodeModules: f.rewriter.Rules.EmptiesNodeModules, Browser: isForBrowser(f.esbuild),
		Exact: f.aliases.exact, Globals: f.settings.Externals, Injected: f.globals.module,
	}
	return config.Plugin()
}

// run runs one build of the application.
func (f *importForms) run(build func() api.BuildResult) api.BuildResult {
	f.outputs.Clear()
	if f.host == nil {
		return build()
	}
	return f.host.Run(build)
}

func filesIn(outputs *sync.Map) []File {
	var files []File
	for path, contents := range outputs.Range {
		files = append(files, File{Path: path.(string), Contents: contents.([]byte)})
	}
	return files
}
