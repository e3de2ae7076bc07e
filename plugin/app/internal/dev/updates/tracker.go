// Package updates works out how to bring a running page up to date with the files.
//
// Builds are the truth. After each, [Tracker.Adopt] compares it with what the pages have, and
// returns the components to update, or says that the pages must reload. So that an edit need not
// wait for a build, [Tracker.Preview] compiles the one file and returns what it can be sure of.
//
// Updated code takes its imports from the running page, where each of a component's modules
// has registered what it imported.
package updates

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/envobject"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Tracker serves one esbuild context. Observe and Finish belong to a build, and the other
// methods to one goroutine, which may use them while a build runs.
type Tracker struct {
	root     string
	options  api.BuildOptions
	objects  envobject.Objects
	hooks    extension.Hot
	compiler extension.Compiler
	linker   linker

	mu         sync.Mutex
	loads      map[string]load                 // of the build in progress, by the module's name
	components map[string]*extension.Component // likewise, by path

	shown *Snapshot // what the pages have; nil until a build has succeeded
}

// A load is what the plugins made of a module.
type load struct {
	api.OnLoadArgs
	contents   *string // nil if esbuild reads the file
	loader     api.Loader
	watchFiles []string
}

// A Snapshot is the input of a build.
type Snapshot struct {
	components map[string]*extension.Component // by path
	sheets     map[string]*sheet               // by the module's name
	fixed      map[string]module               // all other modules, by name
	page       uint64

	readers map[string][]string // for a file, the components and style sheets that are made from it
	isFixed map[string]bool     // the files that other modules are made from
}

// A module cannot be replaced in a running page.
type module struct {
	hash     uint64
	isScript bool
}

// New returns a tracker whose components register with the global object of that name.
func New(root, global string) *Tracker {
	t := &Tracker{root: root, linker: linker{root: root, global: global}}
	t.hooks = extension.Hot{Global: global, Link: t.linker.link, Started: func(c extension.Compiler) { t.compiler = c }, Loaded: func(c *extension.Component) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.components[c.File.Path] = c
	}}
	t.Begin()
	return t
}

// Global returns the name of the object through which modules reach the page's client.
func (t *Tracker) Global() string { return t.linker.global }

// Hooks returns what the plugin needs. Without them, every change reloads the page.
func (t *Tracker) Hooks() *extension.Hot { return &t.hooks }

// Configure gives the tracker the build's options, the code of the module that it injects, and the objects that it defines.
func (t *Tracker) Configure(options api.BuildOptions, injected string, objects envobject.Objects) {
	t.options, t.objects = options, objects
	t.linker.define, t.linker.injected = options.Define, exportedNames(injected)
}

// Begin starts the record of a build.
func (t *Tracker) Begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.loads, t.components = map[string]load{}, map[string]*extension.Component{}
}

// Observe records the answer of a plugin's OnLoad callback.
func (t *Tracker) Observe(args api.OnLoadArgs, result api.OnLoadResult) {
	name := args.Namespace + ":" + args.Path + args.Suffix
	if args.Namespace == "file" {
		name = paths.Relative(t.root, args.Path) + args.Suffix
	}
	args.PluginData = nil
	t.mu.Lock()
	defer t.mu.Unlock()
	if earlier := t.loads[name]; earlier.contents == nil {
		t.loads[name] = load{args, result.Contents, result.Loader, append(earlier.watchFiles, result.WatchFiles...)}
	}
}

// Finish ends the record of a build that succeeded. page is all that its HTML was made from.
func (t *Tracker) Finish(page string) *Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &Snapshot{
		components: t.components, sheets: map[string]*sheet{}, fixed: map[string]module{}, page: xxhash.Sum64String(page),
		readers: map[string][]string{}, isFixed: map[string]bool{},
	}
	for name, l := range t.loads {
		isCSS := l.loader == api.LoaderCSS || l.contents == nil && paths.IsStylesheet(l.Path) && len(l.With) == 0
		isPart := s.components[l.Path] != nil && isComponentPart(l.Suffix)
		if isCSS {
			s.sheets[name] = &sheet{input: l.text()}
		}
		isFixed := !isPart && !isCSS
		if isFixed {
			s.fixed[name] = module{xxhash.Sum64String(l.text()), l.isScript()}
		}
		for _, file := range append(l.watchFiles, l.Path) {
			if isFixed {
				s.isFixed[file] = true
			} else {
				s.readers[file] = append(s.readers[file], l.Path)
			}
		}
	}
	t.loads = nil
	return s
}

func isComponentPart(suffix string) bool {
	part, _, _ := strings.Cut(suffix, "=")
	return slices.Contains([]string{"", "?script", "?template", "?style", "?block"}, part)
}

// text returns the module's content without its source map, which depends on whole files.
// It is empty for a package's file: those change along with package.json.
func (l load) text() string {
	if l.contents != nil {
		return emit.WithoutMapping(*l.contents)
	}
	if paths.InPackage(l.Path) {
		return ""
	}
	content, _ := os.ReadFile(l.Path) // if it has gone since, another build follows
	return string(content)
}

func (l load) isScript() bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json", ".vue"}, filepath.Ext(l.Path))
}

// An Update is what pages must do. The zero value is nothing.
type Update struct {
	Reload     bool              `json:"reload,omitempty"`
	Sheets     []SheetUpdate     `json:"sheets,omitempty"`
	Components []ComponentUpdate `json:"components,omitempty"`
}

// IsEmpty reports whether there is nothing to do.
func (u Update) IsEmpty() bool { return !u.Reload && len(u.Sheets)+len(u.Components) == 0 }

// Adopt makes a build the state of the pages, and returns what gets them there, apart from styles.
func (t *Tracker) Adopt(next *Snapshot) Update {
	shown := t.shown
	if t.shown = next; shown == nil || !shown.runsLike(next) {
		return Update{Reload: true}
	}
	var update Update
	for _, path := range slices.Sorted(maps.Keys(next.components)) {
		changed, ok := t.compare(shown.components[path], next.components[path])
		if !ok {
			return Update{Reload: true}
		}
		if changed != nil {
			update.Components = append(update.Components, *changed)
		}
	}
	return update
}

// runsLike reports whether two builds differ in nothing but their components' code and their styles.
func (s *Snapshot) runsLike(next *Snapshot) bool {
	// Any other kind of module comes and goes with a change to the code or the CSS that names it.
	covers := func(a, b *Snapshot) bool {
		for name, m := range a.fixed {
			if other, ok := b.fixed[name]; ok && other != m || !ok && m.isScript {
				return false
			}
		}
		return true
	}
	samePaths := maps.EqualFunc(s.components, next.components, func(_, _ *extension.Component) bool { return true })
	return samePaths && s.page == next.page && covers(s, next) && covers(next, s)
}
