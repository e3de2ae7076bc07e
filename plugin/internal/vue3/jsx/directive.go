package jsx

import (
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsx"
)

// A directive is written v-name:argument_modifier={value}, or v-name={[value, argument, ["modifier"]]}.
type directive struct {
	token     int
	name      string
	hooks     string // the code for the object that Vue runs
	value     value
	argument  string
	computed  js.Range // the argument, if it is known only at run time
	modifiers []string
}

func (x *compiler) addDirective(n *node, a jsx.Attribute) {
	d := readName(a)
	switch d.name {
	case "":
		x.Failf(a.Token, "the directive has no name")
	case "slots":
		n.slots = a.Expression
	case "models":
		x.addModels(n, d)
	case "model":
		x.addModel(n, x.readList(d))
	case "html":
		n.props = append(n.props, prop{token: a.Token, name: "innerHTML", value: x.readList(d).value})
	case "text":
		n.props = append(n.props, prop{token: a.Token, name: "textContent", value: x.readList(d).value})
	default:
		d.hooks = x.hooksOf(d)
		n.directives = append(n.directives, x.readList(d))
	}
}

func readName(a jsx.Attribute) directive {
	d := directive{token: a.Token, value: literal("void 0")}
	if a.IsQuoted || a.Expression.Len() > 0 {
		d.value = valueOf(a)
	}
	name, argument, hasArgument := strings.Cut(strings.TrimPrefix(a.Name[1:], "-"), ":")
	if hasArgument {
		parts := strings.Split(argument, "_")
		d.argument = parts[0]
		d.modifiers = parts[1:]
	} else {
		parts := strings.Split(name, "_")
		name = parts[0]
		d.modifiers = parts[1:]
	}
	d.name = jsx.LowerFirst(name)
	return d
}

// readList takes a directive's value, argument and modifiers from an array, if its value is one.
func (x *compiler) readList(d directive) directive {
	if !x.Is(d.value.expression, syntax.OpenBracketToken) {
		return d
	}
	items := x.Split(d.value.expression.From)
	if len(items) == 0 || items[0].Len() == 0 || x.Type(items[0].From) == syntax.EllipsisToken {
		return d
	}
	d.value = value{expression: items[0]}
	items = items[1:]
	if len(items) == 0 || items[0].Len() == 0 || x.Type(items[0].From) == syntax.EllipsisToken {
		return d
	}
	if !x.Is(items[0], syntax.OpenBracketToken) {
		x.readArgument(&d, items[0])
		items = items[1:]
	}
	d.modifiers = nil
	if len(items) > 0 && x.Is(items[0], syntax.OpenBracketToken) {
		for item := range x.Items(items[0].From) {
			if modifier, ok := x.StringValue(item.From); ok && item.Len() == 1 {
				d.modifiers = append(d.modifiers, modifier)
			}
		}
	}
	return d
}

func (x *compiler) readArgument(d *directive, r js.Range) {
	name, isString := x.StringValue(r.From)
	switch {
	case d.argument != "" || x.Is(r, syntax.NullToken): // the one in its name wins
	case isString && r.Len() == 1:
		d.argument = name
	default:
		d.computed = r
	}
}

// hooksOf finds a directive in a variable such as vFocus, or else among those that are registered.
func (x *compiler) hooksOf(d directive) string {
	if d.name == "show" {
		return x.Helper("vShow")
	}
	variable := "v" + strings.ToUpper(d.name[:1]) + d.name[1:]
	if x.LookUp(variable, d.token) != nil {
		return variable
	}
	return x.Helper("resolveDirective") + "(" + source.Quote(d.name) + ")"
}

func (x *compiler) writeDirectives(directives []directive) {
	x.Out.Write("[")
	for _, d := range directives {
		x.WriteFor(d.token, "["+d.hooks+", ")
		x.writeValue(d.value)
		switch {
		case d.argument != "":
			x.Out.Write(", ", source.Quote(d.argument))
		case d.computed.Len() > 0:
			x.writeValue(value{before: ", ", expression: d.computed})
		case len(d.modifiers) > 0:
			x.Out.Write(", void 0")
		}
		if len(d.modifiers) > 0 {
			x.Out.Write(", ", jsx.Flags(d.modifiers))
		}
		x.Out.Write("], ")
	}
	x.Out.Write("]")
}

// addModels reads v-models={[[a, "first"], [b, "second"]]}.
func (x *compiler) addModels(n *node, d directive) {
	isList := func(r js.Range) bool { return x.Is(r, syntax.OpenBracketToken) }
	isOther := func(r js.Range) bool { return !isList(r) }
	list := d.value.expression
	switch {
	case !n.isComponent:
		x.Failf(d.token, "v-models works only on components")
	case !isList(list) || slices.ContainsFunc(x.Split(list.From), isOther):
		x.Failf(d.token, `v-models needs an array of arrays, such as {[[a, "first"], [b, "second"]]}`)
	default:
		for item := range x.Items(list.From) {
			d.value = value{expression: item}
			x.addModel(n, x.readList(d))
		}
	}
}

func (x *compiler) addModel(n *node, d directive) {
	target := d.value.expression
	if _, _, ok := x.AssignmentTarget(target); !ok {
		x.Failf(d.token, "v-model needs a variable or a property in braces, since it assigns to it")
		return
	}
	if x.HoldsElement(d.computed) {
		x.Failf(d.token, "the argument of v-model is the name of a prop, and cannot hold an element")
		return
	}
	if n.isComponent {
		n.props = append(n.props, modelProp(d, "", "modelValue", "", d.value))
	} else {
		d.hooks = x.Helper(n.modelHooks)
		n.directives = append(n.directives, d)
	}
	if n.isComponent && len(d.modifiers) > 0 {
		n.props = append(n.props, modelProp(d, "", "model", "Modifiers", literal(jsx.Flags(d.modifiers))))
	}
	assign := value{before: "$event => (", expression: target, after: ") = $event"}
	n.props = append(n.props, modelProp(d, "onUpdate:", "modelValue", "", assign))
}

// modelProp returns the prop whose key is a model's argument, or else fallback, between prefix and suffix.
func modelProp(d directive, prefix, fallback, suffix string, v value) prop {
	p := prop{token: d.token, value: v}
	switch {
	case d.computed.Len() > 0:
		p.computed = value{before: source.Quote(prefix) + " + (", expression: d.computed, after: ") + " + source.Quote(suffix)}
	case d.argument != "":
		p.name = prefix + d.argument + suffix
	default:
		p.name = prefix + fallback + suffix
	}
	return p
}

// modelHooks names the directive of Vue's that binds a form control.
func modelHooks(e jsx.Element) string {
	at := slices.IndexFunc(e.Attributes, func(a jsx.Attribute) bool { return a.Name == "type" })
	switch {
	case e.Tag == "select":
		return "vModelSelect"
	case e.Tag == "textarea" || at < 0:
		return "vModelText"
	case e.Attributes[at].Expression.Len() > 0:
		return "vModelDynamic"
	case e.Attributes[at].Quoted == "checkbox":
		return "vModelCheckbox"
	case e.Attributes[at].Quoted == "radio":
		return "vModelRadio"
	}
	return "vModelText"
}
