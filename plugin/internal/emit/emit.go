// Package emit is the border between our stages and esbuild. It reads files, hands mapped text
// to esbuild, and moves esbuild's messages about that text back to where the user wrote it.
package emit

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
)

// An Emitter serves one esbuild context.
type Emitter struct {
	Root       string // the build's working directory
	SourceMaps bool
	// Mark, if set, may give a comment to end a module with, in place of its source map.
	Mark func(name string, code source.Text) (string, bool)

	emitted sync.Map // module path with its suffix → source.Text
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
	if resolved, err := filepath.EvalSymlinks(e.Root); err == nil {
		e.Root = resolved
	}
	build.OnStart(func() (api.OnStartResult, error) {
		e.emitted.Clear()
		return api.OnStartResult{}, nil
	})
	build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
		result.Errors, result.Warnings = e.relocate(result.Errors), e.relocate(result.Warnings)
		return api.OnEndResult{}, nil
	})
	return e
}

// ReadFile reads a user's file, refusing one past the size limit without reading it.
func ReadFile(path string) (*source.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or Go sets and clears the flag itself, in four calls
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > source.MaxFileSize {
		return nil, source.Diagnostic{Path: path, Line: 1, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", source.MaxFileSize>>20)}
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(f, content)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // documented results, when an editor has just truncated the file
		return nil, err
	}
	return source.NewFile(path, adopt(content[:n])), nil
}

// Result returns code as the content of the module that args names, with a source map if the
// build wants one. Imports in it resolve from the module's folder.
func (e *Emitter) Result(args api.OnLoadArgs, code source.Text, loader api.Loader) api.OnLoadResult {
	e.emitted.Store(args.Path+args.Suffix, code)
	contents := code.Code
	if e.SourceMaps {
		contents = e.mapped(args, code, loader == api.LoaderCSS)
	}
	return api.OnLoadResult{Contents: &contents, Loader: loader, ResolveDir: filepath.Dir(args.Path)}
}

// adopt makes a string of bytes that nothing else refers to, without copying them.
func adopt(bytes []byte) string {
	return unsafe.String(unsafe.SliceData(bytes), len(bytes))
}

// Relative returns path relative to dir with forward slashes, or whole if it has no such form.
func Relative(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, dir); ok && len(rest) > 1 && os.IsPathSeparator(rest[0]) {
		path = rest[1:]
	} else if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Guard wraps an esbuild callback so that a panic in it becomes a build error.
// Unguarded, it would end the host program.
func Guard[Args, Result any](callback func(Args) (Result, error)) func(Args) (Result, error) {
	return func(args Args) (result Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic in the esvue plugin: %v\n%s", cause, debug.Stack())
			}
		}()
		return callback(args)
	}
}
