//go:build integration && unix

package preprocess_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

// spyOn puts a script in front of Node and of a Sass on PATH, and returns a function
// that lists the processes started since.
func spyOn(t *testing.T) (started func() []int) {
	t.Helper()
	node, err := exec.LookPath("node")
	programs, _ := filepath.Glob(testkit.RepoPath("testdata/node_modules/sass-embedded-*/dart-sass/sass"))
	programs = slices.DeleteFunc(programs, func(path string) bool { return strings.Contains(path, "musl") })
	if err != nil || len(programs) == 0 {
		t.Fatal("Node or sass-embedded is not installed")
	}
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	for name, program := range map[string]string{"node": node, "sass": programs[0]} {
		script := fmt.Sprintf("#!/bin/sh\n[ \"$2\" = --version ] || echo $$ >> '%s'\nexec '%s' \"$@\"\n", log, program)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() (pids []int) {
		data, _ := os.ReadFile(log)
		for field := range strings.FieldsSeq(string(data)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
		return pids
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out until %s", what)
		}
	}
}

func wantGone(t *testing.T, pids []int) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, fmt.Sprint("process ", pid, " ends"), func() bool {
			state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // a container may never reap an orphan
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z ")
		})
	}
}

const everyLanguage = `
-- a.scss --
@import "vars";
.a { b: $v }
-- lib/_vars.scss --
$v: 1;
-- a.less --
@import "vars";
.a { b: @v }
-- lib/vars.less --
@v: 1;
-- a.styl --
@import "vars"
.a
  b: v
-- lib/vars.styl --
v = 1
-- a.pug --
p
-- loop.scss --
@while true {}
-- loop.pug --
- for (;;);
-- crash.pug --
- console.error('last words'); process.exit(3)
`

func (p *project) wantAll(want string) {
	p.t.Helper()
	for _, name := range []string{"a.scss", "a.less", "a.styl"} {
		p.wantCSS(name, want)
	}
}

func TestCache(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, everyLanguage, "less", "stylus", "pug")
	p.config.Options.LoadPaths = []string{"lib"}
	define := func(dir, value string) {
		p.Write(dir+"_vars.scss", "$v: "+value+";")
		p.Write(dir+"vars.less", "@v: "+value+";")
		p.Write(dir+"vars.styl", "v = "+value)
	}
	run := func(stage, want string, processes int) {
		t.Helper()
		before := len(started())
		p.restart()
		p.wantAll(want)
		p.output("a.pug")
		if got := len(started()) - before; got != processes {
			t.Errorf("%s: %d processes started, want %d", stage, got, processes)
		}
	}
	run("cold", ".a{b:1}", 2)
	run("cached", ".a{b:1}", 0)
	if out := p.output("a.scss"); !slices.Equal(out.WatchFiles, []string{p.Path("lib/_vars.scss")}) || !slices.Equal(out.WatchDirs, []string{p.Dir, p.Path("lib")}) {
		t.Errorf("a cached result watches %v and %v", out.WatchFiles, out.WatchDirs)
	}
	define("lib/", "2")
	run("edited", ".a{b:2}", 2)
	define("", "3")
	run("shadowed", ".a{b:3}", 2)
	define("", "4")
	p.wantAll(".a{b:4}") // a rebuild, in the same runner

	p.install("less-3")
	run("another version", ".a{b:4}", 1)
	p.config.Options.SCSS.AdditionalData = "// other options"
	run("other options", ".a{b:4}", 1)

	entries, _ := filepath.Glob(filepath.Join(p.config.Options.CacheDir, "preprocess", "*"))
	for _, entry := range entries {
		data, err := os.ReadFile(entry)
		if err := errors.Join(err, os.WriteFile(entry, []byte(strings.ReplaceAll(string(data), "b: 4", "b: 5")), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	run("corrupt", ".a{b:4}", 2)
	run("repaired", ".a{b:4}", 0)
	p.config.Options.NoCache = true
	run("turned off", ".a{b:4}", 2)
	p.config.Options.NoCache, p.config.Options.CacheDir = false, "a.pug/under-a-file"
	run("unwritable", ".a{b:4}", 2)
	p.runner.Close()
	wantGone(t, started())
}

func TestConcurrentRunnersShareACache(t *testing.T) {
	t.Parallel()
	p := newProject(t, everyLanguage, "sass-embedded", "less")
	p.config.Options.LoadPaths = []string{"lib"}
	var all sync.WaitGroup
	for range 2 {
		runner := preprocess.New(p.config)
		defer runner.Close()
		for i := range 60 {
			in := p.input([]string{"a.scss", "a.less"}[i%2])
			in.Text = source.NewFile(in.Path, fmt.Sprintf("%s.n { n: %d }", in.Text.Code, i%20)).Text()
			all.Go(func() {
				if i%10 == 0 {
					runner.Begin()
				}
				out, err := runner.Style(in)
				if want := fmt.Sprintf(".a{b:1}.n{n:%d}", i%20); err != nil || minify(out.Text.Code) != want {
					t.Errorf("got %q, %v; want %s", out.Text.Code, err, want)
				}
			})
		}
	}
	all.Wait()
}

func TestCrashedProcessesAreRestarted(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, everyLanguage, "less", "stylus", "pug")
	p.config.Options.LoadPaths = []string{"lib"}
	p.wantError("crash.pug", "crash.pug:1", "last words")
	p.wantAll(".a{b:1}")

	idle := started()[1:]
	for _, pid := range idle {
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	}
	wantGone(t, idle)
	p.Write("a.scss", ".a { b: 2 }")
	p.Write("a.less", ".a { b: 2 }")
	p.wantCSS("a.scss", ".a{b:2}")
	p.wantCSS("a.less", ".a{b:2}")
}

func TestHungProcessesAreStopped(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, everyLanguage, "pug")
	p.config.Options.LoadPaths = []string{"lib"}
	p.config.Timeout = 3 * time.Second
	p.wantError("loop.scss", "loop.scss:1", "did not finish")
	if _, err := p.runner.Style(p.input("a.scss")); err == nil {
		t.Error("Sass was started again within the build in which it hung")
	}
	p.wantError("loop.pug", "loop.pug:1", "did not finish")
	wantGone(t, started())
	p.wantCSS("a.scss", ".a{b:1}")
	p.output("a.pug")
}

// The test runs itself as a child, which is killed while both tools are in an endless loop.
func TestNoProcessOutlivesAKilledBuild(t *testing.T) {
	const variable = "ESVUE_TEST_PROJECT"
	if dir := os.Getenv(variable); dir != "" {
		runner := preprocess.New(preprocess.Config{Root: dir, Options: preprocess.Options{NoCache: true}})
		input := func(lang, code string) preprocess.Input {
			return preprocess.Input{Text: source.Text{Code: code}, Path: filepath.Join(dir, "a"), Lang: lang}
		}
		_, _ = runner.Style(input("scss", "a { b: c }"))
		go runner.Style(input("scss", "@while true {}")) //nolint:errcheck // never returns
		_, _ = runner.Template(input("pug", "- process.getBuiltinModule('fs').writeFileSync('looping', ''); for (;;);"))
		return
	}
	started := spyOn(t)
	p := newProject(t, "", "pug")
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+p.Dir)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer child.Process.Kill() //nolint:errcheck // for a test that fails early
	eventually(t, "Pug loops", func() bool { _, err := os.Stat(p.Path("looping")); return err == nil })
	_, _ = child.Process.Kill(), child.Wait()
	if len(started()) != 2 {
		t.Fatalf("started %v, want two processes", started())
	}
	wantGone(t, started())
}

func TestStandbyReplacesASassThatHasGrown(t *testing.T) {
	started := spyOn(t)
	p := newProject(t, "-- a.scss --\n@for $i from 1 through 20000 { $a: $i; }\na { b: c }\n")
	p.config.Options.NoCache = true
	p.wantCSS("a.scss", "a{b:c}")
	p.runner.Standby()
	var all sync.WaitGroup
	for i := range 4 {
		in := p.input("a.scss")
		in.Path = p.Path(strconv.Itoa(i))
		all.Go(func() { _, _ = p.runner.Style(in) })
	}
	all.Wait()
	before := len(started())
	p.runner.Standby()
	p.Write("a.scss", "a { b: d }")
	p.wantCSS("a.scss", "a{b:d}")
	if after := len(started()); before != 1 || after != 2 {
		t.Errorf("%d processes had started before the second Standby, and %d after it", before, after)
	}
}
