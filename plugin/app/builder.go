package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A builder builds a project in memory, any number of times but one at a time.
type builder struct {
	*project
	esbuild  api.BuildOptions
	context  api.BuildContext
	globals  globals
	idioms   *imports.Config
	splitter *chunks.Splitter // nil when the host names the entry points
	site     *site            // of the build in progress; nil likewise

	// inputs holds the files that builds have read, and the folders that they have listed.
	inputs sync.Map // absolute path → whether it is a folder
	// observe, if set, sees the answer to each load.
	observe func(api.OnLoadArgs, api.OnLoadResult)
}

// newBuilder loads a project. If extend is not nil, it may change the options of both esbuild and
// the plugin last. The error is an *Error; the builder then still knows the project's files.
func newBuilder(options Options, extend func(*api.BuildOptions, *vueConfig)) (*builder, error) {
	p, err := loadProject(options)
	b := &builder{project: p}
	if err != nil {
		return b, err
	}
	esbuild, isApp := p.esbuildOptions()
	b.globals = p.defineGlobals(&esbuild, isApp)
	svg, err := p.svg()
	if err != nil {
		return b, failure(p.root, err)
	}
	b.idioms = p.idioms(esbuild, isApp)
	vue := p.vueConfig()
	vue.hooks.RewriteScript = b.idioms.Rewrite
	files := modules.Files{Root: p.root, BundleWorker: p.workerBundler(esbuild, b.globals), FromScript: isApp && p.serverPath != "", AssetsDir: p.settings.AssetsDir}
	if extend != nil {
		extend(&esbuild, &vue)
	}

	scriptsOnly := []api.Plugin{svg.Plugin(), files.Plugin()}
	first := []api.Plugin{{Name: "esvue-app", Setup: b.setup}, b.globals.objects.Plugin()}
	if sourcemaps.Supports(&esbuild) {
		var maps sourcemaps.Composer
		vue.hooks.MarkModule, first = maps.Mark, append(first, api.Plugin{Name: "esvue-app", Setup: maps.Register})
	}
	plugins := slices.Concat(first, esbuild.Plugins, []api.Plugin{p.modules(esbuild, b.globals).Plugin(), vue.plugin()})
	plugins = callback.Plugins(plugins, b.recordWatched)
	if isApp {
		p.warnOfUnreadConfig()
		p.warnOfMissingSettings()
		b.splitter = &chunks.Splitter{
			Root: p.root, Locate: b.idioms.Locate,
			Imports: func() []string { return b.site.imports }, StylesInScripts: vue.InjectStyles || vue.ShadowMode,
			BabelInterop: p.pkg.Type == "module" && p.toolchain.Tool == toolchain.Vite,
		}
		esbuild.Plugins = b.splitter.Plugins(callback.Plugins(scriptsOnly, b.recordWatched), plugins)
	} else {
		esbuild.Plugins = slices.Insert(plugins, 1, scriptsOnly...)
	}
	b.esbuild = esbuild
	context, problem := api.Context(esbuild)
	if problem != nil {
		return b, &Error{Errors: problem.Errors}
	}
	b.context = context
	return b, nil
}

func (b *builder) close() {
	if b.context != nil {
		b.context.Dispose()
	}
}

// setup registers the callbacks that need the builder's state.
func (b *builder) setup(build api.PluginBuild) {
	b.idioms.Loadable = func(extension string) bool {
		_, ok := build.InitialOptions.Loader[extension] // the plugin adds those for assets later
		return ok || slices.Contains(b.idioms.Extensions, extension) || paths.IsStylesheet(extension)
	}
	emitter := emit.New(build)
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		b.inputs.Store(args.Path, false)
		if b.site == nil {
			return api.OnLoadResult{}, nil
		}
		return b.site.loadInlineModule(args, emitter, b.idioms), nil
	}))
}

// recordWatched adds to inputs what a plugin's loads say that they depend on.
func (b *builder) recordWatched(build api.PluginBuild) api.PluginBuild {
	return callback.Loads(build, func(_ api.OnLoadOptions, load callback.Load) callback.Load {
		return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			result, err := load(args)
			if b.observe != nil {
				b.observe(args, result)
			}
			for _, file := range result.WatchFiles {
				b.inputs.Store(b.path(file), false)
			}
			for _, dir := range result.WatchDirs {
				b.inputs.Store(b.path(dir), true)
			}
			return result, err
		}
	})
}

func (b *builder) outDir() string {
	if b.esbuild.Outfile != "" {
		return filepath.Dir(b.path(b.esbuild.Outfile))
	}
	return b.esbuild.Outdir
}

// build builds the project in memory. The error is an *Error.
func (b *builder) build() (*Result, error) {
	warnings := b.warnings
	b.warnings = nil // said once
	var built api.BuildResult
	if b.splitter != nil {
		var err error
		if b.site, err = b.readSite(); err != nil {
			return nil, &Error{Errors: messages.From(b.root, err), Warnings: warnings}
		}
		built = b.splitter.Build(b.context)
	} else {
		built = b.context.Rebuild()
	}
	for _, message := range built.Warnings {
		// webpack lets code call a CommonJS module through import * as.
		if message.ID == "call-import-namespace" {
			built.Errors = append(built.Errors, message)
		} else {
			warnings = append(warnings, message)
		}
	}
	if len(built.Errors) > 0 {
		return nil, &Error{Errors: built.Errors, Warnings: warnings}
	}
	result := &Result{OutDir: b.outDir(), Metafile: built.Metafile, Warnings: warnings}
	for _, file := range built.OutputFiles {
		if _, isInput := b.inputs.Load(file.Path); isInput && !b.esbuild.AllowOverwrite {
			return nil, failure(b.root, fmt.Errorf("refusing to overwrite the input file %s", paths.Relative(b.root, file.Path)))
		}
		result.Files = append(result.Files, File{paths.Relative(result.OutDir, file.Path), file.Contents})
	}
	if b.site != nil {
		b.site.complete(result, b.splitter.Entry)
	}
	return result, nil
}

// buildAndWrite builds the project and, unless told not to, writes the output folder.
func (b *builder) buildAndWrite() (*Result, error) {
	result, err := b.build()
	if err != nil || b.options.NoWrite {
		return result, err
	}
	if err := b.write(result); err != nil {
		return nil, &Error{Errors: messages.From(b.root, err), Warnings: result.Warnings}
	}
	return result, nil
}
