package chunks

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
	var changed []*group
	for _, g := range pl.groups {
		template := p.options.ChunkNames
		if g.owner.isEntry && !g.shared {
			template = p.options.EntryNames
		}
		g.file = p.assets.newFile(template, g.name(), "css")
		g.dir = strings.ReplaceAll(path.Dir(g.file.path), "[hash]", "hash")
		g.digest = p.digestOf(g)
		g.content, g.isReusable = p.keptStyles[g.digest]
		if !g.isReusable {
			g.isReusable = !slices.ContainsFunc(g.sheets, func(name string) bool { return !p.sheet(name).standsAlone() })
			g.isJoined = g.isReusable && p.mayJoin(g)
			changed = append(changed, g)
		}
	}
	options := p.styleOptions()
	styles, err := p.buildGroups(options, changed)
	if err != nil || len(styles.Errors) > 0 {
		return styles, err
	}
	p.keptStyles = map[uint64]content{}
	for _, g := range pl.groups {
		if g.isReusable {
			p.keptStyles[g.digest] = g.content
		}
		if len(bytes.TrimSpace(g.code)) == 0 {
			g.file = nil
			continue
		}
		g.code = slices.Clip(p.assets.rewriteCSS(g.code, g.dir, options.PublicPath))
		p.assets.complete(g.file, g.content)
	}
	return styles, nil
}

// digestOf sums up all that a group's CSS depends on, provided that each of its sheets stands alone.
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

// mayJoin reports whether sheets that stand alone can go to esbuild as one text. A module for each
// costs more than its rules do, but maps and unminified CSS name them.
func (p *program) mayJoin(g *group) bool {
	endsInComment := func(name string) bool {
		css := *p.sheet(name).loaded.Contents
		start := strings.LastIndex(css, "/*")
		return start >= 0 && !strings.Contains(css[start+len("/*"):], "*/")
	}
	return len(g.sheets) > 1 && p.options.MinifyWhitespace && p.options.Sourcemap == api.SourceMapNone && !slices.ContainsFunc(g.sheets, endsInComment)
}

// buildGroups gives each group its content.
func (p *program) buildGroups(options api.BuildOptions, groups []*group) (styles api.BuildResult, err error) {
	if len(groups) == 0 {
		return styles, nil
	}
	options.EntryPointsAdvanced = nil
	for i, g := range groups {
		entry := api.EntryPoint{InputPath: groupPrefix + strconv.Itoa(i), OutputPath: path.Join(g.dir, wholeName+strconv.Itoa(i))}
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, entry)
	}
	options.Plugins = append([]api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) { p.setupStyles(build, groups) }}}, replay(p.callbacks)...)
	styles = api.Build(options)
	if len(styles.Errors) > 0 && !slices.ContainsFunc(groups, func(g *group) bool { return g.isJoined }) {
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
	warned := map[string]bool{}
	for _, warning := range styles.Warnings {
		warned[p.inputOf(warning)] = true
	}
	var again []*group // a message about joined sheets would not say which one it means
	for i, g := range groups {
		if len(styles.Errors) > 0 || g.isJoined && warned[groupFile+"?"+g.key()] {
			g.isJoined = false
			again = append(again, g)
			continue
		}
		name := options.EntryPointsAdvanced[i].OutputPath + ".css"
		if _, ok := built[name]; !ok {
			return styles, unexpected("there is no stylesheet for %s", g.sheets[0])
		}
		g.content = content{code: built[name], sourceMap: built[name+".map"], notices: string(built[name+".LEGAL.txt"])}
		g.isReusable = g.isReusable && !slices.ContainsFunc(g.sheets, func(sheet string) bool { return warned[sheet] }) // each build must warn
	}
	second, err := p.buildGroups(options, again)
	if len(styles.Errors) == 0 {
		isRepeated := func(warning api.Message) bool { return strings.HasPrefix(p.inputOf(warning), groupFile) }
		second.Warnings = append(slices.DeleteFunc(styles.Warnings, isRepeated), second.Warnings...)
	}
	return second, err
}

// inputOf returns the module that a message is about, as the metafile would spell it.
func (s *Splitter) inputOf(message api.Message) string {
	file := cmp.Or(message.Location, new(api.Location)).File
	if filepath.IsAbs(file) {
		return paths.Relative(s.Root, file)
	}
	return file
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

func (s *Splitter) setupStyles(build api.PluginBuild, groups []*group) {
	// Data of these types marks the modules that we serve.
	type groupData struct{ *group }
	type sheetData struct{ *sheet }
	build.OnResolve(api.OnResolveOptions{Filter: `^esvue-(group|sheet):`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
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
			for i, name := range data.sheets {
				if data.isJoined {
					code.WriteString(*s.sheet(name).rules().Contents)
				} else {
					code.WriteString("@import " + source.Quote(sheetPrefix+strconv.Itoa(i)) + ";")
				}
				code.WriteByte('\n')
			}
			return api.OnLoadResult{Contents: new(code.String()), Loader: api.LoaderCSS, PluginData: data}, nil
		}
		return api.OnLoadResult{}, nil
	})
}
