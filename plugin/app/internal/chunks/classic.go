package chunks

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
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
		byName[paths.Relative(s.Root, file.Path)] = &files[i]
	}
	isChunk := map[string]bool{}
	for name, output := range meta.Outputs {
		isChunk[name] = isChunk[name] || output.EntryPoint != ""
		for _, e := range output.Imports {
			isChunk[e.Path] = isChunk[e.Path] || e.isStatic()
		}
	}
	natures := exportNatures{}
	for name, file := range byName {
		if isChunk[name] {
			natures.add(path.Base(name), file.Contents)
		}
	}
	for name, file := range byName {
		if !isChunk[name] {
			continue
		}
		work.Go(func() error {
			c := chunk{name: path.Base(name), code: bytes.Clone(file.Contents)} // other chunks read the original
			mapFile := byName[name+".map"]
			c.takeSourceMap(s.options.Sourcemap, mapFile)
			if err := s.convert(&c, meta.Outputs[name], natures, alone); err != nil {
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

func (s *Splitter) convert(c *chunk, output outputFile, natures exportNatures, alone bool) error {
	lazy, imports := map[string]bool{}, 0
	for _, e := range output.Imports {
		if e.isLazy() {
			lazy[s.options.PublicPath+s.inOutdir(e.Path)[0]] = true
		} else if e.isCut() {
			lazy[e.Path] = true
		} else if e.isStatic() {
			imports++
		}
	}
	c.renameImports(lazy)
	if len(output.Exports) > 0 {
		c.replaceExports()
	}
	parameters := importName + "," + requireName
	declarations, copied := c.copyImports(imports, natures)
	if !copied {
		parameters = importName + ",require"
		if err := s.replaceImports(c); err != nil {
			return err
		}
	}
	start, end := "("+registry+"||("+registry+"={}))["+source.EscapeNonASCII(source.Quote(c.name))+"]=function("+parameters+"){"+declarations+"\n", "};\n"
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
