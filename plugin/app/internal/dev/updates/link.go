package updates

import (
	"fmt"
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
// so an update can also use what only another component has imported so far.
type linker struct {
	root, global string
	define       map[string]string
	injected     []string

	scripts sync.Map // path → *links, of the last script seen there
}

// links is what a module takes from outside.
type links struct {
	code          string
	declarations  []declaration // those that load a module, with the bindings that are values
	calls         []call
	globals       []string
	selfContained bool
	broken        bool
}

func (l *linker) read(script extension.Script, generated bool) *links {
	code := script.Code.Code
	if last, ok := l.scripts.Load(script.Path); ok && !generated && last.(*links).code == code {
		return last.(*links)
	}
	tokens, err := js.ScanModule(code, script.Dialect)
	if err != nil {
		return &links{broken: true}
	}
	found := &links{code: code, selfContained: true}
	if found.declarations, found.calls = scanImports(tokens); generated {
		return found
	}
	found.selfContained, found.globals = isSelfContained(tokens), scanGlobals(tokens, l.injected, l.define)
	if script.Dialect&js.TS != 0 && len(found.declarations) > 0 || len(found.calls) > 0 {
		l.dropUnused(found, script)
	}
	l.scripts.Store(script.Path, found)
	return found
}

// dropUnused drops the imports that esbuild will: types, and calls in dead branches.
// To register one would bring a module into the bundle that does not belong there.
func (l *linker) dropUnused(found *links, script extension.Script) {
	result := api.Transform(script.Code.Code, api.TransformOptions{
		Loader: loaderOf(script), Define: l.definitionsFor(script.Code.Code), MinifySyntax: true,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	tokens, err := js.Scan(string(result.Code), 0)
	if found.broken = err != nil || len(result.Errors) > 0; found.broken {
		return
	}
	declarations, calls := scanImports(tokens)
	found.calls = slices.DeleteFunc(found.calls, func(c call) bool {
		return !slices.ContainsFunc(calls, func(kept call) bool { return kept.function == c.function && kept.request == c.request })
	})
	if script.Dialect&js.TS != 0 {
		found.declarations = declarations
	}
}

// definitionsFor returns the build's definitions that code may use. With any at all,
// esbuild takes longer to start than to compile a component.
func (l *linker) definitionsFor(code string) map[string]string {
	define := maps.Clone(l.define)
	maps.DeleteFunc(define, func(name, _ string) bool { return !strings.Contains(code, name[strings.LastIndexByte(name, '.')+1:]) })
	return define
}

func loaderOf(script extension.Script) api.Loader {
	if script.Dialect&js.TS == 0 {
		return api.LoaderJS
	}
	if script.Dialect&js.JSX != 0 {
		return api.LoaderTSX
	}
	return api.LoaderTS
}

// signature differs between modules that import different things.
func (k *links) signature() string {
	var b strings.Builder
	for _, d := range k.declarations {
		fmt.Fprint(&b, d)
	}
	requests := make([]string, len(k.calls))
	for i, c := range k.calls {
		requests[i] = c.function + c.request
	}
	slices.Sort(requests)
	return b.String() + fmt.Sprint(slices.Compact(requests), k.globals, k.broken)
}

// effects lists the scripts that a module imports only to run them.
func (k *links) effects() (requests []string) {
	for _, d := range k.declarations {
		if len(d.bindings) == 0 && !paths.IsStylesheet(d.request) {
			requests = append(requests, d.request)
		}
	}
	return requests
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

// startedKey is in the table once the script of a file has begun to run.
func (l *linker) startedKey(path string) string { return "started:" + paths.Relative(l.root, path) }

// isOwn reports whether an update brings along what a generated module imports with d.
func isOwn(d declaration) bool {
	return len(d.bindings) == 0 || d.bindings[0].local == component.ScriptName || d.request == component.RuntimeImport ||
		strings.HasPrefix(d.bindings[0].local, "__classes") || d.request == component.SelfPrefix+"?template"
}

// link is the plugin's hook.
func (l *linker) link(script extension.Script, generated bool) source.Text {
	code := script.Code.Code
	if generated && !strings.Contains(code, "require(") && !strings.Contains(code, "__import") && !strings.Contains(code, "__block") {
		return script.Code
	}
	found := l.read(script, generated)
	var table, imports strings.Builder
	added := map[string]bool{}
	add := func(key, value string) {
		if !added[key] {
			added[key] = true
			table.WriteString(source.Quote(key) + ":()=>" + value + ",")
		}
	}
	for i, d := range found.declarations {
		if generated && isOwn(d) {
			continue
		}
		key := l.key(d.request, script.Path)
		for _, b := range d.bindings {
			add(key+"#"+b.name, b.local)
		}
		if takesMore(d) {
			name := "__hot" + strconv.Itoa(i)
			imports.WriteString("\n;import * as " + name + " from " + source.Quote(d.request))
			add(key+"#*", name)
		}
	}
	for _, c := range found.calls {
		// In these forms a request that does not resolve is left to the user's own call to report.
		value := "{try{return require(" + source.Quote(c.request) + ")}catch(e){throw e}}"
		if c.function == "import" {
			value = "import(" + source.Quote(c.request) + ").catch(e=>{throw e})"
		}
		add(c.function+":"+l.key(c.request, script.Path), value)
	}
	for _, name := range found.globals {
		add("global:"+name, name)
	}
	if !generated {
		add(l.startedKey(script.Path), "true")
	}
	if table.Len() == 0 || found.broken || strings.HasPrefix(strings.TrimSpace(code), "#!") {
		return script.Code
	}
	// The table comes first, so that it is there if the rest throws. The imports keep their order.
	return script.Code.Edit([]source.Edit{
		{Text: l.global + ".link({" + table.String() + "});"},
		{Start: len(code), End: len(code), Text: imports.String()},
	})
}

// takesMore reports whether to register all of a module's exports, for an edit that imports
// another. Most packages are spared, since that would undo tree shaking.
func takesMore(d declaration) bool {
	isNamed := slices.ContainsFunc(d.bindings, func(b binding) bool { return b.name != "default" && b.name != "*" })
	isLocal := strings.HasPrefix(d.request, ".") || strings.HasPrefix(d.request, "@/")
	return d.request == "vue" || isNamed && (isLocal || d.request == "vuex")
}
