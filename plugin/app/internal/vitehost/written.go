package vitehost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/replay"
)

// A revision is what writeBundle and closeBundle have made of the output folder.
type revision struct {
	notes
	Written []output.File
	Removed []string
}

// Write writes the output folder. The files that writeBundle and closeBundle write there become part of the build,
// so they are compressed, and removed once they are stale. If one of those hooks fails, the folder is put back as it was.
func (h *Host) Write(ctx context.Context, folder output.Folder, build Build) error {
	p, err := h.ready()
	if err != nil {
		return err
	}
	if len(p.Hooks["writeBundle"])+len(p.Hooks["closeBundle"]) == 0 {
		return folder.Write(ctx)
	}
	input := []string{"written", folder.Dir, build.digest()}
	for _, file := range folder.Files {
		input = append(input, file.Path, replay.Stamp(file.From))
	}
	var r revision
	encoded, err := p.process.Answer(cache.NewKey(input...), func(live *node.Process) ([]byte, error) {
		if err := p.process.Ignore(folder.Dir); err != nil {
			return nil, err
		}
		request := node.Request{Script: script(), Function: "written", About: "a Vite plugin", Serve: build.serve}
		if err := r.find(ctx, folder, func() error { return live.Call(request, &r.notes) }); err != nil {
			return nil, err
		}
		return json.Marshal(r)
	})
	if err == nil {
		err = json.Unmarshal(encoded, &r)
	}
	if _, err := h.heed(p, r.notes, err); err != nil {
		return h.inConfig(err)
	}
	replaced := map[string]bool{}
	for _, name := range r.Removed {
		replaced[name] = true
	}
	for _, file := range r.Written {
		replaced[file.Path] = true
		p.process.Produced(file.Contents)
	}
	folder.Files = slices.DeleteFunc(slices.Clone(folder.Files), func(file output.File) bool { return replaced[file.Path] })
	folder.Files = append(folder.Files, r.Written...)
	return folder.Write(ctx)
}

// find runs the hooks on the real folder, which is the one that they and their programs know of.
func (r *revision) find(ctx context.Context, folder output.Folder, runHooks func() error) error {
	backup, err := os.MkdirTemp("", "esvue-output-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(backup)
	previous := listFiles(folder)
	// The copies are named by number, as a page may lie outside the folder.
	keeping, restoring := output.Folder{Dir: backup}, output.Folder{Dir: folder.Dir}
	for name := range previous {
		number := strconv.Itoa(len(keeping.Files))
		keeping.Files = append(keeping.Files, output.File{Path: number, From: filepath.Join(folder.Dir, name)})
		restoring.Files = append(restoring.Files, output.File{Path: name, From: filepath.Join(backup, number)})
	}
	if err := keeping.Write(ctx); err != nil {
		return err
	}
	folder.Encodings = nil // the hooks may change what there is to compress
	if err := folder.Write(ctx); err != nil {
		return err
	}
	before := listFiles(folder)
	err = errors.Join(runHooks(), ctx.Err())
	after := listFiles(folder)
	if err != nil {
		restoreErr := restoring.Write(context.WithoutCancel(ctx))
		for name := range after {
			if previous[name] == "" {
				removeWithFolders(folder.Dir, name)
			}
		}
		return errors.Join(err, restoreErr)
	}
	return r.compare(folder, before, after)
}

// compare fills in how the folder differs from the build, given its files before the hooks and after.
func (r *revision) compare(folder output.Folder, before, after map[string]string) error {
	built := map[string][]byte{}
	for _, file := range folder.Files {
		built[file.Path] = file.Contents
		if before[file.Path] != "" && after[file.Path] == "" {
			r.Removed = append(r.Removed, file.Path)
		}
	}
	for name, stamp := range after {
		// An edit may come so soon after the build that the file keeps its time.
		if name == folder.Manifest || stamp == before[name] && built[name] == nil {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder.Dir, name))
		if err != nil {
			return err
		}
		if built[name] == nil || !bytes.Equal(content, built[name]) {
			r.Written = append(r.Written, output.File{Path: name, Contents: content})
		}
	}
	return nil
}

// listFiles returns the size and the time of each file in the folder, and of those of the build that lie outside it.
// A folder with no manifest may hold anything, even the project, so only the build's files count there.
func listFiles(folder output.Folder) map[string]string {
	stamps := map[string]string{}
	add := func(name string) {
		path := filepath.Join(folder.Dir, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			stamps[name] = replay.Stamp(path)
		}
	}
	for _, file := range folder.Files {
		add(file.Path)
	}
	if folder.Manifest != "" {
		_ = fs.WalkDir(os.DirFS(folder.Dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			add(name)
			return nil // what cannot be read is left alone
		})
	}
	return stamps
}

// removeWithFolders removes a file in dir, and the folders that it leaves empty.
func removeWithFolders(dir, name string) {
	for path := range paths.Ancestors(filepath.Join(dir, name)) {
		if os.Remove(path) != nil || path == dir {
			return
		}
	}
}
