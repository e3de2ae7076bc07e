// Package node runs the project's JavaScript tools in long-lived Node processes.
//
// A process takes one task at a time. While it works it calls back for each file that the tool
// wants, so imports are resolved and recorded in Go. The scripts in js/ are the other side.
package node

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// growAfter is how long a task waits before another process starts. A new process takes about
// this long to load a tool and warm up, so a short queue is better off without it.
const growAfter = time.Second

// A Pool is one process, or a few when there is much to do. It is safe for concurrent use.
type Pool struct {
	dir     string
	env     []string
	timeout time.Duration
	fuse    tool.Fuse
	idle    chan *worker  // nil is leave to start one
	spare   chan struct{} // leave to start one, for a task that has waited

	mu      sync.Mutex
	current map[*worker]bool // the live processes; false once their code is out of date
	pins    map[string]string
}

// NewPool returns a pool whose processes run in dir with env added to ours, and get timeout for a task.
func NewPool(dir string, env []string, timeout time.Duration) *Pool {
	size := min(runtime.GOMAXPROCS(0), 4)
	p := &Pool{
		dir: dir, env: env, timeout: timeout,
		idle: make(chan *worker, size), spare: make(chan struct{}, size),
		current: map[*worker]bool{}, pins: map[string]string{},
	}
	p.idle <- nil
	for range size - 1 {
		p.spare <- struct{}{}
	}
	return p
}

// Begin starts a build, in which a process that failed is tried again.
func (p *Pool) Begin() { p.fuse.Reset() }

// Close stops the processes.
func (p *Pool) Close() {
	p.mu.Lock()
	workers := slices.Collect(maps.Keys(p.current))
	p.mu.Unlock()
	for _, w := range workers {
		p.stop(w)
	}
}

// Pin states the version of some code that Node loads only once. If that differs from the version
// last stated, the processes are replaced before their next task.
func (p *Pool) Pin(name, version string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if old, ok := p.pins[name]; ok && old != version {
		for w := range p.current {
			p.current[w] = false
		}
	}
	p.pins[name] = version
}

// A Task is one run of a tool.
type Task struct {
	Script    string `json:"script"`  // the name of a file in js/
	Package   string `json:"package"` // the tool's folder
	Code      string `json:"code"`
	Path      string `json:"path"`
	SourceMap bool   `json:"sourceMap"`
	Options   any    `json:"options"`

	Serve func(Call) ([]File, error) `json:"-"`
}

// A Call asks for the files that an import names.
type Call struct {
	Rule string   `json:"rule"`
	Name string   `json:"name"`
	From []string `json:"from"` // the folders to search first, or for Sass the importing file's URL
}

// A File answers a Call.
type File struct {
	Path   string `json:"path"`
	Code   string `json:"code"`
	Syntax string `json:"syntax,omitempty"`
}

// Run runs a task. A fault in the input is in the result, not an error.
func (p *Pool) Run(task Task) (*tool.Result, error) {
	w := p.acquire()
	defer func() { p.idle <- w }()
	if err := p.fuse.Err(); err != nil {
		return nil, err
	}
	w, err := p.refresh(w)
	if err != nil {
		return nil, p.fuse.Blow(err)
	}
	timer := time.AfterFunc(p.timeout, w.kill)
	result, err := w.run(task)
	if inTime := timer.Stop(); err == nil && inTime {
		return result, nil
	} else if p.stop(w); !inTime {
		return nil, p.fuse.Blow(tool.Hung(task.Script, p.timeout))
	}
	return nil, p.fuse.Blow(errors.Join(fmt.Errorf("node stopped while running %s (%s)", task.Script, w.cmd.ProcessState), w.lastWords()))
}

func (p *Pool) acquire() *worker {
	select {
	case w := <-p.idle:
		return w
	case <-time.After(growAfter):
	}
	select {
	case w := <-p.idle:
		return w
	case <-p.spare:
		return nil
	}
}

// refresh returns w if it is alive and up to date, and otherwise a new process.
func (p *Pool) refresh(w *worker) (*worker, error) {
	p.mu.Lock()
	current := p.current[w]
	p.mu.Unlock()
	if current && w.alive() {
		return w, nil
	}
	if w != nil {
		p.stop(w)
	}
	w, err := startWorker(p.dir, p.env)
	if err == nil {
		p.mu.Lock()
		p.current[w] = true
		p.mu.Unlock()
	}
	return w, err
}

func (p *Pool) stop(w *worker) {
	w.stop()
	p.mu.Lock()
	delete(p.current, w)
	p.mu.Unlock()
}
