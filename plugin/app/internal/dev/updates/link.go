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
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A linker makes modules register their imports with the page. The page keeps one table for all,
// so an update can also use what only another module has imported so far.
type linker struct {
	root, global string
	define       map[string]string
	injected     []string

	summaries sync.Map               // module's name → [2]*summary, of the last scripts seen there
	packages  memo.Map[string, bool] // first part of a request → whether it is an installed package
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
	case strings.HasPrefix(request, "."):
		return "./" + filepath.ToSlash(filepath.Join(dir, request))
	case request != "vue" && (paths.InPackage(importer) || !filepath.IsLocal(dir)):
		return dir + ":" + request // it may have packages of its own
	}
	return request
}

// startedKey is in the table once the script of a component has begun to run.
func (l *linker) startedKey(path string) string { return "started:" + paths.Relative(l.root, path) }

// uses returns a key for each thing that a script takes from outside, apart from what every page has.
func (l *linker) uses(script extension.Script) map[string]bool {
	s := l.read(script)
	keys := map[string]bool{}
	for _, one := range s.otherImports() {
		key := l.key(one.request, script.Path)
		keys[key] = true
		for _, b := range one.bindings {
			keys[key+"#"+b.name] = true
		}
	}
	for _, c := range s.calls {
		keys[c.function+":"+l.key(c.request, script.Path)] = true
	}
	for _, name := range s.globals {
		keys["global:"+name] = true
	}
	return keys
}

// withContext returns a script with edits, and with the page's object in the place of import.meta.hot.
func (l *linker) withContext(script extension.Script, s *summary, edits []source.Edit) source.Text {
	for _, use := range s.hotUses {
		use.Text = l.global + ".hot(" + source.Quote(l.name(script)) + ")"
		edits = append(edits, use)
	}
	return script.Code.Edit(edits)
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
		return l.withContext(script, s, nil)
	}
	var entries strings.Builder
	for _, key := range slices.Sorted(maps.Keys(table)) {
		entries.WriteString(source.Quote(key) + ":()=>" + table[key] + ",")
	}
	// The table comes first, so that it is there if the rest throws. The imports keep their order.
	return l.withContext(script, s, []source.Edit{
		{Text: l.global + ".link({" + entries.String() + "});"},
		{Start: len(code), End: len(code), Text: imports},
	})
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
func (l *linker) tableFor(script extension.Script, s *summary, owner *component.Component) (table map[string]string, imports string) {
	table = map[string]string{}
	for i, one := range s.imports {
		if owner != nil && script.Suffix == "" && partOf(owner, one.request) != "" {
			continue
		}
		key := l.key(one.request, script.Path)
		for _, b := range one.bindings {
			if b.local != "" {
				table[key+"#"+b.name] = b.local
			}
		}
		if one.onlyRuns() {
			table[key+"#"] = "true"
		}
		if l.needsNamespace(one) {
			name := "__hot" + strconv.Itoa(i)
			imports += "\n;import * as " + name + " from " + source.Quote(one.request)
			table[key+"#*"] = name
		}
	}
	for _, c := range s.calls {
		// In these forms a request that does not resolve is left to the user's own call to report.
		value := "{try{return require(" + source.Quote(c.request) + ")}catch(e){throw e}}"
		if c.function == "import" {
			value = s.code[c.start:c.end] + ".catch(e=>{throw e})"
		}
		table[c.function+":"+l.key(c.request, script.Path)] = value
	}
	for _, name := range s.globals {
		table["global:"+name] = name
	}
	return table, imports
}

// partOf says what a request of a main module loads, if an update brings that along.
func partOf(c *component.Component, request string) string {
	if isString(c, c.Imports[request]) {
		return ""
	}
	return map[component.PartKind]string{component.ScriptPart: "script", component.TemplatePart: "template", component.StylePart: "style"}[c.Imports[request].Kind]
}

// smallPackages are those from which an edit often imports another name.
var smallPackages = []string{"vuex", "pinia", "vue-router", "vue-i18n"}

// needsNamespace reports whether to register all of a module's exports, for an edit that imports
// another. Most packages are spared, since that would undo tree shaking.
func (l *linker) needsNamespace(one statement) bool {
	passesOn := slices.ContainsFunc(one.bindings, func(b binding) bool { return b.local == "" })
	isNamed := slices.ContainsFunc(one.bindings, func(b binding) bool { return b.name != "default" && b.name != "*" })
	return one.request == "vue" || passesOn || isNamed && (slices.Contains(smallPackages, one.request) || !l.isPackage(one.request))
}

func (l *linker) isPackage(request string) bool {
	if paths.IsRelative(request) {
		return false
	}
	name, _ := paths.SplitPackage(request)
	return l.packages.Get(name, func() bool { return paths.FindPackage(name, l.root) != nil })
}
