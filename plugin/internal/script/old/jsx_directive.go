package old

import (
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

func (x *jsxCompiler) writeDirectives(directives []entry) {
	x.out.Write("[")
	for _, e := range directives {
		x.out.Write("{ name: ", source.Quote(e.key), ", value: ")
		x.writeValue(e)
		if e.argument != "" {
			x.out.Write(", arg: ", source.Quote(e.argument))
		}
		if len(e.modifiers) > 0 {
			x.out.Write(", modifiers: ", flags(e.modifiers))
		}
		x.out.Write(" }, ")
	}
	x.out.Write("]")
}

// flags returns an object in which each name is true.
func flags(names []string) string {
	var out strings.Builder
	for _, name := range names {
		out.WriteString(source.Quote(name) + ": true, ")
	}
	return "{ " + out.String() + "}"
}

// listener turns vOn:click_stop into a handler, which keeps the modifiers that only it can apply.
func (x *jsxCompiler) listener(e entry) entry {
	if e.literal != "" {
		x.errors.Add(x.errorf(token(e.token), "%s needs a function in braces", e.name))
	}
	take := func(modifier string) bool {
		before := len(e.modifiers)
		e.modifiers = slices.DeleteFunc(e.modifiers, func(m string) bool { return m == modifier })
		return len(e.modifiers) < before
	}
	e.group, e.key = "on", strings.ToLower(e.argument[:1])+e.argument[1:]
	if take("native") {
		e.group = "nativeOn"
	}
	if e.key == "click" && take("right") {
		e.key = "contextmenu"
	} else if e.key == "click" && slices.Contains(e.modifiers, "middle") {
		e.key = "mouseup"
	}
	for i, modifier := range [...]string{"capture", "once", "passive"} {
		if take(modifier) {
			e.key = "!~&"[i:i+1] + e.key
		}
	}
	return e
}

func (x *jsxCompiler) writeGuardedHandler(e entry) {
	x.out.Write(x.helper("guard"), "(__event => (")
	x.writeExpression(e.expression)
	x.out.Write(")(__event)")
	for _, modifier := range e.modifiers {
		x.out.Write(", ", source.Quote(modifier))
	}
	x.out.Write(")")
}

// writeModel writes the data of an element that has v-model.
func (x *jsxCompiler) writeModel(open int, e entry, layers []layer) {
	tag, target := x.Text(open+1), e.expression
	object, key, assignable := x.assignmentTarget(target)
	isField := tag == "input" || tag == "textarea" || tag == "select"
	switch {
	case !assignable:
		x.errors.Add(x.errorf(token(e.token), "%s needs a variable or a property in braces, since it assigns to it", e.name))
		return
	case isField:
		x.out.Write(x.helper("fieldModel"), "(", x.creators[open], ", ", source.Quote(tag), ", ")
	case isNativeTag(tag):
		x.errors.Add(x.errorf(token(e.token), "%s works on <input>, <textarea>, <select> and components, not on <%s>", e.name, tag))
		return
	default:
		x.out.Write(x.helper("componentModel"), "(")
	}
	x.writeLayers(layers)
	x.out.Write(", () => (")
	x.writeExpression(target)
	x.out.Write("), __value => ")
	if key.Len() == 0 || x.is(object, syntax.ThisToken) {
		x.out.Write("(")
		x.writeExpression(target)
		x.out.Write(") = __value")
	} else {
		x.out.Write(x.helper("set"), "(")
		x.writeExpression(object)
		x.out.Write(", ")
		if x.IsMember(key.From) {
			x.out.Write(source.Quote(x.Text(key.From)))
		} else {
			x.writeOperand(key)
		}
		x.out.Write(", __value)")
	}
	x.out.Write(", ", flags(e.modifiers), ")")
}

// assignmentTarget splits a.b or a[b]. The key is empty for a variable or a private field.
func (c *code) assignmentTarget(r js.Range) (object, key js.Range, ok bool) {
	if slices.ContainsFunc(c.List[r.From:r.To], func(t js.Token) bool { return t.Type == js.JSXOpenToken }) {
		return object, key, false
	}
	for c.is(r, syntax.OpenParenToken) {
		r = c.Inside(r.From)
	}
	ok = r.Len() > 0 && c.isName(r.From)
	for i := c.Next(r.From); i < r.To && !c.isCast(i); i = c.Next(i) {
		before := js.Range{From: r.From, To: i}
		if kind := c.Type(i); kind == syntax.DotToken || kind == syntax.OptChainToken {
			i++
		}
		switch kind := c.Type(i); {
		case kind == syntax.OpenBracketToken:
			object, key, ok = before, c.Inside(i), true
		case kind == syntax.OpenParenToken:
			ok = false
		case kind == syntax.PrivateIdentifierToken:
			key, ok = js.Range{}, true
		case c.IsMember(i):
			object, key, ok = before, token(i), true
		case kind != syntax.NotToken:
			return object, key, false
		}
	}
	return object, key, ok
}
