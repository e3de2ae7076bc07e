package compiler

import (
	"slices"
	"sync"

	"github.com/esvue/esvue/internal/js"
)

// An arena holds the nodes of one tree. Allocating and collecting them one by one
// would take as long as all the rest of compiling.
type arena struct {
	parser parser // for its scratch space

	elements       slab[Element]
	attrs          slab[Attribute]
	expressions    slab[Expression]
	fragments      slab[js.Fragment]
	bindings       slab[Binding]
	listeners      slab[Listener]
	directives     slab[Directive]
	branches       slab[Branch]
	children       slab[Node]
	texts          slab[Text]
	interpolations slab[Interpolation]
	parts          slab[*Expression]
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
	a.elements.clear()
	a.expressions.clear()
	// The values of the other slabs are always assigned whole.
	a.attrs.used, a.fragments.used, a.bindings.used, a.listeners.used, a.directives.used = 0, 0, 0, 0, 0
	a.branches.used, a.children.used, a.texts.used, a.interpolations.used, a.parts.used = 0, 0, 0, 0, 0
	arenas.Put(a)
}

// A slab hands out values from blocks of growing size.
type slab[T any] struct {
	block []T
	used  int
}

const largestBlock = 512

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.block) {
		s.block, s.used = make([]T, max(n, min(2*len(s.block)+4, largestBlock))), 0
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

// grow returns the list with room for one more value.
func (s *slab[T]) grow(list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(s.take(2*len(list) + 2)[:0], list...)
}

func (s *slab[T]) clear() {
	clear(s.block[:s.used])
	s.used = 0
}
