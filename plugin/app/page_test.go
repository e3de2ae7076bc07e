package app_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

func TestThePageKnowsThePublicPathByEachName(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		"esvue.json":        `{"publicPath": "/shop/"}`,
		"src/main.js":       "",
		"public/index.html": "<p><%= BASE_URL %> <%= webpackConfig.output.publicPath %> <%= htmlWebpackPlugin.files.publicPath %></p>",
	})
	if page := joined(build(t, app.Options{Dir: p.Dir}), ".html"); !strings.Contains(page, "<p>/shop/ /shop/ /shop/</p>") {
		t.Errorf("got %s", page)
	}
}
