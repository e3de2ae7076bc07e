package app

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/page"
	"github.com/esvue/esvue/plugin/app/internal/web"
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

// readPage reads the page at a path in the project, or the project's default page if name is empty.
func (b *builder) readPage(name string) (*source.File, error) {
	name = cmp.Or(name, b.settings.Page)
	candidates := []string{"index.html", filepath.Join(b.settings.PublicDir, "index.html")}
	if b.toolchain.Imports().PrefersPublicPage {
		slices.Reverse(candidates)
	}
	name = cmp.Or(name, b.firstFile(candidates...))
	if name == "" {
		return source.NewFile("", minimalPage), nil
	}
	b.inputs.Store(b.path(name), false)
	return disk.ReadFile(b.path(name))
}

// parsePage fills in the page of a site.
func (b *builder) parsePage(s *site, file *source.File) (*page.Page, error) {
	values := b.pageValues(cmp.Or(s.title, b.settings.Title))
	values.Require = func(request string) (string, error) {
		asset, err := b.addAsset(s, cmp.Or(b.forms.rewriter.Locate(request, filepath.Dir(file.Path)), request), false)
		return s.publicPath + asset, err
	}
	html, err := b.forms.transformPage(file.Content, file.Path, false)
	if err != nil {
		return nil, err
	}
	return page.Parse(source.NewFile(file.Path, html), values)
}

func (p *project) pageValues(title string) page.Values {
	named := map[string]any{"title": title, "htmlWebpackPlugin.options.title": title, "webpackConfig.name": p.settings.Title}
	for name, value := range p.settings.HTML {
		named[name] = value
		named["htmlWebpackPlugin.options."+name] = value
	}
	var base any = p.env["BASE_URL"]
	if base == "./" {
		base = page.Markup(p.serverPath) // pages write "<%= BASE_URL %>favicon.ico"
	}
	named = merged(map[string]any{"BASE_URL": base, "webpackConfig.output.publicPath": base, "htmlWebpackPlugin.files.publicPath": base}, named)
	env := merged(map[string]string{"PROD": strconv.FormatBool(p.isProduction()), "DEV": strconv.FormatBool(!p.isProduction())}, p.env)
	for name, code := range p.settings.Define {
		if key, ok := strings.CutPrefix(name, "import.meta.env."); ok {
			_ = json.Unmarshal([]byte(code), &code) // any other value is written as its code
			env[key] = code
		}
	}
	return page.Values{Named: named, Env: env}
}

// renderPage returns the HTML of a site's page, which loads the entry.
func (b *builder) renderPage(s *site, entry web.Entry) (string, error) {
	html, err := s.page.HTML(entry)
	if err != nil {
		return "", err
	}
	return b.forms.transformPage(page.AddToHead(html, b.pwaHead(s)), s.pagePath, true)
}

// addReference takes a script, stylesheet or asset that the page names into the build.
func (b *builder) addReference(s *site, r page.Reference) error {
	// Vue CLI's page is among the public files, and Vue CLI leaves what it says alone.
	bundles := b.toolchain.Imports().BundlesPublicPage || !paths.IsInside(s.pagePath, b.path(b.settings.PublicDir))
	if r.Kind == page.InlineModule {
		if bundles {
			s.imports = append(s.imports, b.request(s.pagePath)+inlineSuffix+strconv.Itoa(len(s.inline)))
			s.inline = append(s.inline, s.page.Text.Slice(r.Start, r.End))
			s.page.Remove(r)
		}
		return nil
	}
	parsed, err := url.Parse(r.URL)
	if err != nil {
		return nil //nolint:nilerr // it is the browser's to make sense of
	}
	name := parsed.Path
	file := b.fileOfURL(name, s.pagePath, r.Kind)
	joinsBundle := r.Kind == page.Module || r.Kind == page.Stylesheet
	switch {
	case b.publicFile(name) != "":
		if bundles && strings.HasPrefix(name, "/") {
			s.page.Replace(r, s.publicPath, r.URL[1:])
		}
	case bundles && paths.IsInside(file, b.outDir()) && (path.Ext(name) == ".js" || r.Kind == page.Stylesheet):
		s.page.Remove(r) // the former toolchain's output, whose place ours takes
	case r.Kind == page.Module && !paths.IsFile(file) && b.forms.host != nil && b.forms.host.Resolves(r.URL, s.pagePath):
		s.imports = append(s.imports, r.URL)
		s.page.Remove(r)
	case !paths.IsFile(file):
		if r.Kind == page.Module && bundles && (!strings.HasPrefix(name, "/") || strings.HasPrefix(name, "/src/")) {
			return s.page.Text.Errorf(r.Start, r.End, "there is no file %s", paths.Relative(b.root, file))
		}
	case joinsBundle:
		s.imports = append(s.imports, b.request(file))
		s.page.Remove(r)
	case bundles && path.Ext(name) != ".html":
		asset, err := b.addAsset(s, file, r.Kind == page.SeparateStylesheet)
		if err != nil {
			return err
		}
		parsed.Path = ""
		s.page.Replace(r, s.publicPath, asset+parsed.String())
	}
	return nil
}

// fileOfURL returns the path that a URL in a page stands for, whether or not there is such a file.
func (b *builder) fileOfURL(url, pagePath string, kind page.Kind) string {
	file := filepath.Join(filepath.Dir(pagePath), url)
	if strings.HasPrefix(url, "/") {
		file = filepath.Join(b.root, path.Clean(url))
	}
	candidates := []string{file, b.forms.rewriter.Locate(url, filepath.Dir(pagePath))}
	if kind == page.Module {
		for _, extension := range b.extensions() {
			candidates = append(candidates, file+extension)
		}
	}
	return cmp.Or(b.firstFile(candidates...), file)
}

// addAsset adds a file to a site under a hashed name, and returns its URL below the public path.
func (b *builder) addAsset(s *site, file string, compile bool) (string, error) {
	b.inputs.Store(file, false)
	content, err := os.ReadFile(file)
	extension := filepath.Ext(file)
	stem := chunks.SafeName(strings.TrimSuffix(filepath.Base(file), extension))
	if compile && err == nil {
		var outputs sync.Map
		content, err = b.codeOf(b.forms.bundleStylesheet(file, &outputs))
		s.assets = append(s.assets, filesIn(&outputs)...)
		extension = ".css"
	}
	if err != nil {
		return "", err
	}
	asset := path.Join(filepath.ToSlash(b.settings.AssetsDir), stem+"-"+output.Hash(content)[:8]+extension)
	s.assets = append(s.assets, File{Path: asset, Contents: content})
	return chunks.URL(asset), nil
}

// codeOf returns the code that a nested build has answered with, and adds what that read to inputs.
func (b *builder) codeOf(result api.OnLoadResult) ([]byte, error) {
	for _, input := range result.WatchFiles {
		b.inputs.Store(input, false)
	}
	if len(result.Errors) > 0 {
		return nil, &Error{Errors: result.Errors}
	}
	return []byte(*result.Contents), nil
}

func (s *site) loadInlineModule(args api.OnLoadArgs, emitter *emit.Emitter, forms *importForms) api.OnLoadResult {
	number, ok := strings.CutPrefix(args.Suffix, inlineSuffix)
	index, err := strconv.Atoi(number)
	if !ok || err != nil || index < 0 || index >= len(s.inline) {
		return api.OnLoadResult{}
	}
	script, err := forms.rewriteInline(extension.Script{Path: args.Path, Code: s.inline[index]}, index)
	if err != nil {
		return emitter.Failure(err)
	}
	result := emitter.Result(args, script.Code, api.LoaderJS)
	result.WatchFiles = script.WatchFiles
	result.WatchDirs = script.WatchDirs
	return result
}
