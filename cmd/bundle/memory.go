package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// maxUncollected is where a build starts to collect garbage, however much memory there is.
const maxUncollected = 4 << 30

// machineMemory returns the size of the machine's memory, or of the container's if that is less.
func machineMemory() int64 {
	size := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			size = min(size, limit)
		}
	}
	return int64(size)
}

// pauseCollector turns the garbage collector off, unless the user has tuned it. A build that fills half
// of memory or maxUncollected turns it on again: under so low a limit it would do little but collect.
func pauseCollector(memory int64) {
	if isTuned() {
		return
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(min(memory/2, maxUncollected))
	afterCollection(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(memory / 10 * 8) // the rest is for Sass and Node
	})
}

func isTuned() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(struct{}) { do() }, struct{}{})
}

// serverBudget is the memory that a server keeps to while what it needs fits in that.
const serverBudget = 450 << 20

// serverLimit returns the memory limit of a server whose heap holds so many live bytes.
// A large application gets room in proportion, or it would do little but collect.
func serverLimit(live, memory int64) int64 {
	return min(max(serverBudget, live*3/2, 2*live-serverBudget), memory/10*8)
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
