package jsx

import (
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

const tsx = js.TS | js.JSX

func text(code string) source.Text { return source.NewFile("/A.vue", code).Text() }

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
