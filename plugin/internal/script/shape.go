package script

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A Shape is the outermost form of an expression.
type Shape uint8

// The shapes. Those from StringShape on are literals.
const (
	OtherShape    Shape = iota // such as a call, a member, a ?: or an &&
	NameShape                  // a
	OperatorShape              // -a, a++, a + b: the value is a primitive
	SequenceShape              // a, b
	ObjectShape
	ArrayShape
	FunctionShape
	ClassShape
	StringShape
	NumberShape
	BooleanShape
	OtherLiteralShape // null, a BigInt, a regular expression or a template
)

// IsLiteral reports whether the shape is that of a literal other than an object or an array.
func (s Shape) IsLiteral() bool { return s >= StringShape }

// ShapeOf returns the shape of an expression that has been through [Code.Unwrap].
func (c *Code) ShapeOf(r js.Range) Shape {
	if r.Len() <= 0 {
		return OtherShape
	}
	if c.Next(r.From) == r.To {
		return c.shapeOfOne(r.From)
	}
	if shape, found := c.operatorShape(r); found {
		return shape
	}
	first := c.Type(c.Skip(r.From, syntax.AsyncToken))
	switch endsInBody := c.Type(r.To-1) == syntax.CloseBraceToken; {
	case first == syntax.FunctionToken && endsInBody:
		return FunctionShape
	case first == syntax.ClassToken && endsInBody:
		return ClassShape
	case isUnary(first) || isUpdate(c.Type(r.To-1)):
		return OperatorShape
	}
	return OtherShape
}

// shapeOfOne returns the shape of one token, or of one pair of brackets.
func (c *Code) shapeOfOne(i int) Shape {
	switch kind := c.Type(i); {
	case kind == syntax.OpenBraceToken:
		return ObjectShape
	case kind == syntax.OpenBracketToken:
		return ArrayShape
	case kind == syntax.StringToken:
		return StringShape
	case kind == syntax.TrueToken || kind == syntax.FalseToken:
		return BooleanShape
	case syntax.IsNumeric(kind) && c.Source[c.List[i].End-1] != 'n':
		return NumberShape
	case syntax.IsNumeric(kind), kind == syntax.NullToken, kind == syntax.RegExpToken, kind == syntax.TemplateToken, kind == syntax.TemplateStartToken:
		return OtherLiteralShape
	case syntax.IsIdentifier(kind):
		return NameShape
	}
	return OtherShape
}

// operatorShape returns the shape that the loosest operator between two operands gives, if there is one.
func (c *Code) operatorShape(r js.Range) (shape Shape, found bool) {
	if c.Find(r, syntax.CommaToken) < r.To {
		return SequenceShape, true
	}
	if _, _, ok := c.arrowAt(r.From); ok {
		return FunctionShape, true
	}
	for i := r.From; i < r.To; {
		switch kind := c.Type(i); {
		case c.IsCast(i):
			i = c.TypeEnd(i + 1)
			continue
		case kind == syntax.ColonToken: // the result of a function
			i = max(c.AnnotationEnd(i), i+1)
			continue
		case kind == syntax.QuestionToken, js.IsAssignment(kind),
			kind == syntax.AndToken, kind == syntax.OrToken, kind == syntax.NullishToken:
			return OtherShape, true
		case isBinary(kind) && i > r.From && !c.IsAngle(i) && !c.IsMember(i) && c.EndsOperand(i-1):
			found = true
		}
		i = c.Next(i)
	}
	return OperatorShape, found
}

// Unwrap returns an expression without the parentheses and the TypeScript around it: the a of (<T>a! as U).
func (c *Code) Unwrap(r js.Range) js.Range {
	for {
		r = c.WithoutParentheses(r)
		if !c.IsTS || r.Len() < 2 || r.To > len(c.List) {
			return r
		}
		inner := c.withoutType(r)
		if inner == r {
			return r
		}
		if _, found := c.operatorShape(r); found { // the type belongs to one operand
			return r
		}
		r = inner
	}
}

// WithoutParentheses returns an expression without the parentheses around it.
func (c *Code) WithoutParentheses(r js.Range) js.Range {
	for r.Len() > 2 && c.Is(r, syntax.OpenParenToken) {
		r = c.Inside(r.From)
	}
	return r
}

// withoutType takes the casts, the non-null assertions or the type arguments off the ends of an operand.
func (c *Code) withoutType(r js.Range) js.Range {
	for i := c.Next(r.From); i < r.To; i = c.Next(i) {
		if c.IsCast(i) {
			return js.Range{From: r.From, To: i}
		}
	}
	for r.Len() > 1 && c.Type(r.To-1) == syntax.NotToken {
		r.To--
	}
	for c.IsAngle(r.From) && c.Next(r.From) < r.To {
		r.From = c.Next(r.From)
	}
	if last := c.List[r.To-1]; last.Type == syntax.GtToken && last.Match > r.From {
		r.To = last.Match
	}
	return r
}

// IsStatic reports whether an expression is made of primitive literals and operators alone.
func (c *Code) IsStatic(r js.Range) bool {
	for i := r.From; i < r.To; i++ {
		switch kind := c.Type(i); kind {
		case syntax.StringToken, syntax.TrueToken, syntax.FalseToken, syntax.NullToken, syntax.CloseParenToken,
			syntax.TemplateMiddleToken, syntax.TemplateEndToken, syntax.QuestionToken, syntax.ColonToken, syntax.CommaToken:
		case syntax.OpenParenToken, syntax.TemplateToken, syntax.TemplateStartToken:
			if i > r.From && c.EndsOperand(i-1) { // a call
				return false
			}
		default:
			switch {
			case c.IsCast(i):
				i = c.TypeEnd(i+1) - 1
			case c.IsAngle(i):
				i = c.List[i].Match
			case !syntax.IsNumeric(kind) && !isUnary(kind) && !isBinary(kind):
				return false
			}
		}
	}
	return r.Len() > 0
}

// A Call is a call of a plain name, such as a macro: name<TypeArgument>(Arguments).
type Call struct {
	js.Range
	Name         string
	TypeArgument js.Range // the first one; empty if there is none
	Arguments    []js.Range
}

// CallAt reads the call that the name at token i starts, if it starts one.
func (c *Code) CallAt(i int) (Call, bool) {
	open := c.argumentsAfter(i)
	if open < 0 {
		return Call{}, false
	}
	call := Call{Range: js.Range{From: i, To: c.Next(open)}, Name: c.Text(i), Arguments: c.Split(open)}
	if open > i+1 {
		call.TypeArgument = c.Inside(i + 1)
		call.TypeArgument.To = c.Find(call.TypeArgument, syntax.CommaToken)
	}
	return call, true
}

// Callee returns the name that an expression calls, or "" if the expression is not just such a call.
func (c *Code) Callee(r js.Range) string {
	if open := c.argumentsAfter(r.From); open >= 0 && c.Next(open) == r.To {
		return c.Text(r.From)
	}
	return ""
}

// argumentsAfter returns the parenthesis of a call of the name at token i, or -1.
func (c *Code) argumentsAfter(i int) int {
	open := i + 1
	if c.IsAngle(open) {
		open = c.Next(open)
	}
	if !c.IsName(i) || c.Type(open) != syntax.OpenParenToken {
		return -1
	}
	return open
}

// IsMacro reports whether a name is that of a macro of <script setup>.
func IsMacro(name string) bool {
	switch name {
	case "defineProps", "withDefaults", "defineEmits", "defineExpose", "defineOptions", "defineSlots", "defineModel":
		return true
	}
	return false
}

// A Property is one entry of an object literal or of an object pattern.
type Property struct {
	js.Range
	Key        string
	KeyToken   int      // after any "async", "get" or "*"
	Value      js.Range // for a shorthand the name itself, and for a method its parameters and body
	IsSpread   bool
	IsComputed bool // Key is set only if the brackets hold a literal
	IsMethod   bool
}

// Properties returns the entries of the object whose brace is token open.
func (c *Code) Properties(open int) []Property {
	count := 0
	for range c.Items(open) {
		count++
	}
	list := make([]Property, 0, count)
	for item := range c.Items(open) {
		p := Property{Range: item, KeyToken: c.KeyAfterModifiers(item.From), Value: item}
		after := c.Next(p.KeyToken)
		p.Key, _ = c.Key(p.KeyToken)
		if c.Type(p.KeyToken) == syntax.OpenBracketToken {
			p.IsComputed = true
			if after == p.KeyToken+3 && c.shapeOfOne(p.KeyToken+1).IsLiteral() {
				p.Key, _ = c.Key(p.KeyToken + 1)
			}
		}
		switch {
		case c.Type(item.From) == syntax.EllipsisToken:
			p.IsSpread = true
			p.Value.From++
		case c.Type(after) == syntax.ColonToken:
			p.Value.From = after + 1
		case c.Type(after) == syntax.OpenParenToken || c.IsAngle(after):
			p.IsMethod = true
			p.Value.From = after
		}
		list = append(list, p)
	}
	return list
}

func isUpdate(kind syntax.TokenType) bool {
	return kind == syntax.IncrToken || kind == syntax.DecrToken
}

func isUnary(kind syntax.TokenType) bool {
	switch kind {
	case syntax.NotToken, syntax.BitNotToken, syntax.AddToken, syntax.SubToken, syntax.TypeofToken, syntax.VoidToken, syntax.DeleteToken:
		return true
	}
	return isUpdate(kind)
}

func isCompoundAssignment(kind syntax.TokenType) bool {
	return kind != syntax.EqToken && js.IsAssignment(kind)
}

// isBinary reports whether a token can join two operands, other than by assigning.
func isBinary(kind syntax.TokenType) bool {
	switch kind {
	case syntax.InToken, syntax.InstanceofToken:
		return true
	case syntax.NotToken, syntax.BitNotToken, syntax.OptChainToken, syntax.EqToken:
		return false
	}
	return syntax.IsOperator(kind) && !isUpdate(kind) && !isCompoundAssignment(kind)
}
