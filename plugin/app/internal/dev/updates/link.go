package updates

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A linker makes modules register their imports with the page. The page keeps one table for all,
// so an update can also use what only another module has imported so far.
type linker struct {
	// Global is the name of the object through which modules reach the page's client.
	Global   string
	root     string
	define   map[string]string
	injected []string

	summaries sync.Map // module's name → [2]*summary, of the last scripts seen there
}

// name returns the name that esbuild has for a script's module.
func (l *linker) name(script extension.Script) string {
	return paths.Relative(l.root, script.Path) + script.Suffix
}

func (l *linker) read(script extension.Script) *summary {
	name := l.name(script)
	stored, _ := l.summaries.Load(name)
	last, _ := stored.([2]*summary)
	for _, s := range last {
		if s != nil && s.code == script.Code.Code {
			return s
		}
	}
	s := l.summarize(script)
	l.summaries.Store(name, [2]*summary{s, last[0]})
	return s
}

// definitionsFor returns the build's definitions that code may use. With any at all,
// esbuild takes longer to start than to compile a component.
func (l *linker) definitionsFor(code string) map[string]string {
	define := maps.Clone(l.define)
	maps.DeleteFunc(define, func(name, _ string) bool { return !mayUse(code, name) })
	return define
}

func loaderOf(script extension.Script) api.Loader {
	switch script.Dialect {
	case js.TS:
		return api.LoaderTS
	case js.TS | js.JSX:
		return api.LoaderTSX
	}
	return api.LoaderJS
}

// key returns a name for what a request in a file stands for, which is the same from other files.
func (l *linker) key(request, importer string) string {
	if suffix, ok := strings.CutPrefix(request, component.SelfPrefix); ok {
		return "./" + paths.Relative(l.root, importer) + suffix
	}
	dir := paths.Relative(l.root, filepath.Dir(importer))
	switch {
	case request == "" || request == "vue":
	case strings.HasPrefix(request, "."):
		return "./" + filepath.ToSlash(filepath.Join(dir, request))
	case paths.InPackage(importer) || !filepath.IsLocal(dir):
		return dir + ":" + request // it may have packages of its own
	}
	return request
}

// startedKey is in the table once the script of a component has begun to run.
func (l *linker) startedKey(path string) string { return "started:" + paths.Relative(l.root, path) }

// entry returns the name in the table of what a script in a file takes.
func (l *linker) entry(one take, importer string) string {
	return l.key(one.request, importer) + "#" + one.member
}

// hotEdits puts the page's object in the place of import.meta.hot.
func (l *linker) hotEdits(script extension.Script, s *summary) []source.Edit {
	edits := slices.Clone(s.hotUses)
	for i := range edits {
		edits[i].Text = l.Global + ".hot(" + source.Quote(l.name(script)) + ")"
	}
	return edits
}

// link returns the code of a module that registers its imports. The owner is nil for a script file.
func (l *linker) link(script extension.Script, owner *component.Component) source.Text {
	code := script.Code.Code
	kind := component.ParsePart(script.Suffix).Kind
	if owner != nil && isUnlinked(script, owner) {
		return script.Code
	}
	s := l.read(script)
	if s.broken || owner == nil && !s.isModule {
		return script.Code // in CommonJS, require may be any function and the first line a directive
	}
	table, imports := l.tableFor(script, s, owner)
	if kind == component.ScriptPart {
		table[l.startedKey(script.Path)] = "true"
	}
	if len(table) == 0 || strings.HasPrefix(strings.TrimSpace(code), "#!") {
		return script.Code.Edit(l.hotEdits(script, s))
	}
	var entries strings.Builder
	for _, key := range slices.Sorted(maps.Keys(table)) {
		entries.WriteString(source.Quote(key) + ":()=>" + table[key] + ",")
	}
	// The table comes first, so that it is there if the rest throws. The imports keep their order.
	return script.Code.Edit(append(l.hotEdits(script, s),
		source.Edit{Text: l.Global + ".link({" + entries.String() + "});"},
		source.Edit{Start: len(code), End: len(code), Text: strings.Join(imports, "")},
	))
}

// isUnlinked reports whether a component's module is generated code that imports only what an update brings along.
func isUnlinked(script extension.Script, c *component.Component) bool {
	// A rewrite may have added imports.
	isAsGenerated := script.Code.Code == c.Main.Code.Code || script.Code.Code == c.Template.Code.Code
	return isAsGenerated && !c.ImportsOthers && len(c.Blocks) == 0 && !slices.ContainsFunc(c.Styles, func(s component.Style) bool { return s.AsString })
}

// isString reports whether a part is the style of a custom element. To an update, that is a module like any other.
func isString(c *component.Component, part component.Part) bool {
	return part.Kind == component.StylePart && c.Has(part) && c.Styles[part.Index].AsString
}

// tableFor returns the expression for each key of a script, and the further imports that those need.
func (l *linker) tableFor(script extension.Script, s *summary, owner *component.Component) (table map[string]string, imports []string) {
	table = map[string]string{}
	for i, one := range s.takes {
		if one.isStylesheet() || owner != nil && script.Suffix == "" && isBroughtAlong(owner, one.request) {
			continue
		}
		entry := l.entry(one, script.Path)
		switch {
		case one.member == onlyRun:
			table[entry] = "true"
		// In these two forms a request that does not resolve is left to the user's own call to report.
		case one.member == required:
			table[entry] = "{try{return " + one.value + "}catch(e){throw e}}"
		case one.member == lazy:
			table[entry] = one.value + ".catch(e=>{throw e})"
		case one.request == "" || one.value != "" && (one.member == namespace || one.member == "default" && !mayBeScript(one.request)):
			table[entry] = one.value
		default:
			// All the module's exports are registered, since an edit may import another.
			whole := l.entry(take{request: one.request, member: namespace}, script.Path)
			if table[whole] == "" {
				table[whole] = "__hot" + strconv.Itoa(i)
				imports = append(imports, "\n;import * as "+table[whole]+" from "+source.Quote(one.request))
			}
		}
	}
	return table, imports
}

// isBroughtAlong reports whether a request of a main module is for a part that an update holds.
func isBroughtAlong(c *component.Component, request string) bool {
	part := c.Imports[request]
	return part.Kind == component.ScriptPart || part.Kind == component.TemplatePart || part.Kind == component.StylePart && !isString(c, part)
}

// mayBeScript is false for a component or an asset, of which an edit hardly ever imports more than the default.
func mayBeScript(request string) bool {
	return !strings.Contains(request, "/") || slices.Contains([]string{"", ".js", ".mjs", ".jsx", ".ts", ".mts", ".tsx"}, filepath.Ext(request))
}
