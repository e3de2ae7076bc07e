package dev

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/dev/live"
	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// A served is what requests get of one build. It does not change once it is kept.
type served struct {
	name    string // empty if the build failed
	files   map[string][]byte
	entries map[string]web.Entry // the default one is also under ""
	pages   map[string]string    // a failed build has one for all, under ""
}

// follow returns what the loop needs to keep the pages up to date with a project.
func (s *Server) follow(p *Project) *watch.Project {
	watched := p.Watch
	watched.Build = func() (func(watch.News), bool) { return s.build(p) }
	if watched.Broken {
		return &watched
	}
	s.routes.Store(p.Routes)
	watched.Preview = func(path string) watch.Outcome {
		return p.Tracker.Preview(path, func(update updates.Update) {
			s.hub.Send(update, nil, s.errors)
			if len(update.Sheets) > 0 {
				s.styles = nil
			}
		})
	}
	watched.Close = func() {
		p.Watch.Close()
		p.Routes.Proxy.Close()
		p.Routes.Backend.Close()
	}
	return &watched
}

// build builds a project, and returns the function that serves the result and tells the pages of it.
func (s *Server) build(p *Project) (publish func(watch.News), ok bool) {
	if p.Tracker != nil {
		p.Tracker.Begin()
	}
	build := p.Build()
	var next *draft
	if len(build.Errors) == 0 {
		var err error
		next, err = newDraft(p, build)
		if err != nil {
			build.Errors = []string{err.Error()}
		}
	}
	return func(news watch.News) {
		s.errors = build.Errors
		if len(s.errors) == 0 {
			s.publish(p, next, news)
		} else {
			s.keep(s.routes.Load().serveErrors(s.errors))
			s.hub.Send(updates.Update{}, nil, s.errors)
		}
		build.Report(news)
	}, len(build.Errors) == 0
}

// A draft is a build that the pages have not been told about. Its files still lack the clients.
type draft struct {
	*served
	snapshot *updates.Snapshot
	boot     live.Boot
	clients  map[string]string // the path of each entry's client, by its name
}

func newDraft(p *Project, build *Build) (*draft, error) {
	routes := p.Routes
	// Without their tags, the pages change only with what they are made from.
	outline, err := build.WritePages(nil)
	if err != nil {
		return nil, err
	}
	for _, entry := range build.Entries {
		outline[live.EntryKey(entry.Name)] = fmt.Sprint(entry.Imports)
	}
	d := &draft{
		served:   &served{name: rand.Text()[:8], files: build.Files, entries: map[string]web.Entry{}},
		snapshot: p.Tracker.Finish(fmt.Sprint(outline), build.Metafile),
		clients:  map[string]string{},
	}
	d.boot = live.Boot{
		Global: p.Tracker.Global, Socket: socketName, Build: d.name, Vue: p.Tracker.Client(),
		Styles: routes.cutStyles(build, d.snapshot), Chunks: map[string]string{},
	}
	for _, lazy := range build.Lazy {
		d.boot.Chunks[lazy.Script] = lazy.Source
	}
	for i, entry := range build.Entries {
		d.clients[entry.Name] = routes.own(fmt.Sprintf("client-%s-%d.js", d.name, i))
		scripts := []string{routes.url(d.clients[entry.Name])}
		for _, name := range entry.Scripts {
			scripts = append(scripts, routes.url(name))
		}
		d.entries[entry.Name] = web.Entry{Scripts: scripts, Styles: d.boot.Styles[live.EntryKey(entry.Name)]}
	}
	d.entries[""] = d.entries[build.Entries[0].Name]
	d.pages, err = build.WritePages(d.entries)
	return d, err
}

// publish makes a build the one to serve, and tells the pages what it changes.
func (s *Server) publish(p *Project, next *draft, news watch.News) {
	update := p.Tracker.Adopt(next.snapshot)
	update.Reload = update.Reload || news.PublicChanged
	boot := next.boot
	newStyles := boot.Styles
	if maps.EqualFunc(newStyles, s.styles, slices.Equal) {
		newStyles = nil
	}
	s.styles = boot.Styles
	boot.Revision = s.hub.NextRevision()
	for entry, path := range next.clients {
		boot.Entry = live.EntryKey(entry)
		next.files[path] = boot.Script()
	}
	s.keep(next.served) // the files must be there before the pages hear of them
	s.hub.Send(update, newStyles, nil)
}

// cutStyles replaces each stylesheet of a build with parts that a page can edit, and returns their URLs.
func (routes *Routes) cutStyles(build *Build, snapshot *updates.Snapshot) live.Styles {
	parts := map[string][]string{}
	cut := func(stylesheet string) {
		name := stylesheet
		for i, part := range updates.Cut(snapshot.Mark(build.Files[stylesheet])) {
			if i > 0 {
				name = fmt.Sprintf("%s.%d.css", strings.TrimSuffix(stylesheet, ".css"), i)
			}
			build.Files[name] = part
			parts[stylesheet] = append(parts[stylesheet], routes.url(name))
		}
	}
	styles := live.Styles{}
	add := func(key string, stylesheets []string) {
		styles[key] = []string{}
		for _, name := range stylesheets {
			if parts[name] == nil {
				cut(name)
			}
			styles[key] = append(styles[key], parts[name]...)
		}
	}
	for _, entry := range build.Entries {
		add(live.EntryKey(entry.Name), entry.Styles)
	}
	for _, lazy := range build.Lazy {
		add(lazy.Source, lazy.Styles)
	}
	return styles
}

func (routes *Routes) url(name string) string { return routes.PublicPath + chunks.URL(name) }

// serveErrors returns a page that waits for a build to succeed.
func (routes *Routes) serveErrors(errors []string) *served {
	client := routes.own("client-errors.js")
	boot := live.Boot{Global: "__esvue_errors", Socket: socketName, Styles: live.Styles{"": {}}}
	entry := web.Entry{Scripts: []string{routes.url(client)}}
	s := &served{files: map[string][]byte{client: boot.Script()}, entries: map[string]web.Entry{"": entry}}
	// A host may run the page as a template, whose actions the quoted code must not start.
	text := strings.NewReplacer("{", "&#123;", "[", "&#91;").Replace(html.EscapeString(strings.Join(errors, "")))
	s.pages = map[string]string{"": `<!DOCTYPE html><meta charset="utf-8"><title>The build failed</title>` + string(entry.Tags("")) + "<pre>" + text + "</pre>\n"}
	return s
}

func (s *served) entry(name string) (web.Entry, error) { return lookUp(s, s.entries, "entry", name) }

func (s *served) page(name string) (string, error) { return lookUp(s, s.pages, "page", name) }

// lookUp returns an entry or a page. After a failed build, every name has the one that shows the errors.
func lookUp[T any](s *served, all map[string]T, kind, name string) (T, error) {
	if s.failed() {
		name = ""
	}
	found, ok := all[name]
	if !ok {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return name == "" })
		return found, fmt.Errorf("the application has no %s %q: it has %q", kind, name, names)
	}
	return found, nil
}

func (s *served) failed() bool { return s.name == "" }

// keep adds a build to those that are served, and drops the ones that no page needs.
func (s *Server) keep(build *served) {
	for name, content := range build.files {
		if same, _ := s.output(name); bytes.Equal(same, content) {
			build.files[name] = same // most files outlast an edit, and one copy will do
		}
	}
	inUse := s.hub.Builds()
	older := slices.DeleteFunc(slices.Clone(*s.builds.Load()), func(old *served) bool { return old.name == build.name })
	last := len(older) - 1 // which is kept for pages that have yet to connect
	kept := slices.DeleteFunc(slices.Clone(older), func(old *served) bool { return old != older[last] && !slices.Contains(inUse, old.name) })
	s.builds.Store(new(append(kept, build)))
}

// output looks in older builds too. Names are hashed, so none is ever stale.
func (s *Server) output(name string) ([]byte, bool) {
	for _, build := range slices.Backward(*s.builds.Load()) {
		if content, ok := build.files[name]; ok {
			return content, true
		}
	}
	return nil, false
}
