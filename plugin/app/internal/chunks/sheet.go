package chunks

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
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

// newSheet keeps what the second build needs of a load. Its messages have been passed on.
func newSheet(args api.OnLoadArgs, loaded api.OnLoadResult) *sheet {
	return &sheet{args: args, loaded: api.OnLoadResult{Contents: loaded.Contents, Loader: loaded.Loader, ResolveDir: loaded.ResolveDir, PluginData: loaded.PluginData}}
}

func isCSS(loader api.Loader) bool { return loader == api.LoaderCSS || loader == api.LoaderGlobalCSS }

// canWait reports whether a file is a package's stylesheet that gives scripts no values.
// A library's index reaches many that turn out to be unused, so it pays to compile them later.
func canWait(args api.OnLoadArgs) bool {
	if args.Suffix != "" || len(args.With) > 0 || !paths.IsStylesheet(args.Path) ||
		!paths.InPackage(args.Path) || strings.Contains(filepath.Base(args.Path), ".module") {
		return false
	}
	content, err := os.ReadFile(args.Path)
	return err == nil && !style.MayExport(string(content))
}

// nameOf returns a module's name in the metafile.
func (s *Splitter) nameOf(args api.OnLoadArgs) string {
	if args.Namespace == "file" {
		return paths.Relative(s.Root, args.Path) + args.Suffix
	}
	return args.Namespace + ":" + args.Path + args.Suffix
}

// setAsideLoads sets aside the CSS that a plugin loads.
func (s *Splitter) setAsideLoads(build api.PluginBuild) api.PluginBuild {
	return callback.Loads(build, func(_ api.OnLoadOptions, load callback.Load) callback.Load {
		return func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			result, err := load(args)
			if err == nil && result.Contents != nil && len(result.Errors) == 0 && isCSS(result.Loader) {
				result = s.setAside(args, result)
			}
			return result, err
		}
	})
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
	key := s.nameOf(args)
	kept := newSheet(args, loaded)
	standIn := ""
	if loaded.Contents != nil {
		kept.imports = style.LeadingImports(*loaded.Contents)
		standIn = (*loaded.Contents)[:kept.imports]
	}
	s.sheets.Store(key, kept)
	loaded.Contents, loaded.Loader = &standIn, api.LoaderCSS
	// A CSS stand-in costs esbuild two modules. No @import can name a style block, so that can be a script.
	if standIn == "" && isOwnBlock(key) {
		loaded.Contents, loaded.Loader = new("export {}"), api.LoaderJS
	}
	return loaded
}

// isOwnBlock reports whether a sheet is a style block of one of the project's components.
// Unlike a package's, it is never shaken out.
func isOwnBlock(input string) bool {
	return strings.Contains(input, ".vue?style=") && !strings.Contains(input, "node_modules/")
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

// standsAlone reports whether what esbuild makes of the sheet surely depends on nothing but its text.
func (s *sheet) standsAlone() bool {
	if s.loaded.Contents == nil || s.loaded.Loader != api.LoaderCSS {
		return false
	}
	css := strings.ToLower(*s.rules().Contents)
	return !strings.Contains(css, "url(") && !strings.Contains(css, "@import")
}

// keepOutsideImports leaves to the second build the imports of sheets that name something
// which is not in the bundle.
func (p *program) keepOutsideImports() {
	for key, kept := range p.sheets.Range {
		for _, e := range p.meta.inputs[key.(string)].Imports {
			if e.Kind == importRule && (e.External || !p.isSheet(e.Path)) {
				kept.(*sheet).imports = 0
				delete(p.meta.inputs, key.(string))
			}
		}
	}
}

// sheet returns the stylesheet that has been set aside under a name in the metafile, or nil.
func (s *Splitter) sheet(input string) *sheet {
	found, _ := s.sheets.Load(input)
	kept, _ := found.(*sheet)
	return kept
}

func (s *Splitter) isSheet(input string) bool { return s.sheet(input) != nil }
