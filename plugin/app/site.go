package app

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/page"
	"github.com/esvue/esvue/plugin/app/internal/web"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// defaultEntry names the entry of an application that has no "entries".
const defaultEntry = "app"

// A siteLayout is what the settings say about one entry.
type siteLayout struct {
	name     string
	script   string // "" for the page's module scripts, or else src/main
	template string // "" for the project's default page
	output   string // the page's path from the output folder, or "" if there is to be none
	title    string
}

// A site is one entry of one build: its page, and what the page asks of the bundle.
type site struct {
	siteLayout
	page       *page.Page // nil if there is to be none
	pagePath   string     // "" for the minimal page
	publicPath string

	imports []string      // what the entry imports
	inline  []source.Text // the code of the page's module scripts that have no src
	assets  []File
}

// siteLayouts returns the entries, with the default one first: "app", or else the one whose page
// is index.html, or else the first by name.
func (p *project) siteLayouts() []siteLayout {
	entries := p.settings.Entries
	var layouts []siteLayout
	if len(entries) == 0 {
		layouts = []siteLayout{{
			name: defaultEntry, script: p.settings.Entry, template: p.settings.Page,
			output: filepath.Base(cmp.Or(p.settings.Page, "index.html")),
		}}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		layout := siteLayout{name: name, script: entries[name]}
		if extension := path.Ext(layout.script); extension == ".html" || extension == ".htm" {
			layout = siteLayout{name: name, template: entries[name], output: p.pageOutput(entries[name])}
		}
		layouts = append(layouts, layout)
	}
	for i := range layouts {
		layout := &layouts[i]
		if given, ok := p.settings.Pages[layout.name]; ok {
			layout.template = cmp.Or(given.Template, layout.template)
			layout.output = path.Clean(filepath.ToSlash(cmp.Or(given.File, layout.output, filepath.Base(cmp.Or(given.Template, layout.name+".html")))))
			layout.title = given.Title
		}
		if p.settings.NoPage {
			layout.output = ""
		}
	}
	first := slices.IndexFunc(layouts, func(l siteLayout) bool { return l.name == defaultEntry })
	if first < 0 {
		first = max(slices.IndexFunc(layouts, func(l siteLayout) bool { return l.output == "index.html" }), 0)
	}
	return slices.Concat(layouts[first:first+1], layouts[:first], layouts[first+1:])
}

// pageOutput returns where a page goes: it keeps its path from the public folder or the project.
func (p *project) pageOutput(template string) string {
	from := p.root
	if public := p.path(p.settings.PublicDir); paths.IsInside(p.path(template), public) && !p.toolchain.Chunks().PagesFromRoot {
		from = public
	}
	if paths.IsInside(p.path(template), from) {
		return paths.Relative(from, p.path(template))
	}
	return filepath.Base(template)
}

func (b *builder) readSites() ([]*site, error) {
	var sites []*site
	pages := map[string]string{}
	for _, layout := range b.siteLayouts() {
		if other, ok := pages[layout.output]; ok && layout.output != "" {
			return nil, fmt.Errorf(`the entries %q and %q would both write %s; give one a "file" under "pages"`, other, layout.name, layout.output)
		}
		pages[layout.output] = layout.name
		s, err := b.readSite(layout)
		if err != nil {
			return nil, err
		}
		sites = append(sites, s)
	}
	for _, name := range slices.Sorted(maps.Keys(b.settings.Pages)) {
		if !slices.ContainsFunc(sites, func(s *site) bool { return s.name == name }) {
			return nil, fmt.Errorf(`"pages" names %q, which is not in "entries"`, name)
		}
	}
	return sites, nil
}

func (b *builder) readSite(layout siteLayout) (*site, error) {
	s := &site{siteLayout: layout, publicPath: b.publicPath()}
	if s.publicPath == "./" && filepath.IsLocal(s.output) && path.Dir(s.output) != "." {
		s.publicPath = strings.Repeat("../", strings.Count(s.output, "/"))
	}
	isOnlyEntry := len(b.settings.Entries) == 0
	hasScript := false
	if s.output != "" || !isOnlyEntry && s.script == "" {
		var err error
		hasScript, err = b.readSitePage(s)
		if err != nil {
			return nil, err
		}
	}
	if s.script == "" && (hasScript || !isOnlyEntry) {
		return s, nil
	}
	entry := b.defaultEntry()
	if s.script != "" {
		entry = b.firstFile(s.script)
	}
	if entry == "" {
		return nil, source.Diagnostic{
			Message: "there is no " + cmp.Or(s.script, "src/main.js or src/main.ts, and no index.html with a module script,") + " to start the app from",
			Hint:    `Run the command in the project's folder, set "entry" in esvue.json, or name the files to bundle.`,
		}
	}
	s.imports = append(s.imports, b.request(b.path(entry)))
	return s, nil
}

// defaultEntry returns the script that starts an application which names none, or "".
func (p *project) defaultEntry() string {
	return p.firstFile("src/main.js", "src/main.ts", "src/main.jsx", "src/main.tsx")
}

// readSitePage takes in what a site's page refers to, and reports whether any of that is a script.
func (b *builder) readSitePage(s *site) (hasScript bool, err error) {
	file, err := b.readPage(s.template)
	if err != nil {
		return false, err
	}
	s.pagePath = file.Path
	s.page, err = b.parsePage(s, file)
	if err != nil {
		return false, err
	}
	var problems source.Diagnostics
	for _, reference := range s.page.References {
		before := len(s.imports)
		problems.Add(b.addReference(s, reference))
		hasScript = hasScript || len(s.imports) > before && reference.Kind != page.Stylesheet
	}
	if s.output == "" {
		s.page = nil
	}
	return hasScript, problems.Err()
}

// publicPath returns what the URL of a built file starts with.
func (b *builder) publicPath() string { return cmp.Or(b.serverPath, b.esbuild.PublicPath) }

// request returns what the entry imports to get a file.
func (p *project) request(file string) string {
	if relative := paths.Relative(p.root, file); !filepath.IsAbs(relative) {
		return "./" + relative
	}
	return file
}

func urls(publicPath string, names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = publicPath + chunks.URL(name)
	}
	return list
}

func entryAt(publicPath string, entry chunks.Entry) web.Entry {
	return web.Entry{Scripts: urls(publicPath, entry.Scripts), Styles: urls(publicPath, entry.Styles), Preloads: urls(publicPath, entry.Preloads)}
}

// addSites adds each entry's URLs and its page to the result.
func (b *builder) addSites(result *Result) error {
	result.Entries = map[string]Entry{}
	for i, s := range b.sites {
		built := b.splitter.Entries[i]
		loads := entryAt(b.publicPath(), built)
		result.Entries[s.name] = Entry{Scripts: loads.Scripts, Styles: loads.Styles, Preloads: loads.Preloads, Page: s.output}
		if s.page == nil {
			continue
		}
		html, err := b.renderPage(s, entryAt(s.publicPath, built))
		if err != nil {
			return err
		}
		result.Files = append(result.Files, File{s.output, []byte(html)})
	}
	result.Entry = result.Entries[b.sites[0].name]
	result.Page = result.Entry.Page
	return nil
}
