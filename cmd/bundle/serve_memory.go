package main

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// serverBudget is the memory that a server keeps to while what it needs fits in that.
	serverBudget = 430 << 20
	// mostAtRest is the most that it can then hold between builds, as a build needs as much again.
	mostAtRest = 200 << 20
)

// serverLimit returns the memory limit of a server whose heap holds so many live bytes now, and did between builds.
// A large application gets room in proportion, or it would do little but collect. For any other the limit
// stays put: what a build allocates during a collection counts as live, so more room would ask for yet more.
func serverLimit(live, atRest, memory int64) int64 {
	limit := int64(serverBudget)
	if live > serverBudget*7/8 {
		limit = max(live*3/2, 2*live-serverBudget)
	}
	if atRest > mostAtRest {
		limit = max(limit, 3*atRest)
	}
	return min(limit, memory/10*8)
}

// budgetCollector tunes the garbage collector for a process that runs all day, unless the user has.
// It returns the function to call after each build, which soon gives unused memory back to the system.
func budgetCollector(memory int64) (built func()) {
	if isTuned() {
		return func() {}
	}
	const live, allocated = "/gc/heap/live:bytes", "/gc/heap/allocs:bytes"
	var atRest, allocatedBefore atomic.Int64
	var adjust func()
	adjust = func() {
		debug.SetMemoryLimit(serverLimit(readMetric(live), atRest.Load(), memory))
		afterCollection(adjust)
	}
	adjust()
	debug.SetGCPercent(-1) // the limit alone says when to collect

	var idle *time.Timer
	built = func() {
		allocatedBefore.Store(readMetric(allocated))
		idle.Reset(time.Second) // by then the browser has loaded the page
	}
	idle = time.AfterFunc(math.MaxInt64, func() {
		if readMetric(allocated)-allocatedBefore.Load() > 8<<20 {
			built() // the next build has started
			return
		}
		debug.FreeOSMemory()
		atRest.Store(readMetric(live))
		debug.SetMemoryLimit(serverLimit(0, atRest.Load(), memory))
		debug.SetGCPercent(200) // so that a small application does not fill the budget
	})
	return built
}

func readMetric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
