package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"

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
