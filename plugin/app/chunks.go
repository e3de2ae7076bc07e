package app

import (
	"path"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
)

func (p *project) appOptions() api.BuildOptions {
	options := p.commonOptions()
	names := path.Join(filepath.ToSlash(p.settings.AssetsDir), "[name]-[hash]")
	options.EntryNames, options.ChunkNames, options.AssetNames = names, names, names
	options.Splitting, options.Format, options.PublicPath = true, api.FormatESModule, p.settings.PublicPath
	// As in webpack, require() takes the same build of a package as import does.
	options.MainFields = []string{"browser", "module", "main"}
	if p.options.Esbuild != nil {
		p.options.Esbuild(&options)
	}
	options.EntryPointsAdvanced = []api.EntryPoint{{InputPath: chunks.EntryRequest, OutputPath: "app"}}
	options.Metafile, options.AbsPaths = true, options.AbsPaths&^api.MetafileAbsPath
	if options.Splitting = options.Splitting && options.Format == api.FormatESModule; !options.Splitting {
		options.Format = api.FormatIIFE
	}
	// The page runs classic scripts.
	options.Supported = merged(map[string]bool{"top-level-await": false, "import-meta": false}, options.Supported)
	options.Define = merged(map[string]string{"import.meta.url": "document.baseURI"}, options.Define)
	options.PublicPath = normalPublicPath(options.PublicPath)
	p.env["BASE_URL"] = options.PublicPath
	return options
}
