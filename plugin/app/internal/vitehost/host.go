// Package vitehost runs the plugins of a project's Vite config in Node, behind esbuild.
//
// The project's own Vite resolves the config, and js/host.js calls the plugins' hooks in Vite's order.
// Go compiles components, TypeScript and stylesheets between those hooks, where Vite's own plugins would.
package vitehost

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// Config describes a project. Its paths are absolute.
type Config struct {
	Root       string `json:"root"`
	ConfigFile string `json:"configFile"`
	Mode       string `json:"mode"`
	Base       string `json:"base"`
	OutDir     string `json:"outDir"`
	// Serving is set under the development server, which writes no output.
	Serving bool `json:"serving"`

	// Drop names the plugins that do not run. A name also stands for those that continue it after a colon.
	Drop []string `json:"-"`
	// Env holds the variables that Node gets besides ours, as NAME=value.
	Env     []string      `json:"-"`
	Aliases paths.Aliases `json:"-"`
	// TSConfig holds the options with which types are stripped.
	TSConfig   string `json:"-"`
	SourceMaps bool   `json:"-"`
	// Cache, if set, keeps a recording of what the plugins answer.
	Cache *cache.Store `json:"-"`
	// Rewrite gets each script after the plugins.
	Rewrite func(extension.Script) (extension.Rewritten, error) `json:"-"`
}

// A Host serves one project, for any number of builds. It starts Node on first use, and is safe for concurrent use.
type Host struct {
	config Config

	firstRecording func() (*recording, bool)
	missed         atomic.Bool // the recording lacked an answer
	rehearsal      sync.Once
	rehearsing     atomic.Pointer[chan struct{}] // closed when the plugins are ready

	mu       sync.Mutex
	process  *node.Process
	closed   bool
	loaded   func() (*plugins, error) // runs the config, once
	begun    func() error             // runs buildStart, once
	warnings []string

	resolved sync.Map // a question to resolveId → *resolution
	results  sync.Map // job → *result
	posing   sync.Map // the path that a module poses as → its id
	layered  sync.Map // the id of one of UnoCSS's stylesheets → layeredSheet
	known    sync.Map // the paths of the files that plugins have been shown → true
	noticed  sync.Map // the paths of other files that have changed → true

	watched        sync.Map // the paths that any hook watches → true
	watchedAtStart sync.Map // the paths that buildStart watches → true
}

// New returns a host that has not started yet.
func New(config Config) *Host {
	h := &Host{config: config}
	h.firstRecording = sync.OnceValues(h.openRecording)
	h.loaded = sync.OnceValues(h.loadFirst)
	h.beginAgain()
	return h
}

// restart makes the next use run the config again. The caller holds the lock.
func (h *Host) restart() {
	h.loaded = sync.OnceValues(func() (*plugins, error) { return h.load(nil) })
	h.beginAgain()
}

// beginAgain makes the next use run buildStart again. The caller holds the lock.
func (h *Host) beginAgain() {
	loaded := h.loaded
	h.resolved.Clear() // plugins forget in buildStart what they have resolved
	h.begun = sync.OnceValue(func() error {
		p, err := loaded()
		if err != nil {
			return err
		}
		watched, err := h.notify(p, "buildStart")
		for _, file := range watched {
			h.watchedAtStart.Store(file, true)
		}
		return err
	})
}

// Close stops Node.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	if h.process != nil {
		h.process.Close()
	}
}

// await returns the plugins once they have started.
func (h *Host) await() (*plugins, error) {
	h.mu.Lock()
	loaded, begun := h.loaded, h.begun
	h.mu.Unlock()
	if err := begun(); err != nil {
		return nil, err
	}
	return loaded()
}

// plugins is what js/host.js tells of a config's plugins.
type plugins struct {
	Names       []string // of those with hooks
	Files       []string // that the config is made of
	HasPostCSS  bool
	Hooks       map[string][]filter
	Unsupported []struct{ Plugin, Hook string }

	process   *node.Process // nil if all answers come from the recording
	recording *recording
}

// load runs the config. It adds what Node answers from then on to a recording, if it is given one.
func (h *Host) load(r *recording) (*plugins, error) {
	process, err := h.startNode()
	if err != nil {
		return nil, err
	}
	var described json.RawMessage
	err = process.Call(node.Request{Script: configs.Vite, Function: "share"}, new(any))
	if err == nil {
		err = process.Call(node.Request{Script: script(), Function: "start", Params: h.config, About: filepath.Base(h.config.ConfigFile), Serve: h.answerFate}, &described)
	}
	if err != nil {
		return nil, h.configError("the config cannot be run: " + withoutColours(err.Error()))
	}
	if r != nil {
		r.Plugins = described
	}
	p := &plugins{process: process, recording: r}
	var problems source.Diagnostics
	problems.Add(json.Unmarshal(described, p))
	for _, u := range p.Unsupported {
		problems.Add(h.unsupported(u.Plugin, "edits Rollup's chunks in its "+u.Hook+" hook"))
	}
	return p, problems.Err()
}

// loadFirst is load for the host's first build, which a recording may spare Node.
func (h *Host) loadFirst() (*plugins, error) {
	r, holds := h.firstRecording()
	if !holds {
		return h.load(r)
	}
	p := &plugins{recording: r}
	return p, json.Unmarshal(r.Plugins, p)
}

func (h *Host) unsupported(plugin, what string) error {
	return h.configError(fmt.Sprintf("the Vite plugin %s %s, which esvue cannot let it do", plugin, what)).
		WithHint(fmt.Sprintf(`If the app works without it, add to esvue.json: "plugins": {"drop": [%q]}`, plugin))
}

// configError returns an error at the start of the config.
func (h *Host) configError(message string) source.Diagnostic {
	file, err := disk.ReadFile(h.config.ConfigFile)
	if err != nil {
		return source.Diagnostic{Message: "plugins.config: " + err.Error()}
	}
	return file.Errorf(0, 0, "%s", message)
}

// patience is how long one hook may take. Those that work on the whole output, such as Workbox, can need minutes.
const patience = 5 * time.Minute

func (h *Host) startNode() (*node.Process, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fs.ErrClosed
	}
	if h.process != nil && h.process.Alive() {
		return h.process, nil
	}
	process, err := node.Start(node.Options{Dir: h.config.Root, Env: h.config.Env, Timeout: patience})
	h.process = process
	return process, err
}

func (h *Host) answerFate(_ string, params json.RawMessage) (any, error) {
	var name string
	err := json.Unmarshal(params, &name)
	for _, dropped := range h.config.Drop {
		if name == dropped || strings.HasPrefix(name, dropped+":") {
			return toolchain.Dropped, err
		}
	}
	return toolchain.PluginFate(name), err
}

//go:embed js/*.js
var scripts embed.FS

// script joins the files in js/ into one, in which they can still require each other.
var script = sync.OnceValue(func() node.Script {
	var code strings.Builder
	code.WriteString("const files = {}, loaded = {}\n")
	code.WriteString("const load = name => { if (!files[name]) return require(name); if (!loaded[name]) files[name](loaded[name] = {}, load); return loaded[name].exports }\n")
	entries, _ := scripts.ReadDir("js") // it is embedded
	for _, entry := range entries {
		content, _ := scripts.ReadFile("js/" + entry.Name())
		fmt.Fprintf(&code, "files[%q] = function (module, require) {%s}\n", "./"+strings.TrimSuffix(entry.Name(), ".js"), content)
	}
	code.WriteString(`module.exports = load("./host")`)
	return node.Script{Name: "vite-host", Source: code.String()}
})

// InlinePostCSS returns the process that holds the config's own PostCSS plugins, or nil if it has none.
func (h *Host) InlinePostCSS() (*node.Process, error) {
	p, err := h.ready()
	if err != nil || !p.HasPostCSS {
		return nil, err
	}
	return p.process, nil
}
