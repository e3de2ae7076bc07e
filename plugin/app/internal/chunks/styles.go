package chunks

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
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

func isCSSOutput(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".map"), ".css")
}

// bundleStyles runs the second build, and sets the output of each group that has any CSS.
func (s *Splitter) bundleStyles(groups []*group) (api.BuildResult, error) {
	if len(groups) == 0 {
		return api.BuildResult{}, nil
	}
	options := *s.options
	options.Inject, options.Define, options.EntryPoints, options.EntryPointsAdvanced = nil, nil, nil, nil
	// CSS is never split, but without this esbuild copies the whole graph for each entry point.
	options.Splitting, options.Format = true, api.FormatESModule
	if options.PublicPath == "./" {
		options.PublicPath = "" // URLs in CSS are relative to the stylesheet, not to the page
	}
	uses := map[string]int{}
	for i, g := range groups {
		name, _, _ := strings.Cut(path.Base(g.owner), "?")
		name = strings.TrimSuffix(name, path.Ext(name))
		if uses[name]++; uses[name] > 1 && !strings.Contains(options.EntryNames, "[hash]") {
			name += strconv.Itoa(uses[name])
		}
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: groupPrefix + strconv.Itoa(i), OutputPath: name})
	}
	options.Plugins = []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) { s.setupStyles(build, groups) }}}
	styles := api.Build(options)
	if len(styles.Errors) > 0 {
		return styles, nil
	}
	meta, err := readMetafile(styles.Metafile)
	if err != nil {
		return styles, err
	}
	empty := map[string]bool{}
	styles.OutputFiles = slices.DeleteFunc(styles.OutputFiles, func(file api.OutputFile) bool {
		empty[file.Path] = isCSSOutput(file.Path) && len(bytes.TrimSpace(file.Contents)) == 0
		return empty[file.Path]
	})
	outputs := meta.chunks()
	for _, g := range groups {
		if output := outputs[groupFile+"?"+g.sheets[0]]; !empty[s.absolute(output)] {
			g.output = output
		}
	}
	return styles, nil
}

func (s *Splitter) setupStyles(build api.PluginBuild, groups []*group) {
	// Data of these types marks the modules that we serve.
	type groupData struct{ *group }
	type sheetData struct{ *sheet }
	build.OnResolve(api.OnResolveOptions{Filter: `^esvue-(group|sheet):`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		index, _ := strconv.Atoi(args.Path[len(groupPrefix):])
		if strings.HasPrefix(args.Path, groupPrefix) {
			return api.OnResolveResult{Path: filepath.Join(s.Root, groupFile), Suffix: "?" + groups[index].sheets[0], PluginData: groupData{groups[index]}}, nil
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
	for _, register := range s.callbacks {
		register(build)
	}
}
