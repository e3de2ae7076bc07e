// Package preprocess turns Sass, Less and Stylus into CSS and Pug into HTML, and runs PostCSS,
// all with the project's own tools.
//
// Each run of a tool is a job. Package dialect prepares its text, package sass or node runs it,
// and package files answers and records its imports, which is what lets its result be kept.
package preprocess

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/dialect"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/sass"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// Config describes a project and its build.
type Config struct {
	Root       string // the project's folder, absolute
	Options    Options
	SourceMaps bool
	// Mode is the NODE_ENV that PostCSS configs and plugins see. Empty leaves it as it is.
	Mode string
	// AddsPrefixes says that the bundler has browser targets, and so does autoprefixer's job.
	AddsPrefixes bool
	// Resolve finds the file that the bundler would load for an import in dir. It may be nil.
	Resolve func(specifier, dir string) (path string, ok bool)
	// Aliases are the bundler's, each to a path or a package. They are tried before packages,
	// and before Resolve, which is much slower.
	Aliases map[string]string
	// Timeout is how long a tool may take for one input. The default is a minute.
	Timeout time.Duration
	Hooks   Hooks
}

// Input is a block of a component, or a whole file.
type Input struct {
	Text source.Text
	Path string // the absolute path of the file that holds Text
	Lang string // a block's lang attribute, or the result of LangOf; empty for CSS

	// Inline, if set, replaces the @import rules of a stylesheet once it is CSS. It writes what
	// mark returns wherever the rules of another file start, for PostCSS plugins that go by file.
	Inline func(css source.Text, mark func(path string) string) (source.Text, error)
}

// Output is CSS or HTML. The watch lists are set even when there is an error.
type Output struct {
	Text       source.Text
	WatchFiles []string
	WatchDirs  []string
	Warnings   source.Diagnostics
}

// LangOf returns the language that a file's extension stands for.
func LangOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// A Runner runs the tools of one project. It is safe for concurrent use.
type Runner struct {
	config  Config
	dart    *sass.Dart
	node    *node.Pool
	results results
	shared  sharedReads
	env     map[string]string // as the tools see it
	builds  atomic.Int64
	current atomic.Pointer[build]
	// firstPostCSS is the number of the first build that ran PostCSS.
	firstPostCSS atomic.Int64
}

// A build holds what is worked out once between two calls of Begin.
type build struct {
	*Runner
	number       int64 // from 1
	snapshot     *files.Snapshot
	chains       memo.Map[cache.Key, chainCheck]
	readsChecked sync.Once
	nodeFuse     tool.Fuse
	dartFuse     tool.Fuse
	installs     memo.Map[string, *sass.Install]     // by the folder that it is searched from
	configs      memo.Map[string, postcssSetup]      // by folder
	failures     memo.Map[string, source.Diagnostic] // by message
}

// New returns a Runner. It starts no tool and reads no file.
func New(config Config) *Runner {
	var env []string
	if config.Mode != "" {
		env = []string{"NODE_ENV=" + config.Mode}
	}
	env = append(env, config.Hooks.Env...)
	timeout := cmp.Or(config.Timeout, time.Minute)
	r := &Runner{config: config, dart: sass.NewDart(timeout), node: node.NewPool(node.Options{Dir: config.Root, Env: env, Timeout: timeout})}
	r.env = map[string]string{}
	for _, pair := range append(os.Environ(), env...) {
		name, value, _ := strings.Cut(pair, "=")
		r.env[name] = value
	}
	r.results.store = config.Options.Store(config.Root, "preprocess")
	r.Begin()
	return r
}

// Begin starts a build: it forgets what was seen of the file system.
func (r *Runner) Begin() {
	r.current.Store(&build{Runner: r, number: r.builds.Add(1), snapshot: files.NewSnapshot(files.Project{
		Root: r.config.Root, LoadPaths: r.loadPaths(), Aliases: paths.NewAliases(r.config.Aliases, r.config.Root), Resolve: r.config.Resolve, Env: r.env,
		OutDir: r.config.Hooks.OutDir,
	})})
}

func (r *Runner) loadPaths() []string {
	dirs := slices.Concat(r.config.Options.LoadPaths, filepath.SplitList(os.Getenv("SASS_PATH")))
	for i, dir := range dirs {
		dirs[i] = r.absolute(dir)
	}
	return dirs
}

func (r *Runner) absolute(path string) string { return paths.Absolute(r.config.Root, path) }

// Close stops the tools.
func (r *Runner) Close() {
	r.dart.Close()
	r.node.Close()
}

// Standby gives back memory that the tools do not need between builds. It may be called at any time.
func (r *Runner) Standby() { r.dart.Shrink() }

// Options returns the user's settings.
func (r *Runner) Options() *Options { return &r.config.Options }

// PackageSheet returns the style sheet that a package's manifest gives for a CSS @import in dir, or "".
func (r *Runner) PackageSheet(specifier, dir string) string {
	return r.current.Load().snapshot.PackageSheet(specifier, dir)
}

// RunsPostCSS reports whether Style runs PostCSS on the stylesheet at path.
func (r *Runner) RunsPostCSS(path string) bool { return r.current.Load().postcssFor(path).runs() }

// WantsPrefixes reports whether the caller must do autoprefixer's job for the stylesheet at path.
func (r *Runner) WantsPrefixes(path string) bool {
	return r.current.Load().postcssFor(path).onlyPrefixes
}

// Style compiles a stylesheet to CSS and runs the project's PostCSS on it.
// Each url() of the result is relative to the folder of in.Path.
func (r *Runner) Style(in Input) (Output, error) { return r.style(in, r.RunsPostCSS(in.Path)) }

// Language is Style without PostCSS.
func (r *Runner) Language(in Input) (Output, error) { return r.style(in, false) }

func (r *Runner) style(in Input, postcss bool) (Output, error) {
	var steps []step
	switch strings.ToLower(in.Lang) {
	case "", "css", "postcss", "pcss":
		if _, err := dialect.InUTF8(in.Text, "css"); err != nil && !paths.InPackage(in.Path) {
			return Output{}, err
		}
	case "scss", "sass":
		steps = append(steps, (*job).sass)
	case "less":
		steps = append(steps, (*job).less)
	case "styl", "stylus":
		steps = append(steps, (*job).stylus)
	case "sss":
		steps = append(steps, func(j *job) (source.Text, error) { return j.styleInNode("sugarss", "", "", struct{}{}) })
	default:
		return unknown(in, "style", "css, scss, sass, less, stylus, sss or postcss")
	}
	switch {
	case postcss:
		steps = append(steps, (*job).postcss)
	case in.Inline != nil && len(steps) == 0:
		css, err := in.Inline(in.Text, nil)
		return Output{Text: css}, err
	case in.Inline != nil:
		steps = append(steps, func(j *job) (source.Text, error) { return in.Inline(j.in.Text, nil) })
	}
	return r.current.Load().process(in, steps)
}

// Template compiles a template to HTML.
func (r *Runner) Template(in Input) (Output, error) {
	switch strings.ToLower(in.Lang) {
	case "", "html":
		return Output{Text: in.Text}, nil
	case "pug", "jade":
		return r.current.Load().process(in, []step{(*job).pug})
	}
	return unknown(in, "template", "html or pug")
}

func unknown(in Input, block, choices string) (Output, error) {
	return Output{}, in.Text.Errorf(0, 0, "unknown %s language %q", block, in.Lang).WithHint("Use " + choices + ".")
}

// process runs the steps in turn.
func (b *build) process(in Input, steps []step) (Output, error) {
	if len(steps) == 0 || strings.TrimSpace(in.Text.Code) == "" {
		return Output{Text: in.Text}, nil
	}
	in.Lang = strings.ToLower(in.Lang)
	out, wantsMaps, err := b.attempt(in, steps, b.config.SourceMaps)
	if wantsMaps && !b.config.SourceMaps {
		out, _, err = b.attempt(in, steps, true)
	}
	return out, err
}

// attempt also reports whether it needed to know where a part of a tool's output came from.
// Source maps cost a sixth of Sass's time, so they are made only then, or when the build wants them.
func (b *build) attempt(in Input, steps []step, sourceMaps bool) (out Output, wantsMaps bool, err error) {
	for i, run := range steps {
		j := &job{build: b, in: in, sourceMaps: sourceMaps, trace: b.snapshot.Trace()}
		in.Text, err = run(j)
		read, searched := j.trace.Watched()
		out.WatchFiles = Union(out.WatchFiles, append(read, j.out.WatchFiles...))
		out.WatchDirs = Union(out.WatchDirs, searched)
		out.Warnings = append(out.Warnings, j.out.Warnings...)
		wantsMaps = wantsMaps || j.wantsMaps || i > 0 && j.placedInInput
		if err != nil {
			break
		}
	}
	out.Text = in.Text
	return out, wantsMaps, err
}

// Union adds paths to a sorted watch list. It changes neither argument.
func Union(list, more []string) []string {
	if len(more) == 0 {
		return list
	}
	all := slices.Concat(list, more)
	slices.Sort(all)
	return slices.Compact(all)
}
