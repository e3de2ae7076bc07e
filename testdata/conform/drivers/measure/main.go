//go:build unix

// Command measure runs a command and prints its wall time and peak memory as JSON.
// The memory is that of the largest single process, among the command and all that it started.
// On systems other than Linux, that leaves out the children that it did not wait for.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: measure COMMAND [ARG...]")
	}
	if err := adoptOrphans(); err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	elapsed := time.Since(start)

	// A process counts only once it has been waited for.
	time.AfterFunc(10*time.Second, func() { log.Fatal("the command left a process running") })
	for {
		if _, err := syscall.Wait4(-1, nil, 0, nil); errors.Is(err, syscall.ECHILD) {
			break
		}
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		log.Fatal(err)
	}
	peak := float64(usage.Maxrss)
	if runtime.GOOS != "darwin" { // the others count in KiB
		peak *= 1024
	}
	fmt.Printf(`{"ms":%f,"megabytes":%f}`+"\n", elapsed.Seconds()*1e3, peak/1e6)
}
