package modules

import (
	_ "embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
)

//go:embed svg.js
var svgRuntime string

// SVG says which SVG files load as more than a URL.
type SVG struct {
	// SpriteDir is the absolute path of a folder whose files join the page's sprite.
	SpriteDir string
	// SymbolID is the id of each of those, with [name] for the file's name and [dir] for its folders.
	SymbolID string
	// ComponentQuery marks the imports that give a Vue component, as "?component" always does.
	// "*" stands for imports with no query.
	ComponentQuery string
}

// The modules of vite-plugin-svg-icons: one adds every file to the sprite, and one lists their ids.
const (
	registerRequest = "virtual:svg-icons-register"
	namesRequest    = "virtual:svg-icons-names"
	spriteNamespace = "esvue-sprite"
)

// Plugin returns the plugin that does the work of svg-sprite-loader, vue-svg-loader and their likes for Vite.
func (s SVG) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-svg", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `\.svg$`, Namespace: "file"}, callback.Guard(s.load))
		if s.SpriteDir == "" {
			return
		}
		build.OnResolve(api.OnResolveOptions{Filter: "^(?:" + registerRequest + "|" + namesRequest + ")$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: args.Path, Namespace: spriteNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: spriteNamespace}, callback.Guard(s.loadSprite))
	}}
}

func (s SVG) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	inSprite := args.Suffix == "" && s.SpriteDir != "" && strings.HasPrefix(args.Path, s.SpriteDir+string(filepath.Separator))
	isComponent := args.Suffix == "?component" || args.Suffix == "?skipsvgo" || args.Suffix != "" && args.Suffix == s.ComponentQuery ||
		args.Suffix == "" && s.ComponentQuery == "*"
	if !inSprite && !isComponent {
		return api.OnLoadResult{}, nil
	}
	markup, err := markupOf(args.Path)
	code := `import { component } from "esvue:svg-component"; import { reader } from "esvue:svg"` + "\n" +
		"export default /* @__PURE__ */ component(/* @__PURE__ */ reader(" + source.Quote(stemOf(args.Path)) + ", " + markup + "))\n"
	if inSprite {
		code = importAddSymbol + "export default addSymbol(" + s.idOf(args.Path) + ", " + markup + ")\n"
	}
	return api.OnLoadResult{Contents: &code, ResolveDir: filepath.Dir(args.Path), WatchFiles: []string{args.Path}}, err
}

const importAddSymbol = `import { addSymbol } from "esvue:svg"` + "\n"

func (s SVG) loadSprite(args api.OnLoadArgs) (result api.OnLoadResult, err error) {
	var ids []string
	var calls strings.Builder
	err = filepath.WalkDir(s.SpriteDir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			result.WatchDirs = append(result.WatchDirs, file)
		}
		if err != nil || filepath.Ext(file) != ".svg" || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		result.WatchFiles = append(result.WatchFiles, file)
		markup, err := markupOf(file)
		ids = append(ids, s.idOf(file))
		calls.WriteString("addSymbol(" + s.idOf(file) + ", " + markup + ", true)\n")
		return err
	})
	result.ResolveDir = s.SpriteDir
	result.Contents = new(importAddSymbol + calls.String() + "export default {}")
	if args.Path == namesRequest {
		result.Contents = new("export default [" + strings.Join(ids, ",") + "]")
	}
	return result, err
}

// idOf returns the id of a file's symbol, as a string literal.
func (s SVG) idOf(file string) string {
	id := s.SymbolID
	if folders := path.Dir(paths.Relative(s.SpriteDir, file)); folders == "." {
		id = strings.ReplaceAll(id, "[dir]-", "")
		id = strings.ReplaceAll(id, "[dir]", "")
	} else {
		id = strings.ReplaceAll(id, "[dir]", strings.ReplaceAll(folders, "/", "-"))
	}
	return source.Quote(strings.ReplaceAll(id, "[name]", stemOf(file)))
}

func stemOf(file string) string { return strings.TrimSuffix(filepath.Base(file), ".svg") }

// markupOf returns a file from its <svg> element on, as a string literal.
func markupOf(path string) (string, error) {
	file, err := disk.ReadFile(path)
	if err != nil {
		return "", err
	}
	start := strings.Index(file.Content, "<svg")
	if start < 0 {
		return "", errors.New(filepath.Base(path) + " has no <svg> element")
	}
	return source.Quote(strings.ReplaceAll(strings.TrimSpace(file.Content[start:]), "\r\n", "\n")), nil
}
