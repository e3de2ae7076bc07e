package chunks

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/extension"
)

// blocks loads the style blocks that hold only rules, beside esbuild's scan. Even an empty stand-in
// for each would be half of an app's modules, and an eighth of a large build's time.
type blocks struct {
	loaders []loader
	work    sync.WaitGroup

	mu       sync.Mutex
	problems map[string]api.OnLoadResult // by the block's name
}

// A loader is another plugin's OnLoad callback.
type loader struct {
	filter func() *regexp.Regexp
	load   callback.Load
}

// takeBlocks returns a build on which such a block resolves to an external import with no side
// effects. esbuild drops that from the code, and keeps its place in the metafile.
func (s *Splitter) takeBlocks(build api.PluginBuild) api.PluginBuild {
	onResolve := build.OnResolve
	build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		onResolve(options, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			result, err := resolve(args)
			if _, ok := result.PluginData.(extension.RulesOnly); !ok || args.Kind != api.ResolveJSImportStatement {
				return result, err
			}
			block := api.OnLoadArgs{Path: result.Path, Namespace: "file", Suffix: result.Suffix}
			name := s.nameOf(block)
			if !isOwnBlock(name) {
				return result, err
			}
			s.blocks.work.Go(func() { s.loadBlock(name, block) })
			return api.OnResolveResult{Path: name, External: true, SideEffects: api.SideEffectsFalse}, nil
		})
	}
	return callback.Loads(build, func(options api.OnLoadOptions, load callback.Load) callback.Load {
		if options.Namespace == "" || options.Namespace == "file" {
			filter := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(options.Filter) }) // esbuild has checked it
			s.blocks.loaders = append(s.blocks.loaders, loader{filter, callback.Guard(load)})
		}
		return load
	})
}

// loadBlock asks the plugins in turn, as esbuild would.
func (s *Splitter) loadBlock(name string, args api.OnLoadArgs) {
	var result api.OnLoadResult
	var warnings []api.Message
	for _, l := range s.blocks.loaders {
		if !l.filter().MatchString(args.Path) {
			continue
		}
		var err error
		result, err = l.load(args)
		if err != nil {
			result.Errors = append(result.Errors, api.Message{Text: err.Error()})
		}
		warnings = append(warnings, result.Warnings...)
		if result.Contents != nil || len(result.Errors) > 0 {
			break
		}
	}
	if len(result.Errors) == 0 && (result.Contents == nil || !isCSS(result.Loader)) {
		result.Errors = []api.Message{{Text: "a plugin has turned the style block " + name + " into something other than CSS"}}
	}
	result.ResolveDir = cmp.Or(result.ResolveDir, filepath.Dir(args.Path))
	s.sheets.Store(name, newSheet(args, result))
	if len(result.Errors)+len(warnings) > 0 {
		s.blocks.mu.Lock()
		defer s.blocks.mu.Unlock()
		s.blocks.problems[name] = api.OnLoadResult{Errors: result.Errors, Warnings: warnings}
	}
}

// wait waits for the loads, and adds their messages to a result.
func (b *blocks) wait(result *api.BuildResult) {
	b.work.Wait()
	for _, name := range slices.Sorted(maps.Keys(b.problems)) {
		result.Errors = append(result.Errors, b.problems[name].Errors...)
		result.Warnings = append(result.Warnings, b.problems[name].Warnings...)
	}
	clear(b.problems)
}
