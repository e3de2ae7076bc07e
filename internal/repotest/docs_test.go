package repotest

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/app"
)

var (
	markdownLink = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([\w-]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	code         = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	punctuation  = regexp.MustCompile(`[^\w -]`)
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(testkit.RepoPath("docs/*.md")) // the pattern is valid
	for _, page := range append(pages, testkit.RepoPath("README.md"), testkit.RepoPath("CHANGELOG.md")) {
		for _, link := range markdownLink.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasHeading(readFile(t, target), link[2]) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), link[0][1:])
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestTheManualListsEverySetting(t *testing.T) {
	t.Parallel()
	page := readFile(t, testkit.RepoPath("docs/command.md"))
	for _, field := range reflect.VisibleFields(reflect.TypeFor[app.Settings]()) {
		key := field.Tag.Get("json")
		if key != "" && key != "-" && !strings.Contains(page, "`"+key+"`") {
			t.Errorf("docs/command.md does not list %q", key)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
