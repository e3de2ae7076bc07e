package app

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
)

// A Report is the outcome of one build by Watch or by a Server.
type Report struct {
	Result *Result
	Err    error // an *Error, if the build failed
	Took   time.Duration
}

// Watch builds as Build does, and again whenever a source or a setting changes, until ctx is done.
// It calls report after each build. An error means that the files cannot be watched.
func Watch(ctx context.Context, options Options, report func(Report)) error {
	for {
		if err := watchProject(ctx, options, report); err != nil {
			if errors.Is(err, ctx.Err()) {
				return nil
			}
			return err
		}
	}
}

// watchProject returns nil when the project must be loaded again.
func watchProject(ctx context.Context, options Options, report func(Report)) error {
	start := time.Now()
	b, loadErr := newBuilder(options, nil)
	defer b.close()
	if b.root == "" {
		return loadErr
	}
	watcher, err := watch.New(b.isOutput)
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.AddTree(b.root); err != nil {
		return err
	}
	for {
		outcome := Report{Err: loadErr}
		if loadErr == nil {
			outcome.Result, outcome.Err = b.buildAndWrite()
		}
		outcome.Took = time.Since(start)
		for _, dir := range b.outsideFolders() {
			if err := watcher.Add(dir); err != nil {
				return err
			}
		}
		report(outcome)
		for changed := false; !changed; {
			changes, err := watcher.Next(ctx)
			if err != nil {
				return err
			}
			if changed = slices.ContainsFunc(changes, b.isAffectedBy); changed && loadErr != nil || slices.ContainsFunc(changes, b.isReconfiguredBy) {
				return nil
			}
		}
		start = time.Now()
	}
}

// isOutput reports whether builds write path, so that a change to it must not start another.
func (b *builder) isOutput(path string) bool {
	out := b.outDir()
	return strings.HasPrefix(filepath.Base(path), ".esvue-") || b.splitter != nil && !isInside(b.root, out) && isInside(path, out)
}

func (b *builder) isReconfiguredBy(change watch.Change) bool {
	return change.Path == "" || slices.Contains(b.configFiles, change.Path)
}

// isAffectedBy reports whether a change may alter the build. A new file may be what an import meant.
func (b *builder) isAffectedBy(change watch.Change) bool {
	_, isInput := b.inputs.Load(change.Path)
	_, inListedFolder := b.inputs.Load(filepath.Dir(change.Path))
	name := filepath.Base(change.Path)
	isScratch := strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || isInside(change.Path, b.outDir()) && !isInside(b.root, b.outDir())
	return isInput || !isScratch && (change.Listing || inListedFolder)
}

// outsideFolders returns the folders of inputs that the project's tree does not cover,
// such as those of linked packages.
func (b *builder) outsideFolders() []string {
	dirs := map[string]bool{}
	b.inputs.Range(func(key, isFolder any) bool {
		dir := key.(string)
		if !isFolder.(bool) {
			dir = filepath.Dir(dir)
		}
		if slashed := filepath.ToSlash(dir) + "/"; !strings.Contains(slashed, "/node_modules/") && (!isInside(dir, b.root) || strings.Contains(slashed[len(b.root):], "/.")) {
			dirs[dir] = true
		}
		return true
	})
	return slices.Collect(maps.Keys(dirs))
}
