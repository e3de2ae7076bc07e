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
)

//go:embed process.js
var processRuntime string

// defineGlobals supplies the global names that webpack and Vite do. Constants are defined, so that
// esbuild can drop the branches that they rule out. The rest are exports of the module that it
// returns, "esvue:globals", which esbuild injects. What no module uses adds nothing to the bundle.
func (p *project) defineGlobals(options *api.BuildOptions, isApp bool) string {
	browser := isForBrowser(*options)
	process, meta := map[string]any{}, map[string]any{"DEV": !p.isProduction(), "PROD": p.isProduction(), "SSR": !browser}
	for key, value := range p.env {
		if meta[key] = value; key != "MODE" {
			process[key] = value
		}
	}
	define := map[string]string{"import.meta.hot": "undefined", "import.meta.webpackHot": "undefined"}
	injected := map[string]string{}
	for name, variables := range map[string]map[string]any{"process.env": process, "import.meta.env": meta} {
		injected[name] = toJSON(variables)
		for key, value := range variables {
			if isName(key) {
				define[name+"."+key] = toJSON(value)
			}
		}
	}
	var code strings.Builder
	if browser {
		maps.Copy(define, map[string]string{"process.browser": "true", "module.hot": "undefined", "global": "globalThis"})
		for name, request := range p.settings.Provide {
			injected[name] = provided(request)
		}
	} else {
		delete(injected, "process.env") // on a server, the rest of it is real
	}
	if browser && isApp {
		define["__dirname"], define["__filename"] = `"/"`, `"/index.js"`
		if injected["process"] == "" {
			code.WriteString(processRuntime)
		}
	}
	for i, name := range slices.Sorted(maps.Keys(injected)) {
		fmt.Fprintf(&code, "const global%d = %s\nexport { global%[1]d as %[3]s }\n", i, injected[name], source.Quote(name))
	}
	options.Define, options.Inject = merged(define, options.Define), append(options.Inject, "esvue:globals")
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
