package app

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/app/internal/imports/modules"
	"github.com/esvue/esvue/plugin/internal/paths"
)

func (p *project) idioms(options api.BuildOptions, isApp bool) *imports.Config {
	aliases := maps.Clone(p.aliases.folders)
	for key, target := range options.Alias {
		if aliases[key] = target; strings.HasPrefix(target, ".") {
			aliases[key] = p.path(target)
		}
	}
	return &imports.Config{
		Root: p.root, Constants: options.Define, Aliases: aliases, OnDemand: p.settings.ImportOnDemand, Browser: isForBrowser(options), AssetURLs: isApp,
		Extensions: slices.DeleteFunc(slices.Clone(options.ResolveExtensions), paths.IsStylesheet),
	}
}

func (p *project) modules(options api.BuildOptions, globals globals) modules.Config {
	return modules.Config{
		Root: p.root, PublicFile: p.publicFile, PublicPath: p.env["BASE_URL"], Browser: isForBrowser(options),
		Exact: p.aliases.exact, Globals: p.settings.Externals,
		Builtins: map[string]string{"globals": globals.module},
	}
}

func (p *project) svg() (modules.SVG, error) {
	svg := modules.SVG{SymbolID: p.settings.SVGSprite.SymbolID, ComponentQuery: p.settings.SVGComponent}
	if dir := p.settings.SVGSprite.Dir; dir != "" {
		var err error
		if svg.SpriteDir, err = filepath.EvalSymlinks(p.path(dir)); err != nil {
			return svg, source.Diagnostic{Message: "svgSprite.dir names " + dir + ", which is not a folder"}
		}
	}
	return svg, nil
}
