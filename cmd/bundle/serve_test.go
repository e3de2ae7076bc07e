//go:build unix

package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestServe(t *testing.T) {
	dir := testkit.NewProject(t, testkit.Files{"src/main.js": "import './missing'"}).Dir
	command := func(port string) *exec.Cmd {
		c := exec.CommandContext(t.Context(), "bundle", "serve", "--port="+port) // TestMain has put it on the PATH
		c.Dir = dir
		return c
	}
	server, terminal := command("0"), new(strings.Builder)
	server.Stderr = terminal
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	port, ok := strings.CutPrefix(strings.TrimSuffix(line, "/\n"), "Serving on http://127.0.0.1:")
	if !ok {
		t.Fatalf("it printed %q", line)
	}
	response, err := http.Get("http://127.0.0.1:" + port)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusInternalServerError {
		t.Errorf("got status %d", response.StatusCode)
	}
	if output, err := command(port).CombinedOutput(); err == nil || !strings.Contains(string(output), "cannot listen on port "+port) {
		t.Errorf("a taken port gave %v: %s", err, output)
	}
	_ = server.Process.Signal(os.Interrupt)
	if err := server.Wait(); err != nil || !strings.Contains(terminal.String(), "src/main.js:1:7") {
		t.Errorf("it ended with %v: %s", err, terminal)
	}
}
