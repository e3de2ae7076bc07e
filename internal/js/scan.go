package js

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// Scan splits code into tokens. It checks only that tokens are whole and that brackets match;
// on a *SyntaxError it also returns the tokens before the fault.
func Scan(code string, dialect Dialect) (*Tokens, error) {
	return keep(newScanner(code, dialect).lend())
}

// ScanModule is Scan for a whole script. Plain JavaScript may hold JSX, as it may under Babel.
// In TypeScript, the < and > around type arguments or parameters are a pair of brackets.
func ScanModule(code string, dialect Dialect) (*Tokens, error) {
	return keep(BorrowModule(code, dialect))
}

// BorrowModule is ScanModule for a caller that will call [Tokens.Release] when it is done.
// Tokens take several times the room of their code, and this spares allocating it.
func BorrowModule(code string, dialect Dialect) (*Tokens, error) {
	if dialect&TS == 0 {
		dialect |= JSX
	}
	s := newScanner(code, dialect)
	s.pairAngles = dialect&TS != 0
	return s.lend()
}

// BorrowPrinted is BorrowModule for JavaScript that esbuild has printed. That holds no JSX, and may nest
// deeper than a user's code may. Its callers scan a whole application, so they reuse buffers of any size.
func BorrowPrinted(code string) (*Tokens, error) {
	s := newScanner(code, 0)
	s.isPrinted = true
	return s.lend()
}

// PeekModule borrows the tokens of a script until use returns.
func PeekModule(code string, dialect Dialect, use func(*Tokens, error)) {
	tokens, err := BorrowModule(code, dialect)
	use(tokens, err)
	tokens.Release()
}

// Release gives back borrowed tokens, which leaves the list empty. It does nothing to others.
func (t *Tokens) Release() {
	if t.lender != nil {
		scanners.Put(t.lender)
		*t = Tokens{Source: t.Source}
	}
}

// scanners keeps their buffers, so that a scan allocates little more than a list of the exact size.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

const largestPooled = 256 << 10 // bytes of code

func newScanner(code string, dialect Dialect) *scanner {
	s := scanners.Get().(*scanner)
	bytesPerToken := 2
	if len(code) >= largestPooled && strings.Count(code, "\n") > len(code)/100 { // it is not minified
		bytesPerToken = 5
	}
	if room := len(code) / bytesPerToken; cap(s.List) < room*2/3 {
		s.List = make([]Token, 0, room+min(cap(s.List), largestPooled/2)) // unlike slices.Grow, this leaves the pages untouched
	}
	*s = scanner{
		Tokens: Tokens{Source: code, List: s.List[:0]}, dialect: dialect,
		bytes: append(append(s.bytes[:0], code...), 0), open: s.open[:0], angles: s.angles[:0],
	}
	s.input = parse.NewInputBytes(s.bytes[:len(code)])
	s.lexer = syntax.NewLexer(s.input)
	if strings.HasPrefix(code, "#!") {
		s.at = strings.IndexByte(code+"\n", '\n')
	}
	return s
}

// lend scans the code into the scanner's own buffer.
func (s *scanner) lend() (*Tokens, error) {
	err := s.run()
	tokens := s.Tokens
	if len(s.Source) < largestPooled || s.isPrinted {
		tokens.lender = s
	}
	return &tokens, err
}

// keep makes borrowed tokens the caller's own.
func keep(tokens *Tokens, err error) (*Tokens, error) {
	if tokens.lender != nil {
		list := slices.Clone(tokens.List)
		tokens.Release()
		tokens.List = list
	}
	return tokens, err
}

// The scanner reads whatever depends on context itself: brackets, templates and JSX.
// The lexer reads the rest, one token at a time from wherever the scanner stands.
type scanner struct {
	Tokens
	bytes      []byte // the code and a NUL, as the lexer wants it
	dialect    Dialect
	pairAngles bool
	isPrinted  bool
	input      *parse.Input
	lexer      *syntax.Lexer
	lexed      syntax.TokenType // what the lexer last read

	at          int
	newline     bool            // a line has ended since the last token
	open        []bracket       // not yet closed
	angles      []angle         // each < that may yet prove to open type arguments
	closingTags map[string]bool // built on first use
}

type bracket struct {
	index int // of the opening token
	mode  mode
}

// A mode says how to read what lies directly inside a bracket.
type mode uint8

const (
	inCode mode = iota
	inTag
	inChildren
)

func (s *scanner) run() error {
	for s.at < len(s.Source) {
		var err error
		switch n := len(s.open); {
		case n == 0 || s.open[n-1].mode == inCode:
			err = s.code()
		case s.open[n-1].mode == inTag:
			err = s.tag()
		default:
			err = s.children()
		}
		if err != nil {
			return err
		}
	}
	if len(s.open) == 0 {
		return nil
	}
	switch opener := s.innermost(); opener.Type {
	case JSXOpenToken:
		return &SyntaxError{opener.Start, "this element is never closed"}
	case syntax.TemplateStartToken:
		return &SyntaxError{opener.Start, unclosedTemplate}
	default:
		return &SyntaxError{opener.Start, "this bracket is never closed"}
	}
}

// innermost returns the last bracket not yet closed, or the zero Token.
func (s *scanner) innermost() Token {
	if n := len(s.open); n > 0 {
		return s.List[s.open[n-1].index]
	}
	return Token{}
}

var punctuation = [...]syntax.TokenType{',': syntax.CommaToken, ':': syntax.ColonToken, ';': syntax.SemicolonToken, '@': AtToken}

// code reads one token of code.
func (s *scanner) code() error {
	s.skipSpace()
	if s.at == len(s.Source) {
		return nil
	}
	switch s.Source[s.at] {
	case '(':
		return s.push(syntax.OpenParenToken, s.at+1, inCode)
	case '[':
		return s.push(syntax.OpenBracketToken, s.at+1, inCode)
	case '{':
		return s.push(syntax.OpenBraceToken, s.at+1, inCode)
	case ')':
		return s.pop(syntax.CloseParenToken, s.at+1, syntax.OpenParenToken)
	case ']':
		return s.pop(syntax.CloseBracketToken, s.at+1, syntax.OpenBracketToken)
	case '}':
		if s.innermost().Type == syntax.TemplateStartToken {
			return s.template()
		}
		return s.pop(syntax.CloseBraceToken, s.at+1, syntax.OpenBraceToken)
	case '`':
		return s.template()
	case ',', ':', ';', '@':
		s.add(punctuation[s.Source[s.at]], s.at+1)
		return nil
	case '.':
		if next := s.bytes[s.at+1]; next != '.' && next-'0' >= 10 {
			s.add(syntax.DotToken, s.at+1)
			return nil
		}
	case '=':
		if next := s.bytes[s.at+1]; next != '=' && next != '>' {
			s.add(syntax.EqToken, s.at+1)
			return nil
		}
	case '<':
		if s.dialect&JSX != 0 && s.startsElement() {
			return s.push(JSXOpenToken, s.at+1, inTag)
		}
		if len(s.angles) == source.MaxDepth { // esbuild tries each as the start of nested type arguments
			return &SyntaxError{s.at, tooDeep}
		}
		if s.pairAngles && s.openAngle() {
			return nil
		}
	case '>':
		if s.closeAngle() {
			return nil
		}
	default:
		if s.word() {
			return nil
		}
	}
	return s.lex()
}

// word reads an ASCII name, which spares the lexer and, for most names, its look-up of keywords.
func (s *scanner) word() bool {
	end := s.at
	for inName[s.bytes[end]] {
		end++
	}
	first, next := s.bytes[s.at], s.bytes[end]
	if end == s.at || first-'0' < 10 || next == '\\' || next >= utf8.RuneSelf || syntax.IsNumeric(s.lexed) && s.input.Offset() == s.at {
		return false
	}
	s.add(kindOfWord(s.Source[s.at:end]), end)
	return true
}

func (s *scanner) skipSpace() {
	for ; s.at < len(s.Source); s.at++ {
		switch s.Source[s.at] {
		case ' ', '\t':
		case '\n', '\r':
			s.newline = true
		default:
			return
		}
	}
}

// lex reads one token, comment or run of unusual white space with the lexer.
func (s *scanner) lex() error {
	if s.Source[s.at] == '-' || syntax.IsNumeric(s.lexed) && s.input.Offset() != s.at {
		// The lexer has not seen what the scanner read, and would take x[0]-->1 for a comment
		// or 1 in x for a bad number. Reading its final NUL clears both memories.
		s.input.Move(len(s.Source) - s.input.Offset())
		s.lexer.Next()
	}
	s.input.Move(s.at - s.input.Offset())
	s.input.Skip()
	kind, _ := s.lexer.Next()
	s.lexed = kind
	switch kind {
	case syntax.LineTerminatorToken, syntax.CommentLineTerminatorToken:
		s.newline = true
		fallthrough
	case syntax.WhitespaceToken, syntax.CommentToken:
		s.at = s.input.Offset()
		return nil
	case syntax.DivToken, syntax.DivEqToken:
		if s.expectsOperand() {
			kind, _ = s.lexer.RegExp()
		}
	}
	if kind == syntax.ErrorToken {
		message := "unexpected end of code"
		if cause, ok := errors.AsType[*parse.Error](s.lexer.Err()); ok {
			message = cause.Message
		}
		return &SyntaxError{s.at, message}
	}
	s.add(kind, s.input.Offset())
	return nil
}

const unclosedTemplate = "this template literal is never closed"

// template reads one part of a template literal, from its ` or }.
func (s *scanner) template() error {
	first := s.Source[s.at] == '`'
	for i := s.at + 1; i < len(s.Source); i++ {
		switch c := s.Source[i]; {
		case c == '\\':
			i++
		case c == '`' && first:
			s.add(syntax.TemplateToken, i+1)
			return nil
		case c == '`':
			return s.pop(syntax.TemplateEndToken, i+1, syntax.TemplateStartToken)
		case c == '$' && strings.HasPrefix(s.Source[i+1:], "{"):
			if first {
				return s.push(syntax.TemplateStartToken, i+2, inCode)
			}
			s.add(syntax.TemplateMiddleToken, i+2)
			return nil
		}
	}
	if first {
		return &SyntaxError{s.at, unclosedTemplate}
	}
	return &SyntaxError{s.innermost().Start, unclosedTemplate}
}

// add appends the token that reaches from the current offset to end.
func (s *scanner) add(kind syntax.TokenType, end int) {
	// It is filled in where it lies. A literal would be built on the stack, and the copy from there stalls.
	s.List = append(s.List, Token{})
	token := &s.List[len(s.List)-1]
	token.Type, token.NewlineBefore = kind, s.newline
	token.Start, token.End = s.at, end
	token.Match = len(s.List) - 1
	s.at = end
	s.newline = false
	if s.pairAngles {
		s.reviewAngles()
	}
}

func (s *scanner) push(kind syntax.TokenType, end int, inside mode) error {
	if len(s.open) == source.MaxDepth && !s.isPrinted {
		return &SyntaxError{s.at, tooDeep}
	}
	s.add(kind, end)
	s.open = append(s.open, bracket{len(s.List) - 1, inside})
	return nil
}

func (s *scanner) pop(kind syntax.TokenType, end int, opener syntax.TokenType) error {
	if s.innermost().Type != opener {
		return s.unexpected()
	}
	s.dropAngles()
	index := s.open[len(s.open)-1].index
	s.open = s.open[:len(s.open)-1]
	s.add(kind, end)
	s.pair(index, len(s.List)-1)
	return nil
}

func (s *scanner) pair(a, b int) {
	s.List[a].Match = b
	s.List[b].Match = a
}

func (s *scanner) unexpected() error {
	return &SyntaxError{s.at, fmt.Sprintf("unexpected %.1s", s.Source[s.at:])}
}
