package modules

import (
	_ "embed"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/paths"
)

//go:embed files.js
var filesRuntime string

// The module for a file with a query imports what it needs of that file by one of these requests.
// Each is also the namespace of the module that it gives.
const (
	copyRequest       = "esvue-app:copy"        // the URL of a copy
	stylesheetRequest = "esvue-app:stylesheet"  // the URL of the compiled CSS
	workerRequest     = "esvue-app:worker"      // the URL of the bundled script
	workerCodeRequest = "esvue-app:worker-code" // the bundled script as a string
)

// Files serves the imports that stand for a separate output file: workers, WebAssembly and assets.
type Files struct {
	Root string
	// BundleWorker answers with the bundled code of a worker, or with errors. Inline code has no URL to find other files from.
	BundleWorker func(path string, inline bool) api.OnLoadResult
	// BundleStylesheet answers with the compiled CSS of a file, or with errors.
	BundleStylesheet func(path string) api.OnLoadResult
	// Self is the script of the worker that is being built, if one is.
	Self string
	// AsModules makes each query give an ES module.
	AsModules bool
}

// Plugin returns the plugin. It must not see what CSS refers to.
func (f Files) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-files", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^esvue-app:`}, callback.Guard(f.resolve))
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if args.Namespace == "file" {
				return f.loadImport(args, build.InitialOptions.Loader)
			}
			result, err := f.loadOutput(args)
			if result.Loader == api.LoaderFile && build.InitialOptions.Outdir+build.InitialOptions.Outfile == "" {
				result.Loader = api.LoaderDataURL // there is nowhere to put a file
			}
			return result, err
		}))
	}}
}

func (f Files) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	file, _ := args.PluginData.(string)
	name := paths.Relative(f.Root, file)
	// Servers choose the media type by the extension.
	switch args.Path {
	case workerRequest, workerCodeRequest:
		name = strings.TrimSuffix(name, ".js") + ".js"
	case stylesheetRequest:
		name = strings.TrimSuffix(name, ".css") + ".css"
	case copyRequest:
		if extension := filepath.Ext(name); extension == ".mjs" || extension == ".mts" {
			name = strings.TrimSuffix(name, extension) + "." + extension[2:] // or esbuild takes even the copy for an ES module
		}
	default:
		return api.OnResolveResult{}, nil
	}
	return api.OnResolveResult{Path: name, Namespace: args.Path, PluginData: file, SideEffects: api.SideEffectsFalse}, nil
}

// loadOutput answers with the content of an output file.
func (f Files) loadOutput(args api.OnLoadArgs) (result api.OnLoadResult, err error) {
	file, _ := args.PluginData.(string)
	switch args.Namespace {
	case workerCodeRequest:
		result = f.BundleWorker(file, true)
		result.Loader = api.LoaderText
		return result, nil
	case workerRequest:
		result = f.BundleWorker(file, false)
	case stylesheetRequest:
		result = f.BundleStylesheet(file)
	case copyRequest:
		var content []byte
		content, err = os.ReadFile(file)
		result.Contents = new(string(content))
	default:
		return result, nil
	}
	result.Loader = api.LoaderFile
	return result, err
}

// loadImport answers for a file that does not import as its own code.
func (f Files) loadImport(args api.OnLoadArgs, loaders map[string]api.Loader) (result api.OnLoadResult, err error) {
	extension := filepath.Ext(args.Path)
	var code string
	switch {
	case args.Suffix != "":
		code = f.queried(args.Path, queryOf(args.Suffix))
	case extension == ".wasm" && loaders[extension] == api.LoaderNone:
		code, err = wasmModule(args.Path, required(copyRequest))
	}
	if code == "" {
		return result, err
	}
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: filepath.Dir(args.Path), PluginData: args.Path, WatchFiles: []string{args.Path}}, nil
}

// queried returns the module for a file with a query, or "" if the query is not one of ours.
func (f Files) queried(file string, query url.Values) string {
	var value string
	switch {
	case query.Has("worker"):
		value = f.worker("Worker", file, query)
	case query.Has("sharedworker"):
		value = f.worker("SharedWorker", file, query)
	case query.Has("url") && paths.IsStylesheet(file) && !query.Has(esModule) && !query.Has(commonJS):
		value = required(stylesheetRequest)
	case query.Has("no-inline"), query.Has("url") && !query.Has("inline"):
		value = required(copyRequest)
	case query.Has("init") && filepath.Ext(file) == ".wasm":
		value = `imports => require("esvue:files").instantiate(` + required(copyRequest) + ", imports)"
	default:
		return ""
	}
	// Under "type": "module", esbuild takes any script's module for an ES module.
	isScript := strings.HasSuffix(file, "js") || strings.HasSuffix(file, "ts") || strings.HasSuffix(file, "sx")
	if query.Has(esModule) || !query.Has(commonJS) && (f.AsModules || isScript) {
		return "export default /* @__PURE__ */ (() => " + value + ")()"
	}
	return "module.exports = " + value
}

// worker returns the code for a worker's URL, or for the function that starts it.
func (f Files) worker(constructor, file string, query url.Values) string {
	location := required(workerRequest)
	if file == f.Self {
		location = "self.location.href"
	} else if query.Has("inline") {
		location = `require("esvue:files").urlOfCode(` + required(workerCodeRequest) + ", " + source.Quote(constructor) + ")"
	}
	if query.Has("url") {
		return location
	}
	return "function (options) { return new " + constructor + "(" + location + ", options) }"
}

func required(request string) string { return "require(" + source.Quote(request) + ")" }
