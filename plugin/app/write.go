package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// ManifestName is the file in the output folder that holds the Manifest as JSON.
const ManifestName = "esvue-manifest.json"

// A Manifest describes a built application, for its server and for the next build.
type Manifest struct {
	Entry
	// Files maps each file that the build wrote to a digest of its content.
	Files map[string]string `json:"files"`
}

func (b *builder) write(result *Result) error {
	if b.site == nil {
		return output.Write(onDisk(result.OutDir, result.Files))
	}
	if err := b.checkOutDir(result.OutDir); err != nil {
		return err
	}
	public, err := b.readPublic("", nil)
	if err != nil {
		return err
	}
	manifest := Manifest{Entry: result.Entry, Files: map[string]string{}}
	for _, file := range result.Files {
		manifest.Files[file.Path] = output.Hash(file.Contents)
	}
	public = slices.DeleteFunc(public, func(file File) bool { return manifest.Files[file.Path] != "" })
	for _, file := range public {
		manifest.Files[file.Path] = output.Hash(file.Contents)
	}
	encoded, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	var previous Manifest
	if content, err := os.ReadFile(filepath.Join(result.OutDir, ManifestName)); err == nil && json.Unmarshal(content, &previous) != nil {
		previous.Files = nil // with no sure record, nothing counts as ours
	}
	files := slices.Concat(public, result.Files, []File{{ManifestName, append(encoded, '\n')}})
	if err := output.Write(onDisk(result.OutDir, files)); err != nil {
		return err
	}
	return output.RemoveStale(result.OutDir, previous.Files, manifest.Files)
}

func onDisk(dir string, files []File) []output.File {
	placed := make([]output.File, len(files))
	for i, file := range files {
		placed[i] = output.File{Path: filepath.Join(dir, file.Path), Contents: file.Contents}
	}
	return placed
}

// checkOutDir refuses an output folder where the build would replace, or read back, its sources.
func (b *builder) checkOutDir(dir string) error {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	public := b.path(b.settings.PublicDir)
	if isInside(b.root, dir) || isInside(b.site.pagePath, dir) || dir == b.path("src") {
		return fmt.Errorf("the output folder %s holds the project's sources", paths.Relative(b.root, dir))
	}
	if isInside(dir, public) || isInside(public, dir) {
		return fmt.Errorf(`the output folder %s overlaps the public folder; change "outDir", or set "publicDir" to ""`, paths.Relative(b.root, dir))
	}
	return nil
}

// readPublic reads the files in a folder of the public one. It follows links, but not in a circle.
func (b *builder) readPublic(prefix string, above []fs.FileInfo) ([]File, error) {
	dir := filepath.Join(b.path(b.settings.PublicDir), prefix)
	self, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
		return nil, nil
	}
	b.inputs.Store(dir, true)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		var more []File
		switch {
		case err != nil || entry.Name() == ".DS_Store" || path == b.site.pagePath:
		case info.IsDir():
			more, err = b.readPublic(prefix+entry.Name()+"/", append(above, self))
		case info.Mode().IsRegular():
			more = []File{{Path: b.settings.PublicPrefix + prefix + entry.Name()}}
			more[0].Contents, err = os.ReadFile(path)
		}
		if files = append(files, more...); err != nil {
			return nil, err
		}
	}
	return files, nil
}
