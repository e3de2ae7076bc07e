package vitehost

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
)

func TestAlignedKeepsTheOriginsOfUntouchedCode(t *testing.T) {
	file := source.NewFile("a.js", "first()\nresolve('x'), second()\nthird()\n")
	text := aligned(file.Text(), "import a from 'a'\nimport x from 'x';first()\nx, second()\nthird()\n")
	for _, word := range []string{"first", "second", "third"} {
		if _, got := text.Origin(strings.Index(text.Code, word)); got != strings.Index(file.Content, word) {
			t.Errorf("%s maps to offset %d", word, got)
		}
	}
}

func FuzzAligned(f *testing.F) {
	f.Add("a\nb\n", "c\na\nbb\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if got := aligned(source.Text{Code: before}, after).Code; got != after {
			t.Errorf("got %q", got)
		}
	})
}
