package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/aside"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/chunks/barrels"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/pwa"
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
	forms    *importForms
	barrels  barrels.Expander
	composer sourcemaps.Composer
	splitter *chunks.Splitter // nil when the host names the entry points

	// These describe the latest build of an application.
	sites  []*site
	hashed []string    // the files that are named after their content
	pwa    *pwa.Output // nil unless Vue CLI's PWA plugin has run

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
	esbuild := p.esbuildOptions()
	if err := p.checkOutputOptions(esbuild); err != nil {
		return b, failure(p.root, err)
	}
	b.forms, err = p.newImportForms(&esbuild, p.defineGlobals(&esbuild))
	if err != nil {
		return b, failure(p.root, err)
	}
	vue := p.vueConfig()
	b.forms.attach(&vue)
	if p.isApp() {
		expandBarrels(&vue.hooks, &b.barrels)
	}
	if extend != nil {
		extend(&esbuild, &vue)
	}

	first := []api.Plugin{{Name: "esvue-app", Setup: b.setup}, b.forms.globals.objects.Plugin(), b.composer.Plugin()}
	if sourcemaps.Supports(&esbuild) {
		vue.hooks.MarkModule = b.composer.Mark
	}
	last := []api.Plugin{b.forms.plugin(p.isApp())}
	if b.forms.host == nil { // a Vite plugin may want to see render functions
		var functions aside.Functions
		vue.hooks.SetAside = functions.SetAside
		b.composer.Restore = functions.Restore
		last = append(last, functions.Decide())
	}
	plugins := observeLoads(slices.Concat(first, esbuild.Plugins, last, []api.Plugin{vue.plugin()}), b.recordWatched)
	scriptsOnly := observeLoads(b.forms.scriptPlugins(nil), b.recordWatched)
	if p.isApp() {
		if !p.knowsConfig() {
			p.warnOfUnreadConfig()
			p.warnOfMissingSettings()
		}
		b.splitter = b.newSplitter(vue)
		esbuild.Plugins = b.splitter.Plugins(scriptsOnly, plugins)
	} else {
		esbuild.Plugins = slices.Insert(plugins, 1, scriptsOnly...)
	}
	b.esbuild = esbuild
	created, problem := api.Context(esbuild)
	if problem != nil {
		return b, &Error{Errors: problem.Errors}
	}
	b.context = created
	return b, nil
}

func (b *builder) close() {
	if b.context != nil {
		b.context.Dispose()
	}
	if b.forms != nil {
		b.forms.close()
	}
}

// setup registers the callbacks that need the builder's state.
func (b *builder) setup(build api.PluginBuild) {
	b.forms.rewriter.Loadable = func(extension string) bool {
		_, ok := build.InitialOptions.Loader[extension] // the plugin adds those for assets later
		return ok || slices.Contains(b.forms.rewriter.Extensions, extension) || paths.IsStylesheet(extension)
	}
	emitter := emit.New(build)
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		b.inputs.Store(args.Path, false)
		for _, s := range b.sites {
			if s.pagePath == args.Path {
				return s.loadInlineModule(args, emitter, b.forms), nil
			}
		}
		return api.OnLoadResult{}, nil
	}))
}

// observeLoads returns plugins that pass each load, and their answer to it, to observe.
func observeLoads(plugins []api.Plugin, observe func(api.OnLoadArgs, api.OnLoadResult)) []api.Plugin {
	return callback.Plugins(plugins, func(build api.PluginBuild) api.PluginBuild {
		return callback.Loads(build, func(_ api.OnLoadOptions, load callback.Load) callback.Load {
			return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				result, err := load(args)
				observe(args, result)
				return result, err
			}
		})
	})
}

// recordWatched adds to inputs what a plugin's load says that it depends on.
func (b *builder) recordWatched(args api.OnLoadArgs, result api.OnLoadResult) {
	if b.observe != nil {
		b.observe(args, result)
	}
	for _, file := range result.WatchFiles {
		b.inputs.Store(b.path(file), false)
	}
	for _, dir := range result.WatchDirs {
		b.inputs.Store(b.path(dir), true)
	}
}

func (b *builder) outDir() string {
	if b.esbuild.Outfile != "" {
		return filepath.Dir(b.path(b.esbuild.Outfile))
	}
	return b.esbuild.Outdir
}

// build builds the project in memory. The error is an *Error.
func (b *builder) build() (*Result, error) {
	result := &Result{OutDir: b.outDir(), Warnings: b.warnings}
	b.warnings = nil // said once
	if b.splitter != nil {
		sites, err := b.readSites()
		if err != nil {
			return nil, b.failureOf(result, err)
		}
		b.sites = sites
	}
	built := b.forms.run(b.context.Rebuild)
	for _, message := range built.Warnings {
		// webpack lets code call a CommonJS module through import * as.
		if message.ID == "call-import-namespace" {
			built.Errors = append(built.Errors, message)
		} else {
			result.Warnings = append(result.Warnings, message)
		}
	}
	if len(built.Errors) > 0 {
		return nil, &Error{Errors: built.Errors, Warnings: result.Warnings}
	}
	result.Metafile = built.Metafile
	if err := b.collect(result, built.OutputFiles); err != nil {
		return nil, b.failureOf(result, err)
	}
	return result, nil
}

func (b *builder) failureOf(result *Result, err error) *Error {
	return &Error{Errors: messages.From(b.root, err), Warnings: result.Warnings}
}

// collect fills in a result's files: the bundle, what it and the pages refer to, the pages and the manifests.
func (b *builder) collect(result *Result, bundle []api.OutputFile) error {
	result.Files = filesIn(&b.forms.outputs)
	for _, s := range b.sites {
		result.Files = append(result.Files, s.assets...)
	}
	b.hashed = []string{}
	for _, file := range result.Files {
		b.hashed = append(b.hashed, file.Path)
	}
	for _, file := range bundle {
		result.Files = append(result.Files, File{paths.Relative(result.OutDir, file.Path), file.Contents})
	}
	// Several builds may have brought in the same asset.
	slices.SortStableFunc(result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	result.Files = slices.CompactFunc(result.Files, func(a, b File) bool { return a.Path == b.Path })
	if b.splitter == nil {
		return b.forms.finish(result)
	}
	b.hashed = slices.Compact(slices.Sorted(slices.Values(append(b.hashed, b.splitter.Hashed...))))
	if err := b.addPWA(result); err != nil {
		return err
	}
	if err := b.addSites(result); err != nil {
		return err
	}
	if err := b.forms.finish(result); err != nil {
		return err
	}
	return b.addManifests(result)
}

// buildAndWrite builds the project and, unless told not to, writes the output folder.
func (b *builder) buildAndWrite(ctx context.Context) (*Result, error) {
	return b.withPlugins(func() (*Result, error) {
		result, err := b.build()
		if err != nil || b.options.NoWrite {
			return result, err
		}
		if err := b.write(ctx, result); err != nil {
			return nil, b.failureOf(result, err)
		}
		return result, nil
	})
}
