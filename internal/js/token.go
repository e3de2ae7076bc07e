// Package js reads JavaScript on top of tdewolff/parse: a token list with positions and
// matched brackets for scripts, and a full parse with scopes for template expressions.
package js

import (
	"errors"
	"io"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"
)

// A Dialect says which extensions of JavaScript some code may use.
type Dialect uint8

// The dialects are flags: TSX is TS|JSX.
const (
	TS Dialect = 1 << iota
	JSX
)

// A Token is a token other than white space or a comment.
type Token struct {
	Type          syntax.TokenType
	NewlineBefore bool
	Start, End    int
	// Match is the index of the other bracket of a pair, and otherwise the token's own index.
	// The start and the end of a template literal with substitutions are such a pair.
	Match int
}

// Tokens is scanned code.
type Tokens struct {
	Source string
	List   []Token
}

// A SyntaxError is a fault at an offset in the code that was read.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Text returns the text of token i, or "" if there is no such token.
func (t *Tokens) Text(i int) string {
	if i < 0 || i >= len(t.List) {
		return ""
	}
	return t.Source[t.List[i].Start:t.List[i].End]
}

// Type returns the type of token i, or ErrorToken if there is no such token.
func (t *Tokens) Type(i int) syntax.TokenType {
	if i < 0 || i >= len(t.List) {
		return syntax.ErrorToken
	}
	return t.List[i].Type
}

// IsMember reports whether token i follows "." or "?.".
func (t *Tokens) IsMember(i int) bool {
	return t.Type(i-1) == syntax.DotToken || t.Type(i-1) == syntax.OptChainToken
}

// Scan splits code into tokens. It checks only that tokens are whole and that brackets match;
// on a *SyntaxError it also returns the tokens before the fault.
func Scan(code string, dialect Dialect) (*Tokens, error) {
	s := scanner{Tokens: Tokens{Source: code, List: make([]Token, 0, len(code)/5+4)}, dialect: dialect}
	s.input = parse.NewInputBytes(append(make([]byte, 0, len(code)+1), code...))
	s.lexer = syntax.NewLexer(s.input)
	return &s.Tokens, s.run()
}

type scanner struct {
	Tokens
	dialect Dialect
	input   *parse.Input
	lexer   *syntax.Lexer
	open    []int // indexes of the brackets not yet closed
}

func (s *scanner) run() error {
	newline := false
	for {
		start := s.input.Offset()
		kind, _ := s.lexer.Next()
		switch kind {
		case syntax.WhitespaceToken, syntax.CommentToken:
			continue
		case syntax.LineTerminatorToken, syntax.CommentLineTerminatorToken:
			newline = true
			continue
		case syntax.DivToken, syntax.DivEqToken:
			if s.expectsOperand() {
				kind, _ = s.lexer.RegExp()
			}
		}
		if kind == syntax.ErrorToken {
			return s.finish(start)
		}
		if err := s.add(Token{Type: kind, NewlineBefore: newline, Start: start, End: s.input.Offset()}); err != nil {
			return err
		}
		newline = false
	}
}

func (s *scanner) finish(offset int) error {
	if err := s.lexer.Err(); !errors.Is(err, io.EOF) || offset < len(s.Source) {
		message := "unexpected end of code"
		if cause, ok := errors.AsType[*parse.Error](err); ok {
			message = cause.Message
		}
		return &SyntaxError{offset, message}
	}
	if n := len(s.open); n > 0 {
		return &SyntaxError{s.List[s.open[n-1]].Start, "this bracket is never closed"}
	}
	return nil
}

func (s *scanner) add(token Token) error {
	token.Match = len(s.List)
	opener := syntax.ErrorToken
	switch token.Type {
	case syntax.OpenParenToken, syntax.OpenBracketToken, syntax.OpenBraceToken, syntax.TemplateStartToken:
		s.open = append(s.open, len(s.List))
	case syntax.CloseParenToken:
		opener = syntax.OpenParenToken
	case syntax.CloseBracketToken:
		opener = syntax.OpenBracketToken
	case syntax.CloseBraceToken:
		opener = syntax.OpenBraceToken
	case syntax.TemplateEndToken:
		opener = syntax.TemplateStartToken
	}
	if opener != syntax.ErrorToken {
		n := len(s.open) - 1
		if n < 0 || s.List[s.open[n]].Type != opener {
			return &SyntaxError{token.Start, "unexpected " + s.Source[token.Start:token.Start+1]}
		}
		token.Match, s.List[s.open[n]].Match = s.open[n], len(s.List)
		s.open = s.open[:n]
	}
	s.List = append(s.List, token)
	return nil
}

// expectsOperand reports whether the next token starts an expression, which tells a regular
// expression from a division.
func (s *scanner) expectsOperand() bool {
	last := len(s.List) - 1
	switch kind := s.Type(last); kind {
	case syntax.CloseParenToken:
		before := s.List[last].Match - 1
		keyword := s.Type(before)
		return !s.IsMember(before) && (keyword == syntax.IfToken || keyword == syntax.WhileToken || keyword == syntax.ForToken)
	case syntax.CloseBracketToken, syntax.StringToken, syntax.TemplateToken, syntax.TemplateEndToken,
		syntax.RegExpToken, syntax.PrivateIdentifierToken, syntax.IncrToken, syntax.DecrToken,
		syntax.ThisToken, syntax.SuperToken, syntax.NullToken, syntax.TrueToken, syntax.FalseToken:
		return false
	default:
		if syntax.IsIdentifierName(kind) {
			return syntax.IsReservedWord(kind) && !s.IsMember(last)
		}
		return !syntax.IsNumeric(kind)
	}
}
