// Package chunks cuts an application into the files that each page loads at once and those that
// each lazy import loads later.
//
// esbuild's own splitting reorders modules, makes all code strict, and renames every file on any
// edit. So esbuild links the whole application as one script in which each module is a function
// that runs on demand, and this package deals those functions out:
//
//  1. cut.go cuts the script into modules, by the sizes in the metafile.
//  2. references.go, reexports.go, lazy.go, await.go and assets.go find what each module takes from the others,
//     and the few places in it that must change.
//  3. plan.go puts modules that are needed by the same entries and lazy imports in one chunk.
//  4. scope.go and print.go print each chunk with names of its own, so that it depends on nothing else's text.
//  5. link.go adds to each entry the loader, loader.js, which alone knows the names of the files.
//
// A module runs when another calls its function, whichever file that is in, so the order is the
// language's. Stylesheets are set aside meanwhile, and a second build bundles them (styles.go).
package chunks

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/callback"
)

const (
	rootRequest = "esvue-app:entry"
	rootFile    = "node_modules/.esvue/app.entry" // imports every entry; there is no such file
	wholeName   = "esvue-whole"                   // of the one script that esbuild makes
)

// A Splitter serves one esbuild context.
type Splitter struct {
	Root string
	// Inputs returns the entries of the build that is starting.
	Inputs func() []Input
	// StylesInScripts is set if another plugin turns stylesheets into JavaScript.
	StylesInScripts bool
	// Waits reports whether a file is a stylesheet that is best made once all modules are loaded.
	Waits func(path string) bool
	// IsPure reports whether a file's package says that it has no side effects.
	IsPure   func(path string) bool
	Composer *sourcemaps.Composer
	toolchain.ChunkRules
	// Globals may be the zero value.
	Globals Globals
	// LoaderAlone keeps modules out of the loader's file, which a server may then load as an ES module.
	LoaderAlone bool
	// ListModules fills in Output.FilesOf.
	ListModules bool
	// StyleLoader, if set, is the code of a function that loads a lazy module's CSS in the loader's
	// place. It is called with the Script of a Lazy.
	StyleLoader string

	// Output is that of the last build that succeeded.
	Output

	options api.BuildOptions // as the host gave them
	whole   api.BuildOptions // as esbuild gets them
	// The other plugins' callbacks, to register on further builds.
	scriptCallbacks, callbacks []func(api.PluginBuild)

	keptStyles map[uint64]content // what the last build made of the groups that it can pass on, by their digests

	inputs    []Input  // of the build in progress
	reserved  []string // names that esbuild must not give to variables
	sheets    sync.Map // a module's name in the metafile → *sheet
	blocks    blocks
	commented sync.Map // likewise → its code, if that may hold magic comments
}

// An Input is an entry to build.
type Input struct {
	Name string
	// Requests are imported in this order, from Root.
	Requests []string
}

// An Output describes the files of a build. Paths are slash-separated, in the output folder.
type Output struct {
	Entries []Entry // in the order of the inputs
	Lazy    []Lazy
	// Hashed lists the files whose names change with their content, without their source maps.
	Hashed []string
	// Assets maps each asset to the file that it is a copy of, relative to the root.
	Assets map[string]string
	// FilesOf maps each module and stylesheet to the files that hold it, if ListModules is set.
	FilesOf map[string][]string
}

// An Entry lists what a page must load. The last script starts the entry, and fetches the others if it must.
type Entry struct {
	Name                      string
	Scripts, Styles, Preloads []string
}

// A Lazy is a module that is imported lazily.
type Lazy struct {
	Source          string // as the metafile spells it
	Script          string // the key by which the loader knows it
	Scripts, Styles []string
}

// Plugins returns the plugins of the build. Those in scriptsOnly do not see what CSS refers to.
func (s *Splitter) Plugins(scriptsOnly, others []api.Plugin) []api.Plugin {
	first := []api.Plugin{{Name: "esvue-chunks", Setup: s.setup}}
	plain := api.Plugin{Name: "esvue-chunks", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `\.css$`, Namespace: "file"}, callback.Guard(s.loadPlain))
	}}
	scripts := func(build api.PluginBuild) api.PluginBuild { return s.noteComments(record(build, &s.scriptCallbacks)) }
	both := func(build api.PluginBuild) api.PluginBuild {
		return record(s.takeBlocks(s.setAsideLoads(scripts(build))), &s.callbacks)
	}
	return slices.Concat(
		callback.Plugins(slices.Concat(first, scriptsOnly), scripts),
		callback.Plugins(others, both),
		callback.Plugins([]api.Plugin{plain}, scripts),
		[]api.Plugin{{Name: "esvue-chunks", Setup: s.takeOptions}},
	)
}

// record returns a build that also adds each callback for resolving or loading to a list.
func record(build api.PluginBuild, list *[]func(api.PluginBuild)) api.PluginBuild {
	onResolve := build.OnResolve
	build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		*list = append(*list, func(other api.PluginBuild) { other.OnResolve(options, resolve) })
		onResolve(options, resolve)
	}
	return callback.Loads(build, func(options api.OnLoadOptions, load callback.Load) callback.Load {
		*list = append(*list, func(other api.PluginBuild) { other.OnLoad(options, load) })
		return load
	})
}

// takeOptions keeps the options that the host and the other plugins have set, and changes
// esbuild's to those for one plain script.
func (s *Splitter) takeOptions(build api.PluginBuild) {
	o := build.InitialOptions
	s.options = *o
	o.EntryPointsAdvanced = []api.EntryPoint{{InputPath: rootRequest, OutputPath: wholeName}}
	o.EntryNames = filepath.ToSlash(filepath.Join(folderOf(o.ChunkNames), "[name]"))
	o.Splitting = false
	o.Metafile = true
	o.AbsPaths &^= api.MetafileAbsPath
	o.Banner, o.Footer = nil, nil
	o.OutExtension = nil
	o.Format = api.FormatIIFE
	if s.Modules {
		o.Format = api.FormatESModule
	}
	if o.LegalComments != api.LegalCommentsNone {
		o.LegalComments = api.LegalCommentsInline
	}
	if o.Sourcemap != api.SourceMapNone {
		o.Sourcemap = api.SourceMapExternal
	}
	s.Globals.replaceInject(o)
	s.whole = *o
}

func (s *Splitter) setup(build api.PluginBuild) {
	build.OnStart(func() (api.OnStartResult, error) {
		s.inputs = s.Inputs()
		s.reserved = nil
		s.sheets.Clear()
		s.blocks.problems = map[string]api.OnLoadResult{}
		s.commented.Clear()
		return api.OnStartResult{}, nil
	})
	root, globals := filepath.Join(s.Root, rootFile), filepath.Join(s.Root, globalsFile)
	build.OnResolve(api.OnResolveOptions{Filter: `^(esvue-app:(entry|globals)$|(https?:)?//)`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		switch {
		case args.Path == rootRequest:
			return api.OnResolveResult{Path: root}, nil
		case args.Path == globalsRequest:
			return api.OnResolveResult{Path: globals}, nil
		case args.Kind == api.ResolveJSImportStatement:
			return api.OnResolveResult{Errors: []api.Message{{Text: "an import statement cannot load a URL", Notes: []api.Note{{Text: outsideHint}}}}}, nil
		}
		return api.OnResolveResult{}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: "file"}, callback.Guard(func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		switch {
		case args.Path == root:
			return api.OnLoadResult{Contents: new(s.rootCode()), Loader: api.LoaderJS, ResolveDir: s.Root}, nil
		case args.Path == globals:
			return api.OnLoadResult{Contents: new("module.exports = require(" + source.Quote(s.Globals.Request) + ")"), Loader: api.LoaderJS, ResolveDir: s.Root}, nil
		case !s.StylesInScripts && (canWait(args) || s.Waits(args.Path)):
			return s.setAside(args, api.OnLoadResult{}), nil
		}
		return api.OnLoadResult{}, nil
	}))
	// This runs before the other plugins' OnEnd, so they see the final files and the messages about CSS.
	build.OnEnd(callback.Guard(func(result *api.BuildResult) (api.OnEndResult, error) {
		p, err := s.link(result)
		if p == nil {
			return api.OnEndResult{}, err
		}
		return api.OnEndResult{}, p.finish(result)
	}))
}

const outsideHint = `Use import(), or load it with a script tag and name its global variable under "externals" in esvue.json.`

// rootCode imports every entry with import(). That makes esbuild wrap each module that they reach
// in a function, and keep an entry even if its package says that it has no side effects.
func (s *Splitter) rootCode() string {
	var code strings.Builder
	for _, input := range s.inputs {
		for _, request := range input.Requests {
			code.WriteString("import(" + source.Quote(request) + ")\n")
		}
	}
	if s.Globals.Request != "" {
		code.WriteString("import(" + source.Quote(globalsRequest) + ")\n")
	}
	for _, name := range s.reserved {
		code.WriteString(name + "()\n") // esbuild avoids the names of globals; this code is dropped
	}
	return code.String()
}
