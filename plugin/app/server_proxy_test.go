package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestProxyFollowsTheTool(t *testing.T) {
	t.Parallel()
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %s %s %s", r.RequestURI, r.Host, r.Header.Get("Origin"), r.Header.Get("X-Forwarded-Host"))
	})
	plain, selfSigned := httptest.NewServer(echo), httptest.NewTLSServer(echo)
	t.Cleanup(plain.Close)
	t.Cleanup(selfSigned.Close)
	const rules = `"/api": {"target": "PLAIN"}, "/short": "PLAIN", "/tls": {"target": "TLS"},
		"^/(?!api)php/": {"target": "PLAIN", "pathRewrite": {"^/php/": "/index.php?r="}}`
	for tool, test := range map[string]struct {
		moreRules string
		answers   map[string]string
	}{
		"vite": {answers: map[string]string{
			"/api/a?q=1":       "/api/a?q=1 HERE http://HERE",
			"/short":           "/short THERE http://HERE",
			"/admin/api/a":     "404",
			"/api-config.json": "/api-config.json HERE http://HERE",
			"/tls":             "502",
			"/php/user":        "/index.php?r=user HERE http://HERE",
		}},
		"@vue/cli-service": {moreRules: `, "*": "PLAIN"`, answers: map[string]string{
			"/api/a?q=1":       "/api/a?q=1 THERE http://HERE HERE",
			"/admin/api/a":     "/admin/api/a THERE http://HERE HERE",
			"/api-config.json": "public",
			"/tls":             "/tls TLSHOST http://HERE HERE",
			"/other":           "/other THERE http://HERE HERE",
		}},
		"webpack": {moreRules: `, "/**/*.do": "PLAIN"`, answers: map[string]string{
			"/short":   "/short HERE http://HERE",
			"/a/b.do":  "/a/b.do HERE http://HERE",
			"/a/b.don": "404",
		}},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			r := runServer(t, testkit.NewProject(t, testkit.Files{
				"package.json":           `{"devDependencies": {"` + tool + `": "^5.0.0"}}`,
				"esvue.json":             strings.NewReplacer("PLAIN", plain.URL, "TLS", selfSigned.URL).Replace(`{"devServer": {"proxy": {` + rules + test.moreRules + `}}}`),
				"src/main.js":            "console.log(1)",
				"public/api-config.json": "public",
			}))
			hosts := strings.NewReplacer("THERE", plain.Listener.Addr().String(), "HERE", r.url[len("http://"):], "TLSHOST", selfSigned.Listener.Addr().String())
			for path, want := range test.answers {
				status, got := r.get(path, "Origin", r.url, "Accept", "application/json")
				if status != http.StatusOK {
					got = fmt.Sprint(status)
				}
				if strings.TrimSpace(got) != hosts.Replace(want) {
					t.Errorf("%s: got %q, want %q", path, got, hosts.Replace(want))
				}
			}
			if _, got := r.get("/route", "Accept", "text/html"); !strings.Contains(got, `<div id="app">`) {
				t.Errorf("a route gave %q", got)
			}
		})
	}
}

func TestProxyToItselfIsStopped(t *testing.T) {
	t.Parallel()
	r := runSmallApp(t, `{}`)
	r.Write("esvue.json", fmt.Sprintf(`{"devServer": {"proxy": {"/api": %q, "/old": {"target": %[1]q, "pathRewrite": {"^/old": ""}}}}}`, r.url))
	r.server.Entry()
	if status, body := r.get("/api"); status != http.StatusLoopDetected || !strings.Contains(body, "leads back to this server") {
		t.Errorf("got %d %q", status, body)
	}
	if _, body := r.get("/old/robots.txt"); body != "robots\n" {
		t.Errorf("a single turn gave %q", body)
	}
}

func TestProxyRewritesCookieDomains(t *testing.T) {
	t.Parallel()
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "id=1; Domain=staging.test; HttpOnly")
	}))
	defer backend.Close()
	r := runSmallApp(t, fmt.Sprintf(`{"devServer": {"proxy": {"/api": {"target": %q, "cookieDomainRewrite": ""}}}}`, backend.URL))
	response := httptest.NewRecorder()
	r.server.ServeHTTP(response, httptest.NewRequest(http.MethodGet, r.url+"/api", nil))
	if got := response.Header().Get("Set-Cookie"); got != "id=1; HttpOnly" {
		t.Errorf("got %q", got)
	}
}
