// Package resolve corrects esbuild's search for a module in the few cases where Vite or webpack finds another file.
package resolve

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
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
	// Aliases are those of esbuild and, as it refuses them, those that start with a slash.
	Aliases paths.Aliases
	// Extensions are the tool's own, without the fallbacks.
	Extensions []string
	// Roots are folders that esbuild searches before the packages, because of a tsconfig.json, and the tool does not.
	Roots []string
	// IgnoreExports lets a request reach a file that its package does not export.
	IgnoreExports bool
	// Taken reports whether another plugin answers a request.
	Taken func(request string) bool
}

// A redirect is a request for esbuild to resolve in the place of another. The zero value is none.
type redirect struct{ request, dir string }

// redirected marks our own calls of Resolve.
type redirected struct{}

// Plugin returns the esbuild plugin.
func (c Config) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		var known sync.Map // the redirect for each request in each folder, during one build
		build.OnStart(func() (api.OnStartResult, error) {
			known.Clear()
			return api.OnStartResult{}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if !c.mayDiffer(args) {
				return api.OnResolveResult{}, nil
			}
			key := redirect{args.Path, args.ResolveDir}
			answer, ok := known.Load(key)
			if !ok {
				answer = c.redirect(args.Path, args.ResolveDir)
				known.Store(key, answer)
			}
			to, _ := answer.(redirect)
			if to.request == "" {
				return api.OnResolveResult{}, nil
			}
			found := build.Resolve(to.request, api.ResolveOptions{Importer: args.Importer, ResolveDir: to.dir, Kind: args.Kind, PluginData: redirected{}})
			if len(found.Errors) > 0 {
				return api.OnResolveResult{}, nil
			}
			result := api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, External: found.External, PluginData: found.PluginData}
			if !found.SideEffects {
				result.SideEffects = api.SideEffectsFalse
			}
			return result, nil
		}))
	}}
}

// mayDiffer dismisses most requests without a look at the disk.
func (c Config) mayDiffer(args api.OnResolveArgs) bool {
	if _, ours := args.PluginData.(redirected); ours || args.ResolveDir == "" || args.Kind == api.ResolveEntryPoint {
		return false
	}
	_, isAlias := c.Aliases.Apply(args.Path)
	if isAlias && strings.HasPrefix(args.Path, "/") {
		return true
	}
	if isAlias || paths.IsRelative(args.Path) {
		inScript := args.Kind != api.ResolveCSSImportRule && args.Kind != api.ResolveCSSURLToken
		return inScript && !slices.Contains(knownExtensions, path.Ext(args.Path)) && !c.Taken(args.Path)
	}
	mayBeHidden := len(c.Roots) > 0 && !paths.InPackage(args.ResolveDir+"/")
	mayBeUnexported := c.IgnoreExports && strings.Contains(args.Path, "/")
	return (mayBeHidden || mayBeUnexported) && !strings.ContainsAny(args.Path, "!:") && !strings.HasPrefix(args.Path, "/") && !c.Taken(args.Path)
}

func (c Config) redirect(request, dir string) redirect {
	file := c.Aliases.Locate(request, dir)
	target, isAlias := c.Aliases.Apply(request)
	switch {
	case file != "" && isFolder(file) && hasAny(file, Fallbacks(c.Extensions)) && !hasAny(file, c.Extensions):
		// esbuild tries every extension before the folder, and so "./theme" would be theme.css and not theme/index.js.
		return redirect{"./", file}
	case isAlias && strings.HasPrefix(request, "/"):
		return redirect{target, dir}
	case isAlias || file != "":
		return redirect{}
	}
	return c.redirectPackage(request, dir)
}

func (c Config) redirectPackage(request, dir string) redirect {
	name, rest := paths.SplitPackage(request)
	isHidden := !paths.InPackage(dir+"/") && slices.ContainsFunc(c.Roots, func(root string) bool {
		file := filepath.Join(root, name)
		return isFolder(file) || hasAny(file, knownExtensions)
	})
	if !isHidden && (!c.IgnoreExports || rest == "") {
		return redirect{}
	}
	for folder := range paths.InModules(name, dir) {
		if !isFolder(folder) {
			continue
		}
		if c.IgnoreExports && rest != "" && !mayExport(paths.ReadPackage(folder), "./"+rest) {
			return redirect{"./" + rest, folder}
		}
		if isHidden {
			return redirect{request, folder} // no tsconfig.json applies in there
		}
		break
	}
	return redirect{}
}

// mayExport reports whether esbuild may find a subpath in a package: it has no exports, or they have a key for it.
func mayExport(p *paths.Package, subpath string) bool {
	if p == nil || p.Manifest["exports"] == nil {
		return true
	}
	exports, _ := p.Manifest["exports"].(map[string]any)
	for key := range exports {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if key == subpath || isPattern && strings.HasPrefix(subpath, prefix) && strings.HasSuffix(subpath, suffix) && path.Ext(subpath) != "" {
			return true
		}
	}
	return false
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func hasAny(stem string, extensions []string) bool {
	return slices.ContainsFunc(extensions, func(extension string) bool { return paths.IsFile(stem + extension) })
}
