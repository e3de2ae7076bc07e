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
	Server                  // in the context of vue-server-renderer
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
	scoped        sync.Map // unit name → scopedText, kept between builds
	printer       printer
	hasImportMeta func() bool
}

// The parameters that we add to the suffix of a module.
const (
	rulesParameter  = "rules"  // the CSS of a sheet, without its entry
	moduleParameter = "module" // a CSS module whatever its name, as in Vue CLI
)

var (
	//go:embed runtime/sheet.js
	sheetRuntime string
	//go:embed runtime/document.js
	documentRuntime string
	//go:embed runtime/server.js
	serverRuntime string
)

// New registers the callbacks for imported style sheets and for references in CSS.
func New(build api.PluginBuild, emitter *emit.Emitter, config Config) *Loader {
	l := &Loader{config: config, build: build, emitter: emitter, printer: printer{build: build.InitialOptions}}
	l.hasImportMeta = sync.OnceValue(l.probeImportMeta)
	l.current.Store(l.newPass())
	build.OnStart(func() (api.OnStartResult, error) {
		l.current.Store(l.newPass())
		return api.OnStartResult{}, nil
	})
	l.registerResolvers()
	build.OnLoad(api.OnLoadOptions{Filter: `\.(?:css|scss|sass|less|styl|stylus|pcss|postcss)$`, Namespace: "file"}, callback.Guard(l.loadFile))
	if config.Delivery != Extract {
		emitter.Builtins(build, map[string]string{"style-sheet": sheetRuntime, "style-document": documentRuntime, "style-server": serverRuntime})
	}
	return l
}

// Load answers the modules of a block, whose suffix is "?style=N" or starts with "?style=N&".
func (l *Loader) Load(args api.OnLoadArgs, block Block) api.OnLoadResult {
	number, _, _ := strings.Cut(strings.TrimPrefix(args.Suffix, "?style="), "&")
	index, _ := strconv.Atoi(number) // it only tells a component's blocks apart
	p := l.current.Load()
	u := blockUnit(block, index)
	sheet, err := p.compile(u, nil)
	if err != nil {
		return l.failure(sheet, err)
	}
	if hasParameter(args.Suffix, rulesParameter) || l.config.Delivery != Extract || !block.Module {
		return p.rules(args, u, sheet)
	}
	return p.entry(args, u, sheet, link{Path: args.Path, Suffix: args.Suffix + "&" + rulesParameter})
}

func (l *Loader) loadFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	wantsRules := hasParameter(args.Suffix, rulesParameter)
	if !wantsRules && (len(args.With) > 0 || !l.handles(args.Path) || asksForText(args.Suffix)) {
		return api.OnLoadResult{}, nil
	}
	p := l.current.Load()
	u, sheet, err := p.compileFile(args.Path, hasParameter(args.Suffix, moduleParameter), nil)
	switch {
	case err != nil:
		return l.failure(sheet, err), nil
	case wantsRules:
		return p.rules(args, u, sheet), nil
	case l.config.Delivery != Extract || sheet.Exports != nil:
		return p.entry(args, u, sheet, rulesOf(args.Path, u.Module)), nil
	}
	if filepath.Ext(args.Path) == ".css" && sheet.CSS.Code == u.Text.Code && len(sheet.WatchFiles)+len(sheet.WatchDirs)+len(sheet.Warnings) == 0 {
		if edits, _ := p.adaptReferences(sheet.CSS, u.Path); len(edits) == 0 {
			return api.OnLoadResult{}, nil // esbuild reads it, and any source map that it names
		}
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
	result.WatchFiles, result.WatchDirs = sheet.WatchFiles, sheet.WatchDirs
	return result
}

// rules returns the module that holds the CSS of a sheet.
func (p *pass) rules(args api.OnLoadArgs, u unit, sheet Sheet) api.OnLoadResult {
	var result api.OnLoadResult
	if p.config.Delivery == Extract {
		edits, links := p.adaptReferences(sheet.CSS, u.Path)
		result = p.emitter.Result(args, sheet.CSS.Edit(edits), api.LoaderCSS)
		result.PluginData = links
	} else {
		result = p.script(args, u, sheet)
	}
	result.ResolveDir = filepath.Dir(u.Path)
	result.WatchFiles, result.WatchDirs = slices.Concat(result.WatchFiles, sheet.WatchFiles), sheet.WatchDirs
	result.Warnings = append(result.Warnings, messages.From(p.emitter.Root, sheet.Warnings.Err())...)
	return result
}

// adaptReferences respells the references that esbuild would get wrong: a string in image-set(),
// which it ignores, and an @import of a sheet that loads as JavaScript.
func (p *pass) adaptReferences(css source.Text, path string) (edits []source.Edit, links linkList) {
	if !strings.Contains(css.Code, "@import") && !strings.Contains(css.Code, "image-set(") {
		return nil, nil
	}
	for _, r := range style.References(css) {
		switch first := css.Code[r.Start]; {
		case r.IsRemote():
		case r.Import:
			if target, ok := p.resolve(r.URL, path, api.ResolveCSSImportRule); ok && p.isSheet(target) {
				// A fault in the imported sheet is reported when it loads.
				if u, sheet, _ := p.compileFile(target.Path, hasParameter(target.Suffix, moduleParameter), nil); sheet.Exports != nil {
					edits = append(edits, r.Replace(links.add(rulesOf(target.Path, u.Module))))
				}
			}
		case first == '"' || first == '\'':
			edits = append(edits, r.Replace(r.URL))
		}
	}
	return edits, links
}

func (l *Loader) isSheet(target link) bool {
	return !target.External && target.Namespace == "file" && l.handles(target.Path)
}

// rulesOf returns the module that holds the CSS of a file.
func rulesOf(path string, module bool) link {
	if module && !namedAsModule(path) {
		return link{Path: path, Suffix: "?" + moduleParameter + "&" + rulesParameter}
	}
	return link{Path: path, Suffix: "?" + rulesParameter}
}

// namedAsModule reports whether a file is named like "a.module.css", the pattern of css-loader.
func namedAsModule(path string) bool {
	stem := filepath.Ext(strings.TrimSuffix(path, filepath.Ext(path)))
	return stem == ".module" || stem == ".modules"
}

func hasParameter(suffix, name string) bool {
	for parameter := range strings.SplitSeq(strings.TrimPrefix(suffix, "?"), "&") {
		if parameter == name {
			return true
		}
	}
	return false
}

// asksForText reports whether an import wants the file itself, which is for another plugin to give.
func asksForText(suffix string) bool {
	return hasParameter(suffix, "raw") || hasParameter(suffix, "url")
}
