package chunks

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A sheet is a stylesheet that has been set aside.
type sheet struct {
	args   api.OnLoadArgs
	loaded api.OnLoadResult // has no contents if the second build is to load it
	// imports is the length of the @import rules at its start that the first build has followed.
	imports int
}

// canWait reports whether a file is a package's stylesheet that gives scripts no values.
// A library's index reaches many that turn out to be unused, so it pays to compile them later.
func canWait(args api.OnLoadArgs) bool {
	if args.Suffix != "" || len(args.With) > 0 || !paths.IsStylesheet(args.Path) ||
		!paths.InPackage(args.Path) || strings.Contains(filepath.Base(args.Path), ".module") {
		return false
	}
	content, err := os.ReadFile(args.Path)
	return err == nil && !strings.Contains(string(content), ":export")
}

// loadPlain sets aside a CSS file that no plugin has loaded.
func (s *Splitter) loadPlain(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if loader, set := s.options.Loader[".css"]; len(args.With) > 0 || set && loader != api.LoaderCSS {
		return api.OnLoadResult{}, nil
	}
	file, err := disk.ReadFile(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	return s.setAside(args, api.OnLoadResult{Contents: &file.Content, Loader: api.LoaderCSS, ResolveDir: filepath.Dir(args.Path)}), nil
}

// setAside keeps a stylesheet for the second build, and returns a stand-in with no rules.
// The stand-in keeps plain @imports, so that a sheet which several import is also sent once.
func (s *Splitter) setAside(args api.OnLoadArgs, loaded api.OnLoadResult) api.OnLoadResult {
	key := args.Namespace + ":" + args.Path
	if args.Namespace == "file" {
		key = paths.Relative(s.Root, args.Path)
	}
	kept := &sheet{args: args, loaded: api.OnLoadResult{Contents: loaded.Contents, Loader: loaded.Loader, ResolveDir: loaded.ResolveDir, PluginData: loaded.PluginData}}
	standIn := ""
	if loaded.Contents != nil {
		kept.imports = leadingImports(*loaded.Contents)
		standIn = (*loaded.Contents)[:kept.imports]
	}
	s.sheets.Store(key+args.Suffix, kept)
	loaded.Contents, loaded.Loader = &standIn, api.LoaderCSS
	// For each lazy import, esbuild would join every CSS stand-in in the app, which takes quadratic
	// time. Most are style blocks, which no @import can name, so they can be scripts instead.
	if standIn == "" && isOwnBlock(key+args.Suffix) {
		loaded.Contents, loaded.Loader = new("export {}"), api.LoaderJS
	}
	return loaded
}

// isOwnBlock reports whether a sheet is a style block of one of the project's components.
// Unlike a package's, it is never shaken out.
func isOwnBlock(input string) bool {
	return strings.Contains(input, ".vue?style=") && !strings.Contains(input, "node_modules/")
}

// leadingImports returns the length of the local, unconditional @import rules that css starts with.
func leadingImports(css string) int {
	if !strings.Contains(css, "@import") {
		return 0
	}
	text, end := source.Text{Code: css}, 0
	for _, r := range style.References(text) {
		if !r.Import || r.IsRemote() || len(r.Conditions(text)) > 0 || strings.Contains(css[end:r.RuleStart], "{") || strings.Contains(css[end:r.RuleStart], "@layer") {
			break
		}
		end = r.RuleEnd
	}
	return end
}

// rules returns the sheet for the second build. Blanking its imports keeps its source map right.
func (s *sheet) rules() api.OnLoadResult {
	result := s.loaded
	if s.imports > 0 {
		css := *result.Contents
		result.Contents = new(strings.Map(func(c rune) rune {
			if c == '\n' {
				return c
			}
			return ' '
		}, css[:s.imports]) + css[s.imports:])
	}
	return result
}

// keepOutsideImports leaves to the second build the imports of sheets that name something
// which is not in the bundle.
func (s *Splitter) keepOutsideImports(meta *metafile) {
	for key, kept := range s.sheets.Range {
		for _, e := range meta.Inputs[key.(string)].Imports {
			if e.Kind == importRule && (e.External || !s.isSheet(e.Path)) {
				kept.(*sheet).imports = 0
				delete(meta.Inputs, key.(string))
			}
		}
	}
}

func (s *Splitter) isSheet(input string) bool {
	_, ok := s.sheets.Load(input)
	return ok
}
