package vue3_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/compiler/vue3"
)

func readArchive(t testing.TB, path string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func readVariants(t testing.TB) map[string]vue3.Options {
	t.Helper()
	data, err := os.ReadFile("testdata/variants.json")
	if err != nil {
		t.Fatal(err)
	}
	var variants map[string]vue3.Options
	if err := json.Unmarshal(data, &variants); err != nil {
		t.Fatal(err)
	}
	return variants
}

// normalized prints a module the same way whatever its layout, its quotes and its types.
func normalized(t testing.TB, module string) string {
	t.Helper()
	result := api.Transform(module, api.TransformOptions{Loader: api.LoaderTS, MinifyWhitespace: true, MinifySyntax: true})
	if len(result.Errors) > 0 {
		t.Fatalf("%s\n%s", module, result.Errors[0].Text)
	}
	return string(result.Code)
}

// TestGolden holds the compiler to the output of Vue's own, which "make golden" records.
func TestGolden(t *testing.T) {
	golden := map[string]string{}
	for _, section := range append(readArchive(t, "testdata/production.golden"), readArchive(t, "testdata/development.golden")...) {
		golden[section.Name] = string(section.Data)
	}
	for variant, options := range readVariants(t) {
		for _, template := range readArchive(t, "testdata/templates.txtar") {
			name := template.Name + ": " + variant
			t.Run(name, func(t *testing.T) {
				result, err := vue3.Compile(string(template.Data), options)
				if err != nil {
					t.Fatal(err)
				}
				got := normalized(t, result.Hoists.Text+"export default "+result.Render.Text)
				if want := normalized(t, golden[name]); got != want {
					t.Errorf("\n got %swant %s", got, want)
				}
			})
		}
	}
}
