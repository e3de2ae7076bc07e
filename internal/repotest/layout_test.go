package repotest

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const module = "github.com/esvue/esvue"

// layers is the table in docs/architecture.md, from the top. A package belongs to
// the longest name here that it lies under.
var layers = []struct {
	packages []string
	system   bool // may touch files, processes and the network
	apart    bool // its packages do not import each other
}{
	{packages: []string{"cmd/bundle"}, system: true},
	{packages: []string{"plugin/app", "plugin/app/static"}, system: true, apart: true},
	{packages: []string{"plugin/app/internal"}, system: true},
	{packages: []string{"plugin"}, system: true},
	{packages: []string{"plugin/internal"}, system: true},
	{packages: []string{"plugin/internal/vue2", "plugin/internal/vue3"}, apart: true},
	{packages: []string{"plugin/internal/component"}},
	{packages: []string{"plugin/internal/scriptsetup"}},
	{packages: []string{"plugin/internal/tstype", "plugin/internal/jsx"}, apart: true},
	{packages: []string{"compiler", "compiler/vue3", "plugin/internal/script", "plugin/internal/style"}, apart: true},
	{packages: []string{"compiler/internal"}},
	{packages: []string{"sfc"}},
	{packages: []string{"internal/html", "internal/js"}},
	{packages: []string{"internal/source"}},
}

var (
	testOnly       = []string{"internal/testkit", "internal/repotest"}
	systemPackages = []string{"os", "os/exec", "os/signal", "io/ioutil", "net", "net/http", "syscall"}
)

// place returns the layer of a package and the name in it that covers the package, or "".
func place(pkg string) (layer int, name string) {
	for i, l := range layers {
		for _, candidate := range l.packages {
			if len(candidate) > len(name) && strings.HasPrefix(pkg+"/", candidate+"/") {
				layer = i
				name = candidate
			}
		}
	}
	return layer, name
}

func isVue(name string) bool { return name == "plugin/internal/vue2" || name == "plugin/internal/vue3" }

// objection says why pkg may not import imported, or is empty.
func objection(pkg, imported string) string {
	target, ours := strings.CutPrefix(imported, module+"/")
	if slices.Contains(testOnly, pkg) {
		if ours {
			return "the test kit serves every package, so it imports none"
		}
		return ""
	}
	from, fromName := place(pkg)
	to, toName := place(target)
	switch {
	case fromName == "":
		return "the package has no place in the layout"
	case imported == "C":
		return "the project is pure Go"
	case slices.Contains(systemPackages, imported) && !layers[from].system:
		return "only the top five layers touch files and processes"
	case !ours:
		return ""
	case toName == "":
		return "that is no part of the product"
	case isVue(toName) && !isVue(fromName) && pkg != "plugin":
		return "only package plugin chooses a Vue"
	case to < from:
		return "imports point down the layout"
	case to == from && layers[from].apart && toName != fromName:
		return "the packages of this layer only exchange data"
	}
	return ""
}

func TestImportsFollowTheLayout(t *testing.T) {
	t.Parallel()
	root := os.DirFS(testkit.RepoPath("."))
	files := 0
	// The files are parsed rather than listed by the go command, to see those for every platform.
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || name == "docs" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), testkit.RepoPath(name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			if err != nil {
				return err
			}
			if why := objection(path.Dir(name), imported); why != "" {
				t.Errorf("%s imports %s: %s", name, imported, why)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestTheLayoutRules(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		pkg, imported string
		allowed       bool
	}{
		{"plugin/app/internal/page", module + "/plugin", true},
		{"plugin/internal/emit", module + "/plugin/internal/preprocess", true},
		{"plugin/internal/emit", "os", true},
		{"plugin/internal/emit", module + "/plugin/app", false},
		{"plugin", module + "/plugin/internal/vue3", true},
		{"plugin/internal/stylesheet", module + "/plugin/internal/vue2", false},
		{"plugin/app", module + "/plugin/internal/vue2/jsx", false},
		{"plugin/internal/vue3/setup", module + "/plugin/internal/vue2/setup", false},
		{"plugin/app/static", module + "/plugin/app", false},
		{"compiler/vue3", module + "/compiler", false},
		{"sfc", module + "/compiler", false},
		{"plugin/internal/script", module + "/compiler", false},
		{"plugin/internal/component", "os", false},
		{"plugin", module + "/internal/testkit", false},
		{"internal/testkit", module + "/sfc", false},
		{"internal/stray", "fmt", false},
	} {
		if why := objection(test.pkg, test.imported); (why == "") != test.allowed {
			t.Errorf("%s importing %s: objection %q, want allowed = %v", test.pkg, test.imported, why, test.allowed)
		}
	}
}
