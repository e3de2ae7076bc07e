package app

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/dev"
	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// loadForServer loads a project for pages that can be updated. After an error, the project is
// a broken one, whose builds report that error.
func loadForServer(options Options, report func(Report)) (*dev.Project, error) {
	start := time.Now()
	p := &dev.Project{}
	b, err := newBuilder(forDevelopment(options), func(esbuild *api.BuildOptions, vue *vueConfig) {
		p.Tracker = updates.New(esbuild.AbsWorkingDir, "__esvue_"+output.Hash([]byte(esbuild.AbsWorkingDir + esbuild.PublicPath))[:8])
		vue.InjectStyles = false
		if !vue.ShadowMode && (vue.Server == nil || !*vue.Server) {
			vue.hooks.DevServer = p.Tracker.Hooks()
		}
	})
	if err == nil {
		p.Routes, err = b.routes()
	}
	if err == nil {
		p.Tracker.Configure(updates.Config{
			Options: b.esbuild, Injected: b.forms.globals.module, Fill: b.forms.globals.objects.Fill, Strict: b.splitter.Modules,
			ScansAll: func(path string) bool { return b.forms.host != nil && b.forms.host.Waits(path) },
		})
		b.observe = p.Tracker.Observe
		b.splitter.StyleLoader = p.Tracker.Global + ".loadStyles"
	}
	p.Watch = b.watched(start, err)
	p.Build = func() *dev.Build {
		outcome := timed(err, b.build)
		build := &dev.Build{Errors: describeErrors(outcome.Err), Report: func(news watch.News) { report(outcome.with(news)) }}
		if outcome.Err == nil {
			b.describeForServer(outcome.Result, build)
		}
		return build
	}
	return p, err
}

func forDevelopment(options Options) Options {
	options.Mode = cmp.Or(options.Mode, "development")
	options.serving = true
	esbuild := options.Esbuild
	options.Esbuild = func(o *api.BuildOptions) {
		o.Sourcemap = api.SourceMapLinked
		o.SourceRoot = ""
		names := *o
		if esbuild != nil {
			esbuild(o)
		}
		// Updates rely on hashed names, and on the comments that say where each style sheet starts.
		o.EntryNames, o.ChunkNames, o.AssetNames = names.EntryNames, names.ChunkNames, names.AssetNames
		o.MinifyWhitespace, o.MinifyIdentifiers, o.MinifySyntax, o.LineLimit = false, false, false, 0
		// Whatever serves the files in production, here they come from the server itself.
		if parsed, err := url.Parse(o.PublicPath); err == nil {
			o.PublicPath = path.Join("/", parsed.Path)
		}
	}
	return options
}

// describeForServer fills in what the server needs of the build that has just succeeded.
func (b *builder) describeForServer(result *Result, build *dev.Build) {
	build.Metafile = result.Metafile
	build.Files = map[string][]byte{}
	for _, file := range result.Files {
		build.Files[file.Path] = file.Contents
	}
	for i, entry := range b.splitter.Entries {
		build.Entries = append(build.Entries, dev.Entry{Name: entry.Name, Scripts: entry.Scripts, Styles: entry.Styles, Imports: b.sites[i].imports})
		delete(build.Files, b.sites[i].output)
	}
	build.Lazy = b.splitter.Lazy
	build.WritePages = b.writePages
}

func (b *builder) writePages(entries map[string]web.Entry) (map[string]string, error) {
	pages := map[string]string{}
	for _, s := range b.sites {
		if s.page == nil {
			continue
		}
		html, err := b.renderPage(s, entries[s.name])
		if err != nil {
			return nil, err
		}
		pages[s.output] = html
	}
	return pages, nil
}

// describeErrors returns errors as a terminal shows them, with their lines of code.
func describeErrors(err error) []string {
	if err == nil {
		return nil
	}
	const most = 20
	messages := []api.Message{{Text: err.Error()}}
	if failed, ok := errors.AsType[*Error](err); ok {
		messages = slices.Clone(failed.Errors[:min(len(failed.Errors), most)])
	}
	for i := range messages {
		messages[i].PluginName = ""
	}
	return api.FormatMessages(messages, api.FormatMessagesOptions{TerminalWidth: 120})
}
