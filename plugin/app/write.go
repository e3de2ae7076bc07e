package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// write brings the output folder up to date.
func (b *builder) write(ctx context.Context, result *Result) error {
	folder := output.Folder{Dir: result.OutDir, Encodings: b.settings.Compress}
	built := map[string]bool{}
	for _, file := range result.Files {
		built[file.Path] = true
		folder.Files = append(folder.Files, output.File{Path: file.Path, Contents: file.Contents})
	}
	if b.splitter != nil {
		realDir := output.RealPath(result.OutDir)
		if err := b.checkOutDir(realDir); err != nil {
			return err
		}
		public, err := b.listPublic(output.RealPath(b.path(b.settings.PublicDir)), b.settings.PublicPrefix, realDir, nil)
		if err != nil {
			return err
		}
		public = slices.DeleteFunc(public, func(file output.File) bool { return built[file.Path] || file.Path == ManifestName })
		folder.Files = append(public, folder.Files...)
		folder.Manifest = ManifestName
		folder.Describe = func(record []string) ([]byte, error) { return b.manifest(result, record) }
	}
	if err := b.checkTargets(folder); err != nil {
		return err
	}
	return b.forms.write(ctx, folder, result)
}

// checkOutDir refuses an output folder where the build would replace, or read back, its sources.
func (b *builder) checkOutDir(realDir string) error {
	holdsPage := slices.ContainsFunc(b.sites, func(s *site) bool { return s.pagePath != "" && paths.IsInside(output.RealPath(s.pagePath), realDir) })
	if holdsPage || paths.IsInside(b.root, realDir) || realDir == output.RealPath(b.path("src")) {
		return fmt.Errorf("the output folder %s holds the project's sources", paths.Relative(b.root, realDir))
	}
	if public := output.RealPath(b.path(b.settings.PublicDir)); paths.IsInside(realDir, public) || paths.IsInside(public, realDir) {
		return fmt.Errorf(`the output folder %s overlaps the public folder; change "outDir", or set "publicDir" to ""`, paths.Relative(b.root, realDir))
	}
	return nil
}

// checkTargets refuses to write over a source, by whatever links a path leads there. A file
// that is itself a link is safe, as the link is what gets replaced.
func (b *builder) checkTargets(folder output.Folder) error {
	if b.esbuild.AllowOverwrite {
		return nil
	}
	sources := map[string]bool{}
	for _, s := range b.sites {
		sources[output.RealPath(s.pagePath)] = true
	}
	for _, file := range folder.Files {
		sources[file.From] = true
	}
	realDir, realFolders := output.RealPath(folder.Dir), map[string]string{}
	sourceFolders := []string{output.RealPath(b.path("src")), output.RealPath(b.path(b.settings.PublicDir))}
	for _, file := range folder.Files {
		dir, name := filepath.Split(filepath.Join(folder.Dir, file.Path))
		if realFolders[dir] == "" {
			realFolders[dir] = output.RealPath(filepath.Clean(dir))
		}
		target := filepath.Join(realFolders[dir], name)
		isFolder, isInput := b.inputs.Load(target)
		// A page may be meant to go outside the output folder. Anything else gets there by a link.
		strays := filepath.IsLocal(file.Path) && !paths.IsInside(target, realDir) &&
			(realFolders[dir] == b.root || paths.IsInside(target, sourceFolders[0]) || paths.IsInside(target, sourceFolders[1]))
		if isInput && !isFolder.(bool) || sources[target] || strays {
			return fmt.Errorf("refusing to overwrite the input file %s", paths.Relative(b.root, target))
		}
	}
	return nil
}

// listPublic lists the files in a folder of the public one, whose path has no links in it.
// It follows those that it finds, but not in a circle, and not into the output folder.
func (b *builder) listPublic(dir, prefix, outDir string, above []string) ([]output.File, error) {
	if slices.Contains(above, dir) {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	b.inputs.Store(dir, true)
	var files []output.File
	for _, entry := range entries {
		path, mode := filepath.Join(dir, entry.Name()), entry.Type()
		if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			info, err := os.Stat(path)
			if err != nil {
				continue // it leads nowhere
			}
			path, mode = output.RealPath(path), info.Mode()
		}
		switch {
		case paths.IsInside(path, outDir):
			return nil, fmt.Errorf("the public file %s leads into the output folder", prefix+entry.Name())
		case mode.IsDir():
			more, err := b.listPublic(path, prefix+entry.Name()+"/", outDir, append(above, dir))
			if err != nil {
				return nil, err
			}
			files = append(files, more...)
		case mode.IsRegular() && entry.Name() != ".DS_Store" && !b.isPage(path):
			files = append(files, output.File{Path: prefix + entry.Name(), From: path})
		}
	}
	return files, nil
}

// isPage reports whether a path with no links in it is the source of a page.
func (b *builder) isPage(path string) bool {
	return slices.ContainsFunc(b.sites, func(s *site) bool {
		return filepath.Base(path) == filepath.Base(s.pagePath) && path == output.RealPath(s.pagePath)
	})
}
