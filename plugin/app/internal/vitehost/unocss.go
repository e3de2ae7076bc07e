package vitehost

import (
	"maps"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/node"
)

// withLayers returns the latest rules in place of UnoCSS's placeholder, and any other CSS as it is.
func (h *Host) withLayers(id, css string) string {
	if !strings.Contains(css, "#--unocss--") {
		return css
	}
	sheet, _ := h.layered.LoadOrStore(id, layeredSheet{placeholder: css})
	return sheet.(layeredSheet).css
}

// A layeredSheet is a stylesheet of UnoCSS's, whose rules depend on every module of the build.
type layeredSheet struct{ placeholder, css string }

// fillLayers brings those sheets up to date, and reports whether any has changed.
func (h *Host) fillLayers(p *plugins) (changed bool, err error) {
	sheets := map[string]layeredSheet{}
	for id, sheet := range h.layered.Range {
		sheets[id.(string)] = sheet.(layeredSheet)
	}
	if len(sheets) == 0 {
		return false, nil
	}
	ids := slices.Sorted(maps.Keys(sheets))
	var placeholders, filled []string
	for _, id := range ids {
		placeholders = append(placeholders, sheets[id].placeholder)
	}
	if _, err := h.call(p, node.Request{Function: "fillLayers", Params: placeholders}, "", &filled); err != nil {
		return false, h.inConfig(err)
	}
	for i, id := range ids {
		changed = changed || filled[i] != sheets[id].css
		h.layered.Store(id, layeredSheet{placeholders[i], filled[i]})
	}
	return changed, nil
}
