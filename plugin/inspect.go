package plugin

import (
	"errors"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Inspect describes a .vue file for a person to read: its blocks, its optimized template
// and the modules that it becomes. If the file has errors, it also returns what it could compile.
func Inspect(path string, options Options) (report string, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return "", err
	}
	file, err := disk.ReadFile(path)
	if err != nil {
		return "", err
	}
	// An empty build lends its resolver to src attributes and imported types.
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{ResolveDir: filepath.Dir(path)}, Bundle: true,
		Plugins: []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) {
			s := newSession(build, options)
			build.OnEnd(callback.Guard(func(*api.BuildResult) (api.OnEndResult, error) {
				report, err = component.Inspect(file, paths.Relative(s.project.dir, path), &s.config, s.newInputs(path))
				return api.OnEndResult{}, nil
			}))
		}}},
	})
	if len(result.Errors) > 0 {
		return report, errors.New(result.Errors[0].Text)
	}
	return report, err
}
