package js

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

// An angle is a < after which only tokens that a type may hold have come.
type angle struct {
	index       int  // of the token
	depth       int  // how many brackets are open around it
	conditional bool // "extends" has come, so ? and : may follow
}

// pendingAngle returns the last angle if it lies directly in the innermost bracket.
func (s *scanner) pendingAngle() *angle {
	if n := len(s.angles); n > 0 && s.angles[n-1].depth == len(s.open) {
		return &s.angles[n-1]
	}
	return nil
}

// dropAngles settles that the angles in the innermost bracket were comparisons.
func (s *scanner) dropAngles() {
	for s.pendingAngle() != nil {
		s.angles = s.angles[:len(s.angles)-1]
	}
}

func (s *scanner) openAngle() bool {
	if rest := s.Source[s.at+1:]; strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "<") {
		return false
	}
	s.add(syntax.LtToken, s.at+1)
	s.angles = append(s.angles, angle{index: len(s.List) - 1, depth: len(s.open)})
	return true
}

// closeAngle takes a single > if an angle is waiting for it, even from >> or >=.
func (s *scanner) closeAngle() bool {
	pending := s.pendingAngle()
	if pending == nil {
		return false
	}
	index := pending.index
	s.angles = s.angles[:len(s.angles)-1]
	s.add(syntax.GtToken, s.at+1)
	s.pair(index, len(s.List)-1)
	return true
}

// reviewAngles checks the angles against the token just added.
func (s *scanner) reviewAngles() {
	i := len(s.List) - 1
	kind := s.List[i].Type
	if s.Type(i-1) == syntax.GtToken && !s.List[i].NewlineBefore && s.EndsOperand(s.List[i-1].Match-1) &&
		(kind == syntax.IdentifierToken && s.Text(i) != "satisfies" || kind == syntax.ThisToken || syntax.IsNumeric(kind)) {
		opener := s.List[i-1].Match // these were the comparisons of f(a < b, c > d), so undo the pair
		s.List[opener].Match = opener
		s.List[i-1].Match = i - 1
	}
	pending := s.pendingAngle()
	if pending == nil {
		return
	}
	switch kind {
	case syntax.ExtendsToken:
		pending.conditional = true
	case syntax.QuestionToken, syntax.ColonToken:
		if !pending.conditional {
			s.dropAngles()
		}
	case syntax.ConstToken:
		if before := s.Type(i - 1); before != syntax.LtToken && before != syntax.CommaToken {
			s.dropAngles()
		}
	case syntax.SemicolonToken, syntax.LetToken, syntax.RegExpToken:
		s.dropAngles()
	case syntax.LtToken, syntax.GtToken, syntax.BitOrToken, syntax.BitAndToken, syntax.EqToken, syntax.SubToken,
		syntax.TypeofToken, syntax.NewToken, syntax.ImportToken, syntax.InToken,
		syntax.VoidToken, syntax.NullToken, syntax.TrueToken, syntax.FalseToken, syntax.ThisToken:
	default:
		if syntax.IsOperator(kind) || syntax.IsReservedWord(kind) && !s.IsMember(i) {
			s.dropAngles()
		}
	}
}
