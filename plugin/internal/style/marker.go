package style

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// A markerKind is a piece of selector syntax that only Vue understands.
type markerKind uint8

const (
	deepCombinator markerKind = 1 << iota // >>> and /deep/
	deepPseudo                            // :deep and ::v-deep
	global                                // :global and ::v-global
	slotted                               // :slotted() and ::v-slotted()

	deep      = deepCombinator | deepPseudo
	anyMarker = deep | global | slotted
)

type marker struct {
	kind markerKind // 0 for none
	run
	arguments run
}

// markerAt returns the marker that starts at token i.
func (s *scanner) markerAt(i int) marker {
	switch s.tokens[i].kind {
	case css.ColonToken:
		if i > 0 && s.is(i-1, css.ColonToken) {
			break // as in ::slotted(), which is standard CSS
		}
		name, at := s.pseudo(i)
		m := marker{run: run{i, s.after(at)}, arguments: s.inside(at)}
		switch name {
		case ":deep", "::v-deep":
			m.kind = deepPseudo
		case ":global", "::v-global":
			m.kind = global
		case ":slotted", "::v-slotted":
			m.kind = slotted
		}
		return m
	case css.DelimToken:
		if s.isDelimiter(i, '/') && s.isDelimiter(i+2, '/') && strings.EqualFold(s.code(i+1), "deep") {
			return marker{kind: deepCombinator, run: run{i, i + 3}}
		}
		if s.isDelimiter(i, '>') { // formatters and preprocessors write "> > >"
			second := s.skipSpace(i + 1)
			third := s.skipSpace(second + 1)
			if s.isDelimiter(second, '>') && s.isDelimiter(third, '>') {
				return marker{kind: deepCombinator, run: run{i, third + 1}}
			}
		}
	}
	return marker{}
}

// holdsMarker reports whether there is a marker of one of the kinds in r, at any depth.
func (s *scanner) holdsMarker(r run, kinds markerKind) bool {
	for i := r.from; i < r.to; i++ {
		switch s.tokens[i].kind {
		case css.LeftBracketToken:
			i = int(s.tokens[i].last)
		case css.ColonToken, css.DelimToken:
			if s.markerAt(i).kind&kinds != 0 {
				return true
			}
		}
	}
	return false
}
