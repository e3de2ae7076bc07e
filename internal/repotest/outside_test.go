//go:build integration

package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const greeting = `<template><p class="hello">Hello, {{ name }}</p></template>
<script>export default { data: () => ({ name: 'world' }) }</script>
<style scoped>.hello { color: teal }</style>
`

// run runs a command in dir with extra environment variables, and returns its standard output.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

// publish commits the working tree, less what git ignores, to a new repository, and returns its URL.
func publish(t *testing.T) string {
	t.Helper()
	repository := t.TempDir()
	run(t, repository, nil, "git", "init", "--quiet", "--bare")
	env := []string{"GIT_DIR=" + repository, "GIT_WORK_TREE=" + testkit.RepoPath("."), "GIT_CONFIG_GLOBAL=" + os.DevNull}
	run(t, testkit.RepoPath("."), env, "git", "add", "--all")
	run(t, testkit.RepoPath("."), env, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Publish")
	return fileURL(repository)
}

// The go command fetches the module with git, as it would from its public address. That
// catches what a checkout hides: a replace directive, an ignored file that is embedded,
// or a file name that a module may not hold.
func TestGoInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"Hello.vue": greeting}).LinkPackages("vue")
	downloads := filepath.Join(run(t, p.Dir, nil, "go", "env", "GOMODCACHE"), "cache", "download")
	run(t, testkit.RepoPath("."), nil, "go", "mod", "download")
	run(t, p.Dir, []string{
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url." + publish(t) + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE=" + module,
		"GOBIN=" + p.Path("bin"),
		// A module cache of its own keeps this version out of the user's, which supplies the dependencies.
		"GOMODCACHE=" + t.TempDir(),
		"GOPROXY=" + fileURL(downloads),
		"GOSUMDB=off",
		"GOFLAGS=-modcacherw -trimpath", // without paths, the build cache serves the next run
		"CGO_ENABLED=0",
	}, "go", "install", module+"/cmd/bundle@HEAD")

	run(t, p.Dir, nil, p.Path("bin/bundle"), "Hello.vue", "--outfile=out.js", "--format=cjs", "--external:vue")
	html := p.ComponentFromCode(p.Read("out.js")).Render()
	if !strings.Contains(html, ">Hello, world</p>") {
		t.Errorf("the installed command's output renders as %s", html)
	}
}

// newUserModule makes a Go module that takes esvue from this checkout. Build it with -mod=mod.
func newUserModule(t *testing.T, files testkit.Files) *testkit.Project {
	p := testkit.NewProject(t, files)
	p.Write("go.mod", "module example.com/user\n\ngo 1.26.0\n")
	p.Write("go.sum", readRepoFile(t, "go.sum"))
	run(t, p.Dir, nil, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+testkit.RepoPath("."))
	return p
}

func TestImportFromAnotherModule(t *testing.T) {
	t.Parallel()
	p := newUserModule(t, testkit.Txtar(`
-- main.go --
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/plugin"
	_ "github.com/esvue/esvue/plugin/app"
	"github.com/esvue/esvue/sfc"
	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	source, err := os.ReadFile("Hello.vue")
	if err != nil {
		log.Fatal(err)
	}
	descriptor, err := sfc.Parse(string(source))
	if err != nil {
		log.Fatal(err)
	}
	result, err := compiler.Compile(descriptor.Template.Content, compiler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Render)

	build := api.Build(api.BuildOptions{
		EntryPoints: []string{"Hello.vue"}, Outfile: "out.js", Bundle: true, Write: true,
		Format: api.FormatCommonJS, External: []string{"vue"},
		Plugins: []api.Plugin{plugin.New(plugin.Options{})},
	})
	if len(build.Errors) > 0 {
		log.Fatal(build.Errors)
	}
}
-- Hello.vue --
`+greeting)).LinkPackages("vue")

	got := run(t, p.Dir, nil, "go", "run", "-mod=mod", ".")
	if want := `with(this){return _c('p',{staticClass:"hello"},[_v("Hello, "+_s(name))])}`; got != want {
		t.Errorf("the program printed %s, want %s", got, want)
	}
	if html := p.ComponentFromCode(p.Read("out.js")).Render(); !strings.Contains(html, ">Hello, world</p>") {
		t.Errorf("the program's bundle renders as %s", html)
	}
}
