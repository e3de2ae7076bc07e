package scriptsetup

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A Place says where a statement of the setup block goes. Statements stay on their lines as far
// as they can, for the tools that read the module without its source map.
type Place uint8

// The places. Those from AmongImports on are at the top level of the module.
const (
	InSetup Place = iota
	Nowhere
	AmongImports
	BeforeComponent
	AfterComponent // types, which are kept so that esbuild checks their syntax
)

// WriteLeading copies the start of the setup block, as far as its statements have places from AmongImports
// to last. It returns the index of the first statement that is left.
func (s *Scripts) WriteLeading(out *source.Buffer, last Place) (first int) {
	b := &s.Setup
	for first < len(s.Places) && s.Places[first] >= AmongImports && s.Places[first] <= last {
		first++
	}
	b.Write(out, 0, s.endOfStatement(first-1))
	if first > 0 && b.Type(b.Body[first-1].To-1) != syntax.SemicolonToken {
		out.Write(";")
	}
	return first
}

func (s *Scripts) endOfStatement(index int) int {
	if index < 0 {
		return 0
	}
	_, end := s.Setup.Offsets(s.Setup.Body[index].Range)
	return end
}

// WriteMoved writes the statements from index first on that belong in a place.
func (s *Scripts) WriteMoved(out *source.Buffer, first int, where Place) {
	for i := first; i < len(s.Places); i++ {
		if s.Places[i] == where {
			s.Setup.WriteRange(out, s.Setup.Body[i].Range)
			out.Write(";")
		}
	}
}

// WriteBody writes the statements of setup(). isOpen says that what precedes them has no semicolon.
func (s *Scripts) WriteBody(out *source.Buffer, first int, isOpen bool) {
	b := &s.Setup
	at := s.endOfStatement(first - 1)
	for i := first; i < len(s.Places); i++ {
		st := &b.Body[i]
		start, end := b.Offsets(st.Range)
		if s.Places[i] != InSetup {
			b.Write(out, at, start)
			out.Write(script.LineBreaks(b.Source[start:end]))
			at = end
			continue
		}
		if isNewNeighbour := i == first || s.Places[i-1] != InSetup; isNewNeighbour && isOpen && b.couldContinue(st.From) {
			out.Write(";")
		}
		isOpen = b.Type(st.To-1) != syntax.SemicolonToken && st.Body == 0
	}
	b.Write(out, at, len(b.Source))
}

// couldContinue reports whether the statement at token i could be taken for more of the one before it.
func (b *Block) couldContinue(i int) bool {
	return strings.IndexByte("([`+-/<", b.Text(i)[0]) >= 0
}
