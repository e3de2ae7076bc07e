// Package vitehost runs the plugins of a project's Vite config in Node, behind esbuild.
//
// The project's own Vite resolves the config, and js/host.js calls the plugins' hooks in Vite's order.
// Go compiles components, TypeScript and stylesheets between those hooks, where Vite's own plugins would.
package vitehost

import (
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/replay"
)

// Config describes a project. Its paths are absolute.
type Config struct {
	Root string `json:"root"`
	// Project is the folder of package.json, which need not be Root.
	Project    string `json:"-"`
	ConfigFile string `json:"configFile"`
	Mode       string `json:"mode"`
	Base       string `json:"base"`
	OutDir     string `json:"outDir"`
	// Serving is set under the development server, which writes no output.
	Serving bool `json:"serving"`

	// Drop names the plugins that do not run. A name also stands for those that continue it after a colon.
	Drop []string `json:"drop"`
	// Env holds the variables that Node gets besides ours, as NAME=value.
	Env     []string      `json:"-"`
	Aliases paths.Aliases `json:"-"`
	// TSConfig returns the options with which the types of a file are stripped.
	TSConfig   func(path string) string `json:"-"`
	SourceMaps bool                     `json:"-"`
	// Cache, if set, keeps a recording of what the plugins answer.
	Cache *cache.Store `json:"-"`
	// ConfigNode, if set, has just run the config.
	ConfigNode *replay.Process `json:"-"`
	// Rewrite gets each script after the plugins.
	Rewrite func(extension.Script) (extension.Rewritten, error) `json:"-"`
}

// A Host serves one project, for any number of builds. It is safe for concurrent use.
type Host struct {
	config Config

	mu       sync.Mutex
	process  *replay.Process
	closed   bool
	loaded   func() (*plugins, error) // runs the config, once
	begun    func() error             // runs buildStart, once
	warnings []string

	bundled []output.File // by the last Run, for the hooks of pages

	resolved sync.Map // a question to resolveId → *resolution
	results  sync.Map // job → *result
	posing   sync.Map // the path that a module poses as → its id
	layered  sync.Map // the placeholder of one of UnoCSS's stylesheets → the CSS that the build was given for it
	known    sync.Map // the paths of the files that plugins have been shown → true
	noticed  sync.Map // the paths of other files that have changed → true

	watchedAtStart sync.Map // the paths that buildStart watches → true
}

// New returns a host that is starting, which takes a while if it needs Node.
func New(config Config) *Host {
	h := &Host{config: config}
	h.restart()
	go h.begun() //nolint:errcheck // the build asks again
	return h
}

// restart makes the next use run the config again. The caller holds the lock.
func (h *Host) restart() {
	h.loaded = sync.OnceValues(h.load)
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
		for _, file := range slices.Concat(watched.files, watched.dirs) {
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

// ready returns the plugins once they have started.
func (h *Host) ready() (*plugins, error) {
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
	Files       []string // that the config is made of
	HasPostCSS  bool
	Hooks       map[string][]group
	Unsupported []struct{ Plugin, Hook string }

	process *replay.Process
}

// load runs the config.
func (h *Host) load() (*plugins, error) {
	process, err := h.startNode()
	if err != nil {
		return nil, err
	}
	p := &plugins{process: process}
	err = process.Call(node.Request{Script: script(), Function: "start", Params: h.config, About: filepath.Base(h.config.ConfigFile)}, p)
	if err != nil {
		return nil, h.configError("the config cannot be run: " + configs.Plain(err.Error()))
	}
	process.DependsOn(append(p.Files, h.config.Root)...)
	var problems source.Diagnostics
	for _, u := range p.Unsupported {
		problems.Add(h.unsupported(u.Plugin, "edits Rollup's chunks in its "+u.Hook+" hook"))
	}
	return p, problems.Err()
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

// startNode returns the Node that is running, or a new one. Only the first may be a recording.
func (h *Host) startNode() (*replay.Process, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fs.ErrClosed
	}
	if h.process != nil && h.process.IsRunning() {
		return h.process, nil
	}
	c := h.config
	process, err := replay.Start(replay.Options{
		Options: node.Options{Dir: c.Root, Env: c.Env, Timeout: configs.Patience},
		Store:   c.Cache, Key: append([]string{c.ConfigFile, c.Mode, c.Base, c.OutDir, strconv.FormatBool(c.SourceMaps)}, c.Drop...),
		Project: c.Project, Unseen: true, Fresh: h.process != nil, After: c.ConfigNode,
	})
	h.process = process
	return process, err
}

//go:embed js/*.js
var scripts embed.FS

var script = sync.OnceValue(func() node.Script { return node.Join("host", scripts, configs.Scripts) })

// postCSSHost returns the process that holds the config's own PostCSS plugins, or nil if it has none.
func (h *Host) postCSSHost() (node.Caller, error) {
	p, err := h.ready()
	if err != nil || !p.HasPostCSS {
		return nil, err
	}
	return p.process, nil
}
