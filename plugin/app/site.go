package app

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/app/internal/page"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A site is the page of one build, and what the page asks of the bundle.
type site struct {
	page       *page.Page // nil if there is to be none
	pagePath   string     // "" for the minimal page
	publicPath string

	imports []string      // what the entry imports
	inline  []source.Text // the code of the page's module scripts that have no src
	edits   []source.Edit
	assets  []File
}

func (b *builder) readSite() (*site, error) {
	s := &site{publicPath: cmp.Or(b.serverPath, b.esbuild.PublicPath)}
	if b.serverPath != "" {
		s.imports = []string{modules.BaseRequest}
	}
	hasScript := false
	if !b.settings.NoPage {
		file, err := b.readPage()
		if err != nil {
			return nil, err
		}
		s.pagePath = file.Path
		if s.page, err = page.Parse(file, b.pageValues()); err != nil {
			return nil, err
		}
		var problems source.Diagnostics
		for _, reference := range s.page.References {
			before := len(s.imports)
			problems.Add(b.addReference(s, reference))
			hasScript = hasScript || len(s.imports) > before && reference.Kind != page.Stylesheet
		}
		if len(problems) > 0 {
			return nil, problems.Err()
		}
	}
	if hasScript && b.settings.Entry == "" {
		return s, nil
	}
	entry := b.firstFile("src/main.js", "src/main.ts", "src/main.jsx", "src/main.tsx")
	if b.settings.Entry != "" {
		entry = b.firstFile(b.settings.Entry)
	}
	if entry == "" {
		return nil, source.Diagnostic{
			Message: "there is no " + cmp.Or(b.settings.Entry, "src/main.js or src/main.ts, and no index.html with a module script,") + " to start the app from",
			Hint:    `Run the command in the project's folder, set "entry" in esvue.json, or name the files to bundle.`,
		}
	}
	s.imports = append(s.imports, b.request(b.path(entry)))
	return s, nil
}

// request returns what the entry imports to get a file.
func (p *project) request(file string) string {
	if relative := paths.Relative(p.root, file); !filepath.IsAbs(relative) {
		return "./" + relative
	}
	return file
}

func isInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// complete adds the entry's URLs and the page to the bundle.
func (s *site) complete(result *Result, entry chunks.Entry) {
	urls := func(names []string) []string {
		list := make([]string, len(names))
		for i, path := range names {
			list[i] = s.publicPath + chunks.URL(path)
		}
		return list
	}
	result.Entry = Entry{Scripts: urls(entry.Scripts), Styles: urls(entry.Styles)}
	result.Files = append(result.Files, s.assets...)
	// Both a script and a stylesheet may have brought in the same asset.
	slices.SortStableFunc(result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	result.Files = slices.CompactFunc(result.Files, func(a, b File) bool { return a.Path == b.Path })
	if s.page != nil {
		result.Page = filepath.Base(cmp.Or(s.pagePath, "index.html"))
		result.Files = append(result.Files, File{result.Page, []byte(s.page.Render(s.edits, string(result.Entry.Tags())))})
	}
}
