package live

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
)

//go:embed client/*.js
var clientFiles embed.FS

// Styles holds the URLs of the stylesheets of each entry, by its EntryKey, and of each lazy module, by its source.
type Styles map[string][]string

// EntryKey returns the key in Styles for an entry.
func EntryKey(name string) string { return "entry:" + name }

// A Boot tells a page's client which build it has.
type Boot struct {
	Global   string            `json:"global"`
	Socket   string            `json:"socket"`
	Build    string            `json:"build"`    // empty for a page that only shows errors
	Revision string            `json:"revision"` // likewise
	Entry    string            `json:"entry"`    // the key in Styles of the entry that this client comes with
	Styles   Styles            `json:"styles"`
	Chunks   map[string]string `json:"chunks"` // the entry point of each lazy script
}

// Script returns the client for a page.
func (b Boot) Script() []byte {
	arguments, _ := json.Marshal(b) // it holds only strings
	return fmt.Appendf(nil, "(function(){\n%s\nclient.start(%s)\n})()\n", client(), arguments)
}

// Prepare bundles the client ahead of its first use.
func Prepare() { client() }

var client = sync.OnceValue(func() []byte {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"index.js"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "client", Target: api.ES2019,
		Plugins: []api.Plugin{{Name: "embedded", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: path.Join("client", args.Path), Namespace: "esvue"}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				code, err := clientFiles.ReadFile(args.Path)
				return api.OnLoadResult{Contents: new(string(code))}, err
			})
		}}},
	})
	if len(result.Errors) > 0 {
		panic("the embedded client does not build: " + result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents
})
