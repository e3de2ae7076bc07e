// Package resolve corrects esbuild's search for a module in the few cases where Vite or webpack finds another file.
package resolve

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

var knownExtensions = []string{".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".vue", ".json", ".css"}

// Fallbacks returns the extensions that a request may leave out although its tool would not find the file.
// They never take the place of anything that the tool finds.
func Fallbacks(extensions []string) []string {
	return slices.DeleteFunc(slices.Clone(knownExtensions), func(extension string) bool { return slices.Contains(extensions, extension) })
}

// Config describes a project.
type Config struct {
	Rules toolchain.ScriptRules
	// Aliases are those of esbuild and, as it refuses them, those that start with a slash.
	Aliases paths.Aliases
	// Extensions are the tool's own, without the fallbacks.
	Extensions []string
	// Roots are folders that esbuild searches before the packages, because of a tsconfig.json, and the tool does not.
	Roots []string
	// Taken reports whether another plugin answers a request.
	Taken func(request string) bool
}

// A search is a request from a folder.
type search struct {
	request, dir string
	isRequire    bool
}

// A redirect is a request for esbuild to resolve in the place of another. The zero value is none.
type redirect struct {
	request, dir string
	isMissing    bool // there is nothing to resolve, and MissingPeer stands in
}

// redirected marks our own calls of Resolve.
type redirected struct{}

const missingPeers = "esvue-missing-peer"

// A resolver remembers what it has seen on the disk, during one build.
type resolver struct {
	Config
	shadowed  memo.Map[string, bool]           // by path with no extension
	hidden    memo.Map[string, bool]           // by the name of a package
	redirects memo.Map[search, redirect]       // of requests for packages
	packages  memo.Map[string, *paths.Package] // by folder
}

// Plugin returns the esbuild plugin.
func (c Config) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		var current atomic.Pointer[resolver] // other plugins may resolve while a build starts
		current.Store(&resolver{Config: c})
		build.OnStart(func() (api.OnStartResult, error) {
			current.Store(&resolver{Config: c})
			return api.OnStartResult{}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return current.Load().resolve(build, args), nil
		}))
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: missingPeers}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: &c.Rules.MissingPeer}, nil
		})
	}}
}

func (r *resolver) resolve(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	if !r.mayDiffer(args) {
		return api.OnResolveResult{}
	}
	to := r.redirect(search{args.Path, args.ResolveDir, args.Kind == api.ResolveJSRequireCall})
	// Asking again for a missing peer, on behalf of another plugin that is asking again, would never end.
	if to.request == "" || to.isMissing && args.PluginData != nil {
		return api.OnResolveResult{}
	}
	found := build.Resolve(to.request, api.ResolveOptions{Importer: args.Importer, ResolveDir: to.dir, Kind: args.Kind, PluginData: redirected{}})
	switch {
	case len(found.Errors) > 0 && to.isMissing:
		return api.OnResolveResult{Path: args.Path, Namespace: missingPeers}
	case len(found.Errors) > 0:
		return api.OnResolveResult{}
	}
	return callback.Answer(found)
}

// mayDiffer dismisses most requests without a look at the disk.
func (r *resolver) mayDiffer(args api.OnResolveArgs) bool {
	request := args.Path
	if _, ours := args.PluginData.(redirected); ours || args.ResolveDir == "" || args.Kind == api.ResolveEntryPoint || r.Taken(request) {
		return false
	}
	_, isAlias := r.Aliases.Apply(request)
	if strings.HasPrefix(request, "/") {
		return isAlias
	}
	if args.Kind == api.ResolveCSSImportRule || args.Kind == api.ResolveCSSURLToken {
		return false
	}
	if isAlias || paths.IsRelative(request) {
		return !slices.Contains(knownExtensions, path.Ext(request))
	}
	// Nearly every module imports Vue, and only a root can lead esbuild astray there.
	return (request != "vue" || len(r.Roots) > 0) && !strings.ContainsAny(request, "!:#")
}

func (r *resolver) redirect(s search) redirect {
	file := r.Aliases.Locate(s.request, s.dir)
	target, isAlias := r.Aliases.Apply(s.request)
	switch {
	case file != "" && r.shadowed.Get(file, func() bool { return r.isShadowedFolder(file) }):
		return redirect{request: "./", dir: file}
	case isAlias && strings.HasPrefix(s.request, "/"):
		return redirect{request: target, dir: s.dir}
	case isAlias || file != "":
		return redirect{}
	}
	return r.redirects.Get(s, func() redirect { return r.redirectPackage(s) })
}

// isShadowedFolder reports whether esbuild would take a file in the place of a folder that the tool takes.
// It tries every extension first, and so "./theme" would be theme.css and not theme/index.js.
func (r *resolver) isShadowedFolder(path string) bool {
	return paths.IsFolder(path) && hasAny(path, Fallbacks(r.Extensions)) && !hasAny(path, r.Extensions)
}

func hasAny(stem string, extensions []string) bool {
	return slices.ContainsFunc(extensions, func(extension string) bool { return paths.IsFile(stem + extension) })
}
