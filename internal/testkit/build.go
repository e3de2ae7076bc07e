package testkit

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// Options returns options set to bundle this project, into "out" unless they name another place.
func (p *Project) Options(options api.BuildOptions) api.BuildOptions {
	options.AbsWorkingDir = p.Dir
	options.Bundle = true
	if options.Outdir == "" && options.Outfile == "" {
		options.Outdir = "out"
	}
	return options
}

// Build bundles the project, and fails the test on any error or warning.
// To look at those, pass [Project.Options] to api.Build.
func (p *Project) Build(options api.BuildOptions) Output {
	p.t.Helper()
	return p.Output(api.Build(p.Options(options)))
}

// Output returns the files of a build or rebuild, and fails the test on any error or warning.
func (p *Project) Output(result api.BuildResult) Output {
	p.t.Helper()
	if messages := slices.Concat(result.Errors, result.Warnings); len(messages) > 0 {
		p.t.Fatalf("the build reported:\n%s", strings.Join(api.FormatMessages(messages, api.FormatMessagesOptions{}), ""))
	}
	output := Output{Files: Files{}, t: p.t}
	for _, file := range result.OutputFiles {
		name, err := filepath.Rel(p.Dir, file.Path)
		check(p.t, err)
		output.Files[filepath.ToSlash(name)] = string(file.Contents)
	}
	return output
}

// Output is what a build made.
type Output struct {
	Files Files // by name in the project, such as "out/main.js"

	t testing.TB
}

// File returns the one file whose name ends in suffix, such as ".css" or ".js.map".
func (o Output) File(suffix string) string {
	o.t.Helper()
	all := slices.Sorted(maps.Keys(o.Files))
	found := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !strings.HasSuffix(name, suffix) })
	if len(found) != 1 {
		o.t.Fatalf("want one output ending in %q, have %q", suffix, all)
	}
	return o.Files[found[0]]
}
