package app

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/envobject"
)

//go:embed process.js
var processRuntime string

// globals are what is left to do for the global names, once they have been defined.
type globals struct {
	objects envobject.Objects
	module  string // "esvue:globals", whose exports esbuild injects; it may be empty
}

// defineGlobals supplies the global names that webpack and Vite do. Constants are defined, so that
// esbuild can drop the branches that they rule out. What no module uses adds nothing to the bundle.
func (p *project) defineGlobals(options *api.BuildOptions, isApp bool) globals {
	browser := isForBrowser(*options)
	process, meta := map[string]any{}, map[string]any{"DEV": !p.isProduction(), "PROD": p.isProduction(), "SSR": !browser}
	for key, value := range p.env {
		if meta[key] = value; key != "MODE" {
			process[key] = value
		}
	}
	g := globals{objects: envobject.Objects{}}
	define := map[string]string{"import.meta.hot": "undefined", "import.meta.webpackHot": "undefined"}
	for name, variables := range map[string]map[string]any{"process.env": process, "import.meta.env": meta} {
		define[name] = g.objects.Add(toJSON(variables))
		for key, value := range variables {
			if isName(key) {
				define[name+"."+key] = toJSON(value)
			}
		}
	}
	if browser {
		maps.Copy(define, map[string]string{"process.browser": "true", "module.hot": "undefined", "global": "globalThis"})
		g.module = p.injectedModule(isApp)
	} else {
		delete(define, "process.env") // on a server, the rest of it is real
	}
	if browser && isApp {
		define["__dirname"], define["__filename"] = `"/"`, `"/index.js"`
	}
	if options.Define = merged(define, options.Define); g.module != "" {
		options.Inject = append(options.Inject, "esvue:globals")
	}
	return g
}

func (p *project) injectedModule(isApp bool) string {
	var code strings.Builder
	if isApp && p.settings.Provide["process"] == "" {
		code.WriteString(processRuntime)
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

func isName(key string) bool {
	return !strings.ContainsFunc(key, func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
}

// toJSON encodes strings, booleans and maps of them, which cannot fail.
func toJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
