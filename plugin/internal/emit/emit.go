// Package emit hands our generated code to esbuild, and moves esbuild's messages about that code
// back to where the user wrote it.
package emit

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// An Emitter serves one esbuild context.
type Emitter struct {
	Root       string // the build's working directory
	SourceMaps bool
	// EmbedSources puts the sources in each module's map, because those on disk may differ.
	EmbedSources bool
	// Mark, if set, may give a comment to end a module with, in place of its source map.
	Mark func(name string, code source.Text) (string, bool)

	emitted sync.Map // module path with its suffix → module
}

type module struct {
	code  source.Text
	isCSS bool
}

// New returns the emitter for a build.
func New(build api.PluginBuild) *Emitter {
	options := build.InitialOptions
	e := &Emitter{
		Root:       options.AbsWorkingDir,
		SourceMaps: options.Sourcemap != api.SourceMapNone,
	}
	if e.Root == "" {
		e.Root, _ = os.Getwd() // esbuild reports a working directory that cannot be read
	}
	// esbuild gives real paths for files, and makes them relative to the real working directory.
	e.Root = paths.Real(e.Root)
	build.OnStart(func() (api.OnStartResult, error) {
		e.emitted.Clear()
		return api.OnStartResult{}, nil
	})
	build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
		result.Errors = e.relocate(result.Errors, false)
		result.Warnings = e.relocate(result.Warnings, true)
		return api.OnEndResult{}, nil
	})
	return e
}

// Result returns code as the content of the module that args names, with a source map if the
// build wants one. Imports in it resolve from the module's folder.
func (e *Emitter) Result(args api.OnLoadArgs, code source.Text, loader api.Loader) api.OnLoadResult {
	e.emitted.Store(args.Path+args.Suffix, module{code, loader == api.LoaderCSS})
	contents := code.Code
	if e.SourceMaps {
		contents = e.mapped(args, code, loader == api.LoaderCSS)
	}
	return api.OnLoadResult{Contents: &contents, Loader: loader, ResolveDir: filepath.Dir(args.Path)}
}
