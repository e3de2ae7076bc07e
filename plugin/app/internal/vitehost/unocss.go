package vitehost

import (
	"strings"

	"github.com/esvue/esvue/plugin/internal/node"
)

// unoPlaceholder is in each stylesheet that UnoCSS loads. The rules that go there depend on every module of the build.
const unoPlaceholder = "#--unocss--"

// Waits reports whether the stylesheet at a path is best made last. That spares an app with UnoCSS a second build.
func (h *Host) Waits(path string) bool {
	return isLayered(h.idOf(path))
}

func isLayered(id string) bool { return strings.Contains(id, "/__uno") }

// fillLayers returns one of those stylesheets with the rules for the modules so far.
func (h *Host) fillLayers(sheet string) (css string, err error) {
	p, err := h.ready()
	if err != nil {
		return "", err
	}
	_, err = h.call(p, node.Request{Function: "fillLayers", Params: sheet}, "", &css)
	h.layered.Store(sheet, css)
	return css, h.inConfig(err)
}

// hasStaleLayers reports whether any of them lacks rules.
func (h *Host) hasStaleLayers() (isStale bool, err error) {
	for sheet, given := range h.layered.Range {
		css, err := h.fillLayers(sheet.(string))
		if err != nil {
			return false, err
		}
		isStale = isStale || css != given
	}
	return isStale, nil
}
