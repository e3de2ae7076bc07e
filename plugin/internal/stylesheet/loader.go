// Package stylesheet loads the style blocks of components, and imported style sheets, into esbuild.
//
// A sheet that is plain CSS to its importer is one module. Any other is two: an entry in
// JavaScript, which exports class names and delivers the CSS, and the rules that the entry imports.
// Where a block's rules are JavaScript too, they hold the entry, as no other sheet can import them.
package stylesheet

import (
	_ "embed"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/style"
)

// Delivery is how styles reach the page.
type Delivery uint8

// The deliveries. Under Shadow and Server a block's module exports inject(target), and a sheet that
// JavaScript imports goes to each target before the first block does.
const (
	Extract Delivery = iota // in esbuild's CSS output
	Inject                  // in a <style> added to the document on import
	Shadow                  // in a <style> added to a shadow root
	Server                  // in the context of a server renderer, by the Target's "esvue:style-server"
)

// Config describes a build.
type Config struct {
	Runner   *preprocess.Runner
	Seed     string // the project's identity, which keeps the names of separate apps apart
	Delivery Delivery
	Scoping  style.Scoping
	Hooks    Hooks
}

// A Block is a style block of a component.
type Block struct {
	Text   source.Text // de-indented and with v-bind() replaced; for src=, that file's content
	Path   string      // of the file that holds Text
	Lang   string
	ID     string // the component's
	Scoped bool
	Module bool
	// AsString makes the block's module export its CSS as a string, and put nothing in the page.
	AsString bool
	// Siblings are all the style blocks of the component, in order. A block may use their keyframes.
	Siblings []Block
}

// A Loader serves one esbuild context. It is safe for concurrent use.
type Loader struct {
	config  Config
	build   api.PluginBuild
	emitter *emit.Emitter

	current       atomic.Pointer[pass]
	printer       printer
	prefixer      func() *style.Prefixer
	hasImportMeta func() bool
}

// The parameters in the suffix of a module.
const (
	rulesParameter  = "rules"  // the CSS of a sheet, without its entry
	moduleParameter = "module" // a CSS module whatever its name, as in Vue CLI
	inlineParameter = "inline" // the CSS as a string, as in Vite
)

var (
	//go:embed runtime/sheet.js
	sheetRuntime string
	//go:embed runtime/url.js
	urlRuntime string
	//go:embed runtime/document.js
	documentRuntime string
)

// New registers the callbacks for imported style sheets and for references in CSS.
func New(build api.PluginBuild, emitter *emit.Emitter, config Config) *Loader {
	l := &Loader{config: config, build: build, emitter: emitter, printer: printer{build: build.InitialOptions}}
	l.hasImportMeta = sync.OnceValue(l.probeImportMeta)
	l.prefixer = sync.OnceValue(func() *style.Prefixer { return style.NewPrefixer(browsersOf(build.InitialOptions.Engines)) })
	l.current.Store(l.newPass())
	build.OnStart(func() (api.OnStartResult, error) {
		l.current.Store(l.newPass())
		return api.OnStartResult{}, nil
	})
	l.registerResolvers()
	build.OnLoad(api.OnLoadOptions{Filter: `\.(?:css|scss|sass|less|styl|stylus|sss|pcss|postcss)$`, Namespace: "file"}, callback.Guard(l.loadFile))
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: assetNamespace}, callback.Guard(l.loadAsset))
	build.OnLoad(api.OnLoadOptions{Filter: callback.Everything, Namespace: runtimeNamespace}, loadURLRuntime)
	if config.Delivery != Extract {
		emitter.Builtins(build, map[string]string{"style-sheet": sheetRuntime, "style-document": documentRuntime})
	}
	return l
}

// Load answers the modules of a block, whose suffix is "?style=N" or starts with "?style=N&".
func (l *Loader) Load(args api.OnLoadArgs, block Block) api.OnLoadResult {
	number, _, _ := strings.Cut(strings.TrimPrefix(args.Suffix, "?style="), "&")
	index, _ := strconv.Atoi(number) // it only tells a component's blocks apart
	p := l.current.Load()
	u := blockUnit(block, index)
	sheet, err := p.compileBlock(u)
	if err != nil {
		return l.failure(sheet, err)
	}
	if block.AsString {
		return p.asString(args, u, sheet)
	}
	if hasParameter(args.Suffix, rulesParameter) || l.config.Delivery != Extract || !block.Module {
		return p.rules(args, u, sheet)
	}
	return p.entry(args, u, sheet, link{Path: args.Path, Suffix: args.Suffix + "&" + rulesParameter})
}

func (l *Loader) loadFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	wantsRules := hasParameter(args.Suffix, rulesParameter)
	wantsText := hasParameter(args.Suffix, "raw") || hasParameter(args.Suffix, "url") // which is for another plugin to give
	if !wantsRules && (len(args.With) > 0 || !l.handles(args.Path) || wantsText) {
		return api.OnLoadResult{}, nil
	}
	p := l.current.Load()
	u, sheet, err := p.compileFile(l.fileUnit(args.Path, args.Suffix), nil)
	switch {
	case err != nil:
		return l.failure(sheet, err), nil
	case u.AsString:
		return p.asString(args, u, sheet), nil
	case !wantsRules && (l.config.Delivery != Extract || sheet.Exports != nil):
		return p.entry(args, u, sheet, l.rulesOf(u)), nil
	}
	untouched := u.Lang == "css" && sheet.CSS.Code == u.Text.Code && len(sheet.WatchFiles)+len(sheet.WatchDirs)+len(sheet.Warnings) == 0
	if untouched && !wantsRules && l.config.Hooks.Read == nil && len(p.adaptReferences(sheet.CSS, u.Path).edits) == 0 {
		return api.OnLoadResult{}, nil // esbuild reads it, and any source map that it names
	}
	return p.rules(args, u, sheet), nil
}

// handles reports whether path is a style sheet for which the host has chosen no loader.
func (l *Loader) handles(path string) bool {
	if !paths.IsStylesheet(path) {
		return false
	}
	loader, key := l.hostLoader(path)
	return key == "" || key == ".css" && loader == api.LoaderCSS
}

// hostLoader returns the host's loader for path, and the extension that selects it or "".
func (l *Loader) hostLoader(path string) (api.Loader, string) {
	name := filepath.Base(path)
	for i := range len(name) { // the longest extension wins, as in esbuild
		if name[i] == '.' {
			if loader, ok := l.build.InitialOptions.Loader[name[i:]]; ok {
				return loader, name[i:]
			}
		}
	}
	return api.LoaderNone, ""
}

func (l *Loader) failure(sheet Sheet, err error) api.OnLoadResult {
	result := l.emitter.Failure(err)
	result.WatchFiles = sheet.WatchFiles
	result.WatchDirs = sheet.WatchDirs
	return result
}

// rules returns the module that holds the CSS of a sheet.
func (p *pass) rules(args api.OnLoadArgs, u unit, sheet Sheet) api.OnLoadResult {
	if p.config.Delivery != Extract {
		return p.script(args, u, sheet)
	}
	a := p.adaptReferences(sheet.CSS, u.Path)
	return p.complete(p.emitter.Result(args, sheet.CSS.Edit(a.edits), api.LoaderCSS), u, sheet, a)
}

// complete adds to the module of a sheet all but its code.
func (l *Loader) complete(result api.OnLoadResult, u unit, sheet Sheet, a adapted) api.OnLoadResult {
	result.ResolveDir = filepath.Dir(u.Path)
	result.PluginData = a.links
	result.WatchFiles = slices.Concat(sheet.WatchFiles, a.missing)
	result.WatchDirs = sheet.WatchDirs
	result.Warnings = messages.From(l.emitter.Root, slices.Concat(sheet.Warnings, a.warnings).Err())
	return result
}

func (l *Loader) isSheet(target link) bool {
	return !target.External && target.Namespace == "file" && l.handles(target.Path)
}

// rulesOf returns the module that holds the CSS of a file.
func (l *Loader) rulesOf(file unit) link {
	if file.Module && !l.namedAsModule(file.Path) {
		return link{Path: file.Path, Suffix: "?" + moduleParameter + "&" + rulesParameter}
	}
	return link{Path: file.Path, Suffix: "?" + rulesParameter}
}

func hasParameter(suffix, name string) bool {
	return slices.Contains(strings.Split(strings.TrimPrefix(suffix, "?"), "&"), name)
}
