package plugin

import (
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
)

// passThrough marks a resolution of our own, which resolveVue must leave to esbuild.
type passThrough struct{}

func (s *session) findVue() api.ResolveResult {
	return s.build.Resolve("vue", api.ResolveOptions{ResolveDir: s.project.dir, Kind: api.ResolveJSImportStatement, PluginData: passThrough{}})
}

// resolveVue gives every importer the project's Vue. With two copies, from a linked package
// or because import and require pick different builds, reactivity fails with no error.
func (s *session) resolveVue(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if _, ours := args.PluginData.(passThrough); ours {
		return api.OnResolveResult{}, nil
	}
	vue := s.current.vue()
	if len(vue.Errors) > 0 || vue.External {
		return api.OnResolveResult{}, nil
	}
	shim := s.emitter.BuiltinPath(component.RequiredVue)
	if args.Kind == api.ResolveJSRequireCall && args.Importer != shim && s.runtime.Builtins[component.RequiredVue] != "" {
		return api.OnResolveResult{Path: shim}, nil
	}
	return sameModule(vue), nil
}

// registerStandIns resolves the packages that the target replaces, and the builds in their dist folders.
func (s *session) registerStandIns() {
	if !s.hooks.UseStandIns {
		return
	}
	for name, builtin := range s.runtime.StandIns {
		s.build.OnResolve(api.OnResolveOptions{Filter: "^" + regexp.QuoteMeta(name) + "(?:$|/dist/)"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: s.emitter.BuiltinPath(builtin)}, nil
		})
	}
}

// registerVuePackages keeps Vue in its build for bundlers. After one require() of a package, esbuild gives
// all importers its CommonJS build, which in Vue is for Node and does nothing for v-bind() in styles.
func (s *session) registerVuePackages() {
	if len(s.runtime.Packages) == 0 {
		return
	}
	filter := "^(?:" + strings.Join(s.runtime.Packages, "|") + ")$"
	s.build.OnResolve(api.OnResolveOptions{Filter: filter}, callback.Guard(func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Kind != api.ResolveJSRequireCall {
			return api.OnResolveResult{}, nil
		}
		return sameModule(s.build.Resolve(args.Path, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: api.ResolveJSImportStatement})), nil
	}))
}

// sameModule answers a request with a module that esbuild has found. If it found none to bundle, the request is left to it.
func sameModule(found api.ResolveResult) api.OnResolveResult {
	if len(found.Errors) > 0 || found.External {
		return api.OnResolveResult{}
	}
	return callback.Answer(found)
}
