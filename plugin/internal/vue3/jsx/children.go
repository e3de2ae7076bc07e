package jsx

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/jsx"
)

// writeChildren writes the last argument of createVNode: an array for an element, and slots for a component.
func (x *compiler) writeChildren(n *node) {
	hasSlots := n.slots.Len() > 0
	only := otherShape
	if len(n.Children) == 1 && !hasSlots {
		only = x.shapeOf(n.Children[0].Expression)
	}
	switch {
	case len(n.Children) == 0 && hasSlots && n.isComponent:
		x.WriteOperand(n.slots)
	case len(n.Children) == 0:
		x.Out.Write("null")
	case only == objectShape:
		x.WriteOperand(n.Children[0].Expression)
	case only == functionShape:
		x.writeValue(value{before: "{ default: ", expression: n.Children[0].Expression, after: " }"})
	case !n.isComponent:
		x.writeContent(n.Children)
	case only == callShape && !x.NoObjectSlots:
		x.writeValue(value{before: x.Helper("toSlots") + "(", expression: n.Children[0].Expression, after: ")"})
	case only == variableShape && !x.NoObjectSlots:
		variable := n.Children[0].Expression
		x.writeValue(value{before: x.Helper("isSlots") + "(", expression: variable, after: ") ? "})
		x.writeValue(value{expression: variable, after: " : "})
		x.writeSlots(n)
	default:
		x.writeSlots(n)
	}
}

func (x *compiler) writeContent(children []jsx.Child) {
	textCreator := ""
	for _, child := range children {
		if child.Text != "" {
			textCreator = x.Helper("createTextVNode")
		}
	}
	x.WriteChildren(children, textCreator)
}

// writeSlots writes the children as the default slot, beside those of v-slots.
func (x *compiler) writeSlots(n *node) {
	// A slot runs later, when in a = <B>{a}</B> the variable would hold the element itself.
	assigned := x.assignedChild(n.Element)
	if assigned != "" {
		x.Out.Write("(", assigned, " => (")
	}
	x.Out.Write("{ default: () => ")
	x.writeContent(n.Children)
	if n.slots.Len() > 0 {
		x.writeValue(value{before: ", ...", expression: n.slots})
	}
	x.Out.Write(" }")
	if assigned != "" {
		x.Out.Write("))(", assigned, ")")
	}
}

// assignedChild returns the variable that an element is assigned to, if it is also a child in it, at any depth.
func (x *compiler) assignedChild(e jsx.Element) string {
	equals := e.Open - 1
	for x.Type(equals) == syntax.OpenParenToken {
		equals--
	}
	name := equals - 1
	if x.Type(equals) != syntax.EqToken || !x.IsName(name) || x.IsMember(name) || x.DeclaresVariables(name-1) {
		return ""
	}
	for i := e.Children[0].Token; i < e.Close; i++ {
		if x.Type(i) == syntax.OpenBraceToken && x.List[i].Match == i+2 && x.Text(i+1) == x.Text(name) && x.followsChild(i) {
			return x.Text(name)
		}
	}
	return ""
}

// followsChild reports whether token i comes after an opening tag or after a child.
func (x *compiler) followsChild(i int) bool {
	switch x.Type(i - 1) {
	case js.JSXTagEndToken, js.JSXTextToken, js.JSXCloseToken, syntax.CloseBraceToken:
		return true
	}
	return false
}

// A shape is the kind of expression that an only child is, which decides whether it is content or slots.
type shape uint8

const (
	otherShape shape = iota
	variableShape
	callShape
	functionShape
	objectShape
)

func (x *compiler) shapeOf(r js.Range) shape {
	r = x.bare(r)
	switch {
	case r.Len() <= 0:
		return otherShape
	case r.Len() == 1 && x.IsName(r.From):
		return variableShape
	case x.Is(r, syntax.OpenBraceToken):
		return objectShape
	case x.isFunction(r):
		return functionShape
	case x.isCall(r):
		return callShape
	}
	return otherShape
}

// bare takes off the parentheses around an expression, and the type assertions after an operand.
func (x *compiler) bare(r js.Range) js.Range {
	for r.Len() > 0 {
		end := x.operandEnd(r)
		switch {
		case x.Is(r, syntax.OpenParenToken):
			r = x.Inside(r.From)
		case end < r.To && x.IsCast(end) && x.castsEnd(end) == r.To:
			r.To = end
		case end == r.To && r.Len() > 1 && x.Type(end-1) == syntax.NotToken:
			r.To--
		default:
			return r
		}
	}
	return r
}

func (x *compiler) castsEnd(i int) int {
	for x.IsCast(i) {
		i = x.TypeEnd(i + 1)
	}
	return i
}

// operandEnd passes over a name, a literal or brackets, and over the members and calls that follow it.
// It stops at "?.", because the Babel plugin does not count an optional call as a call.
func (x *compiler) operandEnd(r js.Range) int {
	first := r.From
	if x.Type(first) == syntax.NewToken {
		first++
	}
	if kind := x.Type(first); syntax.IsOperator(kind) || kind == syntax.EllipsisToken || kind == syntax.AwaitToken {
		return r.From
	}
	i := x.Next(first)
	for i < r.To {
		switch kind := x.Type(i); {
		case kind == syntax.DotToken:
			i += 2
		case kind == syntax.OpenParenToken || kind == syntax.OpenBracketToken || kind == syntax.NotToken || x.IsAngle(i):
			i = x.Next(i)
		default:
			return i
		}
	}
	return r.To
}

func (x *compiler) isCall(r js.Range) bool {
	if x.Type(r.To-1) != syntax.CloseParenToken || x.operandEnd(r) != r.To {
		return false
	}
	// The first arguments after "new" are the constructor's.
	return x.Type(r.From) != syntax.NewToken || x.Find(r, syntax.OpenParenToken) != x.List[r.To-1].Match
}

func (x *compiler) isFunction(r js.Range) bool {
	i := r.From
	if x.Type(i) == syntax.AsyncToken && x.Type(i+1) != syntax.ArrowToken {
		i++
	}
	if x.Type(i) == syntax.FunctionToken {
		return x.Type(r.To-1) == syntax.CloseBraceToken
	}
	if x.IsAngle(i) {
		i = x.Next(i)
	}
	if x.Type(i) == syntax.OpenParenToken {
		return x.Type(x.AnnotationEnd(x.Next(i))) == syntax.ArrowToken
	}
	return x.IsName(i) && x.Type(i+1) == syntax.ArrowToken
}
