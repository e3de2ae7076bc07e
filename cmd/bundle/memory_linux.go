package main

import (
	"runtime"
	"syscall"
)

// useHugePages asks Linux to back the start of the heap with huge pages, as a build spends much of
// its time faulting in small ones. Go has no setting for it, so this marks a block that is never
// touched and frees it for the build to use.
func useHugePages() {
	_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // a kernel without them refuses, which does no harm
	runtime.GC()
}
