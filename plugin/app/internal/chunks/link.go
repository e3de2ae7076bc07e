package chunks

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/paths"
)

//go:embed loader.js
var loaderRuntime string

// finish turns the result of the first build into that of the whole.
func (s *Splitter) finish(result *api.BuildResult) error {
	meta, err := readMetafile(result.Metafile)
	if err != nil {
		return err
	}
	if outside := meta.outsideImports(); len(outside) > 0 {
		return fmt.Errorf("the page's scripts are not modules, so they cannot import the external %q. %s", outside[0], outsideHint)
	}
	chunks := meta.chunks()
	main, unused := chunks[entryFile], []string{}
	if s.lazy.cut {
		main, unused = chunks[entryFile+mainSuffix], []string{main}
	}
	callsNothing := func(file api.OutputFile) bool {
		return file.Path == s.absolute(main) && !bytes.ContainsRune(file.Contents, '(')
	}
	if output := meta.Outputs[main]; len(output.Inputs) == 0 && len(output.Imports) == 1 && slices.ContainsFunc(result.OutputFiles, callsNothing) {
		main, unused = output.Imports[0].Path, append(unused, main) // all that it does is to import that
	}
	delete(chunks, entryFile)
	delete(chunks, entryFile+mainSuffix)
	result.OutputFiles = slices.DeleteFunc(result.OutputFiles, func(file api.OutputFile) bool {
		name := strings.TrimSuffix(paths.Relative(s.Root, file.Path), ".map")
		for input := range meta.Outputs[name].Inputs {
			return isCSSOutput(name) && s.isSheet(input) // it holds only the empty stand-ins
		}
		return slices.Contains(unused, name)
	})

	if s.BabelInterop {
		useBabelInterop(result.OutputFiles)
	}
	s.keepOutsideImports(meta)
	var scripts errgroup.Group
	if s.options.Format == api.FormatESModule {
		s.convertScripts(&scripts, result.OutputFiles, meta, len(chunks) == 0)
	}
	groups, groupsByEntry := groupSheets(meta.sheetsByEntry(s.isSheet, s.options.Splitting))
	styles, err := s.bundleStyles(groups)
	if err := errors.Join(scripts.Wait(), err); err != nil {
		return err
	}
	result.OutputFiles = append(result.OutputFiles, styles.OutputFiles...)
	result.Errors, result.Warnings = styles.Errors, append(result.Warnings, styles.Warnings...)

	initial := append(meta.sharedChunks(main), main)
	if s.Lazy = nil; len(chunks) > 0 {
		needs, byKey := map[string][]string{}, map[string]string{}
		for entry, script := range chunks {
			if s.lazy.cut {
				byKey[keyOf(entry)] = path.Base(script)
			}
			sheets := outputsOf(groupsByEntry[entry])
			if s.StyleLoader != "" {
				s.Lazy, sheets = append(s.Lazy, Lazy{entry, path.Base(script), s.inOutdir(sheets...)}), nil
			}
			for _, file := range slices.Concat([]string{script}, meta.sharedChunks(script), sheets) {
				if !slices.Contains(initial, file) {
					needs[path.Base(script)] = append(needs[path.Base(script)], URL(paths.Relative(filepath.Dir(s.absolute(main)), s.absolute(file))))
				}
			}
		}
		loader, err := s.loader(main, needs, byKey)
		if err != nil {
			return err
		}
		result.OutputFiles, initial = append(result.OutputFiles, loader), append(initial, loader.Path)
	}
	s.Entry = Entry{Scripts: s.inOutdir(initial...), Styles: s.inOutdir(outputsOf(groupsByEntry[entryFile])...)}
	return nil
}

// useBabelInterop disables the first test of esbuild's helper __toESM, which no option does:
// isNodeMode || !mod || !mod.__esModule.
func useBabelInterop(files []api.OutputFile) {
	const helpersSize = 16 << 10 // they come first
	test := regexp.MustCompile(`([\w$]+) ?\|\| ?![\w$]+ ?\|\| ?![\w$]+\.__esModule ?\?`)
	for _, file := range files {
		start := file.Contents[:min(len(file.Contents), helpersSize)]
		if filepath.Ext(file.Path) != ".js" || !bytes.Contains(start, []byte("__esModule")) {
			continue
		}
		if at := test.FindSubmatchIndex(start); at != nil {
			copy(start[at[2]:], fmt.Sprintf("%-*d", at[3]-at[2], 0))
		}
	}
}

func outputsOf(groups []*group) (outputs []string) {
	for _, g := range groups {
		if g.output != "" {
			outputs = append(outputs, g.output)
		}
	}
	return outputs
}

// URL escapes a slash-separated path.
func URL(path string) string { return (&url.URL{Path: path}).EscapedPath() }

func (s *Splitter) absolute(output string) string {
	if filepath.IsAbs(output) {
		return output
	}
	return filepath.Join(s.Root, output)
}

func (s *Splitter) inOutdir(outputs ...string) []string {
	names := make([]string, len(outputs))
	for i, output := range outputs {
		names[i] = paths.Relative(s.options.Outdir, s.absolute(output))
	}
	return names
}

// loader returns the script that runs the main chunk and loads the others. It alone knows which
// CSS a chunk needs, so an edit to a style changes the name of no other script.
func (s *Splitter) loader(main string, needs map[string][]string, byKey map[string]string) (api.OutputFile, error) {
	arguments, err := json.Marshal([]any{path.Base(main), needs, byKey})
	if err != nil {
		return api.OutputFile{}, err
	}
	code := strings.Replace(loaderRuntime, "export function", "function", 1) + "start(" + registry + ", ..." + string(arguments) + "," + s.StyleLoader + ")\n"
	built := api.Transform(code, api.TransformOptions{
		Format: api.FormatIIFE, MinifyWhitespace: s.options.MinifyWhitespace, MinifyIdentifiers: s.options.MinifyIdentifiers,
	})
	if len(built.Errors) > 0 {
		return api.OutputFile{}, errors.New(built.Errors[0].Text)
	}
	name := "loader.js"
	if strings.Contains(s.options.EntryNames, "[hash]") {
		name = "loader-" + output.Hash(built.Code)[:8] + ".js"
	}
	return api.OutputFile{Path: filepath.Join(filepath.Dir(s.absolute(main)), name), Contents: built.Code}, nil
}
