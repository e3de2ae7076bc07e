package aside

import (
	"regexp"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

var isPunctuation = [256]bool{'(': true, ')': true, '{': true, '}': true, '[': true, ']': true, '.': true, ':': true, ';': true, '?': true}

// separator returns what must stay of the space before token i.
func separator(t *js.Tokens, i int) string {
	before, after := t.Type(i-1), t.Type(i)
	isWord := func(kind syntax.TokenType) bool { return syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind) }
	switch {
	case isJoint(before) || isJoint(after) || t.List[i-1].Match > i-1 || t.Closes(i):
		return ""
	case t.List[i].NewlineBefore: // it may end a statement
		return "\n"
	case isWord(before) && (isWord(after) || after == syntax.DotToken), syntax.IsOperator(before) && syntax.IsOperator(after):
		return " "
	}
	return ""
}

// isJoint reports whether a token needs no space on either side, and ends no statement at a line break.
func isJoint(kind syntax.TokenType) bool {
	switch kind {
	case syntax.CommaToken, syntax.ColonToken, syntax.SemicolonToken, syntax.QuestionToken, syntax.AndToken, syntax.OrToken, syntax.ArrowToken:
		return true
	}
	return false
}

// shorten returns the text to write for token i. It reports false for syntax that a browser may lack
// or that is rare in templates, and for what the compiler accepts but strict code does not.
func (r rules) shorten(t *js.Tokens, i int) (text string, ok bool) {
	text = t.Text(i)
	before, after := t.Type(i-1), t.Type(i+1)
	switch kind := t.Type(i); kind {
	case syntax.FunctionToken, syntax.VarToken, syntax.ConstToken, syntax.ReturnToken, syntax.ThisToken,
		syntax.NullToken, syntax.TypeofToken, syntax.VoidToken, syntax.InToken, syntax.InstanceofToken, syntax.ArrowToken:
		return text, true
	case syntax.IfToken: // the compilers' parser lets a handler end where a statement is due
		return text, !t.Closes(t.Skip(i+1, syntax.OpenParenToken)) || t.IsMember(i)
	case syntax.ElseToken:
		return text, !t.Closes(i+1) || t.IsMember(i)
	case syntax.CommaToken:
		return text, after != syntax.CloseParenToken
	case syntax.NewToken:
		return text, after != syntax.DotToken
	case syntax.TrueToken, syntax.FalseToken:
		if (isJoint(before) || before == syntax.OpenParenToken) && (after == syntax.CommaToken || t.Closes(i+1)) {
			text = shortBooleans[text]
		}
		return text, true
	case syntax.IntegerToken, syntax.DecimalToken:
		return text, !strings.ContainsAny(text, "_n")
	case syntax.StringToken:
		isKey := after == syntax.ColonToken && (before == syntax.OpenBraceToken || before == syntax.CommaToken)
		return shortenString(text, isKey)
	case syntax.TemplateToken, syntax.TemplateStartToken, syntax.TemplateMiddleToken, syntax.TemplateEndToken:
		isTagged := text[0] == '`' && t.EndsOperand(i-1)
		return source.EscapeNonASCII(text), !isTagged && !strings.ContainsAny(text, "\\\x00") && !mayEndScript(text)
	case syntax.NullishToken, syntax.OptChainToken, syntax.EllipsisToken:
		return text, r.isModern
	case syntax.ExpToken, syntax.ExpEqToken, syntax.NullishEqToken, syntax.AndEqToken, syntax.OrEqToken, syntax.MulToken, syntax.AsyncToken:
		return text, kind == syntax.MulToken && t.EndsOperand(i-1) // and so makes no generator
	default:
		isName := syntax.IsIdentifier(kind) || syntax.IsIdentifierName(kind) && (t.IsMember(i) || after == syntax.ColonToken)
		return text, syntax.IsOperator(kind) || isName && source.IsPlain(text) && text != "__proto__"
	}
}

var shortBooleans = map[string]string{"true": "!0", "false": "!1"}

func shortenString(literal string, isKey bool) (string, bool) {
	value := literal[1 : len(literal)-1]
	switch {
	case value == "__proto__" || mayEndScript(value):
		return "", false
	case isKey && source.IsPlain(value) && syntax.AsIdentifierName([]byte(value)):
		return value, true
	case source.IsPlain(value):
		return literal, true
	}
	return source.EscapeNonASCII(source.Quote(js.Unescape(value))), !strings.Contains(value, `\u`) && !octalEscape.MatchString(value)
}

// mayEndScript reports whether text holds what esbuild escapes so that a script can stand in a page.
func mayEndScript(text string) bool {
	return strings.Contains(text, "<") && (strings.Contains(strings.ToLower(text), "</script") || strings.Contains(text, `\`))
}

var octalEscape = regexp.MustCompile(`\\[0-9]`)
