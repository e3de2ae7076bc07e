package sourcemaps

import (
	"testing"

	"github.com/esvue/esvue/internal/source"
)

func FuzzSplitList(f *testing.F) {
	f.Add(`a", "b\`, `\\"`)
	f.Fuzz(func(t *testing.T, a, b string) {
		items := splitList([]byte(source.Quote(a) + ", null, " + source.Quote(b)))
		if len(items) != 3 || string(items[0]) != source.Quote(a) || string(items[1]) != "null" || string(items[2]) != source.Quote(b) {
			t.Errorf("got %q", items)
		}
		splitList([]byte(a)) // must end, whatever it holds
	})
}
