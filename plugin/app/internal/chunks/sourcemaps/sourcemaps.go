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
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Composer serves one esbuild context.
type Composer struct {
	modules sync.Map // mark → *source.Text
}

// Supports reports whether a build's maps can be composed afterwards: they must be files of their
// own, and hold the content of their sources, by which a module is known.
func Supports(options *api.BuildOptions) bool {
	return !options.Write && options.SourcesContent == api.SourcesContentInclude &&
		(options.Sourcemap == api.SourceMapLinked || options.Sourcemap == api.SourceMapExternal)
}

// Register makes each build of a context end with its maps composed.
// Plugins that are set up later see them so.
func (c *Composer) Register(build api.PluginBuild) {
	build.OnStart(func() (api.OnStartResult, error) {
		c.modules.Clear()
		return api.OnStartResult{}, nil
	})
	build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
		var work errgroup.Group
		for i := range result.OutputFiles {
			if file := &result.OutputFiles[i]; strings.HasSuffix(file.Path, ".map") && bytes.Contains(file.Contents, []byte(emit.MarkStart)) {
				work.Go(func() error { return c.compose(file) })
			}
		}
		return api.OnEndResult{}, work.Wait()
	})
}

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

func (c *Composer) compose(file *api.OutputFile) error {
	m, ok := readMap(file.Contents)
	if !ok || len(m.sources) != len(m.contents) {
		return fmt.Errorf("%s is not laid out as esbuild's source maps are", file.Path)
	}
	sources, contents := m.sources, m.contents
	inputs := make([]*source.Text, len(sources))
	for i, content := range contents {
		inputs[i] = c.module(content)
	}
	m.sources, m.contents, m.files = nil, nil, nil
	places := map[string]int{}
	composition := source.NewComposition(inputs, func(input int, origin *source.File) int {
		name, content := sources[input], contents[input]
		if origin != nil {
			if place, ok := places[origin.Path]; ok {
				return place
			}
			places[origin.Path] = len(m.sources)
			name = sourceName(filepath.Dir(file.Path), origin.Path)
			content = nil
		}
		m.sources = append(m.sources, name)
		m.contents = append(m.contents, content)
		m.files = append(m.files, origin)
		return len(m.sources) - 1
	})
	var err error
	file.Contents, err = m.write(composition.Rewrite)
	return err
}

// sourceName spells a file as esbuild does.
func sourceName(dir, path string) []byte {
	name := (&url.URL{Path: paths.Relative(dir, path)}).String()
	return source.AppendQuote(nil, strings.ReplaceAll(name, "%20", " "))
}
