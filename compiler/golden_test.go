package compiler_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/compiler"
)

// goldenVariants mirrors the reference's options in testdata/golden.js at the repository's root.
var goldenVariants = map[string]compiler.Options{
	"default":       {},
	"preserve":      {Whitespace: compiler.WhitespacePreserve},
	"condense":      {Whitespace: compiler.WhitespaceCondense},
	"remove":        {Whitespace: compiler.WhitespaceRemove},
	"comments":      {Comments: true},
	"no-optimize":   {NoOptimize: true},
	"delimiters":    {Delimiters: [2]string{"[[", "]]"}},
	"module":        {Module: true},
	"functional":    {Module: true, Functional: true},
	"server":        {Server: true},
	"server-scoped": {Server: true, ScopeID: "data-v-1a2b3c4d"},
	"server-module": {Server: true, Module: true},
}

// Any hash of their content may key a set of scoped slots.
var goldenSlotKey = regexp.MustCompile(`,null,false,\d+`)

// TestGolden holds the compiler to the output of Vue's own, which "make golden" records.
//
// testdata/golden/NAME.txtar has the templates for one construct; a first line "also: VARIANT..."
// asks for variants beyond the usual ones. NAME.golden lists its variants, and has these sections:
//
//	CASE           the render function, then the static ones; or "refused"
//	CASE: VARIANT  the same, where it differs from the default's
//	CASE: tips     how many tips Vue gives, if any
//
// Where Vue's output is broken, testdata/differences.txtar gives ours in its place.
func TestGolden(t *testing.T) {
	t.Parallel()
	inputs, err := filepath.Glob("testdata/golden/*.txtar")
	if err != nil || len(inputs) == 0 {
		t.Fatalf("found no templates: %v", err)
	}
	differences := readGoldenArchive(t, "testdata/differences.txtar")
	for _, input := range inputs {
		stem := strings.TrimSuffix(input, ".txtar")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			golden := readGoldenArchive(t, stem+".golden")
			_, variants, _ := strings.Cut(string(golden.Comment), "variants: ")
			want := map[string]string{}
			for _, section := range golden.Files {
				want[section.Name] = strings.TrimSuffix(string(section.Data), "\n")
			}
			for _, section := range differences.Files {
				if name, ours := strings.CutPrefix(section.Name, filepath.Base(stem)+"/"); ours {
					_, want[name], _ = strings.Cut(strings.TrimSuffix(string(section.Data), "\n"), "\n")
				}
			}
			for _, template := range readGoldenArchive(t, input).Files {
				t.Run(template.Name, func(t *testing.T) {
					checkGoldenCase(t, template, strings.Fields(variants), want)
				})
			}
		})
	}
}

func checkGoldenCase(t *testing.T, template txtar.File, variants []string, golden map[string]string) {
	if golden[template.Name] == "" || len(variants) == 0 {
		t.Fatal(`the golden file lacks this case: run "make golden"`)
	}
	for _, variant := range variants {
		want, differs := golden[template.Name+": "+variant]
		if !differs {
			want = golden[template.Name]
		}
		result, err := compiler.Compile(string(template.Data), goldenVariants[variant])
		if err != nil {
			if want != "refused" {
				t.Fatalf("%s: %sis refused: %v", variant, template.Data, err)
			}
			continue
		}
		functions := strings.Join(append([]string{result.Render}, result.StaticRenderFns...), "\n-----\n")
		if got := goldenSlotKey.ReplaceAllString(functions, ",null,false,KEY"); got != want {
			t.Fatalf("%s: %s got: %s\nwant: %s", variant, template.Data, got, want)
		}
		if tips := golden[template.Name+": tips"]; variant == "default" && tips != "" && tips != strconv.Itoa(len(result.Warnings)) {
			t.Errorf("Vue gives %s tips, but the warnings are %v", tips, result.Warnings)
		}
	}
}

func readGoldenArchive(t *testing.T, path string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}
