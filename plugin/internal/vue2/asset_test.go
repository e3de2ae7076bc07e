package vue2

import (
	"testing"

	"github.com/esvue/esvue/plugin/internal/component"
)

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
		b := builder{Builder: &component.Builder{Config: new(component.Config)}, usedNames: map[string]bool{}}
		if got := b.srcsetCode(nil, srcset); got != want {
			t.Errorf("%q became %s, want %s", srcset, got, want)
		}
	}
}
