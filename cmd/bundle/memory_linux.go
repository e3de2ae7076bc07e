package main

import (
	"math"
	"runtime"
	"syscall"
)

// useHugePages asks Linux to back the start of the heap with huge pages, as a build spends much of
// its time faulting in small ones. Go has no setting for it, so this marks a block that is never
// touched and frees it for the build to use.
func useHugePages() {
	var system syscall.Sysinfo_t
	if syscall.Sysinfo(&system) != nil || isLimited(syscall.RLIMIT_AS) || isLimited(syscall.RLIMIT_DATA) {
		return // even an untouched block might be refused, which would end the process
	}
	size := min(1<<30, uint64(system.Totalram)*uint64(system.Unit)/4) //nolint:unconvert // narrower on 32-bit systems
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)    // a kernel without them refuses, which does no harm
	runtime.GC()
}

func isLimited(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) != nil || limit.Cur != math.MaxUint64
}
