// Package callback wraps the callbacks of esbuild plugins: to watch them, to pace them and to catch their panics.
package callback

import "github.com/evanw/esbuild/pkg/api"

// Load is the type of an OnLoad callback.
type Load = func(api.OnLoadArgs) (api.OnLoadResult, error)

// Plugins returns plugins that are set up with what change makes of their build.
func Plugins(plugins []api.Plugin, change func(api.PluginBuild) api.PluginBuild) []api.Plugin {
	wrapped := make([]api.Plugin, len(plugins))
	for i, p := range plugins {
		wrapped[i] = api.Plugin{Name: p.Name, Setup: func(build api.PluginBuild) { p.Setup(change(build)) }}
	}
	return wrapped
}

// Loads returns a build on which each OnLoad callback is wrapped before it is registered.
func Loads(build api.PluginBuild, wrap func(api.OnLoadOptions, Load) Load) api.PluginBuild {
	register := build.OnLoad
	build.OnLoad = func(options api.OnLoadOptions, load Load) { register(options, wrap(options, load)) }
	return build
}

// Everything is the cheapest filter that matches every path.
const Everything = "^"
