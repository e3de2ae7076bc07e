package app

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Report is the outcome of one build by Watch or by a Server.
type Report struct {
	Result *Result
	Err    error // an *Error, if the build failed
	Took   time.Duration
}

// Watch builds as Build does, and again whenever a source or a setting changes, until ctx is done.
// It calls report after each build. An error means that the project's folder cannot be found.
func Watch(ctx context.Context, options Options, report func(Report)) error {
	load := func() (*watch.Project, error) {
		start := time.Now()
		b, err := newBuilder(options, nil)
		project := b.watched(start, err)
		project.Build = func() (func(watch.News), bool) {
			outcome := timed(err, func() (*Result, error) { return b.buildAndWrite(context.Background()) })
			return func(news watch.News) { report(outcome.with(news)) }, outcome.Err == nil
		}
		return &project, err
	}
	project, err := load()
	if project.Root == "" {
		return err
	}
	watch.New(project, func() *watch.Project {
		project, _ := load() // its builds report the error
		return project
	}).Run(ctx)
	return nil
}

// timed runs a build, unless the project has failed to load.
func timed(loadErr error, build func() (*Result, error)) Report {
	if loadErr != nil {
		return Report{Err: loadErr}
	}
	start := time.Now()
	result, err := build()
	return Report{Result: result, Err: err, Took: time.Since(start)}
}

// with adds the warning of the watch loop, if it has one.
func (r Report) with(news watch.News) Report {
	warnings := messages.From("", news.Warning)
	if failed, ok := errors.AsType[*Error](r.Err); ok {
		failed.Warnings = append(failed.Warnings, warnings...)
	} else if r.Result != nil {
		r.Result.Warnings = append(r.Result.Warnings, warnings...)
	}
	return r
}

// watched describes the project's files to the watch loop.
func (b *builder) watched(loadedAt time.Time, loadErr error) watch.Project {
	project := watch.Project{
		Root: b.root, Config: b.configFiles, Inputs: &b.inputs, IsOutput: b.isOutput,
		LoadedAt: loadedAt, Changed: b.forms.changed, Broken: loadErr != nil, Cancel: func() {}, Close: b.close,
	}
	if b.context != nil {
		project.Cancel = b.context.Cancel
	}
	if b.splitter != nil {
		project.Public = b.path(b.settings.PublicDir)
	}
	return project
}

// isOutput reports whether builds write path. A host that names entry points may keep sources among its output.
func (b *builder) isOutput(path string) bool {
	_, isInput := b.inputs.Load(path)
	out := b.outDir()
	return strings.HasPrefix(filepath.Base(path), ".esvue-") || !isInput && paths.IsInside(path, out) && !paths.IsInside(b.root, out)
}
