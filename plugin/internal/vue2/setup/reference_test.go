//go:build integration

package setup

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

type component struct {
	Filename string `json:"filename"`
	Source   string `json:"source"`
	input    scriptsetup.Input
}

// rekaComponents returns the components of reka-ui that have a <script setup>.
func rekaComponents(t testing.TB) (components []component) {
	t.Helper()
	root := filepath.ToSlash(testkit.RepoPath("testdata/node_modules/reka-ui/src"))
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(root, name))
		files["/"+name] = string(content)
		if !strings.HasSuffix(name, ".vue") {
			return err
		}
		if input, ok := inputOf(t, source.NewFile("/"+name, string(content))); ok {
			components = append(components, component{input.Path, string(content), input})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	relative := importFrom(func(name string) (string, bool) { content, ok := files[name]; return content, ok })
	var cache tstype.Cache
	for i := range components {
		components[i].input.Types.Cache = &cache
		components[i].input.Types.Import = func(specifier, importer string) (*source.File, error) {
			if rest, ok := strings.CutPrefix(specifier, "@/"); ok {
				return relative(rest, "/")
			}
			return relative(specifier, importer)
		}
	}
	return components
}

// callReference evaluates an expression that may use reference, the module in testdata, and input.
func callReference(t testing.TB, expression string, input, result any) {
	t.Helper()
	data, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	out := testkit.NewProject(t, nil).Node(fmt.Sprintf("const reference = require(%s), input = %s\nconsole.log(JSON.stringify(%s))",
		source.Quote(testkit.RepoPath("plugin/internal/vue2/setup/testdata/reference.js")), data, expression))
	if err := json.Unmarshal([]byte(out), result); err != nil {
		t.Fatal(err)
	}
}

type referenceModule struct {
	Content  string
	Bindings map[string]string
}

type runtimeProp struct {
	Types    []string
	Required bool
	Default  string
}

func TestRekaUIAgainstVue(t *testing.T) {
	t.Parallel()
	components := rekaComponents(t)
	var references []*referenceModule
	callReference(t, "reference.compileAll(input)", components, &references)

	var compared []component
	var modules []string // ours and Vue's in turn
	onlyOurs, warned := 0, 0
	for i, c := range components {
		s, err := Parse(c.input)
		if err != nil {
			if references[i] != nil && !strings.Contains(err.Error(), "defineModel") {
				t.Errorf("only we refuse: %v", err)
			}
			t.Log(err)
			continue
		}
		if len(s.Warnings) > 0 {
			warned++
			t.Log(s.Warnings)
		}
		ours := erase(t, s.Module(all).Code, c.input.Dialect, api.FormatCommonJS)
		if references[i] == nil {
			onlyOurs++
			continue
		}
		compareBindings(t, c, s, references[i].Bindings)
		compared = append(compared, c)
		modules = append(modules, ours, erase(t, references[i].Content, c.input.Dialect, api.FormatCommonJS))
	}

	var props []map[string]runtimeProp
	callReference(t, "input.map(reference.propsOf)", modules, &props)
	same, inherited := 0, 0
	for i, c := range compared {
		ours, theirs := props[2*i], props[2*i+1]
		for name, want := range theirs {
			if got, ok := ours[name]; !ok || !refines(got, want) {
				t.Errorf("%s: prop %s is %+v, want %+v", c.Filename, name, got, want)
			}
		}
		same, inherited = same+len(theirs), inherited+len(ours)-len(theirs)
		if len(ours) > len(theirs) && !strings.Contains(c.Source, "extends") {
			t.Errorf("%s: props are %v, want %v", c.Filename, ours, theirs)
		}
	}
	t.Logf("%d blocks: %d compared, with %d props in common and %d more through extends; %d that only we accept; %d with warnings",
		len(components), len(compared), same, inherited, onlyOurs, warned)
	if len(compared) < 100 {
		t.Errorf("only %d blocks were compared", len(compared))
	}
}

// refines reports whether a prop equals Vue's, apart from the types that Vue could not resolve.
func refines(got, want runtimeProp) bool {
	if got.Required != want.Required || got.Default != want.Default {
		return false
	}
	if !slices.Contains(want.Types, "unknown") {
		return slices.Equal(got.Types, want.Types) || slices.Equal(want.Types, []string{"Object"})
	}
	return slices.Contains(got.Types, "unknown") && !slices.Contains(want.Types, "Boolean") ||
		!slices.ContainsFunc(want.Types, func(name string) bool { return name != "unknown" && !slices.Contains(got.Types, name) })
}

func compareBindings(t *testing.T, c component, s *Setup, bindings map[string]string) {
	t.Helper()
	var want []string
	for name, kind := range bindings {
		if strings.HasPrefix(kind, "setup") {
			want = append(want, name)
		}
	}
	got := exposed(s)
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("%s: bindings\n got %v\nwant %v", c.Filename, got, want)
	}
}

// BenchmarkSetup compiles the blocks of reka-ui that vue/compiler-sfc accepts, and reports its time
// on them too. Ours includes following imported types, which it does not do.
func BenchmarkSetup(b *testing.B) {
	var references []*referenceModule
	var accepted []component
	components, size := rekaComponents(b), 0
	callReference(b, "reference.compileAll(input)", components, &references)
	for i, c := range components {
		if _, err := Parse(c.input); err == nil && references[i] != nil {
			accepted = append(accepted, c)
			size += len(c.input.Plain.Code) + len(c.input.Setup.Code)
		}
	}
	var milliseconds float64
	callReference(b, "reference.time(input)", accepted, &milliseconds)
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, c := range accepted {
			s, _ := Parse(c.input)
			s.Module(all)
		}
	}
	b.ReportMetric(milliseconds*1e6, "vue-ns/op")
}
