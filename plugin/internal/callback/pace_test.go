package callback

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/evanw/esbuild/pkg/api"
)

func TestWaitingModulesHoldSmallStacks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const modules = 4000
	var entry strings.Builder
	for i := range modules {
		fmt.Fprintf(&entry, "import 'm%d'\n", i)
	}
	var lock sync.Mutex
	var peak uint64
	stacks := []metrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}}
	result := api.Build(api.BuildOptions{
		Bundle: true, Stdin: &api.StdinOptions{Contents: entry.String()},
		Plugins: []api.Plugin{{Name: "test", Setup: func(build api.PluginBuild) {
			Pace(build)
			build.OnResolve(api.OnResolveOptions{Filter: "^m"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: args.Path, Namespace: "test"}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: "^m"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				lock.Lock()
				defer lock.Unlock()
				metrics.Read(stacks)
				peak = max(peak, stacks[0].Value.Uint64())
				return api.OnLoadResult{Contents: new("run(" + args.Path + ")" + strings.Repeat(";a = b", 20))}, nil
			})
		}}},
	})
	if len(result.Errors) > 0 || strings.Count(string(result.OutputFiles[0].Contents), "run(") != modules {
		t.Fatalf("modules are missing: %v", result.Errors)
	}
	if each := peak / modules; each > stackRoom*3/4 {
		t.Errorf("a waiting module holds %d kB of stack", each>>10)
	}
}

// descend uses about a kilobyte of stack for each level.
//
//go:noinline
func descend(levels int) byte {
	var frame [1 << 10]byte
	if levels > 0 {
		frame[levels] = descend(levels - 1)
	}
	return frame[levels]
}

func TestALoadFindsItsStackGrown(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection may shrink a stack
	moved := true
	api.Build(api.BuildOptions{
		Bundle: true, EntryPoints: []string{"pace.go"},
		Plugins: []api.Plugin{{Name: "test", Setup: func(build api.PluginBuild) {
			Pace(build)
			build.OnLoad(api.OnLoadOptions{Filter: Everything}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
				var local byte
				before := uintptr(unsafe.Pointer(&local))
				descend(stackRoom >> 10 * 3 / 4)
				moved = uintptr(unsafe.Pointer(&local)) != before
				return api.OnLoadResult{Contents: new("")}, nil
			})
		}}},
	})
	if moved {
		t.Error("the stack had to move")
	}
}
