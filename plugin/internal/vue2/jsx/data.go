package jsx

import (
	"cmp"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsx"
)

// isExpression tells name={code} from name="text" and from a bare name.
func isExpression(a jsx.Attribute) bool { return a.Expression.Len() > 0 }

// stringAttribute reads a quoted value as the preset does, which hands it on as a string of
// JavaScript: escapes count and entities do not, unlike in React.
func stringAttribute(text string) string {
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
		text += `\`
	}
	return source.Quote(js.Unescape(text))
}

// An entry is an attribute placed in the data object of a vnode.
type entry struct {
	jsx.Attribute
	group     string // such as "attrs" or "on"; empty for the top level
	key       string // empty for an object that is spread into the group
	argument  string // of a directive
	modifiers []string
}

// A layer is either entries or a whole data object. An element's layers are merged as it renders.
type layer struct {
	entries []entry
	spread  js.Range
}

// groups are the objects in vnode data that an attribute reaches by starting with their name.
var groups = [...]string{"props", "domProps", "on", "nativeOn", "hook", "attrs"}

// topLevelKeys are the attributes that belong in no group.
var topLevelKeys = []string{"staticClass", "class", "style", "key", "ref", "refInFor", "slot", "scopedSlots", "model"}

// writeData writes the data object of the element at token open.
func (x *compiler) writeData(open int, attributes []jsx.Attribute) {
	tag := x.Text(open + 1)
	inputType := ""
	if i := slices.IndexFunc(attributes, func(a jsx.Attribute) bool { return a.Name == "type" }); i >= 0 {
		inputType = attributes[i].Quoted
	}
	var model *entry
	var listeners []entry
	layers := []layer{{}}
	for _, a := range attributes {
		last := &layers[len(layers)-1]
		switch {
		case a.Name == "":
			if entries, ok := x.groupsOnly(a.Expression); ok {
				last.entries = append(last.entries, entries...)
			} else {
				layers = append(layers, layer{spread: a.Expression}, layer{})
			}
		case isExpression(a) && slices.Contains(groups[:], a.Name):
			layers = append(layers, layer{entries: []entry{{Attribute: a, key: a.Name}}}, layer{})
		default:
			e := place(a, tag, inputType)
			switch {
			case e.group == "directives" && e.key == "model" && e.argument == "":
				model = &e
			case e.group == "directives" && e.key == "on" && e.argument != "":
				listeners = append(listeners, x.listener(e))
			default:
				last.entries = append(last.entries, e)
			}
		}
	}
	layers[len(layers)-1].entries = append(layers[len(layers)-1].entries, listeners...)
	if model != nil {
		x.writeModel(open, *model, layers)
	} else {
		x.writeLayers(layers)
	}
}

// groupsOnly reads a literal such as { props, on: listeners }. Its groups are spread into those
// that other attributes make, so that a later listener replaces an earlier one.
func (x *compiler) groupsOnly(object js.Range) (entries []entry, ok bool) {
	if !x.Is(object, syntax.OpenBraceToken) {
		return nil, false
	}
	for _, item := range x.Split(object.From) {
		e := entry{Attribute: jsx.Attribute{Token: item.From, Expression: item}, group: x.Text(item.From)}
		if !slices.Contains(groups[:], e.group) || item.Len() > 1 && x.Type(item.From+1) != syntax.ColonToken {
			return nil, false
		}
		if item.Len() > 1 {
			e.Expression.From += 2
		}
		entries = append(entries, e)
	}
	return entries, true
}

// place finds the group and key that an attribute's name stands for.
func place(a jsx.Attribute, tag, inputType string) entry {
	e := entry{Attribute: a, group: "attrs", key: a.Name}
	for _, group := range groups {
		rest, ok := strings.CutPrefix(a.Name, group)
		rest = strings.TrimPrefix(rest, "-")
		// Text is no handler, so once="a" and a bare online are attributes.
		if ok && rest != "" && (group != "on" || isExpression(a)) {
			e.group, e.key = group, rest
			break
		}
	}
	e.key = jsx.LowerFirst(e.key)
	switch key := e.key; {
	case e.group == "on" || e.group == "nativeOn" || e.group == "hook":
	case slices.Contains(topLevelKeys, key) && (key != "model" || a.Name == key):
		e.group = ""
	case isExpression(a) && needsDOMProperty(tag, inputType, key):
		e.group = "domProps"
	case e.group == "attrs" && jsx.IsDirective(key):
		parts := strings.Split(strings.TrimPrefix(key[1:], "-"), "_")
		name, argument, _ := strings.Cut(parts[0], ":")
		return entry{Attribute: a, group: "directives", key: hyphenate(name), argument: argument, modifiers: parts[1:]}
	default:
		e.key = jsx.AttributeName(key)
	}
	return e
}

func needsDOMProperty(tag, inputType, name string) bool {
	switch name {
	case "value":
		return (tag == "input" || tag == "textarea" || tag == "option" || tag == "select") && inputType != "button"
	case "selected":
		return tag == "option"
	case "checked":
		return tag == "input"
	}
	return name == "muted" && tag == "video"
}

// hyphenate turns ClickOutside into click-outside, and HTMLSafe into html-safe.
func hyphenate(name string) string {
	var out []byte
	for i := range len(name) {
		if i > 0 && jsx.IsUpper(name[i]) && name[i-1] != '-' && (!jsx.IsUpper(name[i-1]) || i+1 < len(name) && name[i+1] >= 'a') {
			out = append(out, '-')
		}
		out = append(out, name[i])
	}
	return strings.ToLower(string(out))
}

func (x *compiler) writeLayers(layers []layer) {
	if len(layers) == 1 {
		x.writeEntries(layers[0].entries)
		return
	}
	x.Out.Write(x.Helper("merge"), "(")
	for _, l := range layers {
		if l.spread.Len() > 0 {
			x.WriteOperand(l.spread)
		} else if len(l.entries) > 0 {
			x.writeEntries(l.entries)
		} else {
			continue
		}
		x.Out.Write(", ")
	}
	x.Out.Write(")")
}

// writeEntries writes one data object, with its groups in the order of their first attributes.
func (x *compiler) writeEntries(entries []entry) {
	nameOf := func(e entry) string { return cmp.Or(e.group, e.key) }
	x.Out.Write("{")
	for _, members := range jsx.Group(entries, nameOf) {
		x.Out.Write(" ", nameOf(members[0]), ": ")
		switch members[0].group {
		case "":
			x.writeValue(members[len(members)-1])
		case "directives":
			x.writeDirectives(members)
		default:
			x.writeGroup(members)
		}
		x.Out.Write(",")
	}
	x.Out.Write(" }")
}

func (x *compiler) writeGroup(members []entry) {
	eventOf := func(e entry) string {
		if e.group == "on" || e.group == "nativeOn" {
			return e.key
		}
		return ""
	}
	x.Out.Write("{")
	for _, same := range jsx.Group(members, eventOf) {
		e := same[0]
		if e.key == "" {
			x.Out.Write(" ...")
		} else {
			x.WriteFor(e.Token, " "+source.Quote(e.key)+": ")
		}
		if len(same) > 1 {
			x.Out.Write("[].concat(")
			for _, handler := range same {
				x.writeValue(handler)
				x.Out.Write(", ")
			}
			x.Out.Write(")")
		} else {
			x.writeValue(e)
		}
		x.Out.Write(",")
	}
	x.Out.Write(" }")
}

func (x *compiler) writeValue(e entry) {
	switch {
	case e.IsQuoted:
		x.WriteFor(e.Token, stringAttribute(e.Quoted))
	case !isExpression(e.Attribute):
		x.WriteFor(e.Token, "true")
	case e.group != "directives" && len(e.modifiers) > 0:
		x.writeGuardedHandler(e)
	default:
		x.WriteOperand(e.Expression)
	}
}
