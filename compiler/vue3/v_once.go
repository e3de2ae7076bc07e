package vue3

import (
	"cmp"
	"slices"
)

// enterOnce reports whether v-once starts at a node. If so, the caller must leave it.
func (t *transformer) enterOnce(n *node) bool {
	if !n.isOnce || t.inOnce || t.options.Server {
		return false
	}
	if t.slotDepth > 0 && n.usesScope {
		t.warn("Remove it, or move it into a component of its own.", cmp.Or(n.element, n).find(vOnce).nameSpan(),
			"inside a scoped slot, v-once renders once for all uses of the slot, so each shows the first one's content")
	}
	t.inOnce = true
	return true
}

// leaveOnce returns code that runs c in the first render only.
func (t *transformer) leaveOnce(c *code) *code {
	if len(t.loops) > 0 {
		return t.leaveOnceInBlock(c)
	}
	t.inOnce = false
	// With tracking off, the block around it does not see what it creates.
	index, track := t.reserveCache(), t.use(setBlockTracking)
	return t.format("_cache[%] || (%(-1, true), (_cache[%] = %).cacheIndex = %, %(1), _cache[%])", index, track, index, c, index, track, index)
}

// leaveOnceInBlock is leaveOnce for a vnode that another can replace: one in a v-else, or in an item of a loop.
// The block around it must then keep track of it, as it does for v-memo.
func (t *transformer) leaveOnceInBlock(c *code) *code {
	t.inOnce = false
	if slices.ContainsFunc(t.loops, func(l *loop) bool { return l.isOfSlots }) {
		return c // nothing remembers the items of such a loop
	}
	for _, l := range t.loops {
		l.needsCache = true
	}
	if c.kind == codeVNode {
		c.vnode.isBlock = true
	}
	return t.memoized(t.array(), c, t.itemCache(len(t.loops)))
}

// itemCache returns the cache of the item of the loop at a depth. At depth 0 it is the instance's.
func (t *transformer) itemCache(depth int) *code {
	if depth == 0 {
		return t.raw("_cache")
	}
	return t.format("_cacheOfItem%", t.number(int32(depth)))
}
