package vitehost

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// TransformPage runs transformIndexHtml on the page at a path: the hooks that come first on the page
// as it was written, or, if built is set, the others on the page with the tags of the built files.
func (h *Host) TransformPage(html, path string, built bool) (string, error) {
	p, err := h.ready()
	if err != nil || len(p.Hooks["transformIndexHtml"]) == 0 {
		return html, err
	}
	params := map[string]any{"html": html, "url": "/" + paths.Relative(h.config.Root, path), "file": filepath.ToSlash(path), "built": built}
	build := Build{Files: []output.File{}, Entries: []string{}}
	if built && !h.config.Serving { // Vite's server has no bundle
		build.Files = append(build.Files, h.bundled...)
	}
	var transformed string
	_, err = h.call(p, node.Request{Function: "transformPage", Params: params, Serve: build.serve}, fmt.Sprint(params, build.digest()), &transformed)
	return transformed, locate(err, source.NewFile(path, html).Text(), path)
}

// A Build is what the last hooks are shown.
type Build struct {
	Files   []output.File `json:"files"`
	Entries []string      `json:"entries"` // the URLs of the scripts that pages start from
}

func (b Build) digest() string {
	var list []string
	for _, file := range b.Files {
		list = append(list, file.Path, output.Hash(file.Contents))
	}
	return fmt.Sprint(b.Entries, list)
}

// serve hands Node the build, which it asks for only if a hook takes it.
func (b Build) serve(string, json.RawMessage) (any, error) { return b, nil }

// Generate runs generateBundle, and returns the files that plugins have added or changed in any hook.
func (h *Host) Generate(build Build) ([]output.File, error) {
	p, err := h.ready()
	if err != nil {
		return nil, err
	}
	// A recording answers only if this build has shown the plugins the same modules, no fewer.
	input := p.process.Asked()
	if len(p.Hooks["generateBundle"]) > 0 && !h.config.Serving {
		input += build.digest()
	}
	var files []output.File
	if _, err := h.call(p, node.Request{Function: "generate", Serve: build.serve}, input, &files); err != nil {
		return nil, h.inConfig(err)
	}
	for _, file := range files {
		if !filepath.IsLocal(file.Path) {
			return nil, fmt.Errorf("a Vite plugin adds the file %s, which is outside the output folder", file.Path)
		}
		p.process.Produced(file.Contents)
	}
	return files, nil
}
