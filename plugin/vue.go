package plugin

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// checkVueVersion refuses a Vue that cannot run the code we generate.
func (s *session) checkVueVersion() error {
	if alias, ok := s.build.InitialOptions.Alias["vue"]; ok && !strings.HasPrefix(alias, "vue/") {
		return nil // the host supplies another package
	}
	dir, m, ok := findPackage("vue", s.project.dir)
	if !ok || m.Version == "" || strings.HasPrefix(m.Version, "2.7.") {
		return nil
	}
	advice := `upgrade with "npm install vue@2.7"`
	if m.Version >= "3" {
		advice = "Vue 3 is not supported"
	}
	return fmt.Errorf("esvue compiles components for Vue 2.7, but %s holds Vue %s: %s", dir, m.Version, advice)
}

// requiredVue names the module that require("vue") loads.
const requiredVue = "vue-commonjs"

//go:embed vue-commonjs.cjs
var requiredVueModule string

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
	if shim := s.emitter.BuiltinPath(requiredVue); args.Kind == api.ResolveJSRequireCall && args.Importer != shim {
		return api.OnResolveResult{Path: shim}, nil
	}
	result := api.OnResolveResult{Path: vue.Path, Namespace: vue.Namespace, Suffix: vue.Suffix, PluginData: vue.PluginData}
	if !vue.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return result, nil
}
