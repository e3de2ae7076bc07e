package updates

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/tsconfig"
)

// A Module is a script that a page can run. See function for the form of its code.
type Module struct {
	Code    string   `json:"code"`
	Imports []Import `json:"imports"` // one for each parameter
}

// An Import says where a page finds one thing that a module takes from outside.
type Import struct {
	Request string `json:"request"`
	Member  string `json:"member"`
	// Module is the name of what the request leads to, for a page that has been sent a newer version of that.
	Module string `json:"module"`
	// Keys are those under which other modules may have registered it. There are none if it has no code to run.
	Keys []string `json:"keys"`
}

// A NewImport is one that a module did not have before. A page may lack it because only lazy components have it.
type NewImport struct {
	Import
	Routes []string `json:"routes"` // the entries of the table that load such a component
}

// compile prepares a script to run in a page, as part of the file at path. It returns nil if it cannot.
func (p *plan) compile(input extension.Script, path string) *Module {
	s := p.read(input)
	input.Code = input.Code.Edit(p.hotEdits(input, s))
	strict := p.Strict && !paths.InPackage(path)
	define := p.definitionsFor(input.Code.Code)
	isPlain := input.Dialect&js.TS == 0 && len(define) == 0 && !mayUse(input.Code.Code, "import.meta") && p.Options.Drop == 0
	var code source.Text
	var takes []take
	var err error
	if isPlain {
		code, takes, err = p.toFunction(input.Code, s, strict)
	}
	// What the quick parser refuses may yet be valid, as a decorator is.
	if !isPlain || err != nil || !parses(code.Code) {
		code, err = p.lower(input, define)
		if err == nil {
			code, takes, err = p.toFunction(code, s, strict)
		}
	}
	if err != nil || s.broken {
		return nil
	}
	sourceMap := code.SourceMap(func(f *source.File) string { return "/" + chunks.URL(paths.Relative(p.root, f.Path)) }, true)
	m := &Module{Code: code.Code + "\n//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString(sourceMap), Imports: []Import{}}
	isOld := map[string]bool{}
	for _, e := range p.shown.graph().imports[p.name(input)] {
		isOld[e.to] = true
	}
	for _, one := range takes {
		found := p.locate(one, input.Path)
		m.Imports = append(m.Imports, found)
		if !isOld[found.Module] && !one.isBuiltIn() {
			isOld[found.Module] = true
			p.update.Added = append(p.update.Added, NewImport{found, p.routesTo(found.Module, map[string]bool{})})
		}
	}
	return m
}

func parses(code string) bool {
	_, err := syntax.Parse(parse.NewInputString(code), syntax.Options{})
	return err == nil
}

// lower has esbuild make plain JavaScript of a module, as the build does.
func (t *Tracker) lower(input extension.Script, define map[string]string) (source.Text, error) {
	o := t.Options
	result := api.Transform(input.Code.Code, api.TransformOptions{
		Loader: loaderOf(input), TsconfigRaw: t.tsconfigFor(input.Path), Define: define, Drop: o.Drop, KeepNames: o.KeepNames,
		Target: o.Target, Engines: o.Engines, Supported: o.Supported,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	})
	var sourceMap struct{ Mappings string }
	if len(result.Errors) > 0 || json.Unmarshal(result.Map, &sourceMap) != nil {
		return input.Code, errors.New("the module has errors")
	}
	t.Fill(result.Code)
	return source.FromMap(string(result.Code), sourceMap.Mappings, []source.Text{input.Code})
}

// tsconfigFor returns the settings that the build has for a file: those of the nearest tsconfig.json, unless its options name others.
func (t *Tracker) tsconfigFor(path string) string {
	if t.Options.TsconfigRaw != "" || paths.InPackage(path) {
		return t.Options.TsconfigRaw
	}
	file := paths.Absolute(t.root, t.Options.Tsconfig)
	for dir := range paths.Ancestors(filepath.Dir(path)) {
		if !paths.IsFile(file) {
			file = filepath.Join(dir, "tsconfig.json")
		}
	}
	return t.tsconfigs.Get(file, func() string {
		config, _ := tsconfig.Load(file, func(path string) (*source.File, error) {
			content, _ := disk.ReadFile(path) // the build reports a fault
			return content, nil
		})
		if config == nil {
			return ""
		}
		return config.JSON(nil)
	})
}

// locate says where a page finds what a script in a file takes.
func (p *plan) locate(one take, importer string) Import {
	key := p.key(one.request, importer)
	g := p.next.graph()
	found := Import{Request: one.request, Member: one.member, Module: g.names[key]}
	if one.member != onlyRun || !p.holdsOnlyStyles(found.Module, map[string]bool{}) {
		found.Keys = append([]string{key}, g.keys[found.Module]...)
	}
	return found
}

// routesTo returns the entries of the table for the lazy components that import a module, directly or not.
func (p *plan) routesTo(name string, seen map[string]bool) (routes []string) {
	if seen[name] {
		return nil
	}
	seen[name] = true
	for _, e := range p.shown.graph().importers[name] {
		importer := p.shown.modules[e.from]
		if !e.isLazy {
			routes = append(routes, p.routesTo(e.from, seen)...)
		} else if importer != nil && p.shown.components[filepath.Join(p.root, name)] != nil {
			routes = append(routes, p.entry(take{request: e.request, member: lazy}, importer.path))
		}
	}
	return routes
}

// holdsOnlyStyles reports whether a module does nothing but import stylesheets, as each component of Element Plus has one that does.
// Pages get those rules from the build, whether or not they run the module.
func (p *plan) holdsOnlyStyles(name string, seen map[string]bool) bool {
	if p.next.sheets[name] != nil || seen[name] {
		return true
	}
	seen[name] = true
	m := p.next.modules[name]
	if m == nil {
		return false
	}
	code, ok := m.code()
	if !ok || p.read(code).hasCode || p.read(code).broken {
		return false
	}
	for _, e := range p.next.graph().imports[name] {
		if !p.holdsOnlyStyles(e.to, seen) {
			return false
		}
	}
	return true
}
