package emit

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Builtins lets generated code import the JavaScript that we ship: "esvue:NAME" loads
// modules[NAME]. Each poses as a file in the project, because a namespace would show in the
// "sources" of source maps, and so that it finds the project's packages.
func (e *Emitter) Builtins(build api.PluginBuild, modules map[string]string) {
	dir := filepath.Join(e.Root, "node_modules", ".esvue") + string(filepath.Separator)
	build.OnResolve(api.OnResolveOptions{Filter: `^esvue:`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := strings.TrimPrefix(args.Path, "esvue:")
		if _, ok := modules[name]; !ok {
			return api.OnResolveResult{}, nil
		}
		return api.OnResolveResult{Path: dir + name + ".builtin"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: `\.builtin$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		code, ok := modules[strings.TrimSuffix(strings.TrimPrefix(args.Path, dir), ".builtin")]
		if !ok {
			return api.OnLoadResult{}, nil
		}
		return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: e.Root}, nil
	})
}
