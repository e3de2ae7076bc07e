package files_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

func TestFind(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"node_modules/kit/package.json": `{"main": "a.js", "less": "all.less", "style": "all.css"}`})
	for name := range strings.FieldsSeq(`src/_a.scss src/a.css src/_b.import.scss src/b.scss src/_index.scss src/c.theme.less
		src/g/a.styl src/g/x/b.styl src/g/x/y/c.styl src/g/.hidden/d.styl src/g/g.styl lib/kit.scss other/a.scss
		node_modules/kit/all.less node_modules/kit/all.css node_modules/kit/_a.scss`) {
		p.Write(name, "")
	}
	snapshot := files.NewSnapshot(files.Project{
		Root: p.Dir, LoadPaths: []string{p.Path("lib")},
		Aliases: paths.NewAliases(map[string]string{"@": "./src", "@/moved": p.Path("other"), "~": "./src", "old-kit": "kit"}, p.Dir),
	})
	for _, c := range []struct {
		rule       files.Rule
		name, want string
	}{
		{files.SassUse, "a", "src/_a.scss"},
		{files.SassUse, "a.scss", "src/_a.scss"},
		{files.SassUse, "b", "src/b.scss"},
		{files.SassImport, "b", "src/_b.import.scss"},
		{files.SassUse, ".", "src/_index.scss"},
		{files.SassUse, "kit", "lib/kit.scss"},
		{files.SassUse, "~kit", "node_modules/kit/all.css"},
		{files.SassUse, "pkg:kit/a", "node_modules/kit/_a.scss"},
		{files.SassUse, "~old-kit/a", "node_modules/kit/_a.scss"},
		{files.SassUse, "~@/moved/a", "other/a.scss"},
		{files.SassUse, "~/a", "src/_a.scss"},
		{files.SassUse, "/src/a", "src/_a.scss"},
		{files.SassUse, "~a", ""},
		{files.Less, "~kit", "node_modules/kit/all.less"},
		{files.Less, "c.theme", "src/c.theme.less"},
		{files.Stylus, "g/*/*.styl", "src/g/x/b.styl"},
		{files.Stylus, "@/g/**/*.styl", "src/g/a.styl src/g/g.styl src/g/x/b.styl src/g/x/y/c.styl"},
		{files.StylusIndex, "g", "src/g/g.styl"},
	} {
		found, err := snapshot.Trace().Find(c.rule, c.name, p.Path("src"))
		got := filepath.ToSlash(strings.ReplaceAll(strings.Join(found, " "), p.Dir+string(filepath.Separator), ""))
		if got != c.want || err != nil {
			t.Errorf("%s %q finds %q, %v; want %q", c.rule, c.name, got, err, c.want)
		}
	}
}

func TestFactsNoticeAChangedAlias(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{"one/a.less": "", "two/a.less": ""})
	trace := func(target string) *files.Trace {
		return files.NewSnapshot(files.Project{Root: p.Dir, Aliases: paths.NewAliases(map[string]string{"@": target}, p.Dir)}).Trace()
	}
	first, same := trace("./one"), trace("./one")
	if _, err := first.Find(files.Less, "~@/a", p.Dir); err != nil {
		t.Fatal(err)
	}
	if !same.Confirm(first.Facts()) || !slices.Equal(same.Facts(), first.Facts()) || trace("./two").Confirm(first.Facts()) {
		t.Errorf("%v must hold for the same alias, and only for that", first.Facts())
	}
}

func TestAFactAboutTheDateEndsAtMidnight(t *testing.T) {
	snapshot := files.NewSnapshot(files.Project{})
	trace := snapshot.Trace()
	trace.Note(files.Query{Rule: "day"})
	facts := trace.Facts()
	if _, err := time.Parse(time.DateOnly, facts[0].Answer); err != nil || !snapshot.Holds(facts) {
		t.Fatalf("got %v", facts)
	}
	facts[0].Answer = "2001-01-01"
	if snapshot.Holds(facts) {
		t.Error("another day's fact holds")
	}
}
