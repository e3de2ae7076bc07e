package chunks

import (
	"cmp"
	"fmt"
	"math/big"
	"path"
	"slices"
	"strings"
)

// A root is something that loads as a whole: an entry, a lazy module, or the lazy modules that
// have one webpackChunkName.
type root struct {
	name    string
	isEntry bool
	targets []*module
	preload bool
	// reachedBy has a bit for each entry that may come to load it.
	reachedBy big.Int

	chunks []*chunk
	styles []*group
}

// A chunk holds the modules that the same roots need.
type chunk struct {
	roots   []*root
	modules []*module
	scopes  []*scope
	file    *file // nil if it is in the file of its entry's loader
}

// A plan says which modules go into which files.
type plan struct {
	entries, lazies []*root
	chunks          []*chunk
	groups          []*group
	lazyRoots       map[*module]*root
	visits          int
}

func (p *program) makePlan() (*plan, error) {
	pl := &plan{lazyRoots: map[*module]*root{}}
	edges := slices.DeleteFunc(slices.Clone(p.meta.inputs[rootFile].Imports), func(e edge) bool { return e.Kind != dynamicImport })
	for _, in := range p.inputs {
		entry := &root{name: in.Name, isEntry: true}
		for _, request := range in.Requests {
			at := slices.IndexFunc(edges, func(e edge) bool { return cmp.Or(e.Original, e.Path) == request })
			if at < 0 || p.byName[edges[at].Path] == nil {
				return nil, fmt.Errorf("the entry %s is not in the bundle; is it listed as external?", request)
			}
			entry.targets = append(entry.targets, p.byName[edges[at].Path])
		}
		entry.reachedBy.SetBit(&entry.reachedBy, len(pl.entries), 1)
		pl.entries = append(pl.entries, entry)
	}
	pl.findLazies(p.modules)
	pl.divide(p.modules, p.options.Splitting)
	return pl, nil
}

// walk calls enter once for each module that some lead to, and goes on from those for which it returns true.
func (pl *plan) walk(from []*module, followLazy bool, enter func(*module) bool) {
	pl.visits++
	for stack := slices.Clone(from); len(stack) > 0; {
		m := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if m.visit == pl.visits {
			continue
		}
		m.visit = pl.visits
		if !enter(m) {
			continue
		}
		stack = append(stack, m.needs...)
		for i := 0; followLazy && i < len(m.lazy); i++ {
			stack = append(stack, m.lazy[i].target)
		}
	}
}

// findLazies makes the lazy roots, in an order that depends only on the names of the modules.
func (pl *plan) findLazies(modules []*module) {
	reachedBy, said := map[*module]*big.Int{}, map[*module]magic{}
	for i, entry := range pl.entries {
		pl.walk(entry.targets, true, func(m *module) bool {
			for _, l := range m.lazy {
				reachedBy[l.target] = new(big.Int).SetBit(cmp.Or(reachedBy[l.target], new(big.Int)), i, 1)
			}
			return true
		})
	}
	for _, m := range modules {
		for _, l := range m.lazy {
			said[l.target] = cmp.Or(said[l.target], l.magic)
		}
	}
	named := map[string]*root{}
	for _, m := range modules {
		if reachedBy[m] == nil {
			continue
		}
		lazy := named[said[m].chunkName]
		if lazy == nil {
			lazy = &root{name: cmp.Or(said[m].chunkName, BaseName(m.name))}
			pl.lazies = append(pl.lazies, lazy)
		}
		if said[m].chunkName != "" {
			named[lazy.name] = lazy
		}
		lazy.targets = append(lazy.targets, m)
		lazy.preload = lazy.preload || said[m].preload
		lazy.reachedBy.Or(&lazy.reachedBy, reachedBy[m])
		pl.lazyRoots[m] = lazy
	}
}

// FileOf returns the path in a module's name, without its namespace and query.
func FileOf(module string) string {
	name, _, _ := strings.Cut(module, "?")
	return name[strings.LastIndexByte(name, ':')+1:]
}

// BaseName returns the name of a module's file, without its folders, extension and query.
func BaseName(module string) string {
	name := path.Base(FileOf(module))
	return strings.TrimSuffix(name, path.Ext(name))
}

// covers reports whether every entry in part is also in all.
func covers(all, part *big.Int) bool {
	whole := all.Bits()
	for i, word := range part.Bits() {
		if i >= len(whole) || word&^whole[i] != 0 {
			return false
		}
	}
	return true
}

// A class is the modules of an earlier class that one more root needs.
type class struct {
	from int
	root *root
}

// divide makes the chunks. Each root in turn splits every class of modules into those that it needs
// and the rest. A lazy root does not need what all the entries that reach it have loaded, so the
// time is that of walking each root's own modules.
func (pl *plan) divide(modules []*module, splitting bool) {
	classes := []class{{}}
	for i, r := range slices.Concat(pl.entries, pl.lazies) {
		split := map[int]int{}
		pl.walk(r.targets, !splitting, func(m *module) bool {
			if r.isEntry {
				m.inEntries.SetBit(&m.inEntries, i, 1)
			} else if covers(&m.inEntries, &r.reachedBy) {
				return false
			}
			if _, ok := split[m.class]; !ok {
				split[m.class] = len(classes)
				classes = append(classes, class{m.class, r})
			}
			m.class = split[m.class]
			return true
		})
	}
	byClass := map[int]*chunk{}
	for _, m := range modules {
		if m.class == 0 {
			continue // nothing runs it
		}
		if byClass[m.class] == nil {
			c := new(chunk)
			for at := m.class; at != 0; at = classes[at].from {
				c.roots = append(c.roots, classes[at].root)
			}
			byClass[m.class] = c
			pl.chunks = append(pl.chunks, c)
		}
		byClass[m.class].modules = append(byClass[m.class].modules, m)
	}
	// Each root lists the chunks that it shares before its own.
	for _, isOwn := range []bool{false, true} {
		for _, c := range pl.chunks {
			for _, r := range c.roots {
				if isOwn == (len(c.roots) == 1) {
					r.chunks = append(r.chunks, c)
				}
			}
		}
	}
}

// name returns what to call a chunk's file: after its one root, or the lazy module that it holds.
func (c *chunk) name(lazyRoots map[*module]*root) string {
	if len(c.roots) == 1 {
		return c.roots[0].name
	}
	for _, m := range c.modules {
		if lazy := lazyRoots[m]; lazy != nil {
			return lazy.name
		}
	}
	return "chunk"
}
