package style

import (
	"iter"

	"github.com/esvue/esvue/internal/source"
)

// A Statement is a declaration, an at-rule up to its block or semicolon, or a selector list.
type Statement struct {
	Start, End int    // with the ";" or "{" that ends it
	AtRule     string // such as "@media", in lower case
	Property   string // of a declaration
	Depth      int    // how many blocks it lies in
	// BlockEnd says that this is no statement, but the "}" of the last one that is still open.
	BlockEnd bool
	// Opens says that a block follows.
	Opens bool
}

// Statements yields the statements of CSS in order, up to any fault in its structure.
func Statements(css string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for s := newScanner(source.Text{Code: css}); s.next(); {
			next := Statement{Start: s.start, End: s.end, AtRule: s.atRule(), Depth: len(s.blocks), BlockEnd: s.kind == blockEnd, Opens: s.kind == blockStart}
			if next.Opens {
				next.Depth--
			} else {
				next.Property, _ = s.declaration()
			}
			if !yield(next) {
				return
			}
		}
	}
}

// Rules cuts CSS into its top-level rules, without the comments between them.
func Rules(css string) []string {
	rules := []string{}
	start := 0
	for s := range Statements(css) {
		if s.Depth == 0 && !s.BlockEnd {
			start = s.Start
		}
		if s.Depth == 0 && !s.Opens {
			rules = append(rules, css[start:s.End])
		}
	}
	return rules
}
