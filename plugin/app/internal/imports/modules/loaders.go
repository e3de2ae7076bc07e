package modules

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// The parameters by which a query says what kind of module it gives.
const (
	esModule = "esm"
	commonJS = "cjs"
)

// An inlineLoader is one of webpack's loaders for which a query does the same.
type inlineLoader struct {
	query string
	// esModuleSince is the major version from which it gives an ES module unless told otherwise.
	esModuleSince int
	// harmless lists the options that change only the name or the place of the file.
	harmless []string
}

var inlineLoaders = map[string]inlineLoader{
	"raw":    {"?raw", 2, nil},
	"file":   {"?url", 5, nil},
	"url":    {"?url", 3, []string{"limit"}},
	"worker": {"?worker", 3, []string{"name", "filename", "chunkFilename", "inline", "fallback"}},
	"script": {"?script", 0, nil},
}

// styleLoaders are the loaders whose work is done for every stylesheet.
var styleLoaders = []string{"style", "vue-style", "css", "postcss", "sass", "less", "stylus"}

// resolveInlineLoader serves a request such as "raw-loader!./a.txt" by the query that does the same.
func (c Config) resolveInlineLoader(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	cut := strings.LastIndexByte(args.Path, '!')
	chain, file := args.Path[:cut], args.Path[cut+1:]
	if strings.HasPrefix(chain, ".") && !strings.Contains(chain, "loader") || strings.HasPrefix(chain, "@/") || strings.Contains(chain, "://") {
		return api.OnResolveResult{} // a name that happens to hold "!"
	}
	chain = strings.TrimLeft(chain, "-!")
	if addsStylesheet(chain) {
		return resolveAs(build, args, file, args.ResolveDir)
	}
	name, options, _ := strings.Cut(chain, "?")
	name = strings.TrimSuffix(name, "-loader")
	loader, known := inlineLoaders[name]
	given, err := url.ParseQuery(options)
	if !known || err != nil || strings.Contains(options, "!") || !loader.accepts(given) {
		return c.refuseLoader(args, file+loader.query)
	}
	kind := commonJS
	if given.Has("esModule") && given.Get("esModule") != "false" || !given.Has("esModule") && c.majorOf(name+"-loader") >= loader.esModuleSince {
		kind = esModule
	}
	found := resolveAs(build, args, file, args.ResolveDir)
	if len(found.Errors) > 0 {
		return found
	}
	found.Suffix = loader.query + "&" + kind
	if given.Has("inline") && given.Get("inline") != "false" {
		found.Suffix += "&inline"
	}
	found.SideEffects = api.SideEffectsTrue
	return found
}

// addsStylesheet reports whether a chain of loaders, such as "style-loader!css-loader", only adds a sheet to the page.
func addsStylesheet(chain string) bool {
	names := strings.Split(strings.ReplaceAll(chain, "-loader", ""), "!")
	return strings.HasSuffix(names[0], "style") && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(styleLoaders, name) })
}

// accepts reports whether the query gives the same result under these options. Others could change it in any way.
func (l inlineLoader) accepts(options url.Values) bool {
	for name := range options {
		if name != "esModule" && !slices.Contains(l.harmless, name) {
			return false
		}
	}
	return true
}

// majorOf returns the major version of one of the project's packages, or -1 if it is not installed.
func (c Config) majorOf(name string) int {
	installed := paths.FindPackage(name, c.Root)
	if installed == nil {
		return -1
	}
	major, _ := paths.MajorMinor(installed.Version)
	return major
}

func (c Config) refuseLoader(args api.OnResolveArgs, instead string) api.OnResolveResult {
	target := instead
	if strings.HasPrefix(instead, ".") {
		target = "./" + paths.Relative(c.Root, filepath.Join(args.ResolveDir, instead))
	}
	hint := fmt.Sprintf(`Write %q instead, or leave the code as it is and add to esvue.json: "alias": {%q: %q}`, instead, args.Path, target)
	return api.OnResolveResult{Errors: []api.Message{{Text: "this inline loader is not supported", Notes: []api.Note{{Text: hint}}}}}
}
