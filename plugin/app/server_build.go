package app

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/dev/live"
	"github.com/esvue/esvue/plugin/app/internal/dev/proxy"
	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
	"github.com/esvue/esvue/plugin/app/internal/output"
)

// A devBuilder builds a project for pages that can be updated.
type devBuilder struct {
	*builder
	tracker *updates.Tracker
	routes  *routes
	global  string
}

// newDevBuilder loads a project. As with newBuilder, after an error it still knows the project's files.
func newDevBuilder(options Options) (*devBuilder, error) {
	d := &devBuilder{}
	var err error
	d.builder, err = newBuilder(forDevelopment(options), func(esbuild *api.BuildOptions, vue *vueConfig) {
		d.global = "__esvue_" + output.Hash([]byte(esbuild.AbsWorkingDir + esbuild.PublicPath))[:8]
		d.tracker = updates.New(esbuild.AbsWorkingDir, d.global)
		if vue.InjectStyles = false; !vue.ShadowMode && (vue.Server == nil || !*vue.Server) {
			vue.hooks.Hot = d.tracker.Hooks()
		}
	})
	if err != nil {
		return d, err
	}
	if d.splitter == nil {
		return d, failure(d.root, errors.New(`the server runs an application, not entry points: set "entry" in esvue.json instead`))
	}
	d.tracker.Configure(d.esbuild, d.globals.module, d.globals.objects)
	d.observe, d.splitter.StyleLoader = d.tracker.Observe, d.global+".loadStyles"

	r := &routes{
		DevServer: d.settings.DevServer, publicPath: d.esbuild.PublicPath, assetsDir: filepath.ToSlash(d.settings.AssetsDir),
		hasPage: !d.settings.NoPage, pageName: filepath.Base(cmp.Or(d.settings.Page, "index.html")),
		publicDir: d.path(d.settings.PublicDir), publicIn: d.settings.PublicPrefix,
	}
	if r.proxy, err = proxy.New(r.Proxy); err != nil {
		return d, failure(d.root, err)
	}
	d.routes = r
	return d, nil
}

func forDevelopment(options Options) Options {
	options.Mode, options.serving = cmp.Or(options.Mode, "development"), true
	esbuild := options.Esbuild
	options.Esbuild = func(o *api.BuildOptions) {
		o.Sourcemap, o.SourceRoot = api.SourceMapLinked, ""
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

func (d *devBuilder) close() {
	if d.builder.close(); d.routes != nil {
		d.routes.proxy.Close()
	}
}

// A draft is a build that the pages have not been told about.
type draft struct {
	*Result
	site     *site
	snapshot *updates.Snapshot
	styles   live.Styles
	chunks   map[string]string
	files    map[string][]byte
}

func (d *devBuilder) draft() (*draft, error) {
	d.tracker.Begin()
	result, err := d.build()
	if err != nil {
		return nil, err
	}
	next := &draft{Result: result, site: d.site, styles: live.Styles{}, chunks: map[string]string{}, files: map[string][]byte{}}
	for _, file := range result.Files {
		if file.Path != result.Page {
			next.files[file.Path] = file.Contents
		}
	}
	page := strings.Join(d.site.imports, "\n")
	if d.site.page != nil {
		page += d.site.page.Render(d.site.edits, "")
	}
	next.snapshot = d.tracker.Finish(page)

	urls := map[string][]string{} // of each stylesheet's parts
	for _, entry := range append([]chunks.Lazy{{Styles: d.splitter.Entry.Styles}}, d.splitter.Lazy...) {
		next.chunks[entry.Script], next.styles[entry.Source] = entry.Source, []string{}
		for _, name := range entry.Styles {
			if urls[name] == nil {
				urls[name] = d.addParts(next, name)
			}
			next.styles[entry.Source] = append(next.styles[entry.Source], urls[name]...)
		}
	}
	return next, nil
}

// addParts replaces a stylesheet with parts that a page can edit, and returns their URLs.
func (d *devBuilder) addParts(next *draft, stylesheet string) (urls []string) {
	name := stylesheet
	for i, part := range updates.Cut(next.snapshot.Mark(next.files[stylesheet])) {
		if i > 0 {
			name = fmt.Sprintf("%s.%d.css", strings.TrimSuffix(stylesheet, ".css"), i)
		}
		next.files[name], urls = part, append(urls, d.routes.publicPath+chunks.URL(name))
	}
	return urls
}

// A served is what requests get of one build. It does not change.
type served struct {
	name   string // empty if the build failed
	status int
	page   []byte
	entry  Entry
	files  map[string][]byte
}

// serveDraft adds the client to a build, for pages that will be at a revision.
func (d *devBuilder) serveDraft(next *draft, name, revision string) *served {
	s := d.routes.withClient(live.Boot{Global: d.global, Build: name, Revision: revision, Styles: next.styles, Chunks: next.chunks})
	s.status, s.entry.Scripts, s.entry.Styles = http.StatusOK, append(s.entry.Scripts, next.Entry.Scripts...), next.styles[""]
	maps.Copy(s.files, next.files)
	if next.site.page != nil {
		s.page = []byte(next.site.page.Render(next.site.edits, string(s.entry.Tags())))
	}
	return s
}

// serveErrors returns a page that waits for a build to succeed.
func (r *routes) serveErrors(errors []string) *served {
	s := r.withClient(live.Boot{Styles: live.Styles{"": {}}})
	s.status = http.StatusInternalServerError
	s.page = []byte(`<!DOCTYPE html><meta charset="utf-8"><title>The build failed</title>` + string(s.entry.Tags()) +
		"<pre>" + html.EscapeString(strings.Join(errors, "")) + "</pre>\n")
	return s
}

func (r *routes) withClient(boot live.Boot) *served {
	boot.Socket = socketName
	name := r.own("client-" + cmp.Or(boot.Build, "errors") + ".js")
	return &served{name: boot.Build, files: map[string][]byte{name: boot.Script()}, entry: Entry{Scripts: []string{r.publicPath + chunks.URL(name)}}}
}

// describeErrors returns errors as a terminal shows them, with their lines of code.
func describeErrors(err error) []string {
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
