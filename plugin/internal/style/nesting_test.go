package style_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

func TestOnlyRealBracketsNest(t *testing.T) {
	for unit, refused := range map[string]bool{`"(" '[' /* { */ \(`: false, "a{b:c(d)}": false, `a{b:")";/*}*/`: true} {
		if err := style.CheckNesting(source.Text{Code: strings.Repeat(unit, 1001)}); (err != nil) != refused {
			t.Errorf("%s: got %v", unit, err)
		}
	}
}
