package node

import (
	"bufio"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

//go:embed worker.js
var workerProgram string

// marker starts each line of the protocol on stdout, where a tool's own child may write too.
const marker = "\x1eesvue"

// A Process is one running Node. It is safe for concurrent use.
type Process struct {
	cmd     *exec.Cmd
	timeout time.Duration
	stdout  *os.File
	stderr  tail
	exited  chan struct{}

	writing sync.Mutex
	stdin   *json.Encoder
	scripts map[string]bool // those that have been sent

	mu       sync.Mutex
	lastID   int
	pending  map[int]*call
	watchdog *time.Timer // runs while a call is pending
	failure  error       // why the process is gone
}

// A call is a request that is under way.
type call struct {
	Request
	done chan response
}

// Start starts Node, and returns without waiting for it to be ready.
func Start(options Options) (*Process, error) {
	// The program comes through the environment, which keeps it out of process listings, and out of
	// the hands of the .cmd shims that version managers use on Windows.
	cmd := exec.Command("node", "-e", "(function(require){eval(process.env.ESVUE_WORKER)})(require)")
	cmd.Dir = options.Dir
	cmd.Env = slices.Concat(cmd.Environ(), options.Env, []string{"ESVUE_WORKER=" + workerProgram})
	cmd.WaitDelay = time.Second // a tool's child may hold stderr open

	// Unlike StdoutPipe's, this pipe can still be read after the process has exited.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	p := &Process{
		cmd: cmd, timeout: cmp.Or(options.Timeout, time.Minute), stdout: stdout,
		exited: make(chan struct{}), scripts: map[string]bool{}, pending: map[int]*call{},
	}
	cmd.Stdout = childEnd
	cmd.Stderr = &p.stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("cannot start Node.js, which this file needs: %w", err)
	}
	p.stdin = json.NewEncoder(stdin)
	p.watchdog = time.AfterFunc(p.timeout, p.giveUp)
	go p.read()
	go p.wait()
	return p, nil
}

// Call runs a function and decodes what it returns into result, which may be nil.
func (p *Process) Call(r Request, result any) error {
	params, err := json.Marshal(r.Params)
	if err != nil {
		return err
	}
	c := &call{Request: r, done: make(chan response, 1)}
	p.sendRequest(c, params)
	select {
	case end := <-c.done:
		if end.Error != nil {
			return end.Error
		}
		if result == nil || end.Value == nil {
			return nil
		}
		return json.Unmarshal(end.Value, result)
	case <-p.exited:
		return p.failure
	}
}

// Alive reports whether the process can still take calls.
func (p *Process) Alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Close stops the process, and fails the calls that are under way.
func (p *Process) Close() {
	p.kill(errors.New("the build was stopped"))
	<-p.exited
}

// sendRequest ignores a failure to write. The process is then gone, which wait reports.
func (p *Process) sendRequest(c *call, params json.RawMessage) {
	p.writing.Lock()
	defer p.writing.Unlock()
	message := request{ID: p.register(c), Script: c.Script.Name, Function: c.Function, Params: params}
	if !p.scripts[c.Script.Name] {
		p.scripts[c.Script.Name] = true
		message.Source = c.Script.Source
	}
	_ = p.stdin.Encode(message)
}

func (p *Process) register(c *call) (id int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pending) == 0 {
		p.watchdog.Reset(p.timeout)
	}
	p.lastID++
	p.pending[p.lastID] = c
	return p.lastID
}

// read hands each message from Node to its call.
func (p *Process) read() {
	lines := bufio.NewReaderSize(p.stdout, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		_, data, ok := bytes.Cut(line, []byte(marker))
		if !ok {
			continue
		}
		var message response
		if err := json.Unmarshal(data, &message); err != nil {
			p.kill(fmt.Errorf("node sent a broken message: %w", err))
			return
		}
		p.dispatch(message)
	}
}

func (p *Process) dispatch(message response) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.pending[message.ID]
	if message.Question != 0 {
		go p.answer(c, message)
	} else if c != nil {
		delete(p.pending, message.ID)
		p.watchdog.Reset(p.timeout)
		c.done <- message
	}
}

// answer replies to a question. c is nil if the function that asks has returned already.
func (p *Process) answer(c *call, question response) {
	reply := answer{Question: question.Question}
	value, err := c.serve(question)
	if err == nil {
		reply.Value, err = json.Marshal(value)
	}
	if err != nil {
		reply = answer{Question: question.Question, Error: cmp.Or(err.Error(), "failed")}
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.stdin.Encode(reply) // as in sendRequest
}

func (c *call) serve(question response) (value any, err error) {
	if c == nil || c.Serve == nil {
		return nil, fmt.Errorf("%q cannot be asked at this time", question.Name)
	}
	// No callback of esbuild's is above this goroutine to turn a panic into an error.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return c.Serve(question.Name, question.Value)
}

// currentWork names the call that Node is running, or is "" if there is none.
// Unless Node has said otherwise, that is the one that has been under way for longest.
func (p *Process) currentWork() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pending) == 0 {
		return ""
	}
	c := cmp.Or(p.pending[int(p.stderr.slowCall.Load())], p.pending[slices.Min(slices.Collect(maps.Keys(p.pending)))])
	return cmp.Or(c.About, c.Script.Name)
}

func (p *Process) giveUp() {
	if work := p.currentWork(); work != "" {
		p.kill(fmt.Errorf("%s did not finish within %v and was stopped; look for an endless loop", work, p.timeout))
	}
}

// kill ends the process. The first cause is the one that calls get.
func (p *Process) kill(cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failure = cmp.Or(p.failure, cause)
	_ = p.cmd.Process.Kill() // it may be over already
}

func (p *Process) wait() {
	_ = p.cmd.Wait() // the outcome is in cmd.ProcessState
	stopped := fmt.Errorf("node stopped while running %s (%s)", cmp.Or(p.currentWork(), "the project's tools"), p.cmd.ProcessState)
	p.kill(errors.Join(stopped, p.stderr.asError()))
	p.watchdog.Stop()
	_ = p.stdout.Close()
	close(p.exited)
}

// A tail keeps the last bytes written to it. It is read once the process has exited.
type tail struct {
	data     []byte
	slowCall atomic.Int64 // the ID in worker.js's last notice of a request that takes long
}

func (t *tail) Write(p []byte) (int, error) {
	var id int64
	if _, err := fmt.Sscanf(string(p), marker+"%d", &id); err == nil {
		t.slowCall.Store(id)
		return len(p), nil
	}
	const limit = 2000
	t.data = append(t.data, p...)
	t.data = t.data[max(len(t.data)-limit, 0):]
	return len(p), nil
}

func (t *tail) asError() error {
	if text := bytes.TrimSpace(t.data); len(text) > 0 {
		return errors.New(string(text))
	}
	return nil
}
