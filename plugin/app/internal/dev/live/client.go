package live

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
)

//go:embed client/*.js
var clientFiles embed.FS

var ownFiles, _ = fs.Sub(clientFiles, "client") // the name is valid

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
	Vue      fs.FS             `json:"-"`      // the scripts that update components, or nil
}

// Script returns the client for a page.
func (b Boot) Script() []byte {
	arguments, _ := json.Marshal(b) // it holds only strings
	script := append([]byte("(function(){\nvar vue\n"), bundle(ownFiles, "client")...)
	if b.Vue != nil {
		script = append(script, bundle(b.Vue, "vue")...)
	}
	return fmt.Appendf(script, "client.start(%s, vue)\n})()\n", arguments)
}

// Prepare bundles the client ahead of its first use.
func Prepare() { bundle(ownFiles, "client") }

var bundles sync.Map // fs.FS → []byte

// bundle returns a script that puts the exports of a folder's index.js in a variable.
func bundle(files fs.FS, variable string) []byte {
	if code, ok := bundles.Load(files); ok {
		return code.([]byte)
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"index.js"}, Bundle: true, Format: api.FormatIIFE, GlobalName: variable, Target: api.ES2019,
		Plugins: []api.Plugin{{Name: "embedded", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: callback.Everything}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: path.Clean(args.Path), Namespace: "esvue"}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: callback.Everything}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				code, err := fs.ReadFile(files, args.Path)
				return api.OnLoadResult{Contents: new(string(code))}, err
			})
		}}},
	})
	if len(result.Errors) > 0 {
		panic("the embedded client does not build: " + result.Errors[0].Text)
	}
	bundles.Store(files, result.OutputFiles[0].Contents)
	return result.OutputFiles[0].Contents
}
