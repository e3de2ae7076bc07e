package callback

import (
	"runtime"

	"github.com/evanw/esbuild/pkg/api"
)

// turnsPerCore keeps a build moving in a busy program, where each yield can wait out other goroutines' time slices.
const turnsPerCore = 16

// Pace makes modules take turns to load, and readies the stack of each for esbuild's parser.
// It must come before the load callbacks that it is to serve.
//
// esbuild starts a goroutine for every import at once, and the one that collects their results
// queues behind them all. Thousands of parsed modules would wait for it, each with a large stack.
// Here they wait beforehand, while their stacks are small, and that one gets its turn.
func Pace(build api.PluginBuild) {
	turns := make(chan struct{}, turnsPerCore*runtime.GOMAXPROCS(0))
	build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		turns <- struct{}{}
		runtime.Gosched()
		<-turns
		reserveStack(0)
		return api.OnLoadResult{}, nil
	})
}

// stackRoom is enough for esbuild to parse a typical module.
const stackRoom = 100 << 10

// reserveStack grows the goroutine's stack now, while it holds few frames. esbuild goes on to parse
// on the goroutine that called us, and would otherwise move a deep stack several times over.
// That saves about 5% of a build's CPU time. The frame is reserved but never touched.
//
//go:noinline
func reserveStack(index int) byte {
	if index > 0 {
		var room [stackRoom]byte
		room[index] = 1
		return room[index-1]
	}
	return 0
}
