package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/vitehost"
)

// newHost returns the host for the project's Vite plugins, or nil if none has to run.
func (f *importForms) newHost() *vitehost.Host {
	plugins := f.settings.Plugins
	if plugins.Config == "" {
		return nil
	}
	config := vitehost.Config{
		Root: f.root, Project: f.dir, ConfigFile: f.path(plugins.Config), Mode: f.mode, Serving: f.options.serving,
		Base: f.env["BASE_URL"], OutDir: cmp.Or(f.esbuild.Outdir, f.root), Drop: plugins.Drop, Env: f.addedEnv(),
		Aliases: f.rewriter.Aliases, TSConfig: f.compilerOptions, SourceMaps: f.esbuild.Sourcemap != api.SourceMapNone,
		Rewrite: f.rewriter.Rewrite, ConfigNode: f.configNode,
	}
	// The development server needs Node for its first edit in any case.
	if !f.options.serving {
		config.Cache = f.settings.store(f.root, "plugins")
	}
	return vitehost.New(config)
}

// transformPage lets the plugins edit a page: as it was written, or once it has the built files.
func (f *importForms) transformPage(html, path string, built bool) (string, error) {
	if f.host == nil {
		return html, nil
	}
	return f.host.TransformPage(html, cmp.Or(path, f.path("index.html")), built)
}

// finish adds what plugins emit to a build's files, once its pages are among them.
func (f *importForms) finish(result *Result) error {
	if f.host == nil {
		return nil
	}
	emitted, err := f.host.Generate(hostedBuild(result))
	for _, file := range emitted {
		result.Files = slices.DeleteFunc(result.Files, func(built File) bool { return built.Path == file.Path })
		result.Files = append(result.Files, File{Path: file.Path, Contents: file.Contents})
	}
	result.Warnings = append(result.Warnings, f.host.TakeWarnings()...)
	return err
}

func hostedBuild(result *Result) vitehost.Build {
	build := vitehost.Build{Files: []output.File{}, Entries: append([]string{}, result.Entry.Scripts...)}
	for _, file := range result.Files {
		build.Files = append(build.Files, output.File{Path: file.Path, Contents: file.Contents})
	}
	return build
}

// changed tells the plugins of changes to files.
func (f *importForms) changed(paths []string) {
	if f != nil && f.host != nil {
		f.host.Changed(paths)
	}
}

func (f *importForms) close() {
	if f.host != nil {
		f.host.Close()
	}
}

// withPlugins runs one build and the writing of its output. If a recording of the plugins falls short, it starts over with Node.
func (b *builder) withPlugins(build func() (*Result, error)) (*Result, error) {
	warnings := b.warnings // which a build says only once
	result, err := build()
	if b.forms.host != nil && b.forms.host.Settle(err == nil) {
		b.warnings = warnings
		return b.withPlugins(build)
	}
	return result, err
}

// write writes the output folder, and runs the hooks that expect it to hold the build.
func (f *importForms) write(ctx context.Context, folder output.Folder, result *Result) error {
	if f.host == nil {
		return folder.Write(ctx)
	}
	err := f.host.Write(ctx, folder, hostedBuild(result))
	result.Warnings = append(result.Warnings, f.host.TakeWarnings()...)
	return err
}

// sheetWaits reports whether the stylesheet at a path is best made once all other modules have been loaded.
func (f *importForms) sheetWaits(path string) bool {
	return f.host != nil && !f.options.serving && f.host.Waits(path)
}
