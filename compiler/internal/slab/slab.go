// Package slab allocates the nodes of a tree in blocks. Allocating and collecting
// them one by one would take as long as all the rest of compiling.
package slab

// A Slab hands out values from blocks of growing size. The zero value is ready to use.
type Slab[T any] struct {
	block []T
	used  int
}

const largestBlock = 4096

func (s *Slab[T]) reserve(n int) {
	if s.used+n > len(s.block) {
		s.block = make([]T, max(n, min(2*len(s.block)+8, largestBlock)))
		s.used = 0
	}
	s.used += n
}

// Take returns n values.
func (s *Slab[T]) Take(n int) []T {
	s.reserve(n)
	return s.block[s.used-n : s.used : s.used]
}

// One returns one value.
func (s *Slab[T]) One() *T {
	s.reserve(1)
	return &s.block[s.used-1]
}

// Clone returns a copy of a list.
func (s *Slab[T]) Clone(list []T) []T {
	clone := s.Take(len(list))
	copy(clone, list)
	return clone
}

// Grow returns the list with room for one more value.
func (s *Slab[T]) Grow(list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(s.Take(2*len(list) + 2)[:0], list...)
}

// Reset zeroes the last block, and hands its values out again. Nothing may refer to them any more.
func (s *Slab[T]) Reset() {
	clear(s.block[:s.used])
	s.used = 0
}
