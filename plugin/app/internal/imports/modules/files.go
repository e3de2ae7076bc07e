package modules

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// BaseRequest is the module that notes where the scripts came from. With Files.FromScript,
// the entry must import it, because the browser tells that only while a script first runs.
const BaseRequest = "esvue-app:base"

const (
	copyRequest   = "esvue-app:copy"
	workerRequest = "esvue-app:worker"
)

// Files serves the imports that stand for a separate output file: workers and assets.
type Files struct {
	Root, AssetsDir string
	// BundleWorker answers with the bundled code of a worker, or with errors.
	BundleWorker func(path string) api.OnLoadResult
	// FromScript makes URLs start from the script's own, for a public path that only the server knows.
	FromScript bool
}

// Plugin returns the plugin. It must not see what CSS refers to.
func (f Files) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-files", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^esvue-app:`}, callback.Guard(f.resolve))
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return f.load(args, build.InitialOptions.Loader)
		}))
	}}
}

func (f Files) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	file, _ := args.PluginData.(string)
	name := paths.Relative(f.Root, file)
	switch args.Path {
	case BaseRequest:
		up := "." + strings.Repeat("/..", strings.Count(path.Join("/", filepath.ToSlash(f.AssetsDir), "script"), "/")-1)
		return exporting("new URL(" + source.Quote(up) + ", document.currentScript.src)"), nil
	case workerRequest:
		if path.Ext(name) != ".js" {
			name += ".js" // servers choose the media type by it
		}
		fallthrough
	case copyRequest:
		return api.OnResolveResult{Path: name, Namespace: args.Path, PluginData: file}, nil
	}
	return api.OnResolveResult{}, nil
}

func (f Files) load(args api.OnLoadArgs, loaders map[string]api.Loader) (api.OnLoadResult, error) {
	file, _ := args.PluginData.(string)
	switch args.Namespace {
	case workerRequest:
		result := f.BundleWorker(file)
		result.Loader = api.LoaderFile
		return result, nil
	case copyRequest:
		content, err := os.ReadFile(file)
		return api.OnLoadResult{Contents: new(string(content)), Loader: api.LoaderFile}, err
	case "file":
		if code := f.exports(args, loaders); code != "" {
			return api.OnLoadResult{Contents: new("module.exports = " + code), Loader: api.LoaderJS, ResolveDir: f.Root, PluginData: args.Path, WatchFiles: []string{args.Path}}, nil
		}
	}
	return api.OnLoadResult{}, nil
}

// exports returns the code for what a file imports as, or "" if it is not ours.
func (f Files) exports(args api.OnLoadArgs, loaders map[string]api.Loader) string {
	if args.Suffix == "" && !f.FromScript {
		return ""
	}
	query := strings.Split(strings.TrimPrefix(args.Suffix, "?"), "&")
	constructor := map[string]string{"worker": "Worker", "sharedworker": "SharedWorker"}[query[0]]
	switch {
	case constructor != "" && slices.Contains(query, "url"):
		return f.url(workerRequest)
	case constructor != "":
		return "function (options) { return new " + constructor + "(" + f.url(workerRequest) + ", options) }"
	case f.FromScript && (query[0] == "url" || args.Suffix == "" && loaders[filepath.Ext(args.Path)] == api.LoaderFile):
		return f.url(copyRequest)
	}
	return ""
}

func (f Files) url(request string) string {
	code := "require(" + source.Quote(request) + ")"
	if f.FromScript {
		return "new URL(" + code + ", require(" + source.Quote(BaseRequest) + ")).href"
	}
	return code
}
