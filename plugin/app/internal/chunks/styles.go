package chunks

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/paths"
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
	for _, g := range pl.groups {
		template := p.options.ChunkNames
		if g.owner.isEntry && !g.shared {
			template = p.options.EntryNames
		}
		g.file = p.assets.newFile(template, g.name(), "css")
		g.dir = strings.ReplaceAll(path.Dir(g.file.path), "[hash]", "hash")
		g.digest = p.digestOf(g)
	}
	options := p.styleOptions()
	styles, contents, err := p.buildStyles(options, pl.groups)
	if err != nil || len(styles.Errors) > 0 {
		return styles, err
	}
	for i, g := range pl.groups {
		c := contents[i]
		if len(bytes.TrimSpace(c.code)) == 0 {
			g.file = nil
			continue
		}
		c.code = slices.Clip(p.assets.rewriteCSS(c.code, g.dir, options.PublicPath))
		p.assets.complete(g.file, c)
	}
	return styles, nil
}

// digestOf sums up all that a group's CSS depends on, provided that its sheets are loaded and refer to no file.
func (p *program) digestOf(g *group) uint64 {
	digest := xxhash.New()
	parts := []string{g.dir, g.key()}
	for _, name := range g.sheets {
		parts = append(parts, name)
		if code := p.sheet(name).rules().Contents; code != nil {
			parts = append(parts, *code)
		}
	}
	for _, part := range parts {
		_, _ = digest.WriteString(part) // never fails
		_, _ = digest.WriteString("\x00")
	}
	return digest.Sum64()
}

// buildStyles returns the content of each group. It builds those that the last build has not left as they must be.
func (p *program) buildStyles(options api.BuildOptions, groups []*group) (styles api.BuildResult, contents []content, err error) {
	pathOf := func(i int) string { return path.Join(groups[i].dir, wholeName+strconv.Itoa(i)) }
	for i, g := range groups {
		if _, ok := p.keptStyles[g.digest]; !ok {
			options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: groupPrefix + strconv.Itoa(i), OutputPath: pathOf(i)})
		}
	}
	var unfit sync.Map // the files with sheets that must be built each time, by their paths from the root
	if len(options.EntryPointsAdvanced) > 0 {
		own := api.Plugin{Name: "esvue", Setup: func(build api.PluginBuild) { p.setupStyles(build, groups, &unfit) }}
		options.Plugins = append([]api.Plugin{own}, replay(p.callbacks)...)
		styles = api.Build(options)
	}
	if len(styles.Errors) > 0 {
		return styles, nil, nil
	}
	for _, warning := range styles.Warnings {
		if warning.Location != nil {
			unfit.Store(FileOf(paths.Relative(p.Root, paths.Absolute(p.Root, warning.Location.File))), true)
		}
	}
	isUnfit := func(sheet string) bool {
		_, found := unfit.Load(FileOf(sheet))
		return found || p.sheet(sheet).loaded.Contents == nil || p.sheet(sheet).args.Namespace != "file"
	}
	built := map[string][]byte{}
	for _, file := range styles.OutputFiles {
		if strings.HasPrefix(filepath.Base(file.Path), wholeName) {
			built[p.assets.relative(file.Path)] = file.Contents
		} else {
			p.assets.add(file, outputFile{})
		}
	}
	kept := map[uint64]content{}
	for i, g := range groups {
		c, ok := p.keptStyles[g.digest]
		if name := pathOf(i) + ".css"; !ok {
			c = content{code: built[name], sourceMap: built[name+".map"], notices: string(built[name+".LEGAL.txt"])}
			_, ok = built[name]
		}
		if !ok {
			return styles, nil, unexpected("there is no stylesheet for %s", g.sheets[0])
		}
		if !slices.ContainsFunc(g.sheets, isUnfit) {
			kept[g.digest] = c
		}
		contents = append(contents, c)
	}
	p.keptStyles = kept
	return styles, contents, nil
}

func (s *Splitter) styleOptions() api.BuildOptions {
	options := s.options
	options.Inject, options.Define = nil, nil // which are for scripts
	options.EntryNames = "[dir]/[name]"
	options.OutExtension = nil
	options.Metafile = false
	options.MinifyIdentifiers = false // there are no local names, but esbuild would count the letters of every sheet and font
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

func (s *Splitter) setupStyles(build api.PluginBuild, groups []*group, unfit *sync.Map) {
	// Data of these types marks the modules that we serve.
	type groupData struct{ *group }
	type sheetData struct{ *sheet }
	build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if !strings.HasPrefix(args.Path, groupPrefix) && !strings.HasPrefix(args.Path, sheetPrefix) {
			unfit.Store(FileOf(paths.Relative(s.Root, args.Importer)), true)
			return api.OnResolveResult{}, nil
		}
		index, _ := strconv.Atoi(args.Path[len(groupPrefix):])
		if strings.HasPrefix(args.Path, groupPrefix) {
			return api.OnResolveResult{Path: filepath.Join(s.Root, groupFile), Suffix: "?" + groups[index].key(), PluginData: groupData{groups[index]}}, nil
		}
		sheet := s.sheet(args.PluginData.(groupData).sheets[index])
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
