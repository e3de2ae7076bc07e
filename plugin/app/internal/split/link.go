package split

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/dist"
	"github.com/esvue/esvue/plugin/internal/emit"
)

//go:embed loader.js
var loaderRuntime string

// finish turns the result of the first build into that of the whole.
func (s *Splitter) finish(result *api.BuildResult) error {
	var meta metafile
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return fmt.Errorf("reading esbuild's metafile: %w", err)
	}
	result.OutputFiles = slices.DeleteFunc(result.OutputFiles, func(file api.OutputFile) bool {
		// These hold only the empty stand-ins. A stylesheet imported as a URL has no such inputs.
		output := meta.Outputs[strings.TrimSuffix(emit.Relative(s.Root, file.Path), ".map")]
		for input := range output.Inputs {
			return isCSSOutput(file.Path) && s.isSheet(input)
		}
		return false
	})
	for i, file := range result.OutputFiles {
		result.OutputFiles[i].Contents = s.relink(file, meta.Outputs[emit.Relative(s.Root, file.Path)].Imports)
	}
	groups, groupsByEntry := groupSheets(meta.sheetsByEntry(s.isSheet))
	if err := s.bundleStyles(groups, result); err != nil || len(result.Errors) > 0 {
		return err
	}
	styles := func(entry string) (outputs []string) {
		for _, g := range groupsByEntry[entry] {
			if g.output != "" {
				outputs = append(outputs, g.output)
			}
		}
		return outputs
	}

	chunks := meta.chunks()
	main := chunks[entryFile]
	scripts, preloads := []string{main}, meta.sharedChunks(main)
	delete(chunks, entryFile)
	if len(chunks) > 0 {
		files := map[string][]string{}
		for entry, script := range chunks {
			shared := slices.DeleteFunc(meta.sharedChunks(script), func(chunk string) bool { return slices.Contains(preloads, chunk) })
			for _, file := range slices.Concat([]string{script}, shared, styles(entry)) {
				files[path.Base(script)] = append(files[path.Base(script)], URL(s.between(main, file)))
			}
		}
		loader, err := s.loader(filepath.Dir(s.absolute(main)), files)
		if err != nil {
			return err
		}
		result.OutputFiles = append(result.OutputFiles, loader)
		scripts = []string{emit.Relative(s.Root, loader.Path), main}
	}
	s.Entry = Entry{Scripts: s.inOutdir(scripts...), Preloads: s.inOutdir(preloads...), Styles: s.inOutdir(styles(entryFile)...)}
	return nil
}

func (s *Splitter) isSheet(input string) bool {
	_, ok := s.sheets.Load(input)
	return ok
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
	paths := make([]string, len(outputs))
	for i, output := range outputs {
		paths[i] = emit.Relative(s.options.Outdir, s.absolute(output))
	}
	return paths
}

// between returns the path from one output to another.
func (s *Splitter) between(from, to string) string {
	return emit.Relative(filepath.Dir(s.absolute(from)), s.absolute(to))
}

// importName is the global function that replaces import. It has as many letters,
// so that source maps stay right.
func (s *Splitter) importName() string { return "$" + dist.Hash([]byte(s.Name))[:5] }

// relink makes a script load lazy chunks through the loader. With a relative public path, it also
// makes imports relative to the script, while the URLs of assets stay relative to the page.
// The outcome depends on the script alone, so the hash in its name still holds.
func (s *Splitter) relink(file api.OutputFile, imports []edge) []byte {
	relative := s.options.PublicPath == "./"
	code := file.Contents
	if comment := "\n//# sourceMappingURL="; relative && s.options.Sourcemap != api.SourceMapNone {
		code = bytes.Replace(code, []byte(comment+URL(s.inOutdir(file.Path)[0])), []byte(comment+URL(filepath.Base(file.Path))), 1)
	}
	targets := map[string]edge{}
	longest := 0
	for _, e := range imports {
		if e.isLazy() || relative && e.isStatic() {
			written := s.options.PublicPath + s.inOutdir(e.Path)[0]
			targets[written], longest = e, max(longest, len(written))
		}
	}
	if len(targets) == 0 {
		return code
	}
	out := make([]byte, 0, len(code))
	for start := []byte(`"` + s.options.PublicPath[:1]); ; {
		at := bytes.Index(code, start)
		if at < 0 {
			return append(out, code...)
		}
		out, code = append(out, code[:at]...), code[at:]
		// An escape takes at most three times the bytes of its character.
		length := 2 + bytes.IndexByte(code[1:min(len(code), 3*longest+2)], '"')
		target, ok := targets[js.Unescape(string(code[1:max(length-1, 1)]))]
		if !ok {
			out, code = append(out, '"'), code[1:]
			continue
		}
		request := "./" + s.between(file.Path, target.Path)
		if target.isLazy() {
			request = path.Base(target.Path)
			copy(out[max(bytes.LastIndex(out, []byte("import(")), 0):], s.importName())
		}
		out, code = fmt.Appendf(out, "%-*s", length, source.Quote(request)), code[length:]
	}
}

// loader returns the script that defines the replacement for import. It alone knows which CSS
// a chunk needs, so an edit to a style changes the name of no other script.
func (s *Splitter) loader(dir string, files map[string][]string) (api.OutputFile, error) {
	table, err := json.Marshal(files)
	if err != nil {
		return api.OutputFile{}, err
	}
	code := strings.Replace(loaderRuntime, "export function", "function", 1) + "self[" + source.Quote(s.importName()) + "] = createImport(" + string(table) + ")\n"
	built := api.Transform(code, api.TransformOptions{
		Format: api.FormatESModule, MinifyWhitespace: s.options.MinifyWhitespace, MinifyIdentifiers: s.options.MinifyIdentifiers,
	})
	if len(built.Errors) > 0 {
		return api.OutputFile{}, errors.New(built.Errors[0].Text)
	}
	name := "loader.js"
	if strings.Contains(s.options.EntryNames, "[hash]") {
		name = "loader-" + dist.Hash(built.Code)[:8] + ".js"
	}
	return api.OutputFile{Path: filepath.Join(dir, name), Contents: built.Code}, nil
}
