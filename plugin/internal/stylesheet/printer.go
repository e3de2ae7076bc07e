package stylesheet

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// A printer minifies and lowers CSS that is to become a string, as a build's options say.
// Starting esbuild costs more than a typical sheet does, so it prints all that are waiting in one run.
type printer struct {
	build *api.BuildOptions
	last  sync.Map // piece id → *printed, kept between builds

	running sync.Mutex
	mu      sync.Mutex
	waiting []*printed
}

type printed struct {
	in               string
	done             bool
	code, mappings   string
	errors, warnings []api.Message
}

func (p *printer) print(id, css string) *printed {
	if last, ok := p.last.Load(id); ok && last.(*printed).in == css {
		return last.(*printed)
	}
	piece := &printed{in: css}
	p.mu.Lock()
	p.waiting = append(p.waiting, piece)
	p.mu.Unlock()

	p.running.Lock()
	defer p.running.Unlock()
	if !piece.done {
		p.mu.Lock()
		batch := p.waiting
		p.waiting = nil
		p.mu.Unlock()
		p.run(batch)
	}
	p.last.Store(id, piece)
	return piece
}

func (p *printer) run(batch []*printed) {
	result := api.Build(p.options(batch))
	if half := len(batch) / 2; len(result.Errors) > 0 && half > 0 { // an error in one leaves no output for any
		p.run(batch[:half])
		p.run(batch[half:])
		return
	}
	pieceAt := func(path string) *printed {
		index, _ := strconv.Atoi(strings.TrimSuffix(path[strings.LastIndexAny(path, `:/\`)+1:], ".css"))
		return batch[index]
	}
	for _, piece := range batch {
		piece.done = true
		piece.errors = result.Errors
	}
	for _, file := range result.OutputFiles {
		path, isMap := strings.CutSuffix(file.Path, ".map")
		if !isMap {
			pieceAt(path).code = strings.TrimSuffix(string(file.Contents), "\n")
			continue
		}
		var sourceMap struct{ Mappings string }
		_ = json.Unmarshal(file.Contents, &sourceMap) // esbuild wrote it
		pieceAt(path).mappings = sourceMap.Mappings
	}
	for _, warning := range result.Warnings {
		piece := batch[0]
		if warning.Location != nil {
			piece = pieceAt(warning.Location.File)
		}
		piece.warnings = append(piece.warnings, warning)
	}
}

func (p *printer) options(batch []*printed) api.BuildOptions {
	options := api.BuildOptions{
		AbsWorkingDir: p.build.AbsWorkingDir, Outdir: filepath.Join("node_modules", ".esvue"), LogLevel: api.LogLevelSilent, LogOverride: p.build.LogOverride,
		Target: p.build.Target, Engines: p.build.Engines, Supported: p.build.Supported, Charset: p.build.Charset,
		MinifyWhitespace: p.build.MinifyWhitespace, MinifySyntax: p.build.MinifySyntax,
		LegalComments: api.LegalCommentsInline, // a string has no other place for them
		// CSS is never split, but without this esbuild links each entry point on its own.
		Splitting: true, Format: api.FormatESModule,
	}
	if p.build.LegalComments == api.LegalCommentsNone {
		options.LegalComments = api.LegalCommentsNone
	}
	// A piece carries its map in the script, which would give away a map that was meant to stay hidden.
	if p.build.Sourcemap != api.SourceMapNone && p.build.Sourcemap != api.SourceMapExternal {
		options.Sourcemap = api.SourceMapExternal
		options.SourcesContent = api.SourcesContentExclude
	}
	for i := range batch {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: "piece:" + strconv.Itoa(i), OutputPath: strconv.Itoa(i)})
	}
	options.Plugins = []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^piece:"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Namespace: "piece", Path: strings.TrimPrefix(args.Path, "piece:")}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "piece"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			index, err := strconv.Atoi(args.Path)
			return api.OnLoadResult{Contents: &batch[index].in, Loader: api.LoaderCSS}, err
		})
	}}}
	return options
}
