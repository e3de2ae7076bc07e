package app

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/define"
)

//go:embed process.js
var processRuntime string

// globals are what is left to do for the global names, once they have been defined.
type globals struct {
	objects define.Objects
	module  string // "esvue:globals", whose exports esbuild injects; it may be empty
}

// defineGlobals supplies the global names that webpack and Vite do. Constants are defined, so that
// esbuild can drop the branches that they rule out. What no module uses adds nothing to the bundle.
func (p *project) defineGlobals(options *api.BuildOptions) globals {
	browser := isForBrowser(*options)
	defined := map[string]string{"import.meta.hot": "undefined", "import.meta.webpackHot": "undefined"}
	var g globals
	if browser {
		maps.Copy(defined, map[string]string{"process.browser": "true", "module.hot": "undefined", "global": "globalThis"})
		g.module = p.injectedModule()
	}
	if browser && p.isApp() {
		maps.Copy(defined, map[string]string{"__dirname": `"/"`, "__filename": `"/index.js"`})
	}
	options.Define = merged(defined, options.Define)
	g.objects = p.defineEnv(options.Define, browser)
	if g.module != "" {
		options.Inject = append(options.Inject, "esvue:globals")
	}
	return g
}

func (p *project) injectedModule() string {
	var code strings.Builder
	if p.isApp() && p.settings.Provide["process"] == "" {
		code.WriteString(processRuntime)
		if p.toolchain.Scripts(p.pkg).HasNodeGlobals {
			code.WriteString("export { browserProcess as process, immediate as setImmediate, cancel as clearImmediate }\n")
		}
	}
	for i, name := range slices.Sorted(maps.Keys(p.settings.Provide)) {
		fmt.Fprintf(&code, "const global%d = %s\nexport { global%[1]d as %[3]s }\n", i, provided(p.settings.Provide[name]), source.Quote(name))
	}
	return code.String()
}

// provided returns the code for a value of Settings.Provide.
func provided(value string) string {
	request, export, named := strings.Cut(value, "#")
	code := "require(" + source.Quote(request) + ")"
	if named {
		code += "[" + source.Quote(export) + "]"
	}
	return "/* @__PURE__ */ (() => " + code + ")()"
}
