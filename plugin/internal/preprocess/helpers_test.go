//go:build integration

package preprocess_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

// Each language with the versions that its tests run on. A name is that of a test package.
var (
	sassTools   = []string{"sass-embedded", "sass-1.80", "sass-1.26"}
	lessTools   = []string{"less", "less-3"}
	stylusTools = []string{"stylus", "stylus-0.54"}
	pugTools    = []string{"pug", "pug-2"}
)

// A project is a folder with tools installed, and a runner for it.
type project struct {
	*testkit.Project
	t      *testing.T
	config preprocess.Config
	runner *preprocess.Runner
}

func newProject(t *testing.T, archive string, tools ...string) *project {
	t.Helper()
	p := &project{Project: testkit.NewProject(t, testkit.Txtar(archive)), t: t}
	p.config = preprocess.Config{Root: p.Dir, Options: preprocess.Options{CacheDir: t.TempDir()}, Aliases: map[string]string{"@": "./src"}}
	for _, tool := range tools {
		p.install(tool)
	}
	return p
}

// install links a test package, such as "sass-1.26", under its real name.
func (p *project) install(tool string) {
	name := strings.TrimSuffix(strings.TrimRight(tool, "0123456789."), "-")
	link := p.Path("node_modules/" + name)
	_ = os.Remove(link)
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(testkit.RepoPath("testdata/node_modules/"+tool), link)); err != nil {
		p.t.Fatal(err)
	}
}

func forEach(t *testing.T, tools []string, archive string, test func(*testing.T, *project)) {
	t.Helper()
	t.Parallel()
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			test(t, newProject(t, archive, tool))
		})
	}
}

// restart stands for a new process: only the disk cache is left.
func (p *project) restart() {
	if p.runner != nil {
		p.runner.Close()
	}
	p.runner = preprocess.New(p.config)
	p.t.Cleanup(p.runner.Close)
}

// input returns a file, or the first block of a .vue file.
func (p *project) input(name string) preprocess.Input {
	file := source.NewFile(p.Path(name), p.Read(name))
	if filepath.Ext(name) != ".vue" {
		return preprocess.Input{Text: file.Text(), Path: file.Path, Lang: preprocess.LangOf(name)}
	}
	_, rest, _ := strings.Cut(file.Content, `lang="`)
	lang, rest, _ := strings.Cut(rest, `">`)
	return preprocess.Input{Text: file.Slice(len(file.Content)-len(rest), strings.LastIndex(file.Content, "</")), Path: file.Path, Lang: lang}
}

// build runs a new build of one file.
func (p *project) build(name string) (preprocess.Output, error) {
	if p.runner == nil {
		p.restart()
	}
	p.runner.Begin()
	in := p.input(name)
	if in.Lang == "pug" {
		return p.runner.Template(in)
	}
	return p.runner.Style(in)
}

func (p *project) output(name string) preprocess.Output {
	p.t.Helper()
	out, err := p.build(name)
	if err != nil {
		p.t.Fatal(err)
	}
	return out
}

func minify(css string) string {
	return strings.TrimSpace(string(api.Transform(css, api.TransformOptions{Loader: api.LoaderCSS, MinifyWhitespace: true}).Code))
}

func (p *project) wantCSS(name, want string) preprocess.Output {
	p.t.Helper()
	out := p.output(name)
	if got := minify(out.Text.Code); got != want {
		p.t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
	}
	return out
}

// wantError checks the place, as "file:line", and a part of the message.
func (p *project) wantError(name, place, message string) preprocess.Output {
	p.t.Helper()
	out, err := p.build(name)
	var list source.Diagnostics
	list.Add(err)
	if len(list) == 0 {
		p.t.Fatalf("%s gives %q and the error %v, want diagnostics", name, out.Text.Code, err)
	}
	if d := list[0]; p.place(d) != place || !strings.Contains(d.Message+"\n"+d.Hint, message) {
		p.t.Errorf("%s gives %v (%s), want %q at %s", name, d, d.Hint, message, place)
	}
	return out
}

func (p *project) place(d source.Diagnostic) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(strings.TrimPrefix(d.Path, p.Dir+string(filepath.Separator))), d.Line)
}

// wantOrigin checks where a token of the output came from.
func (p *project) wantOrigin(out preprocess.Output, token, place string) {
	p.t.Helper()
	at := strings.Index(out.Text.Code, token)
	if got := p.place(out.Text.Errorf(at, at, "")); at < 0 || got != place {
		p.t.Errorf("%q maps to %s, want %s, in\n%s", token, got, place, out.Text.Code)
	}
}
