package script

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// TypeEnd returns the index after the type that starts at token i.
func (c *Code) TypeEnd(i int) int {
	conditions, branches := 0, 0 // that wait for their ? and their :
	for range len(c.List) {
		i = c.typeOperandEnd(i)
		switch kind := c.Type(i); {
		case kind == syntax.BitOrToken || kind == syntax.BitAndToken || c.Text(i) == "is" && c.SameLine(i):
		case kind == syntax.ExtendsToken && c.SameLine(i) && conditions < source.MaxDepth:
			conditions++
		case kind == syntax.QuestionToken && conditions > branches:
			branches++
		case kind == syntax.ColonToken && branches > 0:
			conditions--
			branches--
		default:
			return min(i, len(c.List))
		}
		i++
	}
	return min(i, len(c.List))
}

// typeOperandEnd passes over one operand of a type, with the prefixes and suffixes it may have.
func (c *Code) typeOperandEnd(i int) int {
	for {
		if c.isTypePrefix(i) || c.IsAngle(i) {
			i = c.Next(i)
		} else if c.startsFunctionType(i) {
			i = c.Next(i) + 1
		} else {
			break
		}
	}
	if kind := c.Type(i); c.Closes(i) || kind == syntax.SemicolonToken || kind == syntax.CommaToken {
		return i
	}
	if c.Type(i) == syntax.ImportToken {
		i++
	}
	for i = c.Next(i); ; {
		switch {
		case c.Type(i) == syntax.DotToken && syntax.IsIdentifierName(c.Type(i+1)):
			i += 2
		case c.SameLine(i) && (c.Type(i) == syntax.OpenBracketToken || c.IsAngle(i)):
			i = c.Next(i)
		default:
			return i
		}
	}
}

func (c *Code) isTypePrefix(i int) bool {
	switch c.Text(i) {
	case "|", "&", "-", "new", "typeof", "keyof", "readonly":
		return true
	case "unique", "infer", "asserts", "abstract":
		return syntax.IsIdentifierName(c.Type(i+1)) && c.SameLine(i+1)
	}
	return false
}

// startsFunctionType tells (a: A) => B from the parenthesized return type in (): (A | B) => value.
func (c *Code) startsFunctionType(i int) bool {
	if before := c.Type(i - 1); before == syntax.BitOrToken || before == syntax.BitAndToken {
		return false // a function type in a union has parentheses of its own
	}
	if c.Type(i) != syntax.OpenParenToken || c.Type(c.Next(i)) != syntax.ArrowToken {
		return false
	}
	if first := c.Type(i + 1); first == syntax.CloseParenToken || first == syntax.EllipsisToken {
		return true
	}
	switch c.Type(c.Next(i + 1)) {
	case syntax.ColonToken, syntax.CommaToken, syntax.QuestionToken, syntax.CloseParenToken:
		return true
	}
	return false
}

// AnnotationEnd passes over ": Type" if token i starts that.
func (c *Code) AnnotationEnd(i int) int {
	if c.IsTS && c.Type(i) == syntax.ColonToken {
		return c.TypeEnd(i + 1)
	}
	return i
}
