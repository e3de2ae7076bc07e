package preprocess

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

const (
	diskLimit      = 256 << 20
	entriesPerFile = 8 // in memory, where each edit would otherwise leave one behind
)

// An entry is a result with the facts that it rests on.
type entry struct {
	key    cache.Key
	Facts  []files.Fact `json:"facts"`
	Shared *cache.Key   `json:"shared,omitempty"` // a link of sharedReads
	Result *tool.Result `json:"result"`
}

// results keeps entries in memory for rebuilds, and on disk for later runs.
type results struct {
	store func() *cache.Store // nil if there is no disk cache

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
	if private || r.store() == nil {
		return nil
	}
	e := &entry{key: key}
	if json.Unmarshal(r.store().Get(diskKey(key)), e) != nil || e.Result == nil || !holds(e) {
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
	if private || r.store() == nil {
		return
	}
	if data, err := json.Marshal(e); err == nil {
		r.store().Put(diskKey(e.key), data)
	}
}

func diskKey(key cache.Key) cache.Key { return cache.NewKey(ownVersion(), string(key[:])) }

func (r *Runner) openStore() *cache.Store {
	options := r.config.Options
	if options.NoCache || ownVersion() == "" {
		return nil
	}
	if options.CacheDir != "" {
		return &cache.Store{Dir: r.absolute(options.CacheDir), Limit: diskLimit}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	return &cache.Store{Dir: filepath.Join(dir, "esvue", "preprocess"), Limit: diskLimit}
}

// ownVersion tells this build of esvue from others, which may prepare a tool's input differently.
// It is the module's version, or where that does not pin the code, the executable's size and time.
var ownVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/esvue/esvue" && module.Replace == nil &&
				strings.HasPrefix(module.Version, "v") && !strings.HasSuffix(module.Version, "+dirty") {
				return module.Version
			}
		}
	}
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})
