//go:build integration

package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// An expectation is the JSON at the top of a project's archive. testdata/projects/README.md describes it.
type expectation struct {
	Rule, Reference string
	Env             map[string]string
	Base            string
	Serve           bool

	Result      json.RawMessage
	OutputLacks []string
	Error       string
}

// TestProjects builds each small project in testdata/projects and checks it against its header.
func TestProjects(t *testing.T) {
	archives, err := filepath.Glob("testdata/projects/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("found no projects: %v", err)
	}
	browser := &sharedBrowser{parent: t}
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			project, want := unpackProject(t, path)
			for name, value := range want.Env {
				t.Setenv(name, value)
			}
			if len(want.Env) == 0 {
				t.Parallel()
			}
			t.Log(want.Rule)
			checkProject(t, browser, project, want)
		})
	}
}

func unpackProject(t *testing.T, path string) (*testkit.Project, expectation) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := expectation{Base: "/"}
	header := json.NewDecoder(strings.NewReader(string(txtar.Parse(content).Comment)))
	header.DisallowUnknownFields()
	if err := header.Decode(&want); err != nil {
		t.Fatalf("the header: %v", err)
	}
	if want.Result == nil && want.OutputLacks == nil && want.Error == "" {
		t.Fatal("the header expects nothing")
	}
	return projectWithPackages(t, testkit.Txtar(string(content))), want
}

// projectWithPackages writes a project and links its Vue, and the tools if it has a config for one.
func projectWithPackages(t *testing.T, files testkit.Files) *testkit.Project {
	t.Helper()
	var pkg struct{ Dependencies map[string]string }
	if err := json.Unmarshal([]byte(files["package.json"]), &pkg); err != nil {
		t.Fatalf("package.json: %v", err)
	}
	project := testkit.NewProject(t, files)
	if strings.HasPrefix(strings.TrimLeft(pkg.Dependencies["vue"], "^~"), "3") {
		project.LinkPackagesOf("testdata/vue3")
	}
	project.LinkPackages()
	for name := range files {
		if slices.Contains([]string{"vite", "vue", "webpack"}, strings.Split(filepath.Base(name), ".config.")[0]) {
			project.LinkPackagesOf("testdata/references")
		}
	}
	return project
}

func checkProject(t *testing.T, browser *sharedBrowser, project *testkit.Project, want expectation) {
	t.Helper()
	options := app.Options{Dir: project.Dir, Configure: func(s *app.Settings) { s.Preprocess.NoCache = true }}
	result, err := app.Build(options)
	if want.Error != "" {
		if _, ok := errors.AsType[*app.Error](err); !ok || !strings.Contains(err.Error(), want.Error) {
			t.Fatalf("the build gave the error %v, want one with %q", err, want.Error)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range readTree(t, result.OutDir) {
		for _, text := range want.OutputLacks {
			if strings.Contains(content, text) {
				t.Errorf("%s holds %q", name, text)
			}
		}
	}
	if want.Result == nil {
		return
	}
	files := http.StripPrefix(strings.TrimSuffix(want.Base, "/"), http.FileServer(http.Dir(result.OutDir)))
	browser.check(t, "the build", files, want)
	if want.Serve {
		server, err := app.NewServer(options, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		browser.check(t, "the development server", server, want)
	}
}

// A sharedBrowser lets tests take turns in one tab, because starting Chromium costs more than any of them.
type sharedBrowser struct {
	parent *testing.T

	mu   sync.Mutex
	tab  *testkit.Tab
	user struct{ testing.TB } // the test that the tab reports to
}

// readResult waits until the page sets window.result, and gives its awaited value as JSON.
const readResult = `(async () => {
	const pause = time => new Promise(resolve => setTimeout(resolve, time))
	for (const end = Date.now() + 5000; !('result' in window) && Date.now() < end;) await pause(5)
	const value = Promise.race([window.result, pause(20000).then(() => 'the result never settled')])
	return JSON.stringify(await value.catch(error => 'rejected: ' + error)) ?? '"no result"'
})()`

// check opens the page that handler serves, and compares its window.result with the expected one.
func (b *sharedBrowser) check(t *testing.T, what string, handler http.Handler, want expectation) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	defer server.CloseClientConnections()

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tab == nil {
		b.user.TB = b.parent
		b.tab = testkit.Open(&b.user, "about:blank")
	}
	b.user.TB = t
	defer func() { b.user.TB = b.parent }()

	b.tab.Goto(server.URL + want.Base)
	got := b.tab.Eval(readResult)
	b.tab.Goto("about:blank")
	console := b.tab.TakeErrors()
	if diff := cmp.Diff(decoded(want.Result), decoded([]byte(got))); diff != "" {
		t.Errorf("window.result from %s (-want +got):\n%s%s", what, diff, strings.Join(console, "\n"))
	}
}

func decoded(text []byte) any {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return fmt.Sprintf("%s: %v", text, err)
	}
	return value
}
