//go:build unix

// Command measure runs a command and prints its wall time and peak memory as JSON.
// The memory is that of the largest single process, among the command and the children it waited for.
package main

import (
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
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	elapsed := time.Since(start)
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // the others count in KiB
		peak *= 1024
	}
	fmt.Printf(`{"ms":%f,"megabytes":%f}`+"\n", elapsed.Seconds()*1e3, peak/1e6)
}
