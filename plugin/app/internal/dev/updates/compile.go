package updates

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Module is code that evaluates to a function of require, module, exports, and a function that
// returns the value for one of Needs.
type Module struct {
	Code    string   `json:"code"`
	Imports []Import `json:"imports"`
	Needs   []string `json:"needs"` // the keys of its calls and globals
}

// An Import says under which key of the page's table a request's names are.
type Import struct {
	Request string   `json:"request"`
	Key     string   `json:"key"`
	Names   []string `json:"names"`
}

// compile prepares a script to run in a page, as part of the file at path. It returns nil if it cannot.
func (t *Tracker) compile(script extension.Script, path string) *Module {
	l := &t.linker
	s := l.read(script)
	m := &Module{}
	for _, one := range s.imports {
		entry := Import{Request: one.request, Key: l.key(one.request, script.Path)}
		for _, b := range one.bindings {
			entry.Names = append(entry.Names, b.name)
		}
		if one.onlyRuns() {
			entry.Names = []string{""} // so that the page makes sure that it has run
		}
		m.Imports = append(m.Imports, entry)
	}
	need := func(key string) string {
		m.Needs = append(m.Needs, key)
		return "__hotLink(" + source.Quote(key) + ")"
	}
	var edits []source.Edit
	for _, c := range s.calls {
		edits = append(edits, source.Edit{Start: c.start, End: c.end, Text: need(c.function + ":" + l.key(c.request, script.Path))})
	}
	start := []string{"(function(require,module,exports,__hotLink){"}
	if s.isModule || t.Strict && !paths.InPackage(path) {
		start = append(start, `"use strict";`)
	}
	define := l.definitionsFor(script.Code.Code)
	for i, name := range s.globals {
		define[name] = "__hotGlobal" + strconv.Itoa(i)
		start = append(start, "var ", define[name], "=", need("global:"+name), ";")
	}
	script.Code = l.withContext(script, s, edits)
	code := t.toFunction(script, path, define, strings.Join(start, ""))
	if code == nil || s.broken {
		return nil
	}
	t.Fill(code)
	m.Code = string(code)
	return m
}

// toFunction has esbuild compile a script as the build does, but to the body of a function. It returns nil if that fails.
func (t *Tracker) toFunction(script extension.Script, path string, define map[string]string, start string) []byte {
	o := t.Options
	const end = "})"
	if script.Dialect&js.TS == 0 {
		return api.Transform(emit.WithSourceMap(script.Code, t.root), api.TransformOptions{
			Format: api.FormatCommonJS, Banner: start, Footer: end, Define: define, Drop: o.Drop, KeepNames: o.KeepNames,
			Target: o.Target, Engines: o.Engines, Supported: o.Supported, Sourcemap: api.SourceMapInline, SourceRoot: "/",
		}).Code
	}
	// Only a path that esbuild resolves itself gets the settings of tsconfig.json.
	code := emit.WithSourceMap(script.Code, filepath.Dir(path))
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: t.root, EntryPoints: []string{path}, Outfile: "update.js", Tsconfig: o.Tsconfig, TsconfigRaw: o.TsconfigRaw,
		Format: api.FormatCommonJS, Banner: map[string]string{"js": start}, Footer: map[string]string{"js": end},
		Define: define, Drop: o.Drop, KeepNames: o.KeepNames,
		Target: o.Target, Engines: o.Engines, Supported: o.Supported, Sourcemap: api.SourceMapInline, SourceRoot: "/",
		Plugins: []api.Plugin{{Name: "esvue-update", Setup: func(build api.PluginBuild) {
			build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: &code, Loader: loaderOf(script)}, nil
			})
		}}},
	})
	if len(result.Errors) > 0 || len(result.OutputFiles) != 1 {
		return nil
	}
	return result.OutputFiles[0].Contents
}
