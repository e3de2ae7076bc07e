package script

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

const tsx = js.TS | js.JSX

func text(code string) source.Text { return source.NewFile("/A.vue", code).Text() }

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
