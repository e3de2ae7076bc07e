package plugin

import "sync"

// A memo works out one value for each key, once. The zero value is ready, and safe for concurrent use.
type memo[K comparable, V any] struct {
	values sync.Map // K → func() V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}
