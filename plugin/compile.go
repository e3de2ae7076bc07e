package plugin

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// CompileOptions configures [Compile]. The zero value gives an ES module for development.
type CompileOptions struct {
	Options

	// CommonJS selects require() and module.exports, as Jest runs by default.
	CommonJS bool
	// Sourcemap ends the code with an inline source map.
	Sourcemap bool
	// Alias is esbuild's option, with absolute paths. It serves src attributes, imported types and preprocessors.
	Alias map[string]string
}

// A CompileResult is one component as one module. It has no code if there are errors.
type CompileResult struct {
	Code string // JavaScript, whatever the language of the script
	CSS  string // empty if the options put the styles in the code

	// The paths in messages are relative to the working directory.
	Errors, Warnings []api.Message
}

// Compile turns a .vue file into one JavaScript module, for a test runner or another bundler to load.
// It leaves the component's imports as they are written, and those of its assets too.
func Compile(path string, options CompileOptions) CompileResult {
	path, err := filepath.Abs(path)
	if err != nil {
		return CompileResult{Errors: []api.Message{{Text: err.Error()}}}
	}
	build := api.BuildOptions{
		EntryPoints: []string{path}, Outfile: path + ".js", Bundle: true, Format: api.FormatESModule, Alias: options.Alias,
		// No platform, so that process.env is left for the runner, and a runner in Node gets no server build.
		Platform: api.PlatformNeutral, MainFields: []string{"browser", "module", "main"}, Charset: api.CharsetUTF8,
		Plugins: []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) { setUpAlone(build, options) }}},
	}
	if options.CommonJS {
		build.Format = api.FormatCommonJS
		build.Supported = map[string]bool{"dynamic-import": false}
	}
	if options.Sourcemap {
		build.Sourcemap = api.SourceMapInline
	}
	built := api.Build(build)
	result := CompileResult{Errors: built.Errors, Warnings: built.Warnings}
	for _, file := range built.OutputFiles {
		switch filepath.Ext(file.Path) {
		case ".js":
			result.Code = string(file.Contents)
		case ".css":
			result.CSS = string(file.Contents)
		}
	}
	return result
}

// assetNamespace holds the modules that turn the require() of an asset into an import.
const assetNamespace = "asset"

// setUpAlone sets the plugin up for a build that takes in nothing but the parts of its entry point.
func setUpAlone(build api.PluginBuild, options CompileOptions) {
	var s *session
	build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return s.leaveImport(args, options.CommonJS), nil
	}))
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: assetNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new("import url from " + source.Quote(args.Path) + "\nmodule.exports = url")}, nil
	})
	// The runner has its own import.meta.glob, or none.
	keep := func(script extension.Script) (extension.Rewritten, error) {
		return extension.Rewritten{Code: script.Code}, nil
	}
	s = newSession(build, options.Options, extension.Hooks{RewriteScript: keep})
	build.InitialOptions.Define = nil // the runner has its own NODE_ENV
	s.config.MarkAsModule = false
	s.config.ReachesScript = nil // no pattern or resolver is in the way
}

// leaveImport makes a request external, unless it is for a part of the component.
func (s *session) leaveImport(args api.OnResolveArgs, isCommonJS bool) api.OnResolveResult {
	if args.Importer == "" || ownRequest.MatchString(args.Path) || args.Kind == api.ResolveCSSImportRule {
		return api.OnResolveResult{}
	}
	request := args.Path
	if found, ok := s.components.Load(args.Importer); ok {
		c := found.(*compiled)
		part, isPart := c.Imports[request]
		isSourceScript := part.Kind == component.ScriptPart && c.Descriptor.Script != nil && c.Descriptor.Script.Src() != ""
		if isPart && !isSourceScript {
			return api.OnResolveResult{}
		}
		// A template in another folder names its assets from there.
		if dir := filepath.Dir(args.Importer); paths.IsRelative(request) && args.ResolveDir != dir {
			request = "./" + paths.Relative(dir, filepath.Join(args.ResolveDir, request))
		}
	}
	_, isAsset := s.build.InitialOptions.Loader[filepath.Ext(request)]
	if isAsset && args.Kind == api.ResolveJSRequireCall && !isCommonJS {
		return api.OnResolveResult{Path: request, Namespace: assetNamespace}
	}
	return api.OnResolveResult{Path: request, External: true}
}
