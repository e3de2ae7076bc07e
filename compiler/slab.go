package compiler

// A slab hands out values from shared blocks. Allocation is most of the cost of parsing.
type slab[T any] struct {
	free []T
	next int // the size of the next block
	made int
}

// expect sizes the first block. It is bounded, as the estimate comes from unchecked input.
func (s *slab[T]) expect(n int) { s.next = min(n, largestBlock) }

const largestBlock = 512

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.free = make([]T, max(n, s.next))
		s.made += len(s.free)
		s.next = min(s.made/4+2, largestBlock) // an estimate that falls short seldom does so by much
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) add(value T) *T {
	slot := &s.take(1)[0]
	*slot = value
	return slot
}
