package setup

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/sfc"
)

const tsx = js.TS | js.JSX

func text(code string) source.Text { return source.NewFile("/A.vue", code).Text() }

func all(string) bool { return true }

// inputOf splits a component into the input of Parse. It reports whether there is a setup block.
func inputOf(t testing.TB, file *source.File) (input scriptsetup.Input, ok bool) {
	t.Helper()
	descriptor, err := sfc.Parse(file.Content)
	if err != nil {
		t.Fatalf("%s: %v", file.Path, err)
	}
	setup := descriptor.ScriptSetup
	if setup == nil {
		return input, false
	}
	lang, _ := setup.Attr("lang")
	input = scriptsetup.Input{Path: file.Path, Setup: file.Slice(setup.Start, setup.End), Dialect: map[string]js.Dialect{"ts": js.TS, "tsx": tsx}[lang.Value]}
	if plain := descriptor.Script; plain != nil {
		input.Plain = file.Slice(plain.Start, plain.End)
	}
	return input, true
}

// importFrom returns an Import that finds relative specifiers with read.
func importFrom(read func(name string) (string, bool)) func(string, string) (*source.File, error) {
	return func(specifier, importer string) (*source.File, error) {
		for _, suffix := range []string{"", ".ts", ".d.ts", "/index.ts"} {
			name := path.Clean(path.Join(path.Dir(importer), specifier) + suffix)
			if content, ok := read(name); ok {
				return source.NewFile(name, content), nil
			}
		}
		return nil, os.ErrNotExist
	}
}

// erase returns code as compact JavaScript, and fails the test if esbuild cannot read it.
func erase(t testing.TB, code string, dialect js.Dialect, format api.Format) string {
	t.Helper()
	loader := api.LoaderJS
	if dialect&js.TS != 0 {
		loader = api.LoaderTS
	}
	result := api.Transform(code, api.TransformOptions{
		Loader: loader, Format: format, MinifyWhitespace: true, Charset: api.CharsetUTF8,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	if len(result.Errors) > 0 {
		t.Fatalf("%s%s", api.FormatMessages(result.Errors, api.FormatMessagesOptions{})[0], code)
	}
	compact := regexp.MustCompile(`([;{]);+`).ReplaceAllString(string(result.Code), "$1") // empty statements
	return strings.TrimSpace(compact)
}

// checkError runs compile on code without its ‸, and expects an error there that contains want.
func checkError(t *testing.T, marked, want string, compile func(code source.Text) error) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "‸")
	err := compile(text(before + after))
	var list source.Diagnostics
	list.Add(err)
	if len(list) != 1 || list[0].Start != len(before) || !strings.Contains(list[0].Message, want) {
		t.Errorf("%s\n got %v\nwant %q at the mark", marked, err, want)
	}
}
