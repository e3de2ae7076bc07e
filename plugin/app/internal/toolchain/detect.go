package toolchain

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Manifest is the part of a project's package.json that tells how it is built.
type Manifest struct {
	Name, Type      string
	OwnVersion      string `json:"version"`
	Dependencies    map[string]string
	DevDependencies map[string]string
	Scripts         map[string]any  // people keep comments there, as lists too
	Vue             json.RawMessage // Vue CLI's config may stand here
}

// Uses reports whether the project lists any of the packages.
func (m Manifest) Uses(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, inDependencies := m.Dependencies[name]
		_, inDevelopment := m.DevDependencies[name]
		return inDependencies || inDevelopment
	})
}

// ConfiguresVueCLI reports whether package.json itself holds options for Vue CLI, or lists plugins that may change a build.
func (m Manifest) ConfiguresVueCLI() bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.Dependencies)), maps.Keys(m.DevDependencies))
	isPlugin := func(name string) bool { return strings.Contains(name, "vue-cli-plugin-") }
	command := m.BuildCommand()
	return m.Vue != nil || command.Entry() != "" || command.Flag("--dest") != "" || slices.ContainsFunc(names, isPlugin) ||
		m.Uses("babel-plugin-import", "babel-plugin-component", "babel-plugin-transform-remove-console")
}

// Version returns the version of a package that the project in root asks for. If its range names none,
// as with "latest" or a workspace's "catalog:", it is the installed version. It is 0.0 if there is neither.
func (m Manifest) Version(name, root string) (major, minor int) {
	for _, ranges := range []map[string]string{m.Dependencies, m.DevDependencies} {
		if major, minor := paths.MajorMinor(ranges[name]); major != 0 {
			return major, minor
		}
	}
	if installed := paths.FindPackage(name, root); installed != nil {
		return paths.MajorMinor(installed.Version)
	}
	return 0, 0
}

// A project with no tool may still have a script that calls esbuild itself.
var toolPackages = map[Tool]string{"": "esbuild", Vite: "vite", VueCLI: "@vue/cli-service", Webpack: "webpack"}

// Package returns the name of the npm package that is the tool.
func (t Tool) Package() string { return toolPackages[t] }

// byPrecedence decides between tools that a project shows equal signs of. Projects move to Vite and not from it,
// and Vue CLI's often keep webpack and a webpack.config.js for their editor.
var byPrecedence = []Tool{Vite, VueCLI, Webpack}

var configNames = map[Tool][]string{
	"":     {"esbuild.config.mjs", "esbuild.config.js", "esbuild.config.cjs"},
	Vite:   {"vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.cjs", "vite.config.mts", "vite.config.cts"},
	VueCLI: {"vue.config.js", "vue.config.cjs", "vue.config.mjs"},
	// The last is from Vue's webpack template, whose build script runs it through build/build.js.
	Webpack: {"webpack.config.js", "webpack.config.cjs", "webpack.config.mjs", "build/webpack.prod.conf.js"},
}

// ConfigNames returns the names that the tool's config may have, in the order in which it tries them.
func (t Tool) ConfigNames() []string { return configNames[t] }

// Detect works out which tool built the project in root: by its build script, or else by its config,
// or else by its packages. It also returns what the build script tells the tool.
func Detect(root string, m Manifest) (Toolchain, Command) {
	command := m.BuildCommand()
	hasConfig := func(tool Tool) bool {
		return slices.ContainsFunc(tool.ConfigNames(), func(name string) bool { return paths.IsFile(filepath.Join(root, name)) })
	}
	signs := []func(Tool) bool{
		func(tool Tool) bool { return tool == command.Tool },
		func(tool Tool) bool {
			return hasConfig(tool) && (tool != Webpack || !m.Uses(VueCLI.Package()))
		},
		func(tool Tool) bool {
			return m.Uses(tool.Package()) || tool == Vite && m.Uses("@vitejs/plugin-vue", "@vitejs/plugin-vue2", "vite-plugin-vue2")
		},
	}
	for _, shows := range signs {
		if at := slices.IndexFunc(byPrecedence, shows); at >= 0 {
			return Toolchain{Tool: byPrecedence[at]}.WithVersion(root, m), command
		}
	}
	return Toolchain{}, command
}

// WithVersion fills in a missing version from the project's packages.
func (t Toolchain) WithVersion(root string, m Manifest) Toolchain {
	if t.Tool != "" && t.Major == 0 {
		t.Major, _ = m.Version(t.Tool.Package(), root)
	}
	return t
}
