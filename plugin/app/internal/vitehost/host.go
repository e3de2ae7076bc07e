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
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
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
	// Rewrite gets each script after the plugins.
	Rewrite func(extension.Script) (extension.Rewritten, error) `json:"-"`
}

// A Host serves one project, for any number of builds. It starts Node on first use, and is safe for concurrent use.
type Host struct {
	config Config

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
	known    sync.Map // the paths of the files that plugins have been given, or watch → true
	noticed  sync.Map // the paths of other files that have changed → true

	watchedAtStart sync.Map // the paths that buildStart watches → true
}

// New returns a host that has not started yet.
func New(config Config) *Host {
	h := &Host{config: config}
	h.restart()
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

// ready returns the plugins once they can be given modules.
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
	Hooks       map[string][]filter
	Unsupported []struct{ Plugin, Hook string }

	process *node.Process
}

func (h *Host) load() (*plugins, error) {
	process, err := h.startNode()
	if err != nil {
		return nil, err
	}
	p := &plugins{process: process}
	err = process.Call(node.Request{Script: configs.Vite, Function: "share"}, new(any))
	if err == nil {
		err = process.Call(node.Request{Script: script(), Function: "start", Params: h.config, About: path.Base(h.config.ConfigFile), Serve: h.answerFate}, p)
	}
	if err != nil {
		return nil, h.configError("the config cannot be run: " + withoutColours(err.Error()))
	}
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

func (h *Host) startNode() (*node.Process, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fs.ErrClosed
	}
	if h.process != nil && h.process.Alive() {
		return h.process, nil
	}
	process, err := node.Start(node.Options{Dir: h.config.Root, Env: h.config.Env})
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

// Run runs a build, and runs it again if a stylesheet could only be made once all modules had been seen.
func (h *Host) Run(build func() api.BuildResult) api.BuildResult {
	result, err := h.run(build)
	result.Errors = append(result.Errors, messages.From(h.config.Root, err)...)
	result.Warnings = append(result.Warnings, h.TakeWarnings()...)
	return result
}

func (h *Host) run(build func() api.BuildResult) (result api.BuildResult, err error) {
	p, err := h.ready()
	if err != nil {
		return result, err
	}
	if _, err := h.fillLayers(p); err != nil {
		return result, err
	}
	result = build()
	if len(result.Errors) > 0 {
		return result, nil
	}
	isStale, err := h.fillLayers(p)
	if err != nil {
		return result, err
	}
	if isStale {
		result = build()
	}
	_, err = h.notify(p, "buildEnd")
	return result, err
}

// TakeWarnings returns what plugins have warned of since the last call.
func (h *Host) TakeWarnings() []api.Message {
	h.mu.Lock()
	defer h.mu.Unlock()
	var list []api.Message
	for _, text := range h.warnings {
		list = append(list, api.Message{Text: text})
	}
	h.warnings = nil
	return list
}

// InlinePostCSS returns the process that holds the config's own PostCSS plugins, or nil if it has none.
func (h *Host) InlinePostCSS() (*node.Process, error) {
	p, err := h.ready()
	if err != nil || !p.HasPostCSS {
		return nil, err
	}
	return p.process, nil
}
