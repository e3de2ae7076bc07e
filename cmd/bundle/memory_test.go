package main

import (
	"runtime"
	"runtime/debug"
	"testing"
)

var garbage []byte

func TestGarbageIsCollectedOnlyWhereMemoryIsShort(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(100)
	const megabytes = 100
	for memory, want := range map[int64]bool{megabytes << 20: true, 16 << 30: false} {
		runtime.GC()
		debug.SetGCPercent(100)
		pauseCollector(memory)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range megabytes {
			garbage = make([]byte, 1<<20)
		}
		runtime.KeepAlive(garbage)
		runtime.ReadMemStats(&after)
		if got := after.NumGC > before.NumGC; got != want {
			t.Errorf("in %d MB, collected = %v", memory>>20, got)
		}
	}
}

func TestMachineMemoryIsKnown(t *testing.T) {
	if size := machineMemory(); size < 64<<20 || size > 1<<50 {
		t.Errorf("got %d bytes", size)
	}
}
