package split

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/emit"
)

const (
	// registry holds each loaded chunk's function under the chunk's hashed name.
	registry = "self.esvueChunks"
	// importName replaces import. It has as many letters, so that source maps stay right.
	importName = "esvue$"

	mapComment = "//# sourceMappingURL="
	inlineMap  = mapComment + "data:application/json;base64,"
)

// convertScripts starts to turn each chunk from an ES module into a classic script.
// The outcome depends on the chunk alone, so the hash in its name still holds.
func (s *Splitter) convertScripts(work *errgroup.Group, files []api.OutputFile, meta *metafile, alone bool) {
	byName := map[string]*api.OutputFile{}
	for i, file := range files {
		byName[emit.Relative(s.Root, file.Path)] = &files[i]
	}
	isChunk := map[string]bool{}
	for name, output := range meta.Outputs {
		isChunk[name] = isChunk[name] || output.EntryPoint != ""
		for _, e := range output.Imports {
			isChunk[e.Path] = isChunk[e.Path] || e.isStatic()
		}
	}
	for name, file := range byName {
		if !isChunk[name] {
			continue
		}
		work.Go(func() error {
			c := chunk{name: path.Base(name), code: file.Contents}
			mapFile := byName[name+".map"]
			c.takeSourceMap(s.options.Sourcemap, mapFile)
			if err := s.convert(&c, meta.Outputs[name], alone); err != nil {
				return fmt.Errorf("converting %s: %w", name, err)
			}
			if file.Contents = c.withSourceMap(s.options.Sourcemap, filepath.Base(file.Path)); mapFile != nil {
				mapFile.Contents = c.sourceMap
			}
			return nil
		})
	}
}

// A chunk is a script on its way from one form to the other.
type chunk struct {
	name            string
	code, sourceMap []byte
}

func (c *chunk) takeSourceMap(mode api.SourceMap, file *api.OutputFile) {
	if at := bytes.LastIndex(c.code, []byte(mapComment)); at >= 0 && mode != api.SourceMapNone && mode != api.SourceMapExternal {
		if encoded, ok := bytes.CutPrefix(c.code[at:], []byte(inlineMap)); ok {
			c.sourceMap, _ = base64.StdEncoding.AppendDecode(nil, encoded) // esbuild has just encoded it
		}
		c.code = c.code[:at:at]
	}
	if file != nil {
		c.sourceMap = file.Contents
	}
}

func (c *chunk) withSourceMap(mode api.SourceMap, name string) []byte {
	switch mode {
	case api.SourceMapLinked:
		return append(c.code, mapComment+URL(name)+".map\n"...)
	case api.SourceMapInline, api.SourceMapInlineAndExternal:
		return append(base64.StdEncoding.AppendEncode(append(c.code, inlineMap...), c.sourceMap), '\n')
	}
	return c.code
}

func (s *Splitter) convert(c *chunk, output output, alone bool) error {
	lazy, parameters := map[string]bool{}, importName
	for _, e := range output.Imports {
		if e.isLazy() {
			lazy[s.options.PublicPath+s.inOutdir(e.Path)[0]] = true
		} else if e.isStatic() {
			parameters = importName + ",require"
		}
	}
	c.renameImports(lazy)
	if len(output.Exports) > 0 {
		c.replaceExports()
	}
	// Imported bindings are live, so each use must change. The main chunk, the largest, has none.
	if parameters != importName {
		if err := s.replaceImports(c); err != nil {
			return err
		}
	}
	start, end := "("+registry+"||("+registry+"={}))["+asciiQuote(c.name)+"]=function("+parameters+"){\n", "};\n"
	if alone {
		start, end = "(function(){\n", "})();\n"
	}
	c.code = bytes.Join([][]byte{[]byte(start), c.code, []byte(end)}, nil)
	if c.sourceMap != nil {
		const field = "\n  \"mappings\": \"" // a line break cannot be inside a JSON string
		c.sourceMap = bytes.Replace(c.sourceMap, []byte(field), []byte(field+";"), 1)
	}
	return nil
}

// asciiQuote keeps a name intact on a page in any encoding.
func asciiQuote(name string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(source.Quote(name))) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04X`, unit)
		}
	}
	return b.String()
}

// renameImports makes each import() of one of the requests a call of the loader's function.
func (c *chunk) renameImports(requests map[string]bool) {
	for rest := c.code; len(requests) > 0; {
		at := bytes.Index(rest, []byte("import("))
		if at < 0 {
			return
		}
		call := rest[at:]
		rest = call[len("import("):]
		// Unless it minifies, esbuild keeps a comment such as webpackChunkName before the request.
		for rest = bytes.TrimSpace(rest); bytes.HasPrefix(rest, []byte("/")); rest = bytes.TrimSpace(rest) {
			end := "\n"
			if bytes.HasPrefix(rest, []byte("/*")) {
				end = "*/"
			}
			_, rest, _ = bytes.Cut(rest, []byte(end))
		}
		if quoted, ok := bytes.CutPrefix(rest, []byte(`"`)); ok {
			if request, _, _ := bytes.Cut(quoted, []byte(`"`)); requests[js.Unescape(string(request))] {
				copy(call, importName)
			}
		}
	}
}

// replaceExports turns the export clause that ends the code into getters.
func (c *chunk) replaceExports() {
	for code := c.code; ; {
		at := bytes.LastIndex(code, []byte("export"))
		if at < 0 {
			return
		}
		// Only licence comments follow it, and esbuild indents their text.
		code = code[:at]
		list, ok := bytes.CutPrefix(bytes.TrimSpace(c.code[at+len("export"):]), []byte("{"))
		if !ok || at > 0 && c.code[at-1] == ' ' {
			continue
		}
		list, rest, _ := bytes.Cut(list, []byte("}"))
		var getters []byte
		for item := range bytes.SplitSeq(list, []byte(",")) {
			if words := bytes.Fields(item); len(words) > 0 {
				getters = fmt.Appendf(getters, "get %s(){return %s},", words[len(words)-1], words[0])
			}
		}
		c.code = bytes.Join([][]byte{code, []byte(importName + ".exports={"), getters, []byte("}"), rest, []byte("\n")}, nil)
		return
	}
}

// replaceImports has esbuild turn import statements into calls of require.
func (s *Splitter) replaceImports(c *chunk) error {
	options := api.TransformOptions{
		Format: api.FormatCommonJS, Sourcefile: c.name, Charset: s.options.Charset, LineLimit: s.options.LineLimit,
		MinifyWhitespace: s.options.MinifyWhitespace, MinifyIdentifiers: s.options.MinifyIdentifiers,
		Define: map[string]string{"require": "self.require"}, // code that looks for Node's must not find ours
	}
	if c.sourceMap != nil {
		options.Sourcemap, options.SourcesContent, options.SourceRoot = api.SourceMapExternal, s.options.SourcesContent, s.options.SourceRoot
		c.code = c.withSourceMap(api.SourceMapInline, "")
	}
	result := api.Transform(string(c.code), options)
	if len(result.Errors) > 0 {
		return errors.New(result.Errors[0].Text)
	}
	c.code, c.sourceMap = result.Code, result.Map
	return nil
}
