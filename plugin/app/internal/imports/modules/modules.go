// Package modules holds the esbuild plugins that find and load modules as webpack and Vite do.
package modules

import (
	_ "embed"
	"fmt"
	"maps"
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
	// PublicFile returns the public file at a URL path, or "".
	PublicFile func(name string) string
	Browser    bool
	// Exact maps whole requests to their replacements. An empty one is an empty module.
	Exact map[string]string
	// Globals maps requests to the global variables that hold their exports.
	Globals map[string]string
	// Builtins holds further modules to serve as "esvue:NAME".
	Builtins map[string]string
}

// generated is the namespace of modules whose path is their code.
const generated = "esvue-generated"

// composition names the module that takes the place of @vue/composition-api.
const composition = "composition-api"

//go:embed composition.js
var compositionRuntime string

// nested marks our own calls of Resolve.
type nested struct{}

// Plugin returns the plugin for aliases, URLs, Node's modules and queries such as ?raw.
func (c Config) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		builtins := map[string]string{"context": imports.Runtime, "svg": svgRuntime, composition: compositionRuntime}
		maps.Copy(builtins, c.Builtins)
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
	case request == "@vue/"+composition || strings.HasPrefix(request, "@vue/"+composition+"/dist/"):
		return api.OnResolveResult{Path: (&emit.Emitter{Root: c.Root}).BuiltinPath(composition)}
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
	result := api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, External: found.External, Errors: found.Errors}
	if !found.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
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
	case isPublic && !inCSS:
		return exporting(source.Quote(c.PublicPath + args.Path[1:]))
	case isPublic && c.PublicPath != "./":
		return api.OnResolveResult{Path: c.PublicPath + args.Path[1:], External: true}
	case isPublic:
	case strings.HasPrefix(name, "/src/") && !strings.HasPrefix(name, c.Root+"/") && !inCSS, paths.IsFile(filepath.Join(c.Root, name)):
		return resolveAs(build, args, "."+args.Path, c.Root)
	}
	return api.OnResolveResult{}
}

// resolveInlineLoader serves a request such as "raw-loader!./a.txt" by the query that does the same.
func (c Config) resolveInlineLoader(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	cut := strings.LastIndexByte(args.Path, '!')
	loaders, file := args.Path[:cut], args.Path[cut+1:]
	if strings.HasPrefix(loaders, ".") && !strings.Contains(loaders, "loader") || strings.HasPrefix(loaders, "@/") || strings.Contains(loaders, "://") {
		return api.OnResolveResult{} // a name that happens to hold "!"
	}
	queries := map[string]string{"raw": "?raw", "file": "?url", "url": "?url", "script": "?script", "worker": "?worker"}
	// Options and further loaders could change the result in any way.
	if query, ok := queries[strings.TrimSuffix(strings.TrimLeft(loaders, "-!"), "-loader")]; ok {
		found := resolveAs(build, args, file, args.ResolveDir)
		found.Suffix, found.SideEffects = query, api.SideEffectsTrue
		return found
	}
	name, _, _ := strings.Cut(strings.TrimLeft(loaders, "-!"), "?")
	file += queries[strings.TrimSuffix(name, "-loader")]
	target := file
	if strings.HasPrefix(file, ".") {
		target = "./" + paths.Relative(c.Root, filepath.Join(args.ResolveDir, file))
	}
	hint := fmt.Sprintf(`Write %q instead, or leave the code as it is and add to esvue.json: "alias": {%q: %q}`, file, args.Path, target)
	return api.OnResolveResult{Errors: []api.Message{{Text: "this inline loader is not supported", Notes: []api.Note{{Text: hint}}}}}
}

// load serves generated modules, and files that are imported with a query.
func load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace == generated {
		return api.OnLoadResult{Contents: &args.Path}, nil
	}
	if args.Suffix == "" || args.Namespace != "file" {
		return api.OnLoadResult{}, nil
	}
	query, _, _ := strings.Cut(args.Suffix, "&")
	query, _, _ = strings.Cut(query, "=")
	loader, known := map[string]api.Loader{"?raw": api.LoaderText, "?url": api.LoaderFile, "?inline": api.LoaderDataURL, "?script": api.LoaderJS}[query]
	switch {
	case query == "?worker" || query == "?sharedworker":
		return api.OnLoadResult{Errors: []api.Message{{Text: "a worker cannot start another here", Notes: []api.Note{{Text: "Start it from the page, or build it by itself and pass its URL to new Worker."}}}}}, nil
	case query == "?inline" && paths.IsStylesheet(args.Path):
		return api.OnLoadResult{Errors: []api.Message{{Text: "?inline is not supported for stylesheets", Notes: []api.Note{{Text: `Use ?raw for the file's text, or set "injectStyles" in esvue.json.`}}}}}, nil
	case !known || query == "?script" && filepath.Ext(args.Path) == ".vue":
		return api.OnLoadResult{}, nil
	}
	content, err := os.ReadFile(args.Path)
	text := string(content)
	if query == "?script" { // runs in the global scope, as under script-loader
		text = "(0, eval)(" + source.Quote(text) + ")"
	}
	return api.OnLoadResult{Contents: &text, Loader: loader, ResolveDir: filepath.Dir(args.Path), WatchFiles: []string{args.Path}}, err
}
