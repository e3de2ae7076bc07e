//go:build integration

package node_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/esvue/esvue/plugin/internal/node"
)

var script = node.Script{Name: "test", Source: `module.exports = {
  echo: params => (console.log('noise'), process.stdin.resume(), params),
  countDown: async (n, go) => n ? 1 + await go.call('down', n - 1) : 0,
  blocking: (n, go) => go.callSync('double', n),
  imports: async () => (await import('node:path')).posix.join('a', 'b' + (globalThis.__dirname ?? '')),
  throws() { throw Object.assign(new Error('no'), { line: 3 }) },
  crash() { console.error('last words'); process.exit(3) },
  pause: ms => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
  hang: () => new Promise(() => {}),
}`}

func start(t *testing.T, timeout time.Duration) *node.Process {
	t.Helper()
	t.Parallel()
	p, err := node.Start(node.Options{Dir: t.TempDir(), Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func TestCallsNestAndOverlap(t *testing.T) {
	p := start(t, 0)
	var call func(function string, n int) (int, error)
	call = func(function string, n int) (result int, err error) {
		err = p.Call(node.Request{Script: script, Function: function, Params: n, Serve: func(name string, params json.RawMessage) (any, error) {
			var n int
			if err := json.Unmarshal(params, &n); err != nil || name == "double" {
				return 2 * n, err
			}
			return call("countDown", n)
		}}, &result)
		return result, err
	}
	var all sync.WaitGroup
	for n := range 20 {
		for function, want := range map[string]int{"countDown": n, "blocking": 2 * n} {
			all.Go(func() {
				if got, err := call(function, n); got != want || err != nil {
					t.Errorf("%s(%d) = %d, %v", function, n, got, err)
				}
			})
		}
	}
	all.Wait()
}

func TestValuesAndErrors(t *testing.T) {
	p := start(t, 0)
	var got string
	for range 2 { // the first line is read in another way than the rest
		large := strings.Repeat("é\n\u2028<", 100_000)
		if err := p.Call(node.Request{Script: script, Function: "echo", Params: large}, &got); err != nil || got != large {
			t.Fatalf("echo gave %d bytes, %v", len(got), err)
		}
	}
	if err := p.Call(node.Request{Script: script, Function: "imports"}, &got); err != nil || got != "a/b" {
		t.Errorf("import() gave %q, %v", got, err)
	}
	thrown, _ := errors.AsType[*node.Error](p.Call(node.Request{Script: script, Function: "throws"}, nil))
	if thrown == nil || thrown.Message != "no" || string(thrown.Fields) != `{"line":3}` {
		t.Errorf("thrown: %+v", thrown)
	}
	err := p.Call(node.Request{Script: script, Function: "crash"}, nil)
	if err == nil || !strings.Contains(err.Error(), "last words") || p.Alive() {
		t.Errorf("a crash gave %v", err)
	}
}

func TestAHungCallIsStopped(t *testing.T) {
	err := start(t, time.Second).Call(node.Request{Script: script, Function: "hang", About: "the plugin"}, nil)
	if err == nil || !strings.Contains(err.Error(), "the plugin did not finish") {
		t.Errorf("got %v", err)
	}
}

func TestAHangIsBlamedOnItsOwnCallInALongQueue(t *testing.T) {
	p := start(t, 3*time.Second)
	var all sync.WaitGroup
	// The first pause lets the others queue up, so that the quick ones' results are held back for a batch.
	for _, ms := range slices.Concat([]int{1000, 0, 0, 0, 1e6}, make([]int, 20)) {
		all.Go(func() {
			err := p.Call(node.Request{Script: script, Function: "pause", Params: ms, About: fmt.Sprint("a pause of ", ms)}, nil)
			if ms == 1e6 && (err == nil || !strings.Contains(err.Error(), "a pause of 1000000 did not finish")) {
				t.Errorf("got %v", err)
			}
		})
		time.Sleep(20 * time.Millisecond)
	}
	all.Wait()
}
