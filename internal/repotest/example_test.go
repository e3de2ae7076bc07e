//go:build integration

package repotest

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/testkit"
)

// The steps are those of docs/go-server.md.
func TestTheGoServerExample(t *testing.T) {
	t.Parallel()
	p := testkit.NewProject(t, nil)
	for name := range strings.Lines(run(t, testkit.RepoPath("docs/example"), nil, "git", "ls-files", "--cached", "--others", "--exclude-standard")) {
		name = strings.TrimSpace(name)
		p.Write(name, readRepoFile(t, "docs/example/"+name))
	}
	p.LinkPackagesOf("testdata/vue3", "vue")
	if lines := strings.Count(p.Read("main.go"), "\n"); lines >= 60 {
		t.Errorf("the example has grown to %d lines", lines)
	}
	run(t, p.Dir, nil, "go", "mod", "edit", "-replace="+module+"="+testkit.RepoPath("."))
	run(t, p.Dir, nil, "go", "generate")
	run(t, p.Dir, nil, "go", "build", "-o", "example")

	t.Run("embedded", func(t *testing.T) {
		url := startExample(t, p.Path("example"), t.TempDir()) // where there is no other file to read
		const scripts = "performance.getEntriesByType('resource').filter(file => file.decodedBodySize > 30000)"
		shop := openShop(t, url)
		shop.Wait(scripts+".map(file => file.encodedBodySize < file.decodedBodySize / 2).join()", "true")
		admin := openAdmin(t, url)
		admin.Wait(scripts+".map(file => file.name).join()", shop.Eval(scripts+"[0].name")) // the one copy of Vue
	})
	t.Run("hot", func(t *testing.T) {
		url := startExample(t, p.Path("example"), p.Dir, "-hot")
		shop := openShop(t, url)
		p.Write("src/Shop.vue", strings.Replace(p.Read("src/Shop.vue"), "In the basket", "Chosen", 1))
		shop.WaitText("button", "Chosen: 1")
		admin := openAdmin(t, url)
		admin.Eval("window.kept = 'yes'")
		p.Write("src/Report.vue", "<template><p>One order.</p></template>")
		admin.WaitText("p", "One order.")
		admin.Wait("window.kept", "yes")
	})
}

func openShop(t *testing.T, url string) *testkit.Tab {
	tab := testkit.Open(t, url)
	tab.WaitText("h1", "Hello, Ada")
	tab.WaitStyle("h1", "color", "rgb(0, 128, 128)")
	tab.Click("button")
	tab.WaitText("button", "In the basket: 1")
	return tab
}

func openAdmin(t *testing.T, url string) *testkit.Tab {
	tab := testkit.Open(t, url+"/admin")
	tab.WaitStyle("h1", "color", "rgb(128, 0, 0)")
	tab.WaitText("p", "No orders yet.") // from a lazy chunk, which only the page's nonce lets run
	return tab
}

// startExample runs the program until the test ends, and returns its URL once it listens.
func startExample(t *testing.T, program, dir string, flags ...string) string {
	t.Helper()
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := probe.Addr().String()
	probe.Close()
	cmd := exec.Command(program, append(flags, "-address", address)...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// A cleanup, so that the pages close first and do not see their server go.
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it fails only if the program has ended
		_ = cmd.Wait()
	})
	for range 1200 {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			return "http://" + address
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("the example does not listen")
	return ""
}

func readRepoFile(t *testing.T, name string) string { return readFile(t, testkit.RepoPath(name)) }
