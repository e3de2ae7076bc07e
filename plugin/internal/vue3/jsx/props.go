package jsx

import (
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsx"
)

// A value is an expression of the user's with generated code around it. Any part may be empty.
type value struct {
	before     string
	expression js.Range
	after      string
}

func literal(code string) value { return value{before: code} }

func (x *compiler) writeValue(v value) {
	x.Out.Write(v.before)
	if v.expression.Len() > 0 {
		x.WriteOperand(v.expression)
	}
	x.Out.Write(v.after)
}

// A prop is one entry of a vnode's props. With neither kind of key, it is a whole object of them.
type prop struct {
	token    int
	name     string
	computed value // the key, if it is known only at run time
	value    value
}

func (p prop) isSpread() bool { return p.name == "" && p.computed == value{} }

func valueOf(a jsx.Attribute) value {
	switch {
	case a.IsQuoted:
		return literal(source.Quote(jsx.Text(a.Quoted)))
	case a.Expression.Len() == 0:
		return literal("true")
	}
	return value{expression: a.Expression}
}

func (x *compiler) addAttribute(n *node, a jsx.Attribute) {
	switch {
	case jsx.IsDirective(a.Name):
		x.addDirective(n, a)
	case x.TransformOn && (a.Name == "on" || a.Name == "nativeOn"):
		listeners := valueOf(a)
		listeners.before = x.Helper("toListeners") + "(" + listeners.before
		listeners.after = ")"
		n.props = append(n.props, prop{token: a.Token, value: listeners})
	default:
		n.props = append(n.props, prop{token: a.Token, name: jsx.AttributeName(a.Name), value: valueOf(a)})
	}
}

// writeProps writes one object, or the call that merges spreads with the runs of props between them.
func (x *compiler) writeProps(props []prop) {
	switch {
	case len(props) == 0:
		x.Out.Write("null")
	case len(props) == 1 && props[0].isSpread():
		x.writeValue(props[0].value)
	case x.NoMergeProps || !slices.ContainsFunc(props, prop.isSpread):
		x.writeObject(props)
	default:
		x.Out.Write(x.Helper("mergeProps"), "(")
		for len(props) > 0 {
			length := slices.IndexFunc(props, prop.isSpread)
			if length < 0 {
				length = len(props)
			}
			length = max(length, 1)
			x.writeProps(props[:length])
			x.Out.Write(", ")
			props = props[length:]
		}
		x.Out.Write(")")
	}
}

func (x *compiler) writeObject(props []prop) {
	mergedName := func(p prop) string {
		if x.NoMergeProps {
			return ""
		}
		return p.name
	}
	x.Out.Write("{")
	for _, same := range jsx.Group(props, mergedName) {
		p := same[0]
		x.CatchUp(x.List[p.token].Start)
		x.writeKey(p)
		// Of other repeats, the Babel plugin keeps the first.
		if len(same) > 1 && (p.name == "class" || p.name == "style" || strings.HasPrefix(p.name, "on")) {
			x.writeList(same)
		} else {
			x.writeValue(p.value)
		}
		x.Out.Write(",")
	}
	x.Out.Write(" }")
}

func (x *compiler) writeKey(p prop) {
	switch {
	case p.isSpread():
		x.Out.Write(" ...")
	case p.name == "":
		x.Out.Write(" [")
		x.writeValue(p.computed)
		x.Out.Write("]: ")
	default:
		x.WriteFor(p.token, " "+source.Quote(p.name)+": ")
	}
}

// writeList joins values in one flat array, as Vue does not call listeners in a nested one.
func (x *compiler) writeList(props []prop) {
	x.Out.Write("[")
	for _, p := range props {
		if p.value.before == "" && x.Is(p.value.expression, syntax.OpenBracketToken) {
			x.Out.Write("...")
		}
		x.writeValue(p.value)
		x.Out.Write(", ")
	}
	x.Out.Write("]")
}
