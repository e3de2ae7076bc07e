package extension

import "github.com/evanw/esbuild/pkg/api"

// The hooks travel with the build that the plugin is set up on, as the answer to this request.
// That keeps them out of the plugin's public options.
const hooksRequest = "esvue:hooks"

// Attach returns the plugin with hooks.
func Attach(plugin api.Plugin, hooks Hooks) api.Plugin {
	return api.Plugin{Name: plugin.Name, Setup: func(build api.PluginBuild) {
		resolve := build.Resolve
		build.Resolve = func(request string, options api.ResolveOptions) api.ResolveResult {
			if request == hooksRequest {
				return api.ResolveResult{PluginData: hooks}
			}
			return resolve(request, options)
		}
		plugin.Setup(build)
	}}
}

// Of returns the hooks that were attached to the plugin that is being set up, if any were.
func Of(build api.PluginBuild) Hooks {
	// During setup, esbuild itself answers every request with an error and does nothing else.
	hooks, _ := build.Resolve(hooksRequest, api.ResolveOptions{}).PluginData.(Hooks)
	return hooks
}
