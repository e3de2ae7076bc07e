package toolchain

import (
	"slices"
	"strings"
)

// A Fate is what becomes of a Vite plugin.
type Fate string

// The fates.
const (
	Hosted Fate = "hosted" // it runs in Node
	Known  Fate = "known"  // esvue does its work
	// Dropped is for one that only reports or serves the developer, or whose output no supported browser needs.
	Dropped Fate = "dropped"
)

var pluginFates = map[Fate][]string{
	Known: {"vite:vue", "vite:vue2", "vite-plugin-vue2", "vite:vue-jsx", "vite:vue2-jsx", "vite:compression", "vite-plugin-compression"},
	Dropped: {
		"vite:legacy*", "visualizer", "rollup-plugin-analyzer", "vite-bundle-*", "bundle-stats", "vite-plugin-progress", "vite-plugin-vue-devtools*", "vite:devtools", "vue-macros-devtools",
		"vite-plugin-inspect*", "vite-plugin-vue-inspector*", "vite-plugin-vue-tracer", "vite-plugin-checker", "vite-plugin-eslint*", "vite:eslint*",
		"eslint", "vite:stylelint", "vite-plugin-stylelint", "vite-plugin-oxlint", "vite:basic-ssl", "vite:plugin:mkcert", "vite-plugin-restart",
		"vite-plugin-full-reload", "vite-plugin-qrcode", "vite:vendor-chunk", "vite:split-vendor-chunk", "@codecov/*",
	},
}

// PluginFate returns the fate of the Vite plugin that has a name, whatever its options.
func PluginFate(name string) Fate {
	for fate, patterns := range pluginFates {
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			prefix, isPrefix := strings.CutSuffix(pattern, "*")
			return name == pattern || strings.HasPrefix(name, pattern+":") || isPrefix && strings.HasPrefix(name, prefix)
		}) {
			return fate
		}
	}
	return Hosted
}
