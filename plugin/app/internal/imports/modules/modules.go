// Package modules holds the esbuild plugins that find and load modules as webpack and Vite do.
package modules

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Config describes a project.
type Config struct {
	Root       string
	PublicPath string // ends in a slash
	// KnowsBase is set if __webpack_public_path__ holds the URL of the output folder when the code runs.
	KnowsBase bool
	// PublicFile returns the public file at a URL path, or "".
	PublicFile func(name string) string
	Browser    bool
	// EmptiesNodeModules makes any of Node's modules empty for a package, unless its stand-in is installed.
	EmptiesNodeModules bool
	// Exact maps whole requests to their replacements. An empty one is an empty module.
	Exact map[string]string
	// Globals maps requests to the global variables that hold their exports.
	Globals map[string]string
	// Injected is the code of the module "esvue:globals".
	Injected string
}

// generated is the namespace of modules whose path is their code.
const generated = "esvue-generated"

// nested marks our own calls of Resolve.
type nested struct{}

// Plugin returns the plugin for aliases, URLs, Node's modules and queries such as ?raw.
func (c Config) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		builtins := map[string]string{"context": imports.Runtime, "svg": svgRuntime, "files": filesRuntime, "globals": c.Injected}
		(&emit.Emitter{Root: c.Root}).Builtins(build, builtins)
		build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return c.resolve(build, args), nil
		}))
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, callback.Guard(load))
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			explainNodeModules(result.Errors)
			return api.OnEndResult{}, nil
		})
	}}
}

func (c Config) resolve(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	request := args.Path
	if _, ok := args.PluginData.(nested); ok || args.Kind == api.ResolveEntryPoint {
		return api.OnResolveResult{}
	}
	if global, ok := c.Globals[request]; ok {
		return exporting("globalThis[" + strings.ReplaceAll(source.Quote(global), ".", `"]["`) + "]")
	}
	if target, ok := c.Exact[request]; ok {
		if target == "" {
			return exporting("{}")
		}
		return resolveAs(build, args, target, c.Root)
	}
	inCSS := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule
	switch {
	case strings.HasPrefix(request, "/") && !strings.HasPrefix(request, "//"):
		return c.resolveFromRoot(build, args, inCSS)
	case inCSS:
	case strings.Contains(request, "!"):
		return c.resolveInlineLoader(build, args)
	case c.Browser:
		return c.resolveNodeModule(build, args)
	}
	return api.OnResolveResult{}
}

func exporting(expression string) api.OnResolveResult {
	return api.OnResolveResult{Path: "module.exports = " + expression, Namespace: generated}
}

func resolveAs(build api.PluginBuild, args api.OnResolveArgs, request, dir string) api.OnResolveResult {
	found := build.Resolve(request, api.ResolveOptions{Importer: args.Importer, ResolveDir: dir, Kind: args.Kind, PluginData: nested{}})
	result := callback.Answer(found)
	result.PluginData = nil
	result.Errors = found.Errors
	return result
}

// resolveFromRoot handles a request that starts with a slash. It names a public file, a file
// of the project as in Vite, a URL on the server, or a path that generated code has written out.
func (c Config) resolveFromRoot(build api.PluginBuild, args api.OnResolveArgs, inCSS bool) api.OnResolveResult {
	name := args.Path
	if end := strings.IndexAny(name, "?#"); end >= 0 {
		name = name[:end]
	}
	isPublic := c.PublicFile(name) != ""
	switch {
	case isPublic && queryOf(args.Path[len(name):]).Has("raw"):
		return api.OnResolveResult{Path: c.PublicFile(name), Suffix: "?raw"}
	case isPublic && !inCSS:
		return exporting(c.publicURL(strings.TrimSuffix(strings.TrimSuffix(args.Path[1:], "?url"), "?worker&url")))
	case isPublic && c.PublicPath != "./":
		return api.OnResolveResult{Path: c.PublicPath + args.Path[1:], External: true}
	case isPublic:
	case strings.HasPrefix(name, "/src/") && !strings.HasPrefix(name, c.Root+"/") && !inCSS, paths.IsFile(filepath.Join(c.Root, name)):
		return resolveAs(build, args, "."+args.Path, c.Root)
	}
	return api.OnResolveResult{}
}

// publicURL returns the code for the URL of a public file.
func (c Config) publicURL(name string) string {
	if c.PublicPath == "./" && c.KnowsBase {
		return "__webpack_public_path__ + " + source.Quote(name) // the page's own URL may be a deep route
	}
	return source.Quote(c.PublicPath + name)
}

// load serves generated modules, and the queries that give a file's content.
func load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace == generated {
		return api.OnLoadResult{Contents: &args.Path}, nil
	}
	if args.Suffix == "" || args.Namespace != "file" {
		return api.OnLoadResult{}, nil
	}
	var loader api.Loader
	query := queryOf(args.Suffix)
	switch {
	case query.Has("raw"):
		loader = api.LoaderText
	case query.Has("url"): // in CSS; Files serves those in scripts
		loader = api.LoaderFile
	case query.Has("inline") && !paths.IsStylesheet(args.Path):
		loader = api.LoaderDataURL
	case query.Has("script") && filepath.Ext(args.Path) != ".vue":
		loader = api.LoaderJS
	default:
		return api.OnLoadResult{}, nil
	}
	content, err := os.ReadFile(args.Path)
	text := string(content)
	if loader == api.LoaderJS { // runs in the global scope, as under script-loader
		text = "(0, eval)(" + source.Quote(text) + ")"
	} else if loader == api.LoaderText && query.Has(esModule) {
		text = "export default " + source.Quote(text)
		loader = api.LoaderJS
	}
	return api.OnLoadResult{Contents: &text, Loader: loader, ResolveDir: filepath.Dir(args.Path), WatchFiles: []string{args.Path}}, err
}

// queryOf returns the parameters in the suffix of a module.
func queryOf(suffix string) url.Values {
	query, _, _ := strings.Cut(suffix, "#")
	values, _ := url.ParseQuery(strings.TrimPrefix(query, "?")) // it keeps those that are well formed
	return values
}
