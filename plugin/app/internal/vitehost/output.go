package vitehost

import (
	"fmt"
	"path/filepath"

	"github.com/esvue/esvue/internal/source"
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
	var transformed string
	err = h.callOutsideRun(p, node.Request{Function: "transformPage", Params: params}, &transformed)
	return transformed, locate(err, source.NewFile(path, html).Text(), path)
}

// A File is an output of a build.
type File struct {
	Path     string `json:"path"` // slash-separated, in the output folder
	Contents []byte `json:"contents"`
}

// A Build is what the last hooks are shown.
type Build struct {
	Files   []File   `json:"files"`
	Entries []string `json:"entries"` // the URLs of the scripts that pages start from
}

// Generate runs generateBundle, and returns the files that plugins have added or changed in any hook.
func (h *Host) Generate(build Build) ([]File, error) {
	p, err := h.ready()
	if err != nil {
		return nil, err
	}
	if len(p.Hooks["generateBundle"]) == 0 || h.config.Serving {
		build = Build{Files: []File{}, Entries: []string{}}
	}
	var files []File
	if err := h.callOutsideRun(p, node.Request{Function: "generate", Params: build}, &files); err != nil {
		return nil, h.inConfig(err)
	}
	for _, file := range files {
		if !filepath.IsLocal(file.Path) {
			return nil, fmt.Errorf("a Vite plugin adds the file %s, which is outside the output folder", file.Path)
		}
	}
	h.saveRecording(p)
	return files, nil
}

// Written runs writeBundle and closeBundle, once the output folder holds the build.
func (h *Host) Written(build Build) error {
	p, err := h.ready()
	if err != nil || len(p.Hooks["writeBundle"])+len(p.Hooks["closeBundle"]) == 0 {
		return err
	}
	if len(p.Hooks["writeBundle"]) == 0 {
		build.Files = []File{}
	}
	return h.inConfig(h.callOutsideRun(p, node.Request{Function: "written", Params: build}, nil))
}
