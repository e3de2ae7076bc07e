package app

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/page"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

const (
	inlineSuffix = "?inline-module="
	minimalPage  = `<!DOCTYPE html>
<html>
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title><%= title %></title>
  </head>
  <body>
    <div id="app"></div>
  </body>
</html>
`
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

func (b *builder) readPage() (*source.File, error) {
	candidates := []string{"index.html", filepath.Join(b.settings.PublicDir, "index.html")}
	if b.pkg.uses("@vue/cli-service") && !b.pkg.usesVite() {
		slices.Reverse(candidates)
	}
	name := cmp.Or(b.settings.Page, b.firstFile(candidates...))
	if name == "" {
		return source.NewFile("", minimalPage), nil
	}
	b.inputs.Store(b.path(name), false)
	return disk.ReadFile(b.path(name))
}

func (p *project) pageValues() page.Values {
	named := map[string]any{"title": p.settings.Title, "htmlWebpackPlugin.options.title": p.settings.Title, "webpackConfig.name": p.settings.Title}
	for name, value := range p.settings.HTML {
		named[name], named["htmlWebpackPlugin.options."+name] = value, value
	}
	values := page.Values{Named: named, Env: p.env}
	if p.env["BASE_URL"] == "./" {
		named["BASE_URL"] = p.serverPath // pages write "<%= BASE_URL %>favicon.ico"
	}
	return values
}

// addReference takes a script, stylesheet or asset that the page names into the build.
func (b *builder) addReference(s *site, r page.Reference) error {
	publicDir := b.path(b.settings.PublicDir)
	// A page among the public files is Vue CLI's, which leaves what the page says alone.
	isVite := !isInside(s.pagePath, publicDir)
	if r.Kind == page.InlineModule {
		if isVite {
			s.imports = append(s.imports, b.request(s.pagePath)+inlineSuffix+strconv.Itoa(len(s.inline)))
			s.inline, s.edits = append(s.inline, s.page.Text.Slice(r.Start, r.End)), append(s.edits, r.Remove())
		}
		return nil
	}
	parsed, err := url.Parse(r.URL)
	if err != nil {
		return nil //nolint:nilerr // it is the browser's to make sense of
	}
	name := parsed.Path
	file := filepath.Join(filepath.Dir(s.pagePath), name)
	if strings.HasPrefix(name, "/") {
		file = filepath.Join(b.root, path.Clean(name))
	}
	switch {
	case b.publicFile(name) != "":
		if isVite && strings.HasPrefix(name, "/") {
			s.edits = append(s.edits, r.Replace(s.publicPath+r.URL[1:]))
		}
	case isVite && isInside(file, b.outDir()) && (path.Ext(name) == ".js" || r.Kind == page.Stylesheet):
		s.edits = append(s.edits, r.Remove()) // the former toolchain's output, whose place ours takes
	case !paths.IsFile(file):
		if r.Kind == page.Module && isVite && (!strings.HasPrefix(name, "/") || strings.HasPrefix(name, "/src/")) {
			return s.page.Text.Errorf(r.Start, r.End, "there is no file %s", paths.Relative(b.root, file))
		}
	case r.Kind != page.Asset:
		s.imports, s.edits = append(s.imports, b.request(file)), append(s.edits, r.Remove())
	case isVite && path.Ext(name) != ".html":
		b.inputs.Store(file, false)
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		extension := path.Ext(name)
		asset := path.Join(filepath.ToSlash(b.settings.AssetsDir), strings.TrimSuffix(path.Base(name), extension)+"-"+output.Hash(content)[:8]+extension)
		parsed.Path = ""
		s.assets, s.edits = append(s.assets, File{asset, content}), append(s.edits, r.Replace(s.publicPath+chunks.URL(asset)+parsed.String()))
	}
	return nil
}

func isInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func (s *site) loadInlineModule(args api.OnLoadArgs, emitter *emit.Emitter, idioms *imports.Config) api.OnLoadResult {
	number, ok := strings.CutPrefix(args.Suffix, inlineSuffix)
	if !ok {
		return api.OnLoadResult{}
	}
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(s.inline) {
		return api.OnLoadResult{}
	}
	script, err := idioms.Rewrite(extension.Script{Path: args.Path, Code: s.inline[index]})
	if err != nil {
		return emitter.Failure(err)
	}
	return emitter.Result(args, script.Code, api.LoaderJS)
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
