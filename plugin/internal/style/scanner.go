// Package style rewrites CSS: scoping, v-bind(), CSS modules and references to other files.
//
// It works on tokens and changes only what it must, so the rest of a style sheet reaches
// esbuild as the user wrote it, syntax that we do not know included.
package style

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

type token struct {
	kind       css.TokenType
	start, end int32
	last       int32 // index of the closing bracket if this token opens one, or else its own
}

// A statementKind tells how a statement ended.
type statementKind uint8

const (
	blockStart statementKind = iota // a selector list or an at-rule's prelude, and "{"
	blockEnd                        // "}"
	simple                          // a declaration or an at-rule with no block
)

// A scanner reads a style sheet one statement at a time.
type scanner struct {
	text source.Text
	err  error

	kind       statementKind
	tokens     []token // without comments, the terminator, and white space at either end
	start, end int     // the statement's range, with its terminator

	lexer      *css.Lexer
	at         int
	blocks     []int // where each open block's statement starts
	brackets   []int // indexes of open brackets in tokens
	braceAhead bool  // the "}" that ended a declaration is still to be reported
	badString  error // tolerated, unless the structure breaks after it
}

func newScanner(text source.Text) *scanner {
	// The spare byte saves the lexer a second copy for its sentinel.
	input := parse.NewInputBytes(append(make([]byte, 0, len(text.Code)+1), text.Code...))
	return &scanner{text: text, lexer: css.NewLexer(input), tokens: make([]token, 0, 32)}
}

// next moves to the next statement. It returns false at the end, or once err is set.
func (s *scanner) next() bool {
	s.tokens = s.tokens[:0]
	if s.err != nil {
		return false
	}
	if s.braceAhead {
		s.braceAhead = false
		return s.endBlock()
	}
	for s.err == nil {
		kind, data := s.lexer.Next()
		start := s.at
		s.at += len(data)
		switch kind {
		case css.ErrorToken:
			return s.finish()
		case css.WhitespaceToken, css.CDOToken, css.CDCToken:
			if n := len(s.tokens); n == 0 || s.tokens[n-1].kind == css.WhitespaceToken {
				continue
			}
		case css.CommentToken:
			if len(data) < len("/**/") || string(data[len(data)-2:]) != "*/" {
				s.fail(start, start+2, "this comment is not closed")
			}
			continue
		case css.CustomPropertyNameToken:
			kind = css.IdentToken
		case css.BadStringToken:
			if s.badString == nil {
				s.badString = s.text.Errorf(start, start+1, "this string is not closed")
			}
		case css.SemicolonToken:
			if len(s.tokens) == 0 {
				continue
			}
			if len(s.brackets) == 0 {
				return s.yield(simple, s.at)
			}
		case css.LeftBraceToken:
			if len(s.brackets) == 0 && !s.inCustomProperty() {
				s.yield(blockStart, s.at)
				s.blocks = s.push(s.blocks, s.start, start)
				return s.err == nil
			}
			fallthrough
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
			s.brackets = s.push(s.brackets, len(s.tokens), start)
		case css.RightBraceToken:
			if len(s.tokens) == 0 {
				return s.endBlock()
			}
			if len(s.brackets) == 0 {
				s.braceAhead = true
				return s.yield(simple, start)
			}
			fallthrough
		case css.RightParenthesisToken, css.RightBracketToken:
			s.closeBracket(kind)
		}
		s.tokens = append(s.tokens, token{kind, int32(start), int32(s.at), int32(len(s.tokens))})
	}
	return false
}

func (s *scanner) yield(kind statementKind, end int) bool {
	s.kind = kind
	s.start = end - 1
	s.end = end
	if n := len(s.tokens); n > 0 {
		s.start = int(s.tokens[0].start)
		if s.tokens[n-1].kind == css.WhitespaceToken {
			s.tokens = s.tokens[:n-1]
		}
	}
	return true
}

func (s *scanner) push(stack []int, value, offset int) []int {
	if len(s.blocks)+len(s.brackets) >= source.MaxDepth {
		s.fail(offset, offset+1, tooDeep, source.MaxDepth)
	}
	return append(stack, value)
}

// closeBracket pairs the next token with the innermost open bracket, if it is of the same sort.
func (s *scanner) closeBracket(closer css.TokenType) {
	n := len(s.brackets)
	if n == 0 {
		return
	}
	open := &s.tokens[s.brackets[n-1]]
	want := css.RightParenthesisToken
	switch open.kind {
	case css.LeftBracketToken:
		want = css.RightBracketToken
	case css.LeftBraceToken:
		want = css.RightBraceToken
	}
	if closer == want {
		open.last = int32(len(s.tokens))
		s.brackets = s.brackets[:n-1]
	}
}

func (s *scanner) endBlock() bool {
	if len(s.blocks) == 0 {
		s.failStructure(s.at-1, s.at, `this "}" closes nothing`)
		return false
	}
	s.blocks = s.blocks[:len(s.blocks)-1]
	return s.yield(blockEnd, s.at)
}

func (s *scanner) finish() bool {
	switch {
	case len(s.brackets) > 0:
		end := int(s.tokens[s.brackets[len(s.brackets)-1]].end)
		s.failStructure(end-1, end, "this bracket is not closed")
	case len(s.blocks) > 0:
		start := s.blocks[len(s.blocks)-1]
		s.failStructure(start, start+1, `this rule has no closing "}"`)
	case len(s.tokens) > 0:
		return s.yield(simple, s.at)
	}
	return false
}

func (s *scanner) fail(start, end int, format string, args ...any) {
	if s.err == nil {
		s.err = s.text.Errorf(start, end, format, args...)
	}
}

// failStructure blames an unclosed string if there was one, as it hides the rest of its line.
func (s *scanner) failStructure(start, end int, message string) {
	if s.err == nil {
		s.err = s.badString
	}
	s.fail(start, end, "%s", message)
}

// inCustomProperty reports whether braces belong to the value being read.
func (s *scanner) inCustomProperty() bool {
	name, _ := s.declaration()
	return strings.HasPrefix(name, "--")
}

// declaration returns the statement's property and the index of its value, or "" if it has none.
func (s *scanner) declaration() (property string, value int) {
	colon := s.skipSpace(1)
	if !s.is(0, css.IdentToken) || !s.is(colon, css.ColonToken) {
		return "", 0
	}
	return s.code(0), s.skipSpace(colon + 1)
}

// atRule returns the statement's at-keyword in lower case, or "".
func (s *scanner) atRule() string {
	if !s.is(0, css.AtKeywordToken) {
		return ""
	}
	return strings.ToLower(s.code(0))
}

func (s *scanner) is(i int, kind css.TokenType) bool {
	return i < len(s.tokens) && s.tokens[i].kind == kind
}

// isDelimiter reports whether token i is the character c.
func (s *scanner) isDelimiter(i int, c byte) bool {
	return s.is(i, css.DelimToken) && s.text.Code[s.tokens[i].start] == c
}

func (s *scanner) code(i int) string { return s.text.Code[s.tokens[i].start:s.tokens[i].end] }

// after returns the index that follows token i and any brackets that it opens.
func (s *scanner) after(i int) int { return int(s.tokens[i].last) + 1 }

func (s *scanner) skipSpace(i int) int {
	if s.is(i, css.WhitespaceToken) {
		return i + 1
	}
	return i
}

// replace returns an edit that replaces the tokens of a run that is not empty.
func (s *scanner) replace(r run, text string) source.Edit {
	return source.Edit{Start: int(s.tokens[r.from].start), End: int(s.tokens[r.to-1].end), Text: text}
}

// A run is a range of the current statement's tokens.
type run struct{ from, to int }

func (r run) empty() bool { return r.from >= r.to }

func (s *scanner) all() run { return run{0, len(s.tokens)} }

// inside returns what lies between the bracket that token i opens and its partner.
func (s *scanner) inside(i int) run { return s.trim(run{i + 1, int(s.tokens[i].last)}) }

func (s *scanner) trim(r run) run {
	if !r.empty() {
		r.from = s.skipSpace(r.from)
	}
	if !r.empty() && s.is(r.to-1, css.WhitespaceToken) {
		r.to--
	}
	return r
}

// split appends the comma-separated items of r to list, trimmed, leaving out empty ones.
func (s *scanner) split(list []run, r run) []run {
	for from := r.from; from < r.to; {
		to := from
		for to < r.to && s.tokens[to].kind != css.CommaToken {
			to = s.after(to)
		}
		if item := s.trim(run{from, to}); !item.empty() {
			list = append(list, item)
		}
		from = to + 1
	}
	return list
}

// pseudo reads the pseudo-class or pseudo-element that starts at the colon i. It returns its
// name, colons included, and the index of the token that holds the name.
func (s *scanner) pseudo(i int) (name string, at int) {
	at = i + 1
	if s.is(at, css.ColonToken) {
		at++
	}
	if !s.is(at, css.IdentToken) && !s.is(at, css.FunctionToken) {
		return "", at - 1
	}
	return strings.TrimSuffix(s.text.Code[s.tokens[i].start:s.tokens[at].end], "("), at
}

// skipBlock moves to the end of the innermost open block, or of the sheet.
func (s *scanner) skipBlock() {
	depth := len(s.blocks)
	for len(s.blocks) >= depth {
		if !s.next() {
			return
		}
	}
}

// source returns the code of a run as it was written.
func (s *scanner) source(r run) string {
	if r.empty() {
		return ""
	}
	return s.text.Code[s.tokens[r.from].start:s.tokens[r.to-1].end]
}
