package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/vitehost"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// newHost returns the host for the project's Vite plugins, or nil if none has to run.
func (f *importForms) newHost() *vitehost.Host {
	plugins := f.settings.Plugins
	if plugins.Config == "" {
		return nil
	}
	return vitehost.New(vitehost.Config{
		Root: f.root, ConfigFile: f.path(plugins.Config), Mode: f.mode, Serving: f.options.serving,
		Base: f.env["BASE_URL"], OutDir: cmp.Or(f.esbuild.Outdir, f.root), Drop: plugins.Drop, Env: f.addedEnv(),
		Aliases: f.rewriter.Aliases, TSConfig: f.compilerOptions(), SourceMaps: f.esbuild.Sourcemap != api.SourceMapNone,
		Rewrite: f.rewriter.Rewrite, Cache: f.pluginCache(),
	})
}

// pluginCache returns where to keep what the plugins answer, or nil. The development server needs Node for its first edit in any case.
func (f *importForms) pluginCache() *cache.Store {
	const limit = 128 << 20
	options := f.settings.Preprocess
	dir, err := os.UserCacheDir()
	switch {
	case options.NoCache || f.options.serving:
		return nil
	case options.CacheDir != "":
		return &cache.Store{Dir: filepath.Join(f.path(options.CacheDir), "plugins"), Limit: limit}
	case err != nil:
		return nil
	}
	return &cache.Store{Dir: filepath.Join(dir, "esvue", "plugins"), Limit: limit}
}

// rehearse scans the project while Node starts, before the first build.
func (b *builder) rehearse() {
	if b.forms.host == nil {
		return
	}
	warnings := b.warnings // which a build says only once
	b.forms.host.Rehearse(func() { _, _ = b.build() })
	b.warnings = warnings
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

// written runs the hooks that expect the output folder to hold the build.
func (f *importForms) written(result *Result) error {
	if f.host == nil {
		return nil
	}
	return f.host.Written(hostedBuild(result))
}

func hostedBuild(result *Result) vitehost.Build {
	build := vitehost.Build{Files: []vitehost.File{}, Entries: append([]string{}, result.Entry.Scripts...)}
	for _, file := range result.Files {
		build.Files = append(build.Files, vitehost.File{Path: file.Path, Contents: file.Contents})
	}
	return build
}

// changed tells the plugins of changes to files, and reports whether those may alter what they make of others.
func (f *importForms) changed(paths []string) bool {
	return f != nil && f.host != nil && f.host.Changed(paths)
}

func (f *importForms) close() {
	if f.host != nil {
		f.host.Close()
	}
}

// withPlugins runs one build and the writing of its output.
func (b *builder) withPlugins(build func() (*Result, error)) (*Result, error) {
	b.rehearse()
	return build()
}

// write writes the output folder, and runs the hooks that expect it to hold the build.
func (f *importForms) write(ctx context.Context, folder output.Folder, result *Result) error {
	if err := folder.Write(ctx); err != nil {
		return err
	}
	return f.written(result)
}

// sheetWaits reports whether the stylesheet at a path is best made once all other modules have been loaded.
func (f *importForms) sheetWaits(string) bool { return false }
