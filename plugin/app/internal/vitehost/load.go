package vitehost

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Plugin returns the plugin that resolves what scripts import, and loads the files that esvue has no hook for,
// such as Markdown and YAML. It must not see what CSS refers to.
func (h *Host) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-vite", Setup: func(build api.PluginBuild) {
		emitter := emit.New(build)
		var hasTold atomic.Bool // the first module of each build tells what the plugins depend on as a whole
		build.OnStart(func() (api.OnStartResult, error) {
			hasTold.Store(false)
			return api.OnStartResult{}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return h.resolve(build, args)
		}))
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			var loaded api.OnLoadResult
			if !hasOwnHooks(args) {
				loaded = h.loadOther(args, build.InitialOptions.Loader, emitter)
			}
			if hasTold.CompareAndSwap(false, true) {
				h.inputs().addTo(&loaded.WatchFiles, &loaded.WatchDirs)
			}
			return loaded, nil
		}))
	}}
}

// hasOwnHooks reports whether a module reaches the plugins through the hooks that Attach sets, or not at all.
func hasOwnHooks(args api.OnLoadArgs) bool {
	switch filepath.Ext(args.Path) {
	case ".vue":
		return slices.Contains([]string{"", "script", "template", "style", "block", "errors"}, firstParameter(args.Suffix))
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return args.Suffix == ""
	case ".builtin", ".entry":
		return true
	}
	return paths.IsStylesheet(args.Path) || firstParameter(args.Suffix) == "inline-module"
}

func firstParameter(suffix string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(suffix, "?"), "&")
	name, _, _ := strings.Cut(first, "=")
	return name
}

// A componentPath is the file that a component poses as, if a plugin has made it from another kind of file.
type componentPath string

// loadOther answers for a module that a plugin loads or changes, and leaves any other to the rest of the build.
func (h *Host) loadOther(args api.OnLoadArgs, loaders map[string]api.Loader, emitter *emit.Emitter) (loaded api.OnLoadResult) {
	ownExtension := filepath.Ext(args.Path)
	first := rawComponent
	switch {
	case loaders[ownExtension] == api.LoaderFile || loaders[ownExtension] == api.LoaderDataURL || ownExtension == ".wasm",
		slices.Contains([]string{"raw", "url", "inline", "no-inline", "worker", "sharedworker"}, firstParameter(args.Suffix)):
		first = asset
	case ownExtension == ".json":
		first = rawScript
	}
	id := h.idOf(args.Path) + args.Suffix
	if p, err := h.ready(); err == nil && first.OnlyIfLoaded && !p.has("load", first.LoadGroups) {
		return loaded // without reading what may be a large file
	}
	text, r, err := h.read(args.Path, args.Suffix, first)
	defer r.watched.addTo(&loaded.WatchFiles, &loaded.WatchDirs) // whichever way this returns
	isChanged := len(r.Steps) > 0
	switch {
	case err != nil:
		return emitter.Failure(err)
	case !isChanged && (first.OnlyIfLoaded || ownExtension == ".json"):
		return loaded
	case ownExtension == ".json" && json.Valid([]byte(text.Code)):
		return api.OnLoadResult{Contents: &text.Code, Loader: api.LoaderJSON}
	case r.IsComponent:
		h.posing.Store(args.Path+".vue", id)
		const code = `export { default } from "component"; export * from "component"`
		return api.OnLoadResult{Contents: new(code), Loader: api.LoaderJS, PluginData: componentPath(args.Path + ".vue")}
	}
	module := extension.Script{Path: args.Path, Code: text}
	if language := languageOf(id); language == ".ts" || language == ".tsx" {
		module.Dialect = js.TS
	}
	rewritten, err := h.finishScript(id, compiledComponent, module)
	switch {
	case err != nil:
		loaded = emitter.Failure(err)
	case module.Dialect == js.TS && isChanged && !rewritten.PlainJS:
		loaded = emitter.Result(args, rewritten.Code, api.LoaderTS)
	case isChanged || rewritten.PlainJS:
		loaded = emitter.Result(args, rewritten.Code, api.LoaderJS)
	}
	loaded.WatchFiles, loaded.WatchDirs = rewritten.WatchFiles, rewritten.WatchDirs
	return loaded
}
