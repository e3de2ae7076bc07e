//go:build unix

package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
)

// A reader is a project whose build reads the files that its file "main" names, by their real paths.
type reader struct {
	*testkit.Project
	t      *testing.T
	loop   *Loop
	builds chan string
}

func startReader(t *testing.T, prepare func(*watcher)) *reader {
	t.Helper()
	t.Parallel()
	r := &reader{t: t, builds: make(chan string, 100), Project: testkit.NewProject(t, testkit.Files{
		"app/main": "old/a link ../linked/dist/b node_modules/p/c later", "app/old/a": "a0", "app/node_modules/p/c": "c0",
		"linked/dist/b": "b0", "shared/one": "one0", "shared/two": "two0",
	})}
	r.check(os.Symlink("../shared/one", r.Path("app/link")))
	project := &Project{Root: r.Path("app"), Inputs: new(sync.Map), IsOutput: func(string) bool { return false }, Cancel: func() {}, Close: func() {}}
	read := func(name string) string {
		path := filepath.Join(project.Root, name)
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
			project.Inputs.Store(path, false)
		}
		content, _ := os.ReadFile(path)
		return string(content)
	}
	project.Build = func() (func(News), bool) {
		var contents []string
		for name := range strings.FieldsSeq(read("main")) {
			contents = append(contents, read(name))
		}
		return func(news News) {
			if warning, ok := news.Warning.(source.Diagnostic); ok { //nolint:errorlint // it is not wrapped
				contents = append(contents, warning.Message, warning.Hint)
			}
			r.builds <- strings.Join(contents, " ")
		}, true
	}
	r.loop = New(project, nil)
	prepare(r.loop.watcher)
	ctx, stop := context.WithCancel(context.Background())
	go r.loop.Run(ctx)
	t.Cleanup(stop)
	return r
}

func (r *reader) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// expect asks for a build, which must hold want.
func (r *reader) expect(want string) {
	r.t.Helper()
	r.loop.Sync()
	last := "no build"
	for range len(r.builds) {
		last = <-r.builds
	}
	if !strings.Contains(last, want) {
		r.t.Fatalf("got %q, want %q in it", last, want)
	}
}

// await waits for a build that holds want, without asking for one.
func (r *reader) await(want string) {
	r.t.Helper()
	for {
		select {
		case build := <-r.builds:
			if strings.Contains(build, want) {
				return
			}
		case <-time.After(20 * time.Second):
			r.t.Fatalf("no build holds %q", want)
		}
	}
}

func withoutEvents(w *watcher) { w.events = nil }

func TestBuildsAreNeverStale(t *testing.T) {
	for name, prepare := range map[string]func(*watcher){"with events": func(*watcher) {}, "without": withoutEvents} {
		t.Run(name, func(t *testing.T) {
			r := startReader(t, prepare)
			r.expect("a0 one0 b0 c0")
			r.check(os.Rename(r.Path("app/old"), r.Path("app/new")))
			r.Write("app/main", strings.Replace(r.Read("app/main"), "old", "new", 1))
			r.expect("a0")
			for i, name := range []string{"app/new/a", "shared/one", "app/node_modules/p/c", "app/later"} {
				r.Write(name, fmt.Sprint("edit", i))
				r.expect(fmt.Sprint("edit", i))
			}
			r.check(os.Remove(r.Path("app/link")))
			r.check(os.Symlink("../shared/two", r.Path("app/link")))
			r.expect("two0")
			for _, content := range []string{"b1", "b2"} {
				r.check(os.RemoveAll(r.Path("linked/dist")))
				r.Write("linked/dist/b", content)
				r.expect(content)
			}
			// A clock that counts whole seconds gives two saves the same time.
			second := time.Now().Add(time.Second).Truncate(time.Second)
			for _, content := range []string{"a8", "a9"} {
				r.Write("app/new/a", content)
				r.check(os.Chtimes(r.Path("app/new/a"), second, second))
				r.expect(content)
			}
			r.Write("app/new/a", "unasked")
			r.await("unasked")
		})
	}
}

func TestNoChangeStartsNoBuild(t *testing.T) {
	r := startReader(t, func(*watcher) {})
	r.expect("a0")
	r.Write("app/.main.swp", "1")
	r.expect("no build")
}

func TestEventsFollowARenamedFolder(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"old/deep/a": "a"})
	w := newWatcher()
	defer w.close()
	w.follow(&Project{Root: p.Dir, IsOutput: func(string) bool { return false }})
	await := func(name string) {
		t.Helper()
		for {
			select {
			case event := <-w.events:
				if strings.Contains(fmt.Sprint(w.take(event)), p.Path(name)) {
					return
				}
			case <-time.After(20 * time.Second):
				t.Fatalf("no event came for %s", name)
			}
		}
	}
	if err := os.Rename(p.Path("old"), p.Path("new")); err != nil {
		t.Fatal(err)
	}
	await("new")
	p.Write("new/deep/a", "b")
	await("new/deep/a")
}

func TestRunningOutOfWatchesNamesTheCause(t *testing.T) {
	r := startReader(t, func(w *watcher) {
		withoutEvents(w)
		w.fault = fmt.Errorf("add: %w", syscall.ENOSPC)
	})
	r.expect("fs.inotify.max_user_watches")
	r.Write("app/old/a", "a1")
	r.await("a1")
}

func TestABuildNeverTakesBackWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, testkit.Files{"a": "0"})
	project := &Project{Root: p.Dir, Inputs: new(sync.Map), IsOutput: func(string) bool { return false }, Cancel: func() {}, Close: func() {}}
	project.Inputs.Store(p.Path("a"), false)
	previews := make(chan string, 100)
	project.Preview = func(path string) Outcome {
		content, _ := os.ReadFile(path)
		previews <- string(content)
		return Shown
	}
	// Each build is overtaken by an edit, until there have been more than a build is restarted for.
	const last = 2 * maxRestarts
	builds := 0
	published := make(chan string, 100)
	project.Build = func() (func(News), bool) {
		content := p.Read("a")
		builds++
		if builds <= last {
			next := fmt.Sprint(builds)
			p.Write("a", next)
			for <-previews != next {
				continue // the file was seen half written
			}
		}
		return func(News) { published <- content }, true
	}
	go New(project, nil).Run(t.Context())
	if got := <-published; got != fmt.Sprint(last) {
		t.Errorf("the pages went back to version %s", got)
	}
}
