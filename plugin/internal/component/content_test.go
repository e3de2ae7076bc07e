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

func TestSrcset(t *testing.T) {
	for srcset, want := range map[string]string{
		"./a.png":                         `require("./a.png")`,
		"./a.png 1x,\n  ~pkg/b.png#c 2x,": `require("./a.png") + " 1x, " + require("pkg/b.png") + "#c" + " 2x"`,
		"./a.png,./b.png 2x":              `require("./a.png") + ", " + require("./b.png") + " 2x"`,
		"/w_1,h_2/a.png 1x, @/b.png":      `"/w_1,h_2/a.png" + " 1x, " + require("@/b.png")`,
		"data:image/png;base64,AA 2x":     `"data:image/png;base64,AA" + " 2x"`,
		`./a".png`:                        `require("./a\".png")`,
		" ":                               "",
	} {
		if got := new(builder).srcsetCode(srcset); got != want {
			t.Errorf("%q became %s, want %s", srcset, got, want)
		}
	}
}
