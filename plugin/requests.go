package plugin

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
)

// Generated code imports our own modules by requests such as "esvue:component". The plugins before ours
// see them first, and one that makes every package external would leave them in the output. So each build
// checks that they come back to us, and otherwise spells them as relative paths, which such plugins pass on.
// Both spellings have the same length, so that source maps and positions hold.
const (
	bareStart     = "esvue"
	relativeStart = "./esv"
)

var ownRequest = regexp.MustCompile(`^` + bareStart + `(?:-self|-link)?:`)

// guardRequests returns a build on which our loads use a spelling that works, and our resolvers take both.
func (s *session) guardRequests(build api.PluginBuild) api.PluginBuild {
	var resolvers []resolver
	register := build.OnResolve
	build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		register(options, resolve)
		resolvers = append(resolvers, resolver{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(options.Filter) }), resolve})
	}
	register(api.OnResolveOptions{Filter: `^\./esv[-:]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return resolveRespelled(resolvers, args)
	})
	return callback.Loads(build, func(_ api.OnLoadOptions, load callback.Load) callback.Load {
		return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			result, err := load(args)
			if result.Contents == nil || err != nil {
				return result, err
			}
			switch s.current.spelling() {
			case relativeStart:
				result.Contents = new(respell(*result.Contents, result.Loader))
			case "":
				return api.OnLoadResult{Errors: []api.Message{{Text: takenRequests}}}, nil
			}
			return result, nil
		}
	})
}

// A resolver is one of our OnResolve callbacks.
type resolver struct {
	filter  func() *regexp.Regexp
	resolve func(api.OnResolveArgs) (api.OnResolveResult, error)
}

// resolveRespelled gives a request its usual spelling back, and tries our resolvers on it as esbuild would.
func resolveRespelled(resolvers []resolver, args api.OnResolveArgs) (api.OnResolveResult, error) {
	args.Path = bareStart + strings.TrimPrefix(args.Path, relativeStart)
	for _, r := range resolvers {
		if !ownRequest.MatchString(args.Path) || !r.filter().MatchString(args.Path) {
			continue
		}
		if result, err := r.resolve(args); err != nil || result.Path != "" || len(result.Errors) > 0 {
			return result, err
		}
	}
	return api.OnResolveResult{}, nil
}

const takenRequests = `another plugin resolves the requests that start with "esvue", which name generated modules: put the esvue plugin before it`

// findSpelling returns the start of the requests that reach our resolvers, or "" if none do.
func (s *session) findSpelling() string {
	importer := filepath.Join(s.project.dir, "Component.vue")
	part := component.Part{Kind: component.ScriptPart}
	for _, start := range []string{bareStart, relativeStart} {
		spell := func(request string) string { return start + strings.TrimPrefix(request, bareStart) }
		if s.resolvesTo(spell(part.Request()), importer, importer) && s.resolvesTo(spell(component.RuntimeImport), importer, s.emitter.BuiltinPath("component")) {
			return start
		}
	}
	return ""
}

// reachesScript reports whether a component can import its script by its own path,
// which the host's External patterns and resolvers might otherwise take.
func (s *session) reachesScript(request, path string) bool {
	key := "" // resolvers are taken to treat all components alike, but a pattern may name a folder
	if len(s.build.InitialOptions.External) > 0 {
		key = filepath.Dir(path)
	}
	return s.scriptsByPath.Get(key, func() bool { return s.resolvesTo(request, path, path) })
}

func (s *session) resolvesTo(request, importer, path string) bool {
	found := s.build.Resolve(request, api.ResolveOptions{
		Importer: importer, Namespace: "file", ResolveDir: filepath.Dir(importer), Kind: api.ResolveJSImportStatement,
	})
	return found.Path == path && !found.External && found.Namespace == "file"
}

// respell gives our requests in a module their relative spelling.
func respell(code string, loader api.Loader) string {
	var dialect js.Dialect
	switch loader {
	case api.LoaderCSS:
		return strings.ReplaceAll(code, bareStart+"-link:", relativeStart+"-link:")
	case api.LoaderTS, api.LoaderTSX:
		dialect = js.TS
	}
	tokens, _ := js.ScanModule(code, dialect) // esbuild reports syntax errors
	out := []byte(code)
	for i := 1; i < len(tokens.List); i++ {
		request, _ := tokens.StringValue(i)
		if before := tokens.Text(i - 1); ownRequest.MatchString(request) && (before == "from" || before == "import" || before == "(") {
			copy(out[tokens.List[i].Start+1:], relativeStart)
		}
	}
	return string(out)
}
