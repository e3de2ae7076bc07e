//go:build integration

package testkit

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Serve serves the files in dir on the loopback interface until the test ends, and returns their URL.
func Serve(t testing.TB, dir string) string {
	t.Helper()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

// A Tab is a page in a headless Chromium of its own. It collects console errors, uncaught
// exceptions and failed requests, and fails the test for any that [Tab.TakeErrors] did not take.
type Tab struct {
	t   testing.TB
	ctx context.Context // chromedp names a tab by its context

	mu     sync.Mutex
	errors []string
	caught chan struct{} // gets a value when the console has been read up to a marker
}

const consoleMarker = "testkit: end of console"

// Open starts Chromium, from $CHROMIUM or else the PATH, and loads url.
func Open(t testing.TB, url string) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")),
		chromedp.DisableGPU,
		chromedp.WindowSize(1100, 800),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		// Tests reach nothing beyond this machine, whatever a page links to.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to sandbox root
	)
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium, which make deps installs: %v", err)
	}

	tab := &Tab{t: t, ctx: ctx, caught: make(chan struct{}, 1)}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			tab.record(message)
		}
	}()
	t.Cleanup(func() {
		for _, message := range tab.TakeErrors() {
			t.Errorf("in the browser: %s", message)
		}
	})
	tab.Goto(url)
	return tab
}

func (tab *Tab) record(message chromedp.ConsoleMessage) {
	switch {
	case message.Text == consoleMarker:
		select {
		case tab.caught <- struct{}{}:
		default:
		}
	case strings.HasSuffix(message.URL, "/favicon.ico"): // the browser asks for it unbidden
	case message.Type == chromedp.ConsoleError || message.IsException():
		tab.mu.Lock()
		defer tab.mu.Unlock()
		tab.errors = append(tab.errors, fmt.Sprintf("%s (%s)", message.Text, message.URL))
	}
}

// TakeErrors returns the errors since the last call.
func (tab *Tab) TakeErrors() []string {
	tab.t.Helper()
	// Messages arrive in order, so once the marker is here, all before it are.
	if _, err := tab.eval(fmt.Sprintf("console.debug(%q)", consoleMarker)); err == nil {
		select {
		case <-tab.caught:
		case <-time.After(patience):
			tab.t.Error("the browser's console does not answer")
		}
	}
	tab.mu.Lock()
	defer tab.mu.Unlock()
	taken := tab.errors
	tab.errors = nil
	return taken
}

// Do runs chromedp actions that the other methods do not cover.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	check(tab.t, chromedp.Do(ctx, actions...))
}

// Goto loads url.
func (tab *Tab) Goto(url string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(url))
}

// Click waits for an element and clicks it with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Type waits for an element and types into it. "\r" is the Enter key.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	tab.Do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// Eval awaits a JavaScript expression and returns its value: a string as it is, another as JSON.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	value, err := tab.eval(expression)
	check(tab.t, err)
	return value
}

func (tab *Tab) eval(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	asText := "(async () => (" + expression + "))().then(v => typeof v === 'string' ? v : String(JSON.stringify(v)))"
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](asText, chromedp.EvalAwaitPromise))
	if err != nil {
		return "", fmt.Errorf("evaluating %s: %w", expression, err)
	}
	return value, nil
}

// Wait waits until [Tab.Eval] of expression would give want. It lasts through exceptions and reloads.
func (tab *Tab) Wait(expression, want string) {
	tab.t.Helper()
	for deadline := time.Now().Add(patience / 3); ; time.Sleep(10 * time.Millisecond) {
		got, err := tab.eval(expression)
		switch {
		case err == nil && got == want:
			return
		case time.Now().After(deadline):
			check(tab.t, err)
			tab.t.Fatalf("%s is still %q, want %q", expression, got, want)
		}
	}
}

// WaitText waits until an element's text, with white space collapsed, is want.
func (tab *Tab) WaitText(selector, want string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf(`document.querySelector(%q).textContent.replace(/\s+/g, ' ').trim()`, selector), want)
}

// WaitStyle waits until an element's computed CSS property is want.
func (tab *Tab) WaitStyle(selector, property, want string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf(`getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)`, selector, property), want)
}
