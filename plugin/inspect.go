package plugin

import (
	"errors"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Inspect describes a .vue file for a person to read: its blocks, its template's tree
// and the modules that it becomes. If the file has errors, it also returns what it could compile.
func Inspect(path string, options Options) (report string, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return "", err
	}
	// An empty build lends its resolver to src attributes and imported types.
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{ResolveDir: filepath.Dir(path)}, Bundle: true,
		Plugins: []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) {
			s := newSession(build, options, extension.Hooks{})
			build.OnEnd(callback.Guard(func(*api.BuildResult) (api.OnEndResult, error) {
				report, err = s.inspect(path)
				return api.OnEndResult{}, nil
			}))
		}}},
	})
	if len(result.Errors) > 0 {
		return report, errors.New(result.Errors[0].Text)
	}
	return report, err
}

func (s *session) inspect(path string) (string, error) {
	file, err := s.readComponent(path)
	if err != nil {
		return "", err
	}
	return component.Inspect(file, paths.Relative(s.project.dir, path), &s.config, s.newInputs(path))
}
