package plugin

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A project is the npm package that a build's first entry point is in.
// A Go program often runs from a folder above it.
type project struct {
	dir  string
	name string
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
	for dir := range paths.Ancestors(paths.Real(paths.Absolute(workingDir, entry))) {
		if paths.IsFile(filepath.Join(dir, "package.json")) {
			return project{dir, paths.ReadPackage(dir).Name}
		}
		if dir == workingDir {
			break
		}
	}
	return project{dir: workingDir}
}
