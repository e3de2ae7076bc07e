package vitehost

import (
	"errors"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/messages"
)

// Rehearse starts Node, and runs a build without the plugins until they are ready. That build fails,
// but leaves esbuild with the modules that it has parsed, and most of those are packages that no plugin changes.
// It does nothing if the host has been used before, or needs no Node.
func (h *Host) Rehearse(build func()) {
	h.rehearsal.Do(func() {
		if _, holds := h.firstRecording(); holds {
			return
		}
		ready := make(chan struct{})
		go func() {
			defer close(ready)
			_, _ = h.await() // the real build reports a fault
		}()
		h.rehearsing.Store(&ready)
		defer h.rehearsing.Store(nil)
		build()
	})
}

// errRehearsal keeps a rehearsal from linking or compiling stylesheets, and ends it once the plugins are ready.
var errRehearsal = errors.New("the Vite plugins have not started yet")

// ready returns the plugins once they can be given modules. In a rehearsal there are none.
func (h *Host) ready() (*plugins, error) {
	ready := h.rehearsing.Load()
	if ready == nil {
		return h.await()
	}
	select {
	case <-*ready:
		return nil, errRehearsal
	default:
		return &plugins{}, nil
	}
}

// Run runs a build. It runs it again if a stylesheet could only be made once all modules had been seen,
// or if it asked something that the recording has no answer to.
func (h *Host) Run(build func() api.BuildResult) api.BuildResult {
	result, err := h.run(build)
	if h.missed.Load() {
		h.undo(configEffect, nil)
		result, err = h.run(build)
	}
	result.Errors = append(result.Errors, messages.From(h.config.Root, err)...)
	result.Warnings = append(result.Warnings, h.TakeWarnings()...)
	return result
}

func (h *Host) run(build func() api.BuildResult) (result api.BuildResult, err error) {
	h.missed.Store(false)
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
