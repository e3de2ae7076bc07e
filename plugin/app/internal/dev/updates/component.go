package updates

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/style"
	"github.com/esvue/esvue/sfc"
)

// A ComponentUpdate is the new code of a component.
type ComponentUpdate struct {
	ID string `json:"id"`
	// Started is a key that tells a component whose script has failed from one that is not loaded.
	Started string `json:"started"`
	// Recreate says that instances must be made anew. Otherwise they only render again.
	Recreate bool    `json:"recreate"`
	Main     *Module `json:"main"`
	Script   *Module `json:"script,omitempty"` // only with Recreate
	Template *Module `json:"template,omitempty"`
	// Classes holds the exports of each CSS module, by the main module's request.
	Classes map[string]style.Exports `json:"classes"`
}

// A Module is code that evaluates to a function of require, module, and a function that returns
// the value for a key in the page's table.
type Module struct {
	Code    string   `json:"code"`
	Imports []Import `json:"imports"`
	Needs   []string `json:"needs"` // further keys that must be in the table
}

// An Import says where a request's names come from: a key of the page's table, or "script".
type Import struct {
	Request string   `json:"request"`
	Key     string   `json:"key"`
	Names   []string `json:"names"`
}

// compare returns the update from one version of a component to another, which is nil if they run
// alike. It reports false if only a reload will do.
func (t *Tracker) compare(shown, next *extension.Component) (update *ComponentUpdate, ok bool) {
	if describeBlocks(shown) != describeBlocks(next) {
		return nil, false
	}
	recreate := !sameScript(shown, next) || shown.Component != next.Component && shown.Shape != next.Shape
	if !recreate && shown.MainModule.Code.Code == next.MainModule.Code.Code && shown.TemplateModule.Code.Code == next.TemplateModule.Code.Code &&
		maps.EqualFunc(shown.Classes, next.Classes, maps.Equal) {
		return nil, true
	}

	update = &ComponentUpdate{ID: next.ID, Started: t.linker.startedKey(next.File.Path), Recreate: recreate, Classes: map[string]style.Exports{}}
	for index, classes := range next.Classes {
		update.Classes[component.SelfPrefix+"?style="+strconv.Itoa(index)] = classes
	}
	update.Main, ok = t.compile(next.MainModule, true, next)
	if ok && next.TemplateModule.Code.Code != "" {
		update.Template, ok = t.compile(next.TemplateModule, true, next)
	}
	if ok && recreate {
		before, after := t.linker.read(shown.ScriptModule, false), t.linker.read(next.ScriptModule, false)
		// What the host injects is in no table, and a script in another file cannot run again.
		ok = before.selfContained && after.selfContained && slices.Equal(before.effects(), after.effects()) &&
			len(t.options.Inject) <= 1 && scriptSource(shown)+scriptSource(next) == ""
		if ok && next.ScriptModule.Code.Code != "" {
			update.Script, ok = t.compile(next.ScriptModule, false, next)
		}
	}
	return update, ok
}

func describeBlocks(c *extension.Component) string {
	var b strings.Builder
	for _, block := range c.Blocks {
		fmt.Fprintf(&b, "%q %q", c.File.Content[block.TagStart:block.Start], block.Text.Code)
	}
	return b.String()
}

func scriptSource(c *extension.Component) string {
	if c.Descriptor.Script == nil {
		return ""
	}
	return c.Descriptor.Script.Src()
}

// sameScript overlooks the blank space that keeps a script on its lines when other blocks grow.
func sameScript(a, b *extension.Component) bool {
	content := func(block *sfc.Block) string {
		if block == nil {
			return ""
		}
		return block.Lang() + "\x00" + block.Src() + "\x00" + block.Content
	}
	before, after := a.ScriptModule.Code.Code, b.ScriptModule.Code.Code
	return a.Component == b.Component && before == after ||
		content(a.Descriptor.Script) == content(b.Descriptor.Script) && content(a.Descriptor.ScriptSetup) == content(b.Descriptor.ScriptSetup) &&
			(before == after || slices.Equal(strings.Fields(before), strings.Fields(after)))
}

// compile prepares one of a component's modules to run in a page.
func (t *Tracker) compile(script extension.Script, generated bool, c *extension.Component) (*Module, bool) {
	found := t.linker.read(script, generated)
	m := &Module{Imports: []Import{}, Needs: []string{}}
	for _, d := range found.declarations {
		switch {
		case generated && len(d.bindings) > 0 && d.bindings[0].local == component.ScriptName:
			m.Imports = append(m.Imports, Import{Request: d.request, Key: "script"})
		case len(d.bindings) > 0 && (!generated || !isOwn(d)):
			entry := Import{Request: d.request, Key: t.linker.key(d.request, script.Path)}
			for _, b := range d.bindings {
				entry.Names = append(entry.Names, b.name)
			}
			m.Imports = append(m.Imports, entry)
		}
	}
	var edits []source.Edit
	for _, call := range found.calls {
		key := call.function + ":" + t.linker.key(call.request, script.Path)
		m.Needs = append(m.Needs, key)
		edits = append(edits, source.Edit{Start: call.start, End: call.end, Text: "__hotLink(" + source.Quote(key) + ")"})
	}
	define, variables := t.linker.definitionsFor(script.Code.Code), ""
	for i, name := range found.globals {
		define[name] = "__hotGlobal" + strconv.Itoa(i)
		m.Needs = append(m.Needs, "global:"+name)
		variables += "var " + define[name] + "=__hotLink(" + source.Quote("global:"+name) + ");"
	}
	script.Code = script.Code.Edit(edits)
	code, ok := t.toFunction(script, c.File.Path, define, variables)
	m.Code = code
	return m, ok && !found.broken
}

// toFunction has esbuild compile a module as the build does, but to a function.
func (t *Tracker) toFunction(script extension.Script, path string, define map[string]string, variables string) (string, bool) {
	o := t.options
	start, end := "(function(require,module,__hotLink){"+variables, "})"
	if script.Dialect&js.TS == 0 {
		result := api.Transform(emit.WithSourceMap(script.Code, t.root), api.TransformOptions{
			Format: api.FormatCommonJS, Banner: start, Footer: end, Define: define, Drop: o.Drop, KeepNames: o.KeepNames,
			Target: o.Target, Engines: o.Engines, Supported: o.Supported, Sourcemap: api.SourceMapInline, SourceRoot: "/",
		})
		t.objects.Fill(result.Code)
		return string(result.Code), len(result.Errors) == 0
	}
	// Only a path that esbuild resolves itself gets the settings of tsconfig.json.
	code := emit.WithSourceMap(script.Code, filepath.Dir(path))
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: t.root, EntryPoints: []string{path}, Outfile: "update.js", Tsconfig: o.Tsconfig, TsconfigRaw: o.TsconfigRaw,
		Format: api.FormatCommonJS, Banner: map[string]string{"js": start}, Footer: map[string]string{"js": end},
		Define: define, Drop: o.Drop, KeepNames: o.KeepNames,
		Target: o.Target, Engines: o.Engines, Supported: o.Supported, Sourcemap: api.SourceMapInline, SourceRoot: "/",
		Plugins: []api.Plugin{{Name: "esvue-hot", Setup: func(build api.PluginBuild) {
			build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: &code, Loader: loaderOf(script)}, nil
			})
		}}},
	})
	if len(result.Errors) > 0 || len(result.OutputFiles) != 1 {
		return "", false
	}
	t.objects.Fill(result.OutputFiles[0].Contents)
	return string(result.OutputFiles[0].Contents), true
}
