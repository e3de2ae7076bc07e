package emit

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// Builtins lets generated code import the JavaScript that we ship: "esvue:NAME" loads
// modules[NAME]. Each poses as a file in the project, because a namespace would show in the
// "sources" of source maps, and so that it finds the project's packages.
func (e *Emitter) Builtins(build api.PluginBuild, modules map[string]string) {
	paths, byPath := map[string]string{}, map[string]string{}
	for name, code := range modules {
		paths["esvue:"+name], byPath[e.BuiltinPath(name)] = e.BuiltinPath(name), code
	}
	build.OnResolve(api.OnResolveOptions{Filter: `^esvue:`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: paths[args.Path]}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: `\.builtin$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		code, ok := byPath[args.Path]
		if !ok {
			return api.OnLoadResult{}, nil
		}
		return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: e.Root}, nil
	})
}

// BuiltinPath returns the file that a module of Builtins poses as.
func (e *Emitter) BuiltinPath(name string) string {
	return filepath.Join(e.Root, "node_modules", ".esvue", name+".builtin")
}
