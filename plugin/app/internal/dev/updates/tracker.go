// Package updates works out how to bring a running page up to date with the files.
//
// Builds are the truth. After each, [Tracker.Adopt] compares it with what the pages have, and
// returns the components to update, or says that the pages must reload. So that an edit need not
// wait for a build, [Tracker.Preview] compiles the one file and returns what it can be sure of.
//
// Updated code takes its imports from the running page, where each of the project's modules
// has registered what it imported.
package updates

import (
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Tracker serves one esbuild context. Begin, Observe and Finish belong to a build, and the other
// methods to one goroutine, which may use them while a build runs.
type Tracker struct {
	Config
	linker

	// compiler holds an extension.Compiler once a build has started. With no hooks, none ever does.
	compiler atomic.Value

	mu         sync.Mutex
	loads      map[string]*module              // of the build in progress, by the module's name
	components map[string]*extension.Component // likewise, by path
	lastGraph  func() *graph                   // of the last build that succeeded

	tsconfigs memo.Map[string, string] // by path
	shown     *Snapshot                // what the pages have; nil until a build has succeeded
}

// An Update is what pages must do. The zero value is nothing.
type Update struct {
	Reload     bool               `json:"reload,omitempty"`
	Sheets     []SheetUpdate      `json:"sheets,omitempty"`
	Modules    []ModuleUpdate     `json:"modules,omitempty"`
	Components []*ComponentUpdate `json:"components,omitempty"`
	Added      []NewImport        `json:"added,omitempty"`
}

// IsEmpty reports whether there is nothing to do.
func (u Update) IsEmpty() bool {
	return !u.Reload && len(u.Sheets)+len(u.Modules)+len(u.Components) == 0
}

// New returns a tracker whose modules register with the global object of that name.
func New(root, global string) *Tracker {
	return &Tracker{linker: linker{root: root, Global: global}, lastGraph: func() *graph { return &graph{} }}
}

// Hooks returns what the plugin needs. Without them, every change reloads the page.
func (t *Tracker) Hooks() *extension.DevServer {
	return &extension.DevServer{Global: t.Global, Started: func(c extension.Compiler) { t.compiler.Store(c) }, Link: t.recordAndLink, Loaded: t.loaded}
}

// A Config is how the build compiles scripts. An update must do the same.
type Config struct {
	Options api.BuildOptions
	// Injected is the code of the module whose exports the build injects.
	Injected string
	// Fill replaces the placeholders among the build's definitions in compiled code.
	Fill func(code []byte)
	// Strict is set if the project's scripts are ES modules even when they import and export nothing.
	Strict bool
	// ScansAll reports whether the stylesheet at a path is made from every module, as that of UnoCSS is.
	ScansAll func(path string) bool
}

// Configure must be called before the first build.
func (t *Tracker) Configure(config Config) {
	t.Config = config
	t.define = config.Options.Define
	injected := t.summarize(extension.Script{Code: source.Text{Code: config.Injected}}).exports
	t.injected = append([]string{"__webpack_public_path__", "__webpack_nonce__"}, injected...) // the chunks' loader supplies these two
}

// Client returns the scripts that update components in a page, or nil if there are none.
func (t *Tracker) Client() fs.FS {
	if compiler := t.currentCompiler(); compiler != nil {
		return compiler.Client()
	}
	return nil
}

func (t *Tracker) currentCompiler() extension.Compiler {
	compiler, _ := t.compiler.Load().(extension.Compiler)
	return compiler
}

// Begin starts the record of a build.
func (t *Tracker) Begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.loads = map[string]*module{}
	t.components = map[string]*extension.Component{}
}

func (t *Tracker) loaded(c *component.Component, classes extension.Classes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.components[c.File.Path] = &extension.Component{Component: c, Modules: map[component.PartKind]extension.Script{}, Classes: classes}
}

func (t *Tracker) recordAndLink(script extension.Script, owner *component.Component) source.Text {
	path := script.Path
	if owner != nil {
		path = owner.File.Path // a template may come from another file
	}
	t.record("file", path, script.Suffix, func(m *module) { m.script = &script })
	return t.link(script, owner)
}

// Observe records the answer of a plugin's OnLoad callback.
func (t *Tracker) Observe(args api.OnLoadArgs, result api.OnLoadResult) {
	t.record(args.Namespace, args.Path, args.Suffix, func(m *module) {
		m.hasAttributes = len(args.With) > 0
		m.watchFiles = append(m.watchFiles, result.WatchFiles...)
		if m.contents == nil && m.script == nil {
			m.contents = result.Contents
			m.loader = result.Loader
		}
	})
}

// record changes what is known of a module in the build in progress.
func (t *Tracker) record(namespace, path, suffix string, change func(*module)) {
	name := namespace + ":" + path + suffix
	if namespace == "file" {
		name = paths.Relative(t.root, path) + suffix
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loads[name] == nil {
		t.loads[name] = &module{path: path, namespace: namespace, suffix: suffix}
	}
	change(t.loads[name])
}

// Finish ends the record of a build that succeeded. page is all that its HTML was made from.
func (t *Tracker) Finish(page, metafile string) *Snapshot {
	t.mu.Lock()
	loads, components := t.loads, t.components
	t.loads = nil
	t.mu.Unlock()
	s := newSnapshot(loads, components, t.ScansAll)
	s.page = xxhash.Sum64String(page)
	s.graph = t.graphOf(metafile, s.modules, t.lastGraph)
	t.lastGraph = s.graph
	go s.graph() // so that neither the first page nor the first edit waits for it
	return s
}

// Adopt makes a build the state of the pages, and returns what gets them there, apart from styles.
func (t *Tracker) Adopt(next *Snapshot) Update {
	// A fault of ours must end in a reload, and not end the host.
	p := t.newPlan(next)
	isHot, _ := callback.Guard(func(shown *Snapshot) (bool, error) {
		return shown != nil && shown.page == next.page && p.compareAll() && p.finish() && p.isComplete(), nil
	})(t.shown)
	t.shown = next
	if compiler := t.currentCompiler(); compiler != nil {
		compiler.Standby()
	}
	if !isHot {
		return Update{Reload: true}
	}
	return p.update
}
