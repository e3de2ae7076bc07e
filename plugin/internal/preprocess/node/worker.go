package node

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

//go:embed js/*.js
var scripts embed.FS

// marker starts each line of the protocol on stdout, where a tool's own child may write too.
const marker = "\x1eesvue"

// A worker is one Node process.
type worker struct {
	cmd     *exec.Cmd
	stdin   *json.Encoder
	stdout  *bufio.Reader
	pipe    io.Closer // under stdout
	stderr  tail
	exited  chan struct{}
	scripts map[string]bool // those that it has been sent
}

func startWorker(dir string, env []string) (*worker, error) {
	main, err := scripts.ReadFile("js/worker.js")
	if err != nil {
		return nil, err
	}
	// The program comes through the environment, which keeps it out of process listings, and out of
	// the hands of the .cmd shims that version managers use on Windows.
	cmd := exec.Command("node", "--max-semi-space-size=32", "-e", "eval(process.env.ESVUE_WORKER)")
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), env...), "ESVUE_WORKER="+string(main))
	cmd.WaitDelay = time.Second // a tool's child may hold stderr open
	w := &worker{cmd: cmd, exited: make(chan struct{}), scripts: map[string]bool{}}
	// Unlike StdoutPipe's, this pipe can still be read after the process has exited.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	cmd.Stdout, cmd.Stderr = childEnd, &w.stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("cannot start Node.js, which this file needs: %w", err)
	}
	w.stdin, w.stdout, w.pipe = json.NewEncoder(stdin), bufio.NewReaderSize(stdout, 64<<10), stdout
	w.stdin.SetEscapeHTML(false)
	go func() {
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
		close(w.exited)
	}()
	return w, nil
}

func (w *worker) run(task Task) (*tool.Result, error) {
	start := struct {
		Task
		Source string `json:"source,omitempty"`
	}{Task: task}
	if !w.scripts[task.Script] {
		script, err := scripts.ReadFile("js/" + task.Script + ".js")
		if err != nil {
			return nil, err
		}
		start.Source, w.scripts[task.Script] = string(script), true
	}
	for next := any(start); ; {
		var message struct {
			Call   Call
			Result *tool.Result
		}
		if err := w.exchange(next, &message); err != nil || message.Result != nil {
			return message.Result, err
		}
		found, err := task.Serve(message.Call)
		next = map[string]any{"files": append([]File{}, found...)}
		if err != nil {
			next = map[string]any{"error": err.Error()}
		}
	}
}

func (w *worker) exchange(request, response any) error {
	if err := w.stdin.Encode(request); err != nil {
		return err
	}
	for {
		line, err := w.stdout.ReadBytes('\n')
		if err != nil {
			return err
		}
		if _, data, ok := bytes.Cut(line, []byte(marker)); ok {
			return json.Unmarshal(data, response)
		}
	}
}

func (w *worker) alive() bool {
	select {
	case <-w.exited:
		return false
	default:
		return true
	}
}

// kill ends the process and any exchange with it. Errors mean that it was over already.
func (w *worker) kill() {
	_ = w.cmd.Process.Kill()
	_ = w.pipe.Close()
}

func (w *worker) stop() {
	w.kill()
	<-w.exited
}

// lastWords returns the end of what the process wrote to stderr, or nil.
func (w *worker) lastWords() error {
	w.stderr.mu.Lock()
	defer w.stderr.mu.Unlock()
	if text := bytes.TrimSpace(w.stderr.data); len(text) > 0 {
		return errors.New(string(text))
	}
	return nil
}

// A tail keeps the last bytes written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const limit = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(len(t.data)-limit, 0):]
	return len(p), nil
}
