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
	case "async_hooks", "child_process", "cluster", "dgram", "diagnostics_channel", "dns", "fs", "http2", "inspector", "module", "net",
		"perf_hooks", "readline", "repl", "tls", "v8", "worker_threads", "assert/strict", "dns/promises", "fs/promises", "path/posix",
		"path/win32", "readline/promises", "stream/promises", "stream/web", "timers/promises", "util/types":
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
	for _, dir := range []string{args.ResolveDir, c.Root} {
		if standIn == "" {
			break
		}
		if found := resolveAs(build, args, standIn, dir); len(found.Errors) == 0 {
			return found
		}
	}
	if (standIn == "" || c.EmptiesNodeModules) && paths.InPackage(args.Importer) {
		return exporting("{}") // packages use these only after checking for Node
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
		if hint := hintFor(request, message.Notes); hint != "" {
			messages[i].Notes = []api.Note{{Text: hint}}
		}
	}
}

func hintFor(request string, notes []api.Note) string {
	standIn, isNodeModule := browserPackage(request)
	name, _ := paths.SplitPackage(request)
	mayBePackage := name != "" && !strings.ContainsAny(name[:1], "./") && !strings.HasPrefix(name, "@/") && !strings.Contains(name, ":")
	switch {
	case standIn != "":
		return "Browsers lack this module of Node's. Install the package that stands in for it: npm install " + standIn
	case isNodeModule:
		return fmt.Sprintf(`This module of Node's cannot work in a browser. To make it empty, add to esvue.json: "alias": {%q: ""}`, request)
	case mayBePackage && len(notes) == 1 && strings.HasPrefix(notes[0].Text, "You can mark"):
		return fmt.Sprintf(`If %s is a package, check that it is installed and has this file. If it is an alias, add it under "alias" in esvue.json.`, name)
	}
	return ""
}
