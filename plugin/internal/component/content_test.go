package component

import (
	"testing"

	"github.com/esvue/esvue/internal/source"
)

func TestDeindent(t *testing.T) {
	for text, want := range map[string]string{
		"\n    a\n  b\n\n \n      \n": "\n  a\nb\n\n\n    \n",
		"\r\n\ta\r\n\t\tb\r\n":        "\r\na\r\n\tb\r\n",
		"\n\ta\n  b":                  "\n\ta\n  b",
		"a\n  b":                      "a\n  b",
		"":                            "",
	} {
		if got := deindent(source.Text{Code: text}).Code; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
