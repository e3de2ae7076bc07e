// Package script analyses JavaScript and TypeScript for both Vues: where constructs end, what a
// module declares and exports, what each name refers to, and where macros are called. It works on
// tokens, so that its users can edit a script and leave the types in it for esbuild to erase.
package script

import (
	"errors"
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Code is a scanned script. Its methods find where a construct ends without parsing what it holds.
type Code struct {
	*js.Tokens
	Mapped source.Text
	IsTS   bool

	scopes *Scopes
}

// Scan returns the tokens before any fault along with its diagnostic.
func Scan(text source.Text, dialect js.Dialect) (*Code, error) {
	return scanWith(js.ScanModule, text, dialect)
}

// Borrow is Scan for a caller that will call Release when it is done.
func Borrow(text source.Text, dialect js.Dialect) (*Code, error) {
	return scanWith(js.BorrowModule, text, dialect)
}

func scanWith(scan func(string, js.Dialect) (*js.Tokens, error), text source.Text, dialect js.Dialect) (*Code, error) {
	tokens, err := scan(text.Code, dialect)
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		err = text.Errorf(fault.Offset, fault.Offset+1, "%s", fault.Message)
	}
	return &Code{Tokens: tokens, Mapped: text, IsTS: dialect&js.TS != 0}, err
}

// Check reports what esbuild would not: nesting that overflows its stack, and text in a legacy
// encoding. Old files have such text in comments, where it does no harm.
func Check(text source.Text, dialect js.Dialect) error {
	if fault := js.CheckNesting(text.Code, dialect); fault != nil {
		return text.Errorf(fault.Offset, fault.Offset+1, "%s", fault.Message)
	}
	if utf8.ValidString(text.Code) {
		return nil
	}
	tokens, _ := js.ScanModule(text.Code, dialect) // esbuild reports syntax errors
	for _, token := range tokens.List {
		if err := text.CheckEncoding(token.Start, token.End); err != nil {
			return err
		}
	}
	return nil
}

// At returns the range of token i alone.
func At(i int) js.Range { return js.Range{From: i, To: i + 1} }

// Errorf returns a diagnostic for a range.
func (c *Code) Errorf(r js.Range, format string, args ...any) source.Diagnostic {
	start, end := c.Offsets(r)
	return c.Mapped.Errorf(start, end, format, args...)
}

// Copy appends a range as the user wrote it.
func (c *Code) Copy(b *source.Buffer, r js.Range) {
	start, end := c.Offsets(r)
	b.Copy(c.Mapped, start, end)
}

// impliesSemicolon reports whether the line break before token i ends a statement.
func (c *Code) impliesSemicolon(i int) bool {
	// A line ends in "void" only as a type.
	if c.SameLine(i) || !c.EndsOperand(i-1) && c.Type(i-1) != syntax.VoidToken && c.Type(i-1) != syntax.DebuggerToken {
		return false
	}
	if before := c.List[i-1]; before.Type == syntax.CloseParenToken && c.IsCondition(before.Match) && !c.endsDoWhile(before.Match) {
		return false // the body of an if or a loop follows
	}
	switch kind := c.Type(i); kind {
	case syntax.InToken, syntax.InstanceofToken, syntax.ExtendsToken, syntax.ImplementsToken:
		return false
	case syntax.StringToken, syntax.PrivateIdentifierToken, js.AtToken,
		syntax.IncrToken, syntax.DecrToken, syntax.NotToken, syntax.BitNotToken:
		return true
	default:
		return syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind)
	}
}

// CheckEnd reports a script that ends where more is due, as in "if (a)". esbuild would not, once other code follows it.
func (c *Code) CheckEnd() error {
	last := len(c.List) - 1
	isUnfinished := false
	switch c.Type(last) {
	case syntax.CloseParenToken:
		open := c.List[last].Match
		mayEndDo := c.Type(open-1) == syntax.WhileToken && c.Find(js.Range{To: last}, syntax.DoToken) < last
		isUnfinished = c.IsCondition(open) && !mayEndDo
	case syntax.ColonToken, syntax.ElseToken, syntax.DotToken, syntax.OptChainToken:
		isUnfinished = !c.IsMember(last)
	}
	if isUnfinished {
		return c.Errorf(At(last), "the script ends in the middle of a statement")
	}
	return nil
}

// endsDoWhile reports whether the parenthesis at token open is the condition of do { } while ().
func (c *Code) endsDoWhile(open int) bool {
	return c.Type(open-1) == syntax.WhileToken && c.Type(open-2) == syntax.CloseBraceToken && c.Type(c.List[open-2].Match-1) == syntax.DoToken
}

// DeclaresVariables reports whether token i is the keyword of a variable declaration.
func (c *Code) DeclaresVariables(i int) bool {
	if kind := c.Type(i); kind != syntax.ConstToken && kind != syntax.LetToken && kind != syntax.VarToken {
		return false
	}
	next := c.Type(i + 1)
	return !c.IsMember(i) && c.Type(i-1) != syntax.AsToken &&
		(syntax.IsIdentifier(next) || next == syntax.OpenBraceToken || next == syntax.OpenBracketToken)
}

// ExpressionEnd returns the index after the expression that starts at token i, which a comma ends.
func (c *Code) ExpressionEnd(i int) int {
	for start := i; !c.Closes(i); {
		kind := c.List[i].Type
		switch {
		case kind == syntax.CommaToken || kind == syntax.SemicolonToken || c.DeclaresVariables(i) || i > start && c.impliesSemicolon(i):
			return i
		case c.IsCast(i):
			i = c.TypeEnd(i + 1)
		default:
			i = c.Next(i)
		}
	}
	return min(i, len(c.List))
}

// IsCast reports whether token i is the operator "as" or "satisfies".
func (c *Code) IsCast(i int) bool {
	return c.IsTS && (c.Type(i) == syntax.AsToken || c.Text(i) == "satisfies") && c.SameLine(i) && c.EndsOperand(i-1)
}

// declaresResources reports whether token i is the keyword of "using a = b".
func (c *Code) declaresResources(i int) bool {
	after := c.Type(i + 2)
	return c.Text(i) == "using" && c.IsName(i+1) && c.SameLine(i+1) && (after == syntax.EqToken || after == syntax.ColonToken || after == syntax.OfToken)
}

// DecoratorsEnd passes over any decorators at token i.
func (c *Code) DecoratorsEnd(i int) int {
	for c.Type(i) == js.AtToken {
		i = c.decoratorEnd(i)
	}
	return i
}

func (c *Code) decoratorEnd(at int) int {
	i := c.Next(at + 1)
	for c.Type(i) == syntax.DotToken {
		i += 2
	}
	return c.Skip(c.Skip(i, syntax.LtToken), syntax.OpenParenToken)
}

// BodyAfter returns the brace that opens the class, interface, enum or namespace whose keyword is token i.
func (c *Code) BodyAfter(i int) int {
	for i++; !c.Closes(i); i = c.Next(i) {
		if kind := c.Type(i); kind == syntax.OpenBraceToken || kind == syntax.SemicolonToken || kind == syntax.ClassToken {
			break
		}
	}
	return i
}

// A Declarator is one "target: Type = value" of a variable declaration.
type Declarator struct {
	Target int      // a name, or the bracket of a pattern
	Value  js.Range // empty if there is none
}

// Declarators reads the variable declaration whose keyword is token i.
func (c *Code) Declarators(i int) (list []Declarator, end int) {
	for !c.Closes(i + 1) {
		d := Declarator{Target: i + 1}
		i = c.AnnotationEnd(c.ModifierEnd(c.Next(d.Target)))
		if c.Type(i) == syntax.EqToken {
			d.Value = js.Range{From: i + 1, To: c.ExpressionEnd(i + 1)}
			i = d.Value.To
		}
		list = append(list, d)
		if c.Type(i) != syntax.CommaToken {
			break
		}
	}
	return list, i
}

// BoundNames visits the token of each name that the name or pattern at token i binds.
func (c *Code) BoundNames(i int, visit func(name int)) {
	switch kind := c.Type(i); kind {
	case syntax.OpenBraceToken, syntax.OpenBracketToken:
		for _, item := range c.Split(i) {
			target := c.Skip(item.From, syntax.EllipsisToken)
			if colon := c.Next(target); kind == syntax.OpenBraceToken && c.Type(colon) == syntax.ColonToken {
				target = colon + 1
			}
			if target < item.To {
				c.BoundNames(target, visit)
			}
		}
	default:
		if syntax.IsIdentifier(kind) {
			visit(i)
		}
	}
}
