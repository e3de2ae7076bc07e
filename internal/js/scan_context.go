package js

import syntax "github.com/tdewolff/parse/v2/js"

// expectsOperand reports whether the next token starts an expression, which tells a regular
// expression from a division and an element from a comparison.
func (s *scanner) expectsOperand() bool {
	last := len(s.List) - 1
	switch s.Type(last) {
	case syntax.CloseParenToken:
		return s.IsCondition(s.List[last].Match)
	case syntax.CloseBraceToken:
		return s.isBlock(s.List[last].Match)
	case syntax.OfToken:
		return s.innermost().Type == syntax.OpenParenToken && s.IsCondition(s.innermost().Match) && s.EndsOperand(last-1)
	}
	return !s.EndsOperand(last)
}

// isBlock reports whether the brace at index open holds statements or class members,
// rather than an object that an operator could follow. After a colon it may be either,
// but a block after a label or a case is far more likely than a divided object.
func (s *scanner) isBlock(open int) bool {
	switch s.Type(open - 1) {
	case syntax.ErrorToken, syntax.SemicolonToken, syntax.ArrowToken, syntax.OpenBraceToken, syntax.ColonToken,
		syntax.ElseToken, syntax.DoToken, syntax.TryToken, syntax.CatchToken, syntax.FinallyToken:
		return true
	}
	return s.EndsOperand(open - 1)
}

// IsCondition reports whether the parenthesis at index open belongs to if, while, for, switch or with.
func (t *Tokens) IsCondition(open int) bool {
	switch t.Type(open - 1) {
	case syntax.IfToken, syntax.WhileToken, syntax.ForToken, syntax.SwitchToken, syntax.WithToken:
		return !t.IsMember(open - 1)
	case syntax.AwaitToken:
		return t.Type(open-2) == syntax.ForToken
	}
	return false
}

// EndsOperand reports whether token i can be the last of an expression.
func (t *Tokens) EndsOperand(i int) bool {
	// TypeScript's x! ends an operand. Looking back a little way keeps a run of ! linear.
	for limit := i - 3; i > limit && t.Type(i) == syntax.NotToken && !t.List[i].NewlineBefore; {
		i--
		if t.Type(i) == syntax.CloseParenToken && t.IsCondition(t.List[i].Match) {
			return false
		}
	}
	switch kind := t.Type(i); kind {
	case syntax.CloseParenToken, syntax.CloseBracketToken, syntax.CloseBraceToken, JSXCloseToken,
		syntax.StringToken, syntax.TemplateToken, syntax.TemplateEndToken, syntax.RegExpToken,
		syntax.PrivateIdentifierToken, syntax.IncrToken, syntax.DecrToken,
		syntax.ThisToken, syntax.SuperToken, syntax.NullToken, syntax.TrueToken, syntax.FalseToken:
		return true
	case syntax.GtToken:
		opener := t.List[i].Match // of type arguments, not of a cast
		return opener < i && syntax.IsIdentifierName(t.Type(opener-1)) && t.EndsOperand(opener-1)
	default:
		if syntax.IsReservedWord(kind) {
			return t.IsMember(i) || kind == syntax.ConstToken && t.Type(i-1) == syntax.AsToken
		}
		return syntax.IsIdentifier(kind) || syntax.IsNumeric(kind)
	}
}
