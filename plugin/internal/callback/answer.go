package callback

import "github.com/evanw/esbuild/pkg/api"

// Answer turns what build.Resolve has found into the answer of an OnResolve callback. It leaves out the errors.
func Answer(found api.ResolveResult) api.OnResolveResult {
	result := api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, External: found.External, PluginData: found.PluginData}
	if !found.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return result
}
