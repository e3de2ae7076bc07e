package main

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// serverBudget is the memory that a server keeps to while what it needs fits in that.
const serverBudget = 430 << 20

// serverLimit returns the memory limit of a server whose heap holds so many live bytes.
// A large application gets room in proportion, or it would do little but collect. Until then the limit
// stays put: what a build allocates during a collection counts as live, so more room would ask for yet more.
func serverLimit(live, memory int64) int64 {
	limit := int64(serverBudget)
	if live > serverBudget*7/8 {
		limit = max(live*3/2, 2*live-serverBudget)
	}
	return min(limit, memory/10*8)
}

// budgetCollector tunes the garbage collector for a process that runs all day, unless the user has.
// It returns the function to call after each build, which soon gives unused memory back to the system.
func budgetCollector(memory int64) (built func()) {
	if isTuned() {
		return func() {}
	}
	percent := debug.SetGCPercent(-1) // the first build collects nothing while it is within the budget
	debug.SetMemoryLimit(serverLimit(0, memory))
	var adjust func()
	adjust = func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetMemoryLimit(serverLimit(int64(live[0].Value.Uint64()), memory))
		afterCollection(adjust)
	}
	afterCollection(adjust)
	idle := time.AfterFunc(math.MaxInt64, func() {
		debug.SetGCPercent(percent)
		debug.FreeOSMemory()
	})
	pause := 2 * time.Second // by then the browser has loaded the first page
	return func() {
		idle.Reset(pause)
		pause = 300 * time.Millisecond // esbuild holds on to a result for a little less
	}
}
