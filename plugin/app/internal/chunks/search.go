package chunks

func setOf[T comparable](nodes []T) map[T]bool {
	set := make(map[T]bool, len(nodes))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}

// A search spreads over a graph one step at a time.
type search[T comparable] struct {
	next     map[T][]T
	seen     map[T]bool
	frontier []T
}

func newSearch[T comparable](next map[T][]T, from ...T) *search[T] {
	return &search[T]{next, setOf(from), from}
}

// step reports false if there is nowhere left to go.
func (s *search[T]) step() bool {
	last := s.frontier
	s.frontier = nil
	for _, node := range last {
		for _, other := range s.next[node] {
			if !s.seen[other] {
				s.seen[other] = true
				s.frontier = append(s.frontier, other)
			}
		}
	}
	return len(s.frontier) > 0
}

func (s *search[T]) all() map[T]bool {
	for len(s.frontier) > 0 {
		s.step()
	}
	return s.seen
}
