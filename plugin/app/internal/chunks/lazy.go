package chunks

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
	"github.com/esvue/esvue/plugin/internal/callback"
)

// A lazyImport is an import() in a module's code.
type lazyImport struct {
	start, end int
	target     *module
	namespace  *binding // that holds the exports of an ES module, if they are used
	magic
}

// magic is what webpack's comments in an import() ask for.
type magic struct {
	chunkName string
	preload   bool
}

// rewriteLazyImports turns each import() of a module into a call of the loader. It skips the
// import statements of an async module, which are printed as an import() with an unused result is.
func (p *program) rewriteLazyImports(m *module, statements variables.Span) error {
	requests, isStatic := map[*module][]string{}, map[*module]bool{}
	imports := p.meta.inputs[m.name].Imports
	for _, e := range imports {
		if target := p.byName[e.Path]; e.Kind == dynamicImport && !e.External && target != nil {
			requests[target] = append(requests[target], e.Original)
		}
	}
	if len(requests) == 0 {
		return nil
	}
	for _, e := range imports {
		isStatic[p.byName[e.Path]] = isStatic[p.byName[e.Path]] || e.Kind != dynamicImport
	}
	comments := p.magicComments(m.name)
	for i, use := range m.Uses {
		target := m.calledAt(i)
		if m.ownerAt(i) == m && use.Variable == m.Uses[m.wrapper].Variable && i != m.wrapper {
			target = m // it imports itself
		}
		if requests[target] == nil || statements.Start <= int(use.Start) && int(use.Start) < statements.End {
			continue
		}
		found, arguments, ok := p.readLazyImport(m, i, target)
		if !ok && !isStatic[target] {
			return unexpected("import() of %s in %s has an unknown form", target.name, m.name)
		}
		if !ok {
			continue
		}
		for _, request := range requests[target] {
			found.magic = cmp.Or(found.magic, comments[request])
		}
		m.lazy = append(m.lazy, found)
		m.replace(found.start, found.end, runtimeMark+`.load("`+target.key+`"`+arguments+")")
	}
	return nil
}

// readLazyImport reads what esbuild has printed for import() around a use of the target's wrapper.
// It also returns what to pass to the loader after the key.
//
//	Promise.resolve().then(() => (init_a(), a_exports))
//	Promise.resolve().then(() => init_a())
//	Promise.resolve().then(() => __toESM(require_a(), 1))
//	init_a().then(() => a_exports)
//	init_a()
func (p *program) readLazyImport(m *module, use int, target *module) (found lazyImport, arguments string, ok bool) {
	const promise = ".resolve().then(()=>"
	isPromise := func(use int, between string) bool {
		return use >= 0 && m.Variables[m.Uses[use].Variable].Name == "Promise" && m.between(use, use+1) == between
	}
	hasNamespace := func(between string) bool { return m.ownerAt(use+1) == target && m.between(use, use+1) == between }

	first, rest := use-1, ""
	switch {
	case target.async && hasNamespace("().then(()=>"):
		first = use
		found.namespace = m.owners[m.Uses[use+1].Variable]
		rest, ok = skip(m.after(use+1), ")")
	case target.async:
		first = use
		rest, ok = skip(m.after(use), "()")
	case isPromise(use-1, promise+"(") && hasNamespace("(),"):
		found.namespace = m.owners[m.Uses[use+1].Variable]
		rest, ok = skip(m.after(use+1), ")", ")")
	case isPromise(use-1, promise) && p.meta.inputs[target.name].Format == "esm":
		rest, ok = skip(m.after(use), "()", ")")
	case isPromise(use-2, promise) && m.ownerAt(use-1) == p.helpers && m.between(use-1, use) == "(":
		first = use - 2
		arguments = ",1"
		rest, ok = skip(m.after(use), "()", ")", ")")
		if !ok {
			rest, ok = skip(m.after(use), "()", ",", "1", ")", ")")
			if !p.BabelInterop {
				arguments = ",2"
			}
		}
	}
	if ok {
		found.start, found.end = int(m.Uses[first].Start), len(m.code)-len(rest)
		found.target = target
	}
	return found, arguments, ok
}

// noteComments keeps the code of each module that a plugin loads with magic comments in it.
func (s *Splitter) noteComments(build api.PluginBuild) api.PluginBuild {
	return callback.Loads(build, func(_ api.OnLoadOptions, load callback.Load) callback.Load {
		return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			result, err := load(args)
			if result.Contents != nil && strings.Contains(*result.Contents, "webpack") {
				s.commented.Store(s.nameOf(args), *result.Contents)
			}
			return result, err
		}
	})
}

var (
	chunkNameComment = regexp.MustCompile("webpackChunkName[\"']?\\s*:\\s*[\"'`]([^\"'`]+)")
	preloadComment   = regexp.MustCompile(`webpackPreload["']?\s*:\s*(true|\d)`)
)

// magicComments returns what a module's comments say about each request. esbuild does not pass them on.
func (s *Splitter) magicComments(name string) map[string]magic {
	var code string
	file, _, _ := strings.Cut(name, "?")
	if loaded, ok := s.commented.Load(name); ok {
		code = loaded.(string)
	} else if filepath.Ext(file) != ".vue" {
		if !filepath.IsAbs(file) {
			file = filepath.Join(s.Root, file)
		}
		content, _ := os.ReadFile(file) // a module that is no file has been noted, if it matters
		code = string(content)
	}
	if !strings.Contains(code, "webpack") {
		return nil
	}
	dialect := js.DialectOf(strings.TrimPrefix(filepath.Ext(file), "."))
	t, err := js.ScanModule(code, dialect)
	if err != nil && dialect&js.TS == 0 { // a component's script does not show its language
		t, _ = js.ScanModule(code, js.TS)
	}
	found := map[string]magic{}
	for i := range t.List {
		request, isLiteral := t.StringValue(i + 2)
		if t.Text(i) != "import" || t.Text(i+1) != "(" || t.IsMember(i) || !isLiteral {
			continue
		}
		comments := t.Before(i+2) + t.Before(i+3)
		said := magic{preload: preloadComment.MatchString(comments)}
		if match := chunkNameComment.FindStringSubmatch(comments); match != nil {
			said.chunkName = match[1]
		}
		found[request] = cmp.Or(found[request], said)
	}
	return found
}
