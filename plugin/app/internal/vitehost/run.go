package vitehost

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Run runs a build. It runs it again if a stylesheet that depends on all modules was made before the last of them.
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
	result = build()
	if len(result.Errors) > 0 {
		return result, nil
	}
	isStale, err := h.hasStaleLayers()
	if err != nil {
		return result, err
	}
	if isStale {
		result = build()
	}
	h.bundled = nil
	for _, file := range result.OutputFiles {
		h.bundled = append(h.bundled, output.File{Path: paths.Relative(h.config.OutDir, file.Path), Contents: file.Contents})
	}
	_, err = h.notify(p, "buildEnd")
	return result, err
}

// Settle ends a build, and reports whether it must be done again, because it asked something that the recording lacks.
// If it was Node that answered and the build has succeeded, it keeps the answers for the next one.
func (h *Host) Settle(succeeded bool) (again bool) {
	h.mu.Lock()
	process := h.process
	h.mu.Unlock()
	if process == nil {
		return false
	}
	if succeeded {
		process.Save(h.config.OutDir)
	}
	if !process.Missed() {
		return false
	}
	h.TakeWarnings()
	h.undo(configEffect, nil)
	return true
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
