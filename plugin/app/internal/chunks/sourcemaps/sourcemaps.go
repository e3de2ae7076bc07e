// Package sourcemaps cuts a script's source map along with the script, and makes a finished build's
// maps lead to the files that users wrote.
//
// esbuild can do the latter itself, given a map for each module. But writing, encoding and decoding those
// nearly doubles the time of a build. So a host that writes the outputs itself lets esbuild map to
// our generated code, and has this package compose the maps afterwards.
package sourcemaps

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Composer serves one esbuild context.
type Composer struct {
	// Restore, if set, has the last word on the code of each output. It returns nil to leave it as it is.
	Restore func(code string) ([]byte, []Insertion, error)

	modules sync.Map // mark → *source.Text
}

// Supports reports whether a build's maps can be composed afterwards: they must be files of their
// own, and hold the content of their sources, by which a module is known.
func Supports(options *api.BuildOptions) bool {
	return !options.Write && options.SourcesContent == api.SourcesContentInclude &&
		(options.Sourcemap == api.SourceMapLinked || options.Sourcemap == api.SourceMapExternal)
}

// Plugin makes each build of a context end with its code restored and its maps composed.
// Plugins that are set up later see them so.
func (c *Composer) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			c.modules.Clear()
			return api.OnStartResult{}, nil
		})
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			byPath := map[string]*api.OutputFile{}
			for i, file := range result.OutputFiles {
				byPath[file.Path] = &result.OutputFiles[i]
			}
			var work errgroup.Group
			work.SetLimit(runtime.GOMAXPROCS(0))
			for path, file := range byPath {
				if filepath.Ext(path) != ".map" {
					work.Go(func() error { return c.finish(file, byPath[path+".map"]) })
				}
			}
			return api.OnEndResult{}, work.Wait()
		})
	}}
}

// finish brings an output up to date, and its map unless that is nil.
func (c *Composer) finish(file, sourceMap *api.OutputFile) error {
	printed := AsString(file.Contents)
	var insertions []Insertion
	if c.Restore != nil {
		restored, made, err := c.Restore(printed)
		if err != nil {
			return err
		}
		if restored != nil {
			file.Contents, insertions = restored, made
		}
	}
	if sourceMap == nil || insertions == nil && !bytes.Contains(sourceMap.Contents, []byte(emit.MarkStart)) {
		return nil
	}
	m, err := c.Read(printed, *sourceMap)
	if err != nil {
		return err
	}
	sourceMap.Contents = m.Part(AsString(file.Contents), m.spliced(insertions), ".")
	return nil
}

// AsString spares the copy of a script, for as long as nothing changes it.
func AsString(code []byte) string { return unsafe.String(unsafe.SliceData(code), len(code)) }

// A mark is in a comment that ends a module's code, as esbuild's "sources" cannot tell a file's modules apart.
const markLength = len(emit.MarkStart) + 16

// Mark returns the text of the comment that must end a module, whose name is the same on every machine.
// It reports false for code that needs a map of its own.
func (c *Composer) Mark(name string, code source.Text) (string, bool) {
	origin, _ := code.Origin(0)
	if origin == nil || strings.Contains(code.Code, "sourceMappingURL=") { // esbuild would follow that one
		return "", false
	}
	var hash xxhash.Digest
	hash.Reset()
	// With the origin in it, the hash in an output's name changes whenever its map does.
	for _, part := range []string{name, code.Code, origin.Content} {
		_, _ = hash.WriteString(part) // never fails
	}
	mark := fmt.Sprintf("%s%016x", emit.MarkStart, hash.Sum64())
	c.modules.Store(mark, &code)
	return mark, true
}

// module returns the text of the module that has some content, or nil if it is not ours.
func (c *Composer) module(quotedContent []byte) *source.Text {
	end := quotedContent[max(len(quotedContent)-2*markLength, 0):]
	if at := bytes.Index(end, []byte(emit.MarkStart)); at >= 0 && at+markLength <= len(end) {
		if found, ok := c.modules.Load(string(end[at : at+markLength])); ok {
			return found.(*source.Text)
		}
	}
	return nil
}

// Read returns the map that esbuild made for some code, composed with those of our modules.
func (c *Composer) Read(code string, file api.OutputFile) (*Map, error) {
	m, err := readMap(code, file.Contents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	inputs := make([]*source.Text, len(m.contents))
	for i, content := range m.contents {
		inputs[i] = c.module(content)
	}
	indexes := map[string]int32{}
	source.Compose(m.mappings, inputs, func(origin *source.File) int32 {
		if _, ok := indexes[origin.Path]; !ok {
			indexes[origin.Path] = int32(len(m.sources))
			m.sources = append(m.sources, sourceName(filepath.Dir(file.Path), origin.Path))
			m.contents = append(m.contents, source.AppendQuote(make([]byte, 0, len(origin.Content)*9/8), origin.Content))
		}
		return indexes[origin.Path]
	})
	return m, nil
}

// sourceName spells a file as esbuild does.
func sourceName(dir, path string) []byte {
	name := (&url.URL{Path: paths.Relative(dir, path)}).String()
	return source.AppendQuote(nil, strings.ReplaceAll(name, "%20", " "))
}
