package app_test

import (
	"context"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/go-sourcemap/sourcemap"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

// A rebuild keeps the CSS of some groups, and must still give what a fresh build does.
func TestARebuildEqualsAFreshBuild(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"esvue.json":   `{"sourceMaps": true}`,
		"src/main.js":  "console.log(() => import('./A.vue'), () => import('./B.vue'), () => import('./C.vue'))",
		"src/A.vue":    "<template><p>a</p></template><style>p { top: 1px }</style>",
		"src/B.vue":    "<template><p>b</p></template><style>p { background: url(./logo.svg) }</style>",
		"src/C.vue":    "<template><p>c</p></template><style>p { colr: red }</style>",
		"src/logo.svg": "<svg/>",
	})
	ctx, stop := context.WithCancel(t.Context())
	reports := make(chan app.Report, 16)
	go func() {
		defer close(reports)
		_ = app.Watch(ctx, app.Options{Dir: p.Dir, NoWrite: true}, func(r app.Report) { reports <- r })
	}()
	<-reports
	for _, edit := range [][3]string{
		{"src/logo.svg", "<svg>edited</svg>", "<svg>edited"},
		{"src/A.vue", "<template><p>a</p></template><style>p { top: 2px }</style>", "top:2px"},
		{"src/A.vue", "<template><p>moved</p></template>\n\n<style>p { top: 2px }</style>", "moved"},
	} {
		p.Write(edit[0], edit[1])
		for report := range reports {
			if report.Err != nil || !strings.Contains(joined(report.Result, ""), edit[2]) {
				continue // it saw the file half written
			}
			fresh, err := app.Build(app.Options{Dir: p.Dir, NoWrite: true})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(filesOf(fresh), filesOf(report.Result)); diff != "" || len(report.Result.Warnings) != 1 {
				t.Errorf("after %q: warnings %v\n%s", edit[1], report.Result.Warnings, diff)
			}
			break
		}
	}
	stop()
	for range reports { // the folder must outlive the last build
	}
}

func TestWorkersHaveSourceMaps(t *testing.T) {
	for _, wait := range []string{"", "await 0"} {
		p := testkit.NewProject(t, testkit.Files{
			"esvue.json":  `{"sourceMaps": true}`,
			"src/main.js": "new Worker(new URL('./work.js', import.meta.url))",
			"src/work.js": wait + "\n\nmarker()",
		})
		files, found := filesOf(build(t, app.Options{Dir: p.Dir})), ""
		for name, code := range files {
			before, _, isWorker := strings.Cut(code, "marker()")
			link := regexp.MustCompile(`sourceMappingURL=/(.*)`).FindStringSubmatch(code)
			if !isWorker || path.Ext(name) != ".js" || link == nil {
				continue
			}
			consumer, err := sourcemap.Parse("", []byte(files[link[1]]))
			if err != nil {
				t.Fatalf("%s: %v", link[1], err)
			}
			source, _, line, _, _ := consumer.Source(strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n')-1)
			if line == 3 {
				found = path.Join(path.Dir(link[1]), source)
			}
		}
		if found != "../src/work.js" {
			t.Errorf("with %q, the map leads to %q", wait, found)
		}
	}
}
