package modules

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/disk"
)

//go:embed svg.js
var svgRuntime string

// SVG says which SVG files load as more than a URL.
type SVG struct {
	// SpriteDir is the absolute path of a folder whose files join the page's sprite.
	SpriteDir string
	// SymbolID is the id of each of those, with [name] for the file's name.
	SymbolID string
	// ComponentQuery marks the imports that give a Vue component, as "?component" always does.
	// "*" stands for imports with no query.
	ComponentQuery string
}

// Plugin returns the plugin that does the work of svg-sprite-loader and vue-svg-loader.
func (s SVG) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-svg", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `\.svg$`, Namespace: "file"}, callback.Guard(s.load))
	}}
}

func (s SVG) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	inSprite := args.Suffix == "" && s.SpriteDir != "" && strings.HasPrefix(args.Path, s.SpriteDir+string(filepath.Separator))
	isComponent := args.Suffix == "?component" || args.Suffix != "" && args.Suffix == s.ComponentQuery || args.Suffix == "" && s.ComponentQuery == "*"
	if !inSprite && !isComponent {
		return api.OnLoadResult{}, nil
	}
	file, err := disk.ReadFile(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	start := strings.Index(file.Content, "<svg")
	if start < 0 {
		return api.OnLoadResult{Errors: []api.Message{{Text: filepath.Base(args.Path) + " has no <svg> element"}}}, nil
	}
	id, create := strings.TrimSuffix(filepath.Base(args.Path), ".svg"), "component"
	if inSprite {
		id, create = strings.ReplaceAll(s.SymbolID, "[name]", id), "addSymbol"
	}
	markup := strings.ReplaceAll(strings.TrimSpace(file.Content[start:]), "\r\n", "\n")
	code := "import { " + create + ` } from "esvue:svg"` + "\nexport default " + create + "(" + source.Quote(id) + ", " + source.Quote(markup) + ")\n"
	return api.OnLoadResult{Contents: &code, ResolveDir: filepath.Dir(args.Path), WatchFiles: []string{args.Path}}, nil
}
