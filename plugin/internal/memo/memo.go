// Package memo remembers the results of functions.
package memo

import "sync"

// A Map works out one value for each key, once. The zero value is ready, and safe for concurrent use.
type Map[K comparable, V any] struct {
	values sync.Map // K → func() V
}

// Get returns the value for key, which the first caller's compute gives.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}
