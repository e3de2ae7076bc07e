// Package replay spares a build the start of Node, by keeping what Node answered the last time.
//
// js/spy.js watches the process. A recording is kept only if all that the process learned can be checked again,
// and is used only while all of it is still true. It is all or nothing, as scripts carry state from one call to the next.
package replay

import (
	"embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// Scripts holds js/spy.js, for node.Join.
//
//go:embed js/*.js
var Scripts embed.FS

var traceScript = sync.OnceValue(func() node.Script { return node.Join("trace", Scripts) })

// Options describe a process.
type Options struct {
	node.Options
	// Store keeps the recordings. With none, Node is neither watched nor spared.
	Store *cache.Store
	// Key tells the process from others in the same folder.
	Key []string
	// Project is the folder whose files native code may read unseen.
	Project string
	// Unseen says that it does so, even if no addon but a bundler's is loaded.
	Unseen bool
	// Fresh starts Node, even if there is a recording.
	Fresh bool
	// After is a process on offer, whose Node is taken over in the place of a new one. It may be nil.
	After *Process
}

// A Process is a running Node, or the recording of one. It is safe for concurrent use.
type Process struct {
	options Options
	live    *node.Process   // nil if the answers come from a recording
	started *files.Snapshot // in which a file that has changed since then has no true fact
	before  tree            // the project when Node started
	offer   *time.Timer     // runs while Node waits to be taken over

	mu        sync.Mutex
	answers   map[cache.Key][]byte // nil unless they are being recorded or replayed
	asked     map[cache.Key]bool
	failed    bool // a call has failed, or was not in the recording
	dependsOn []string
	produced  [][]byte
}

// ErrNotRecorded is the answer to a question that the recorded process was not asked. The work must start over, with Fresh.
var ErrNotRecorded = errors.New("the recording of Node lacks an answer")

// Start returns a recording that still holds, or else starts Node.
func Start(options Options) (*Process, error) {
	p := &Process{options: options, started: files.NewSnapshot(files.Project{}), asked: map[cache.Key]bool{}}
	if options.Store != nil && !options.Fresh {
		p.answers = p.open()
	}
	if p.answers != nil {
		return p, nil
	}
	if err := p.startNode(); err != nil {
		return nil, err
	}
	if options.Store == nil || p.before == nil {
		return p, nil
	}
	p.answers = map[cache.Key][]byte{}
	return p, p.live.Call(node.Request{Script: traceScript(), Function: "start"}, nil)
}

func (p *Process) startNode() (err error) {
	if former := p.options.After; former != nil && former.IsRunning() && former.offer.Stop() {
		p.live = former.live
		p.started = former.started
		p.before = former.before
		return nil
	}
	p.live, err = node.Start(p.options.Options)
	if err == nil && p.options.Store != nil {
		p.before = stampTree(p.options.Project, p.cacheDir())
	}
	return err
}

// Offer is Close, unless Start is soon given the process as Options.After. That spares loading the same packages again.
func (p *Process) Offer() {
	p.offer = time.AfterFunc(10*time.Second, p.Close)
}

// key names the recording. Vite copies the whole environment, and addons read it unseen, so all of it counts.
func (p *Process) key() cache.Key {
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"_", "OLDPWD", "PWD", "SHLVL"}, name) // a shell changes these from one command to the next
	})
	slices.Sort(environment)
	program, _ := exec.LookPath("node") // starting it reports that there is none
	return cache.NewKey(slices.Concat([]string{program, p.options.Dir}, p.options.Key, p.options.Env, environment)...)
}

// Call is [node.Process.Call], for a request whose Serve gives the same answers in every build.
func (p *Process) Call(r node.Request, result any) error { return p.CallWith("", r, result) }

// CallWith is Call for a request that is known by some input, which stands for its Params and for what its Serve gives.
// If that is empty, it is known by its Params.
func (p *Process) CallWith(input string, r node.Request, result any) error {
	if input == "" {
		params, _ := json.Marshal(r.Params) // the call itself reports what is not JSON
		input = string(params)
	}
	answer, err := p.Answer(cache.NewKey(r.Function, input), func(live *node.Process) ([]byte, error) {
		var answer json.RawMessage
		err := live.Call(r, &answer)
		return answer, err
	})
	if err != nil || len(answer) == 0 || result == nil {
		return err
	}
	return json.Unmarshal(answer, result)
}

// Answer returns what ask finds out from Node, or what it found out when the recording was made.
func (p *Process) Answer(key cache.Key, ask func(*node.Process) ([]byte, error)) (answer []byte, err error) {
	if p.live != nil {
		answer, err = ask(p.live)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answers == nil {
		return answer, err
	}
	p.asked[key] = true
	if p.live != nil {
		p.answers[key] = answer
	}
	answer, ok := p.answers[key]
	if !ok {
		err = ErrNotRecorded
	}
	p.failed = p.failed || err != nil
	return answer, err
}

// Asked sums up the questions so far. It is the input of one whose answer depends on all that Node has been shown.
func (p *Process) Asked() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var sum cache.Key
	for key := range p.asked {
		for i := range sum {
			sum[i] ^= key[i]
		}
	}
	return string(sum[:])
}

// Missed reports whether a call has returned ErrNotRecorded.
func (p *Process) Missed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.live == nil && p.failed
}

// DependsOn adds files, and folders with all that they hold, that native code is known to have read.
func (p *Process) DependsOn(paths ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answers != nil {
		p.dependsOn = append(p.dependsOn, paths...)
	}
}

// Produced adds a result to search for times and random values, if an answer holds it only in base64.
func (p *Process) Produced(content []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answers != nil {
		p.produced = append(p.produced, content)
	}
}

// Ignore leaves a folder unwatched from now on. The caller answers for what is read and written there.
func (p *Process) Ignore(dir string) error {
	return p.live.Call(node.Request{Script: traceScript(), Function: "ignore", Params: dir}, nil)
}

// IsRunning reports whether Node can take any call.
func (p *Process) IsRunning() bool { return p.live != nil && p.live.Alive() }

// Close stops Node.
func (p *Process) Close() {
	if p.live != nil {
		p.live.Close()
	}
}
