package chunks

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A nature says when a chunk's top-level variable can change.
type nature uint8

const (
	mutable     nature = iota // at any time, for all we know
	settled                   // only while the chunk runs
	late                      // also in an initializer
	initializer               // never: it runs, once, a module that esbuild has wrapped because something requires it
	wrapHelper                // never: it is esbuild's __esm, which makes initializers
)

// naturesOf returns the nature of some top-level names of a script. helper is the name that the script
// imports __esm under, if it does. It goes by spelling, so an inner variable of the same name can only make one mutable.
func naturesOf(code string, names []string, helper string) map[string]nature {
	t, err := js.Scan(code, 0)
	if err != nil {
		return nil
	}
	s := survey{Tokens: t, helper: helper, natures: map[string]nature{}, explained: map[int]bool{}}
	for _, name := range names {
		s.natures[name] = settled
	}
	s.readBody(js.Range{To: len(t.List)}, settled)
	patternEnd := -1 // of the outermost bracket that is assigned to
	for i := range t.List {
		switch token := &t.List[i]; {
		case token.Match > i && i > patternEnd && isPattern(t, i):
			patternEnd = token.Match
		case syntax.IsIdentifier(token.Type) && (i < patternEnd || isAssigned(t, i)) && !t.IsMember(i) && s.natures[t.Text(i)] != mutable && !s.explained[i]:
			s.natures[t.Text(i)] = mutable
		}
	}
	return s.natures
}

// A survey finds the assignments that run at once, with the script or with an initializer.
type survey struct {
	*js.Tokens
	helper    string
	natures   map[string]nature
	explained map[int]bool // the tokens that they assign to
}

func (s *survey) readBody(body js.Range, within nature) {
	for i := body.From; i < body.To; i = s.Next(i) {
		// After any other token, it could be in the body of an arrow function.
		before := s.Type(i - 1)
		startsPart := i == body.From || before == syntax.SemicolonToken || before == syntax.CloseBraceToken || before == syntax.CommaToken || isDeclaration(before)
		if !startsPart || s.Type(i+1) != syntax.EqToken || !syntax.IsIdentifier(s.Type(i)) {
			continue
		}
		name, found := s.Text(i), within
		if s.helper == "" && s.definesHelper(i) {
			s.helper, found = name, wrapHelper
		} else if s.Text(i+2) == s.helper && s.Type(i+3) == syntax.OpenParenToken {
			s.readBody(s.wrappedBody(i+3), late)
			found = initializer
		}
		if known := s.natures[name]; known != mutable {
			s.natures[name], s.explained[i] = max(known, found), true
		}
	}
}

// wrappedBody returns the statements in (() => {...}), or in ({ "path"() {...} }) where names are kept.
func (s *survey) wrappedBody(open int) js.Range {
	end := s.List[open].Match - 1
	if s.Type(open+1) == syntax.OpenBraceToken {
		end--
	}
	if s.Type(end) != syntax.CloseBraceToken {
		return js.Range{}
	}
	return s.Inside(s.List[end].Match)
}

// definesHelper knows __esm by its name or, if it is minified, by how it calls its function: f(f=0).
func (s *survey) definesHelper(i int) bool {
	const helpersEnd, helperLength = 1000, 50 // in tokens
	if i > helpersEnd || s.Type(i+2) != syntax.OpenParenToken {
		return false
	}
	f, end := s.Text(i+3), i+2
	for end < len(s.List) && s.Type(end) != syntax.CommaToken && s.Type(end) != syntax.SemicolonToken {
		end = s.Next(end)
	}
	start, stop := s.Offsets(js.Range{From: i, To: min(end, i+helperLength)})
	return s.Text(i) == "__esm" || strings.Contains(s.Source[start:stop], "="+f+"("+f+"=0))")
}

func isDeclaration(kind syntax.TokenType) bool {
	return kind == syntax.VarToken || kind == syntax.LetToken || kind == syntax.ConstToken
}

// isPattern reports whether the bracket at token i may be the target of a destructuring assignment.
func isPattern(t *js.Tokens, i int) bool {
	if kind := t.Type(i); kind != syntax.OpenBracketToken && kind != syntax.OpenBraceToken {
		return false
	}
	before := t.Type(i - 1)
	if isKey := before == syntax.IdentifierToken || before == syntax.CloseBracketToken || before == syntax.ThisToken; isKey || isDeclaration(before) {
		return false
	}
	next := t.Type(t.List[i].Match + 1)
	return next == syntax.EqToken || isLoopTarget(t, i, next)
}

func isLoopTarget(t *js.Tokens, i int, next syntax.TokenType) bool {
	return next == syntax.OfToken || next == syntax.InToken && t.Type(i-2) == syntax.ForToken
}

// isAssigned reports whether an operator or a loop writes to the name at token i.
func isAssigned(t *js.Tokens, i int) bool {
	switch next := t.Type(i + 1); next {
	case syntax.EqToken, syntax.AddEqToken, syntax.SubEqToken, syntax.MulEqToken, syntax.DivEqToken, syntax.ModEqToken,
		syntax.ExpEqToken, syntax.LtLtEqToken, syntax.GtGtEqToken, syntax.GtGtGtEqToken, syntax.BitAndEqToken,
		syntax.BitOrEqToken, syntax.BitXorEqToken, syntax.AndEqToken, syntax.OrEqToken, syntax.NullishEqToken,
		syntax.IncrToken, syntax.DecrToken:
		return true
	case syntax.DotToken, syntax.OpenBracketToken:
		return false
	default:
		return t.Type(i-1) == syntax.IncrToken || t.Type(i-1) == syntax.DecrToken || isLoopTarget(t, i, next)
	}
}
