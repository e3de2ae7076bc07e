package compiler

import (
	"slices"
	"sync"

	"github.com/esvue/esvue/compiler/internal/slab"
	"github.com/esvue/esvue/internal/js"
)

// An arena holds the nodes of one tree.
type arena struct {
	parser parser // for its scratch space

	elements       slab.Slab[Element]
	attrs          slab.Slab[Attribute]
	expressions    slab.Slab[Expression]
	fragments      slab.Slab[js.Fragment]
	bindings       slab.Slab[Binding]
	listeners      slab.Slab[Listener]
	directives     slab.Slab[Directive]
	branches       slab.Slab[Branch]
	children       slab.Slab[Node]
	texts          slab.Slab[Text]
	interpolations slab.Slab[Interpolation]
	parts          slab.Slab[*Expression]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// newArena returns an arena, and whether it may be recycled: not if a hook might keep one of its
// nodes, nor for a huge template, whose tree it would keep alive.
func newArena(template string, options *Options) (a *arena, recycles bool) {
	if len(template) > 256<<10 || len(options.Directives) > 0 || slices.ContainsFunc(options.Hooks, func(h Hook) bool { return !h.Pure }) {
		return new(arena), false
	}
	return arenas.Get().(*arena), true
}

// recycle gives up the arena for another tree. Nothing may refer to its nodes any more.
func (a *arena) recycle() {
	a.elements.Reset()
	a.attrs.Reset()
	a.expressions.Reset()
	a.fragments.Reset()
	a.bindings.Reset()
	a.listeners.Reset()
	a.directives.Reset()
	a.branches.Reset()
	a.children.Reset()
	a.texts.Reset()
	a.interpolations.Reset()
	a.parts.Reset()
	arenas.Put(a)
}
