package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A project is the npm package that a build's first entry point is in.
// A Go program often runs from a folder above it.
type project struct {
	dir  string
	name string
}

// A manifest is the part of a package.json that the plugin reads.
type manifest struct {
	Name, Version  string
	Types, Typings string
	Exports        any
}

func readManifest(dir string) (m manifest, ok bool) {
	file, err := disk.ReadFile(filepath.Join(dir, "package.json"))
	if err != nil {
		return m, false
	}
	_ = json.Unmarshal([]byte(file.Content), &m) // esbuild reports one that is malformed
	return m, true
}

func findProject(workingDir string, options *api.BuildOptions) project {
	entry := ""
	switch {
	case len(options.EntryPoints) > 0:
		entry = options.EntryPoints[0]
	case len(options.EntryPointsAdvanced) > 0:
		entry = options.EntryPointsAdvanced[0].InputPath
	case options.Stdin != nil:
		entry = options.Stdin.ResolveDir
	}
	if !filepath.IsAbs(entry) {
		entry = filepath.Join(workingDir, entry)
	}
	if resolved, err := filepath.EvalSymlinks(entry); err == nil {
		entry = resolved
	}
	for dir := range paths.Ancestors(entry) {
		if paths.IsFile(filepath.Join(dir, "package.json")) {
			return project{dir, paths.ReadPackage(dir).Name}
		}
		if dir == workingDir {
			break
		}
	}
	return project{dir: workingDir}
}

// findPackage returns the folder and the manifest of an installed package.
func findPackage(name, from string) (dir string, m manifest, ok bool) {
	for parent := range paths.Ancestors(from) {
		dir = filepath.Join(parent, "node_modules", filepath.FromSlash(name))
		if m, ok = readManifest(dir); ok {
			return dir, m, true
		}
	}
	return "", m, false
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
