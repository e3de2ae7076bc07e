package node

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// growAfter is how long a call waits before another process starts. A new process takes about
	// this long to load a tool and warm up, so a short queue is better off without it.
	growAfter = time.Second
	// callsPerProcess keeps Node supplied with work while Go is too busy to hand it the next call at once.
	callsPerProcess = 64
)

// A Pool serves calls that need no particular process. It starts one for the first call, and a
// few more when there is much to do. It is safe for concurrent use.
type Pool struct {
	options Options
	turns   chan *seat // each seat is in it once for each call that it has room for
	unused  chan *seat // for a call that has waited long

	mu      sync.Mutex
	members map[*member]bool // the running processes; false once their code is out of date
	pins    map[string]string
}

// A seat holds one process after another. It is empty until the first starts.
type seat struct{ member *member }

type member struct {
	*Process
	calls sync.WaitGroup
}

// NewPool returns a pool that has started no process yet.
func NewPool(options Options) *Pool {
	// One core is left for Go, and for the threads on which V8 optimizes and collects.
	size := min(max(runtime.GOMAXPROCS(0)-1, 1), 4)
	p := &Pool{
		options: options, turns: make(chan *seat, size*callsPerProcess), unused: make(chan *seat, size),
		members: map[*member]bool{}, pins: map[string]string{},
	}
	p.open(&seat{}, callsPerProcess)
	for range size - 1 {
		p.unused <- &seat{}
	}
	return p
}

func (p *Pool) open(s *seat, turns int) {
	for range turns {
		p.turns <- s
	}
}

// Close stops the processes.
func (p *Pool) Close() {
	p.mu.Lock()
	members := slices.Collect(maps.Keys(p.members))
	p.mu.Unlock()
	for _, m := range members {
		m.Close()
	}
}

// Pin states the version of some code that Node loads only once. If that differs from the version
// last stated, the processes are replaced before their next call.
func (p *Pool) Pin(name, version string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if old, ok := p.pins[name]; ok && old != version {
		for m := range p.members {
			p.members[m] = false
		}
	}
	p.pins[name] = version
}

// Call is [Process.Call] on one of the processes. mayRun is asked once the call has its turn,
// and its error ends the call.
func (p *Pool) Call(r Request, result any, mayRun func() error) error {
	s := p.takeTurn()
	defer func() { p.turns <- s }()
	if err := mayRun(); err != nil {
		return err
	}
	m, err := p.join(s)
	if err != nil {
		return err
	}
	defer m.calls.Done()
	return m.Call(r, result)
}

func (p *Pool) takeTurn() *seat {
	select {
	case s := <-p.turns:
		return s
	case <-time.After(growAfter):
	}
	select {
	case s := <-p.turns:
		return s
	case s := <-p.unused:
		p.open(s, callsPerProcess-1)
		return s
	}
}

// join counts a call on the seat's process, which it first replaces if that is gone or out of date.
func (p *Pool) join(s *seat) (*member, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.members[s.member] || !s.member.Alive() {
		process, err := Start(p.options)
		if err != nil {
			return nil, err
		}
		if s.member != nil {
			go p.retire(s.member)
		}
		s.member = &member{Process: process}
		p.members[s.member] = true
	}
	s.member.calls.Add(1)
	return s.member, nil
}

func (p *Pool) retire(m *member) {
	m.calls.Wait()
	m.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.members, m)
}
