package live

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/memo"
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
	own := bundles.Get(ownFiles, func() []byte { return bundle(ownFiles, "client") })
	vue := []byte("var vue\n")
	if b.Vue != nil {
		vue = bundles.Get(b.Vue, func() []byte { return bundle(b.Vue, "vue") })
	}
	return fmt.Appendf(nil, "(function(){\n%s%sclient.start(%s, vue)\n})()\n", own, vue, arguments)
}

var bundles memo.Map[fs.FS, []byte]

// bundle returns a script that puts the exports of a folder's index.js in a variable.
func bundle(files fs.FS, variable string) []byte {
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
	return result.OutputFiles[0].Contents
}
