package dialect

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/style"
)

// The commonest of CSS's own names. A library that defines one of these would break plain CSS.
var (
	cssFunctions = strings.Fields(`url var calc rgb rgba hsl hsla linear-gradient cubic-bezier repeat minmax blur
		translate translateX translateY rotate scale not is deep nth-child`)
	cssAtRules = strings.Fields("media supports container keyframes font-face")
)

// MayUseDefinitions reports whether Sass code may use a variable, mixin, function or placeholder from elsewhere.
func MayUseDefinitions(code, lang string) bool {
	for r := style.NewReader(code, lang); r.Next(); {
		piece := r.Code()
		switch {
		case r.Kind == style.Comment && strings.HasPrefix(piece, "//"):
		case piece == "$", piece == "+" && lang == "sass":
			return true
		case r.Kind != style.Word:
			if strings.Contains(piece, "#{") {
				return true
			}
		case strings.HasSuffix(code[:r.Start], "@"):
			if !slices.Contains(cssAtRules, piece) {
				return true
			}
		case strings.HasPrefix(code[r.End:], "(") && !slices.Contains(cssFunctions, piece):
			return true
		}
	}
	return false
}
