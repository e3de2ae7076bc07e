package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// memoryLimit is where a single build starts to collect garbage.
const memoryLimit = 4 << 30

// pauseCollector turns the garbage collector off, unless the user has tuned it. A build that
// reaches memoryLimit turns it on again: under a lasting limit it would do little but collect.
func pauseCollector() (resume func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(memoryLimit)
	restore := func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
	runtime.AddCleanup(new([64]byte), restore, struct{}{}) // runs after the first collection
	return func() {
		restore(struct{}{})
		debug.FreeOSMemory()
	}
}
