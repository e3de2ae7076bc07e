package updates

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Snapshot is the input of a build. A module's name is the one in esbuild's metafile.
type Snapshot struct {
	components map[string]*extension.Component // by path
	sheets     map[string]*sheet               // by name
	modules    map[string]*module              // by name; also the parts of components, but no style sheets
	page       uint64
	graph      func() *graph
	// hasNewEdges says that a preview has added imports, which graph lacks.
	hasNewEdges bool

	readers    map[string][]string // for a file, the components, script files and style sheets that are made from it
	scanners   []string            // the style sheets that are made from every file
	needsBuild map[string]bool     // the files that other modules are made from
	isWatched  map[string]bool     // the files that a tool has read for some module
}

// A module is what the plugins made of one that esbuild asked for.
type module struct {
	path, namespace, suffix string
	hasAttributes           bool
	contents                *string // nil if esbuild reads the file, or if script is set
	loader                  api.Loader
	watchFiles              []string
	script                  *extension.Script // for one that the plugin has let us link, as it was before

	hash  uint64               // of its text, if it has neither script nor owner
	owner *extension.Component // nil unless it is a part of a component
}

// text returns the module's content without its source map, which depends on whole files.
// It is empty for a package's file: those change along with package.json.
func (m *module) text() string {
	if m.contents != nil {
		return emit.WithoutMapping(*m.contents)
	}
	if paths.InPackage(m.path) {
		return ""
	}
	content, _ := os.ReadFile(m.path) // if it has gone since, another build follows
	return string(content)
}

// isSame reports whether a later version of a module that has no owner does the same.
func (m *module) isSame(next *module) bool {
	if m.script == nil || next.script == nil {
		return m.hash == next.hash
	}
	before, after := m.script.Code, next.script.Code
	a, _ := before.Origin(0)
	b, _ := after.Origin(0)
	return before.Code == after.Code || a != nil && b != nil && a.Content == b.Content && isRearranged(before.Code, after.Code)
}

func (m *module) isSheet() bool {
	return m.loader == api.LoaderCSS || m.contents == nil && paths.IsStylesheet(m.path) && !m.hasAttributes
}

func (m *module) isScript() bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json", ".vue"}, filepath.Ext(m.path))
}

// code returns the module as JavaScript or TypeScript, if it has such a form.
func (m *module) code() (extension.Script, bool) {
	if m.script != nil {
		return *m.script, true
	}
	isPlainFile := m.contents == nil && !m.hasAttributes
	text := m.text()
	if isPlainFile {
		content, _ := os.ReadFile(m.path) // as in text
		text = string(content)
	}
	switch ending := filepath.Ext(m.path); {
	case m.loader == api.LoaderJSON || isPlainFile && ending == ".json":
		text = "module.exports = JSON.parse(" + source.Quote(text) + ")"
	case m.loader == api.LoaderJS || isPlainFile && slices.Contains([]string{".js", ".mjs", ".cjs"}, ending):
	default:
		return extension.Script{}, false
	}
	return extension.Script{Path: m.path, Suffix: m.suffix, Code: source.Text{Code: text}}, true
}

func newSnapshot(loads map[string]*module, components map[string]*extension.Component, scansAll func(string) bool) *Snapshot {
	s := &Snapshot{
		components: components, sheets: map[string]*sheet{}, modules: map[string]*module{},
		readers: map[string][]string{}, needsBuild: map[string]bool{}, isWatched: map[string]bool{},
	}
	for name, m := range loads {
		part := component.ParsePart(m.suffix)
		if c := components[m.path]; c != nil && (m.suffix == "" || part.Kind != component.MainPart) && !isString(c.Component, part) {
			m.owner = c
		}
		switch {
		case m.isSheet():
			s.sheets[name] = &sheet{input: m.text(), scansOwnFile: slices.Contains(m.watchFiles, m.path)}
			if scansAll(m.path) {
				s.scanners = append(s.scanners, m.path)
			}
		case m.owner == nil && m.script == nil:
			m.hash = xxhash.Sum64String(m.text())
		case m.owner != nil && m.script != nil && part.Kind != component.BlockPart:
			m.owner.Modules[part.Kind] = *m.script
		}
		if !m.isSheet() {
			s.modules[name] = m
		}
		for _, file := range m.watchFiles {
			s.isWatched[file] = true
		}
		for _, file := range append(m.watchFiles, m.path) {
			if m.isSheet() || m.owner != nil || m.script != nil && m.suffix == "" {
				s.readers[file] = append(s.readers[file], m.path)
			} else {
				s.needsBuild[file] = true
			}
		}
	}
	return s
}

// A graph says which modules import which.
type graph struct {
	imports   map[string][]edge // by the importer's name
	importers map[string][]edge // by the imported module's name

	// These two also cover earlier builds, whose keys the pages may have.
	names map[string]string   // the module that each key of the table stands for
	keys  map[string][]string // the reverse
}

type edge struct {
	from, to string
	request  string
	isLazy   bool
}

// graphOf returns a function that reads a metafile when it is first called.
func (l *linker) graphOf(metafile string, modules map[string]*module, earlier func() *graph) func() *graph {
	files := make(map[string]string, len(modules)) // the file that each module's requests start from
	for name, m := range modules {
		files[name] = m.path
		if m.script != nil {
			files[name] = m.script.Path
		}
	}
	return sync.OnceValue(func() *graph {
		var parsed struct {
			Inputs map[string]struct {
				Imports []struct {
					Path, Kind, Original string
					External             bool
				}
			}
		}
		_ = json.Unmarshal([]byte(metafile), &parsed) // with no graph, every update to a script reloads the page
		g := &graph{imports: map[string][]edge{}, importers: map[string][]edge{}, names: map[string]string{}, keys: map[string][]string{}}
		maps.Copy(g.names, earlier().names)
		for _, name := range slices.Sorted(maps.Keys(parsed.Inputs)) {
			for _, one := range parsed.Inputs[name].Imports {
				if one.External {
					continue
				}
				e := edge{from: name, to: one.Path, request: one.Original, isLazy: one.Kind == "dynamic-import"}
				g.imports[name] = append(g.imports[name], e)
				g.importers[one.Path] = append(g.importers[one.Path], e)
				if files[name] != "" {
					g.names[l.key(one.Original, files[name])] = one.Path
				}
			}
		}
		for _, key := range slices.Sorted(maps.Keys(g.names)) {
			g.keys[g.names[key]] = append(g.keys[g.names[key]], key)
		}
		return g
	})
}
