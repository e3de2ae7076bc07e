// Package old compiles what Vue adds to JavaScript: <script setup>, with props declared by
// TypeScript types, and JSX. It edits the token list of a script and copies the rest through,
// so TypeScript stays in place for esbuild to erase, and most syntax errors for esbuild to report.
package old

import (
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// code is a scanned script. Its methods find where a construct ends without parsing what it holds.
type code struct {
	*js.Tokens
	text source.Text
	isTS bool
}

// scan returns the tokens before any fault along with its diagnostic.
func scan(text source.Text, dialect js.Dialect) (*code, error) {
	tokens, err := js.ScanModule(text.Code, dialect)
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		err = text.Errorf(fault.Offset, fault.Offset+1, "%s", fault.Message)
	}
	return &code{Tokens: tokens, text: text, isTS: dialect&js.TS != 0}, err
}

func (c *code) holds(kind syntax.TokenType) bool {
	return slices.ContainsFunc(c.List, func(t js.Token) bool { return t.Type == kind })
}

// token returns the range of token i alone.
func token(i int) js.Range { return js.Range{From: i, To: i + 1} }

func (c *code) errorf(r js.Range, format string, args ...any) source.Diagnostic {
	start, end := c.Offsets(r)
	return c.text.Errorf(start, end, format, args...)
}

// copy appends a range as the user wrote it.
func (c *code) copy(b *source.Buffer, r js.Range) {
	start, end := c.Offsets(r)
	b.Copy(c.text, start, end)
}

// replace returns an edit that puts text in place of a range, and keeps later code on its lines.
func (c *code) replace(r js.Range, text string) source.Edit {
	start, end := c.Offsets(r)
	return source.Edit{Start: start, End: end, Text: text + strings.Repeat("\n", strings.Count(c.Source[start:end], "\n"))}
}

func (c *code) isName(i int) bool { return syntax.IsIdentifier(c.Type(i)) }

// sameLine reports whether token i exists and is on the line of the token before it.
func (c *code) sameLine(i int) bool { return i < len(c.List) && !c.List[i].NewlineBefore }

// skip returns the index after token i, and after its pair, if it has the given type.
func (c *code) skip(i int, kind syntax.TokenType) int {
	if c.Type(i) == kind {
		return c.Next(i)
	}
	return i
}

// find returns the first token of a type outside any brackets in r, or r.To.
func (c *code) find(r js.Range, kind syntax.TokenType) int {
	for r.From < r.To && c.Type(r.From) != kind {
		r.From = c.Next(r.From)
	}
	return min(r.From, r.To)
}

// is reports whether a range is exactly one token, or one pair of brackets, of the given type.
func (c *code) is(r js.Range, kind syntax.TokenType) bool {
	return c.Type(r.From) == kind && c.Next(r.From) == r.To
}

// isAngle reports whether token i opens type arguments or type parameters.
func (c *code) isAngle(i int) bool { return c.Type(i) == syntax.LtToken && c.List[i].Match > i }

// key returns the name that token i spells as the key of a property.
func (c *code) key(i int) (name string, ok bool) {
	if kind := c.Type(i); syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind) {
		return c.Text(i), true
	}
	return c.StringValue(i)
}

// closes reports whether token i ends the enclosing bracket, or the code.
func (c *code) closes(i int) bool {
	return i >= len(c.List) || c.List[i].Match < i || c.List[i].Type == syntax.TemplateMiddleToken
}

// impliesSemicolon reports whether the line break before token i ends a statement.
func (c *code) impliesSemicolon(i int) bool {
	// A line ends in "void" only as a type.
	if c.sameLine(i) || !c.EndsOperand(i-1) && c.Type(i-1) != syntax.VoidToken {
		return false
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

// declaresVariables reports whether token i is the keyword of a variable declaration.
func (c *code) declaresVariables(i int) bool {
	if kind := c.Type(i); kind != syntax.ConstToken && kind != syntax.LetToken && kind != syntax.VarToken {
		return false
	}
	next := c.Type(i + 1)
	return !c.IsMember(i) && c.Type(i-1) != syntax.AsToken &&
		(syntax.IsIdentifier(next) || next == syntax.OpenBraceToken || next == syntax.OpenBracketToken)
}

// expressionEnd returns the index after the expression that starts at token i, which a comma ends.
func (c *code) expressionEnd(i int) int {
	for start := i; !c.closes(i); {
		kind := c.List[i].Type
		switch {
		case kind == syntax.CommaToken || kind == syntax.SemicolonToken || c.declaresVariables(i) || i > start && c.impliesSemicolon(i):
			return i
		case c.isCast(i):
			i = c.typeEnd(i + 1)
		default:
			i = c.Next(i)
		}
	}
	return min(i, len(c.List))
}

// isCast reports whether token i is the operator "as" or "satisfies".
func (c *code) isCast(i int) bool {
	return c.isTS && (c.Type(i) == syntax.AsToken || c.Text(i) == "satisfies") && c.sameLine(i) && c.EndsOperand(i-1)
}

// decoratorsEnd passes over any decorators at token i.
func (c *code) decoratorsEnd(i int) int {
	for c.Type(i) == js.AtToken {
		for i = c.Next(i + 1); c.Type(i) == syntax.DotToken; {
			i += 2
		}
		i = c.skip(c.skip(i, syntax.LtToken), syntax.OpenParenToken)
	}
	return i
}

// bodyAfter returns the brace that opens the class, interface, enum or namespace whose keyword is token i.
func (c *code) bodyAfter(i int) int {
	for i++; !c.closes(i); i = c.Next(i) {
		if kind := c.Type(i); kind == syntax.OpenBraceToken || kind == syntax.SemicolonToken || kind == syntax.ClassToken {
			break
		}
	}
	return i
}

// A declarator is one "target: Type = value" of a variable declaration.
type declarator struct {
	target int      // a name, or the bracket of a pattern
	value  js.Range // empty if there is none
}

// declarators reads the variable declaration whose keyword is token i.
func (c *code) declarators(i int) (list []declarator, end int) {
	for more := true; more && !c.closes(i+1); more = c.Type(i) == syntax.CommaToken {
		d := declarator{target: i + 1}
		if i = c.Next(d.target); c.sameLine(i) {
			i = c.skip(i, syntax.NotToken)
		}
		if i = c.annotationEnd(i); c.Type(i) == syntax.EqToken {
			d.value = js.Range{From: i + 1, To: c.expressionEnd(i + 1)}
			i = d.value.To
		}
		list = append(list, d)
	}
	return list, i
}

// boundNames visits the token of each name that the name or pattern at token i binds.
func (c *code) boundNames(i int, visit func(name int)) {
	switch kind := c.Type(i); kind {
	case syntax.OpenBraceToken, syntax.OpenBracketToken:
		for _, item := range c.Split(i) {
			target := c.skip(item.From, syntax.EllipsisToken)
			if colon := c.Next(target); kind == syntax.OpenBraceToken && c.Type(colon) == syntax.ColonToken {
				target = colon + 1
			}
			if target < item.To {
				c.boundNames(target, visit)
			}
		}
	default:
		if syntax.IsIdentifier(kind) {
			visit(i)
		}
	}
}
