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
