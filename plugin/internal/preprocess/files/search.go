package files

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A search finds the files for one import. Each of its steps reports whether the search is over.
type search struct {
	*Snapshot
	rule Rule
	answer
}

func (s *Snapshot) search(q Query) *answer {
	f := search{Snapshot: s, rule: q.Rule}
	f.run(filepath.ToSlash(q.Name), strings.Split(q.Dirs, "\x00"))
	f.digest = strings.Join(f.paths, "\x00")
	if f.err != nil {
		f.digest = f.err.Error()
	}
	return &f.answer
}

// run follows webpack's loaders: the language's own look-up, then aliases and packages,
// to which a leading ~ goes directly.
func (f *search) run(name string, dirs []string) bool {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		return f.in("", name) || f.rule != Path && f.in(f.project.Root, name)
	}
	module, explicit := strings.CutPrefix(name, "~")
	if !explicit {
		module, explicit = strings.CutPrefix(name, "pkg:")
	}
	if !explicit {
		for _, dir := range slices.Concat(dirs, f.project.LoadPaths) {
			if f.in(dir, name) {
				return true
			}
		}
	}
	if strings.HasPrefix(name, "~/") { // Nuxt's alias, not a mark
		module = name
	}
	if strings.HasPrefix(module, ".") {
		return f.in(dirs[0], module) || f.in(f.project.Root, module)
	}
	return f.inModule(module, dirs[0]) || !explicit && f.in(f.project.Root, name) || f.byBundler(module, dirs[0])
}

func (f *search) inModule(name, from string) bool {
	if target, ok := f.project.Aliases.Apply(name); ok {
		if filepath.IsAbs(target) {
			return f.in("", filepath.ToSlash(target))
		}
		name, from = target, f.project.Root
	}
	packageName, rest := paths.SplitPackage(name)
	p := f.Package(packageName, from, f.project.Root)
	if p == nil {
		return false
	}
	for _, entry := range f.rule.entriesOf(p, rest) {
		// The target of a pattern may lack the extension that the language adds.
		if (f.rule.reads(entry) || rest != "" && path.Ext(entry) == "") && f.in(p.Dir, entry) {
			return true
		}
	}
	return f.in(p.Dir, rest)
}

// byBundler asks the bundler, which also knows tsconfig paths, export maps and other plugins.
func (f *search) byBundler(name, from string) bool {
	if f.project.Resolve == nil {
		return false
	}
	rule := f.rule
	if rule == SassImport { // each question is slow, and import-only files are rare
		rule = SassUse
	}
	names := slices.Concat(rule.candidates(name)...)
	for i, candidate := range append(names, name) {
		if found, ok := f.project.Resolve(candidate, from); ok && f.IsFile(found) && (i < len(names) || rule.reads(found)) {
			f.paths = []string{found}
			f.watch(filepath.Dir(found))
			return true
		}
	}
	return false
}

func (f *search) in(dir, name string) bool {
	if f.rule == Stylus && strings.ContainsAny(name, "*?") {
		return f.glob(dir, name)
	}
	// A name such as ".." has no base to put "_" before until it is joined.
	for _, group := range f.rule.candidates(filepath.ToSlash(filepath.Join(dir, name))) {
		for _, name := range group {
			file := filepath.Clean(name)
			if f.watch(filepath.Dir(file)) && f.IsFile(file) {
				f.paths = append(f.paths, file)
			}
		}
		if len(f.paths) > 1 {
			f.err = fmt.Errorf("the import is ambiguous: it could be %s", strings.Join(f.paths, " or "))
			f.paths = nil
		}
		if f.paths != nil || f.err != nil {
			return true
		}
	}
	return false
}

// watch notes dir, or the folder in which it would appear, and reports whether dir exists.
func (f *search) watch(dir string) bool {
	for at := range paths.Ancestors(dir) {
		if f.kindOf(at) == folder {
			if !slices.Contains(f.dirs, at) {
				f.dirs = append(f.dirs, at)
			}
			return at == dir
		}
	}
	return false
}

func (f *search) glob(dir, name string) bool {
	// The folders before the first wildcard may hold brackets, which mean nothing there.
	fixed := strings.LastIndexByte(name[:strings.IndexAny(name, "*?")], '/') + 1
	base, pattern := filepath.Join(dir, name[:fixed]), name[fixed:]
	if !f.watch(base) {
		return false
	}
	// A bad pattern, like a folder that cannot be read, has no match.
	matches, _ := doublestar.Glob(watchedFS{os.DirFS(base), base, f}, pattern, doublestar.WithFilesOnly(), doublestar.WithNoHidden())
	for _, match := range matches {
		f.paths = append(f.paths, filepath.Join(base, match))
	}
	slices.Sort(f.paths)
	return f.paths != nil
}

// A watchedFS has a search watch each folder that is listed.
type watchedFS struct {
	fs.FS
	base   string
	search *search
}

func (w watchedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	w.search.watch(filepath.Join(w.base, name))
	return fs.ReadDir(w.FS, name)
}
