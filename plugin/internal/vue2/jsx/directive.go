package jsx

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsx"
)

func (x *compiler) writeDirectives(directives []entry) {
	x.Out.Write("[")
	for _, e := range directives {
		x.Out.Write("{ name: ", source.Quote(e.key), ", value: ")
		x.writeValue(e)
		if e.argument != "" {
			x.Out.Write(", arg: ", source.Quote(e.argument))
		}
		if len(e.modifiers) > 0 {
			x.Out.Write(", modifiers: ", jsx.Flags(e.modifiers))
		}
		x.Out.Write(" }, ")
	}
	x.Out.Write("]")
}

// listener turns vOn:click_stop into a handler, which keeps the modifiers that only it can apply.
func (x *compiler) listener(e entry) entry {
	if !isExpression(e.Attribute) {
		x.Failf(e.Token, "%s needs a function in braces", e.Name)
	}
	has := func(modifier string) bool { return slices.Contains(e.modifiers, modifier) }
	applied := []string{"native", "capture", "once", "passive"}
	e.group, e.key = "on", jsx.LowerFirst(e.argument)
	if has("native") {
		e.group = "nativeOn"
	}
	if e.key == "click" && has("right") {
		e.key = "contextmenu"
		applied = append(applied, "right")
	} else if e.key == "click" && has("middle") {
		e.key = "mouseup"
	}
	for i, modifier := range [...]string{"capture", "once", "passive"} {
		if has(modifier) {
			e.key = "!~&"[i:i+1] + e.key
		}
	}
	e.modifiers = slices.DeleteFunc(e.modifiers, func(modifier string) bool { return slices.Contains(applied, modifier) })
	return e
}

func (x *compiler) writeGuardedHandler(e entry) {
	x.Out.Write(x.Helper("guard"), "(__event => (")
	x.WriteExpression(e.Expression)
	x.Out.Write(")(__event)")
	for _, modifier := range e.modifiers {
		x.Out.Write(", ", source.Quote(modifier))
	}
	x.Out.Write(")")
}

// writeModel writes the data of an element that has v-model.
func (x *compiler) writeModel(open int, e entry, layers []layer) {
	tag, target := x.Text(open+1), e.Expression
	object, key, assignable := x.AssignmentTarget(target)
	isField := tag == "input" || tag == "textarea" || tag == "select"
	switch {
	case !assignable:
		x.Failf(e.Token, "%s needs a variable or a property in braces, since it assigns to it", e.Name)
		return
	case isField:
		x.Out.Write(x.Helper("fieldModel"), "(", x.creators[open], ", ", source.Quote(tag), ", ")
	case isNativeTag(tag):
		x.Failf(e.Token, "%s works on <input>, <textarea>, <select> and components, not on <%s>", e.Name, tag)
		return
	default:
		x.Out.Write(x.Helper("componentModel"), "(")
	}
	x.writeLayers(layers)
	x.Out.Write(", () => (")
	x.WriteExpression(target)
	x.Out.Write("), __value => ")
	if key.Len() == 0 || x.Is(object, syntax.ThisToken) {
		x.Out.Write("(")
		x.WriteExpression(target)
		x.Out.Write(") = __value")
	} else {
		x.Out.Write(x.Helper("set"), "(")
		x.WriteExpression(object)
		x.Out.Write(", ")
		if x.IsMember(key.From) {
			x.Out.Write(source.Quote(x.Text(key.From)))
		} else {
			x.WriteOperand(key)
		}
		x.Out.Write(", __value)")
	}
	x.Out.Write(", ", jsx.Flags(e.modifiers), ")")
}
