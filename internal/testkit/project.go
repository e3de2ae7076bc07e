// Package testkit gives tests a throwaway project and real parts to run it with.
//
// Projects, builds, source maps and golden files need Go alone. What needs Node,
// the npm packages in testdata or Chromium is behind the "integration" build tag.
// The package imports none of esvue's own, so every one of them can use it.
package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Files maps slash-separated names to contents.
type Files map[string]string

// Txtar reads files in the txtar format, where a line "-- name --" starts each.
func Txtar(archive string) Files {
	files := Files{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// repoRoot is found when the tests start, before any of them changes the working folder.
var repoRoot = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// RepoPath returns the absolute path of a slash-separated name in the repository.
func RepoPath(name string) string {
	return filepath.Join(repoRoot, filepath.FromSlash(name))
}

// A Project is a temporary folder that lasts as long as its test.
type Project struct {
	Dir string // absolute, and free of symlinks as esbuild's paths are

	t testing.TB
}

// NewProject writes files into a new project.
func NewProject(t testing.TB, files Files) *Project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	p := &Project{Dir: dir, t: t}
	for name, content := range files {
		p.Write(name, content)
	}
	return p
}

// CopyProject makes a project from a copy of dir.
func CopyProject(t testing.TB, dir string) *Project {
	t.Helper()
	p := NewProject(t, nil)
	check(t, os.CopyFS(p.Dir, os.DirFS(dir)))
	return p
}

// Path returns the absolute path of a slash-separated name in the project.
func (p *Project) Path(name string) string {
	return filepath.Join(p.Dir, filepath.FromSlash(name))
}

// Write creates or replaces a file, and the folders above it.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	writeFile(p.t, p.Path(name), content)
}

// Read returns a file's content.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	check(p.t, err)
	return string(content)
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
