package modules

import (
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// browserPackage returns the package that stands in for one of Node's modules, as in webpack 4.
// It is empty for a module that means nothing in a browser.
func browserPackage(request string) (name string, isNodeModule bool) {
	switch name := strings.TrimPrefix(request, "node:"); name {
	case "assert", "buffer", "events", "process", "punycode", "string_decoder", "url", "util":
		return name, true
	case "console", "constants", "crypto", "https", "os", "path", "stream", "timers", "tty", "vm":
		return name + "-browserify", true
	case "domain":
		return "domain-browser", true
	case "http":
		return "stream-http", true
	case "querystring":
		return "querystring-es3", true
	case "zlib":
		return "browserify-zlib", true
	case "child_process", "cluster", "dgram", "dns", "fs", "module", "net", "readline", "tls", "worker_threads":
		return "", true
	}
	return "", false
}

func (c Config) resolveNodeModule(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	standIn, ok := browserPackage(args.Path)
	// A package of the same name, an alias or the importer's "browser" field comes first.
	if !ok || len(resolveAs(build, args, args.Path, args.ResolveDir).Errors) == 0 {
		return api.OnResolveResult{}
	}
	if standIn == "" && paths.InPackage(args.Importer) {
		return exporting("{}") // as under Vue CLI; packages use these only after checking for Node
	}
	for _, dir := range []string{args.ResolveDir, c.Root} {
		if standIn == "" {
			break
		}
		if found := resolveAs(build, args, standIn, dir); len(found.Errors) == 0 {
			return found
		}
	}
	return api.OnResolveResult{} // esbuild knows whether a try block makes the import optional
}

// explainNodeModules replaces esbuild's advice to build for Node, or to leave an import unresolved.
func explainNodeModules(messages []api.Message) {
	for i, message := range messages {
		var request string
		if _, err := fmt.Sscanf(message.Text, "Could not resolve %q", &request); err != nil {
			continue
		}
		if standIn, ok := browserPackage(request); ok {
			hint := "Browsers lack this module of Node's. Install the package that stands in for it: npm install " + standIn
			if standIn == "" {
				hint = fmt.Sprintf(`This module of Node's cannot work in a browser. To make it empty, add to esvue.json: "alias": {%q: ""}`, request)
			}
			messages[i].Notes = []api.Note{{Text: hint}}
		} else if name, _ := paths.SplitPackage(request); name != "" && !strings.ContainsAny(name[:1], "./") && !strings.HasPrefix(name, "@/") &&
			!strings.Contains(name, ":") && len(message.Notes) == 1 && strings.HasPrefix(message.Notes[0].Text, "You can mark") {
			messages[i].Notes = []api.Note{{Text: fmt.Sprintf(`If %s is a package, check that it is installed and has this file. If it is an alias, add it under "alias" in esvue.json.`, name)}}
		}
	}
}
