package chunks

import (
	"bytes"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
)

const (
	groupPrefix = "esvue-group:"
	groupFile   = "node_modules/.esvue/styles"
	sheetPrefix = "esvue-sheet:"
)

// bundleStyles groups the stylesheets and runs the second build. Each group that has any CSS gets a file.
func (p *program) bundleStyles(pl *plan) (api.BuildResult, error) {
	p.keepOutsideImports()
	p.groupStyles(pl)
	if len(pl.groups) == 0 {
		return api.BuildResult{}, nil
	}
	options := p.styleOptions()
	for i, g := range pl.groups {
		template := p.options.ChunkNames
		if g.owner.isEntry && !g.shared {
			template = p.options.EntryNames
		}
		g.file = p.assets.newFile(template, g.name(), "css")
		// It is made at its final depth, for the sake of relative URLs.
		dir := strings.ReplaceAll(path.Dir(g.file.path), "[hash]", "hash")
		g.built = path.Join(dir, wholeName+strconv.Itoa(i))
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: groupPrefix + strconv.Itoa(i), OutputPath: g.built})
	}
	options.Plugins = append([]api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) { p.setupStyles(build, pl.groups) }}}, replay(p.callbacks)...)
	styles := api.Build(options)
	if len(styles.Errors) > 0 {
		return styles, nil
	}
	built := map[string][]byte{}
	for _, file := range styles.OutputFiles {
		if strings.HasPrefix(filepath.Base(file.Path), wholeName) {
			built[p.assets.relative(file.Path)] = file.Contents
		} else {
			p.assets.add(file, outputFile{})
		}
	}
	for _, g := range pl.groups {
		css, ok := built[g.built+".css"]
		if !ok {
			return styles, unexpected("there is no stylesheet for %s", g.sheets[0])
		}
		if len(bytes.TrimSpace(css)) == 0 {
			g.file = nil
			continue
		}
		css = p.assets.rewriteCSS(css, path.Dir(g.built), options.PublicPath)
		p.assets.complete(g.file, content{
			head: func(string) string { return "" }, code: css,
			sourceMap: built[g.built+".css.map"], notices: string(built[g.built+".css.LEGAL.txt"]),
		})
	}
	return styles, nil
}

func (s *Splitter) styleOptions() api.BuildOptions {
	options := s.options
	options.Inject, options.Define = nil, nil // which are for scripts
	options.EntryNames = "[dir]/[name]"
	options.OutExtension = nil
	options.Metafile = false
	options.Sourcemap = s.whole.Sourcemap
	// CSS is never split, but without this esbuild copies the whole graph for each entry point.
	options.Splitting, options.Format = true, api.FormatESModule
	if options.LegalComments == api.LegalCommentsLinked {
		options.LegalComments = api.LegalCommentsExternal // the link needs the final name
	}
	if strings.HasPrefix(options.PublicPath, ".") {
		options.PublicPath = "" // URLs in CSS are relative to the stylesheet, not to the page
	}
	return options
}

func (s *Splitter) setupStyles(build api.PluginBuild, groups []*group) {
	// Data of these types marks the modules that we serve.
	type groupData struct{ *group }
	type sheetData struct{ *sheet }
	build.OnResolve(api.OnResolveOptions{Filter: `^esvue-(group|sheet):`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		index, _ := strconv.Atoi(args.Path[len(groupPrefix):])
		if strings.HasPrefix(args.Path, groupPrefix) {
			return api.OnResolveResult{Path: filepath.Join(s.Root, groupFile), Suffix: "?" + groups[index].key(), PluginData: groupData{groups[index]}}, nil
		}
		found, _ := s.sheets.Load(args.PluginData.(groupData).sheets[index])
		sheet := found.(*sheet)
		result := api.OnResolveResult{Path: sheet.args.Path, Namespace: sheet.args.Namespace, Suffix: sheet.args.Suffix, PluginData: sheet.args.PluginData}
		if sheet.loaded.Contents != nil {
			result.PluginData = sheetData{sheet}
		}
		return result, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		switch data := args.PluginData.(type) {
		case sheetData:
			return data.rules(), nil
		case groupData:
			var code strings.Builder
			for i := range data.sheets {
				code.WriteString("@import " + source.Quote(sheetPrefix+strconv.Itoa(i)) + ";\n")
			}
			return api.OnLoadResult{Contents: new(code.String()), Loader: api.LoaderCSS, PluginData: data}, nil
		}
		return api.OnLoadResult{}, nil
	})
}
