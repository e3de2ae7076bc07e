package modules

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/translations"
)

// I18n says which files hold vue-i18n's messages. They stay plain text, which vue-i18n compiles in the browser.
type I18n struct {
	Root string
	// Include holds absolute globs.
	Include []string
}

const messagesNamespace = "esvue-messages"

// Plugin returns the plugin that does the work of @intlify/unplugin-vue-i18n.
func (i I18n) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-i18n", Setup: func(build api.PluginBuild) {
		if len(i.Include) == 0 {
			return
		}
		build.OnResolve(api.OnResolveOptions{Filter: `^@intlify/(?:unplugin|vite-plugin)-vue-i18n/messages$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: "messages", Namespace: messagesNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: messagesNamespace}, callback.Guard(i.loadAll))
		build.OnLoad(api.OnLoadOptions{Filter: `\.(?:json5|ya?ml)$`, Namespace: "file"}, callback.Guard(i.loadFile))
	}}
}

func (i I18n) includes(file string) bool {
	return slices.ContainsFunc(i.Include, func(glob string) bool {
		return doublestar.MatchUnvalidated(paths.Relative(i.Root, glob), paths.Relative(i.Root, file))
	})
}

// loadAll answers with the messages of every file, under the name of the file.
func (i I18n) loadAll(api.OnLoadArgs) (result api.OnLoadResult, err error) {
	var files []string
	for _, glob := range i.Include {
		folder, _ := doublestar.SplitPattern(paths.Relative(i.Root, glob))
		err := filepath.WalkDir(filepath.Join(i.Root, folder), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && entry.Name() == "node_modules":
				return fs.SkipDir
			case entry.IsDir():
				result.WatchDirs = append(result.WatchDirs, file)
			case slices.Contains([]string{".json", ".json5", ".yaml", ".yml"}, filepath.Ext(file)) && entry.Name()[0] != '.' && i.includes(file):
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return result, fmt.Errorf("i18n.include: %w", err)
		}
	}
	slices.Sort(files)
	var code, locales strings.Builder
	for n, file := range slices.Compact(files) {
		fmt.Fprintf(&code, "import file%d from %s\n", n, source.Quote("./"+paths.Relative(i.Root, file)))
		fmt.Fprintf(&locales, "{%s: file%d},", source.Quote(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))), n)
	}
	code.WriteString(`import { merge } from "esvue:files"` + "\nexport default [" + locales.String() + "].reduce(merge, {})")
	result.Contents = new(code.String())
	result.ResolveDir = i.Root
	return result, nil
}

// loadFile answers for the formats that esbuild does not read.
func (i I18n) loadFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Suffix != "" || !i.includes(args.Path) {
		return api.OnLoadResult{}, nil
	}
	file, err := disk.ReadFile(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	literal, err := translations.Literal(file.Content, filepath.Ext(args.Path)[1:])
	if err == nil {
		return api.OnLoadResult{Contents: new("export default (" + literal + "\n) || {}")}, nil
	}
	at := 0
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		at = fault.Offset
	}
	return api.OnLoadResult{Errors: messages.From(i.Root, file.Errorf(at, at, "%v", err))}, nil
}
