package preprocess

import (
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// sharedReads is what the plugins of PostCSS and Stylus have read on behalf of all their inputs: their own scripts,
// their configs and their environment. js/reads.js reports it. It only grows while Node runs,
// so it is a chain, and a result rests on the link that was the last when it was made.
type sharedReads struct {
	links sync.Map // cache.Key → *readsLink

	mu     sync.Mutex
	last   *cache.Key // nil while there is no link
	known  map[files.Query]bool
	resets int
}

type readsLink struct {
	Previous *cache.Key   `json:"previous"`
	Facts    []files.Fact `json:"facts"`
}

// A chainCheck is the state of a chain of links in one build.
type chainCheck struct {
	holds bool
	watch []string // the project's files among them
}

// addSharedReads appends a link for what is new among some queries.
func (b *build) addSharedReads(queries []files.Query) {
	s := &b.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	trace := b.snapshot.Trace()
	for _, q := range queries {
		if !s.known[q] {
			s.known[q] = true
			trace.Note(q)
		}
	}
	link := &readsLink{Previous: s.last, Facts: trace.Facts()}
	data, err := json.Marshal(link)
	if err != nil || len(link.Facts) == 0 {
		return
	}
	key := cache.NewKey(string(data))
	s.links.Store(key, link)
	s.last = &key
	b.results.store.Put(key, data)
}

func (s *sharedReads) lastLink() *cache.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

// dropOutdatedReads has Node replaced if its plugins remember something that has changed since.
func (b *build) dropOutdatedReads() {
	s := &b.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil || !b.checkChain(s.last).holds {
		s.last = nil
		s.known = map[files.Query]bool{}
		s.resets++
	}
	b.node.Pin("shared reads", strconv.Itoa(s.resets))
}

// checkChain checks the facts of the link that has a key, and of those before it.
func (b *build) checkChain(key *cache.Key) chainCheck {
	if key == nil {
		return chainCheck{holds: true}
	}
	return b.chains.Get(*key, func() chainCheck {
		link := b.findLink(*key)
		if link == nil {
			return chainCheck{}
		}
		check := b.checkChain(link.Previous)
		check.holds = check.holds && b.snapshot.Holds(link.Facts)
		for _, fact := range link.Facts {
			if b.snapshot.IsWatched(fact) && !paths.InPackage(fact.Name) {
				check.watch = append(slices.Clip(check.watch), fact.Name)
			}
		}
		return check
	})
}

func (b *build) findLink(key cache.Key) *readsLink {
	if found, ok := b.shared.links.Load(key); ok {
		return found.(*readsLink)
	}
	link := &readsLink{}
	if json.Unmarshal(b.results.store.Get(key), link) != nil {
		return nil
	}
	b.shared.links.Store(key, link)
	return link
}
