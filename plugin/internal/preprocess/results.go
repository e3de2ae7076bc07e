package preprocess

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// entriesPerFile bounds what is kept in memory, where each edit would otherwise leave an entry behind.
const entriesPerFile = 8

// An entry is a result with the facts that it rests on.
type entry struct {
	key    cache.Key
	Facts  []files.Fact `json:"facts"`
	Shared *cache.Key   `json:"shared,omitempty"` // a link of sharedReads
	Result *tool.Result `json:"result"`
}

// results keeps entries in memory for rebuilds, and on disk for later runs.
type results struct {
	store *cache.Store

	mu     sync.Mutex
	recent map[string][]*entry // by the input's file, newest first
}

// get returns the entry for key if it still holds, and otherwise nil.
func (r *results) get(path string, key cache.Key, private bool, holds func(*entry) bool) *entry {
	r.mu.Lock()
	recent := r.recent[path]
	r.mu.Unlock()
	for _, e := range recent {
		if e.key == key && holds(e) {
			return e
		}
	}
	if private {
		return nil
	}
	e := &entry{key: key}
	if json.Unmarshal(r.store.Get(key), e) != nil || e.Result == nil || !holds(e) {
		return nil
	}
	r.put(path, e, true)
	return e
}

func (r *results) put(path string, e *entry, private bool) {
	r.mu.Lock()
	if r.recent == nil {
		r.recent = map[string][]*entry{}
	}
	older := slices.DeleteFunc(slices.Clone(r.recent[path]), func(old *entry) bool { return old.key == e.key })
	r.recent[path] = append([]*entry{e}, older[:min(len(older), entriesPerFile-1)]...)
	r.mu.Unlock()
	if private || r.store == nil {
		return
	}
	if data, err := json.Marshal(e); err == nil {
		r.store.Put(e.key, data)
	}
}
