package jsx

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/jsx"
	"github.com/esvue/esvue/plugin/internal/script"
)

// writeChildren writes the last argument of createVNode: an array for an element, and slots for a component.
func (x *compiler) writeChildren(n *node) {
	hasSlots := n.slots.Len() > 0
	var only js.Range // an only child may be the slots themselves
	if len(n.Children) == 1 && !hasSlots {
		only = x.Unwrap(n.Children[0].Expression)
	}
	shape := x.ShapeOf(only)
	switch {
	case len(n.Children) == 0 && hasSlots && n.isComponent:
		x.WriteOperand(n.slots)
	case len(n.Children) == 0:
		x.Out.Write("null")
	case shape == script.ObjectShape:
		x.WriteOperand(n.Children[0].Expression)
	case shape == script.FunctionShape:
		x.writeValue(value{before: "{ default: ", expression: n.Children[0].Expression, after: " }"})
	case !n.isComponent:
		x.WriteChildren(n.Children, "createTextVNode")
	case x.isCall(only) && !x.NoObjectSlots:
		x.writeValue(value{before: x.Helper("toSlots") + "(", expression: n.Children[0].Expression, after: ")"})
	case shape == script.NameShape && !x.NoObjectSlots:
		variable := n.Children[0].Expression
		x.writeValue(value{before: x.Helper("isSlots") + "(", expression: variable, after: ") ? "})
		x.writeValue(value{expression: variable, after: " : "})
		x.writeSlots(n)
	default:
		x.writeSlots(n)
	}
}

// writeSlots writes the children as the default slot, beside those of v-slots.
func (x *compiler) writeSlots(n *node) {
	// A slot runs later, when in a = <B>{a}</B> the variable would hold the element itself.
	assigned := x.assignedChild(n.Element)
	if assigned != "" {
		x.Out.Write("(", assigned, " => (")
	}
	x.Out.Write("{ default: () => ")
	x.WriteChildren(n.Children, "createTextVNode")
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

// isCall reports whether an expression is a call. As for the Babel plugin, one with "?." in its chain is not.
func (x *compiler) isCall(r js.Range) bool {
	first := x.Skip(r.From, syntax.NewToken)
	if kind := x.Type(first); syntax.IsOperator(kind) || kind == syntax.EllipsisToken || kind == syntax.AwaitToken {
		return false
	}
	calls := 0
	for i := x.Next(first); i < r.To; i = x.Next(i) {
		switch kind := x.Type(i); {
		case kind == syntax.OpenParenToken:
			calls++
		case kind == syntax.DotToken:
			i++
		case kind != syntax.OpenBracketToken && kind != syntax.NotToken && !x.IsAngle(i):
			return false
		}
	}
	if first > r.From {
		calls-- // the first arguments after "new" are the constructor's
	}
	return calls > 0 && x.Type(r.To-1) == syntax.CloseParenToken
}
