package plugin

import (
	"regexp"

	"github.com/evanw/esbuild/pkg/api"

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
	result := api.OnResolveResult{Path: vue.Path, Namespace: vue.Namespace, Suffix: vue.Suffix, PluginData: vue.PluginData}
	if !vue.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return result, nil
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
