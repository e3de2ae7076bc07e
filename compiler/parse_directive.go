package compiler

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
)

// remainingAttributes reads the attributes that no field has claimed.
func (p *parser) remainingAttributes(el *Element) {
	for i := range el.Attrs {
		attr := &el.Attrs[i]
		if attr.taken {
			continue
		}
		if !isDirective(attr.Name) {
			p.plainAttribute(el, attr)
			continue
		}
		switch d := p.splitDirective(attr); {
		case d.Name == "bind" && d.Argument != (Argument{}):
			p.bind(el, attr, &d)
		case d.Name == "on" && d.Argument != (Argument{}):
			p.listener(el, attr, &d)
		default:
			p.directive(el, attr, d)
		}
	}
	if len(p.options.Directives) > 0 {
		p.runDirectiveHooks(el)
	}
}

func isDirective(name string) bool {
	return name != "" && (name[0] == ':' || name[0] == '@' || name[0] == '#' || strings.HasPrefix(name, "v-"))
}

// splitDirective reads the name, the argument and the modifiers of a directive.
func (p *parser) splitDirective(attr *Attribute) Directive {
	name := attr.Name
	d := Directive{Range: attr.Range, RawName: name}
	if dot := firstModifier(name); dot < len(name) {
		d.Modifiers = splitModifiers(name[dot:])
		name = name[:dot]
	}
	argument := name[1:]
	switch name[0] {
	case ':':
		d.Name = "bind"
	case '@':
		d.Name = "on"
	case '#':
		d.Name = "slot"
	default:
		d.Name, argument, _ = strings.Cut(name[len("v-"):], ":")
	}
	d.Argument = p.argument(argument, attr.Start+len(name))
	return d
}

// firstModifier returns the offset of the first dot after any brackets, or the length of name.
func firstModifier(name string) int {
	dot := len(name)
	for i := dot - 1; i > 0 && name[i] != ']'; i-- {
		if name[i] == '.' {
			dot = i
		}
	}
	return dot
}

// argument reads a directive's argument, which ends at an offset in the template.
func (p *parser) argument(text string, end int) Argument {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return Argument{Name: text}
	}
	code := text[1 : len(text)-1]
	return Argument{Name: code, Dynamic: p.expression(code, Range{end - 1 - len(code), end - 1}, js.Value)}
}

// splitModifiers lists modifiers as the keys of a JavaScript object are: each once, numbers first.
func splitModifiers(text string) []string {
	var modifiers []string
	seen := map[string]bool{"": true}
	for modifier := range strings.SplitSeq(text, ".") {
		if !seen[modifier] {
			seen[modifier] = true
			modifiers = append(modifiers, modifier)
		}
	}
	rank := func(modifier string) uint64 {
		if modifier[0] <= '9' && (modifier[0] > '0' || modifier == "0") {
			if number, err := strconv.ParseUint(modifier, 10, 32); err == nil {
				return number
			}
		}
		return 1 << 32
	}
	slices.SortStableFunc(modifiers, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return modifiers
}

func (p *parser) plainAttribute(el *Element, attr *Attribute) {
	p.refuseInterpolation(attr)
	name := Argument{Name: attr.Name}
	p.addBinding(el, Binding{Argument: name, Value: p.literal(attr), Constant: true})
	// Firefox ignores the attribute unless the parser set it.
	if attr.Name == "muted" && el.Is == nil && needsProperty(el, attr.Name) {
		el.Props = append(el.Props, Binding{Argument: name, Value: p.expression("true", attr.Range, js.Value)})
	}
}

func (p *parser) addBinding(el *Element, binding Binding) {
	if el.Bindings == nil {
		el.Bindings = p.bindings.Take(len(el.Attrs))[:0]
	}
	el.Bindings = append(el.Bindings, binding)
}

func (p *parser) bind(el *Element, attr *Attribute, d *Directive) {
	if isBlank(attr.Value) {
		p.fail(attr.Range, "%s needs a value", attr.Name)
		return
	}
	binding := Binding{Argument: d.Argument, Value: p.filtered(attr.Value, attr.valueRange())}
	isProperty := d.has("prop")
	if binding.Dynamic == nil && (isProperty || d.has("camel")) {
		binding.Name = names.Camelize(binding.Name)
		if isProperty && binding.Name == "innerHtml" {
			binding.Name = "innerHTML"
		}
	}
	if d.has("sync") {
		update := Listener{Argument: binding.Argument, Handler: binding.Value, sync: p.target(binding.Value, ".sync")}
		update.Name = "update:" + names.Camelize(binding.Name)
		el.Listeners = append(el.Listeners, update)
		if other := "update:" + names.Hyphenate(binding.Name); other != update.Name && binding.Dynamic == nil {
			update.Name = other
			el.Listeners = append(el.Listeners, update)
		}
	}
	if isProperty || el.Is == nil && needsProperty(el, binding.Name) {
		el.Props = append(el.Props, binding)
	} else {
		p.addBinding(el, binding)
	}
}

func (p *parser) listener(el *Element, attr *Attribute, d *Directive) {
	if d.has("prevent") && d.has("passive") {
		p.fail(attr.Range, "a passive listener cannot prevent the event; use only one of .passive and .prevent")
	}
	code, at := trimmed(attr.Value, attr.valueRange())
	handler := p.expression(code, at, js.Statements)
	if handler.shape != js.Path && (strings.Contains(code, "delete") || strings.Contains(code, "typeof") || strings.Contains(code, "void")) {
		p.refuseOperatorCall(handler)
	}
	el.Listeners = append(p.listeners.Grow(el.Listeners), Listener{Argument: d.Argument, Modifiers: d.Modifiers, Handler: handler})
}

// refuseOperatorCall catches a method named like an operator, which the handler would never call.
func (p *parser) refuseOperatorCall(handler *Expression) {
	tokens, _ := js.Scan(handler.script(), 0)
	for i, token := range tokens.List {
		// Inside a longer handler, and in void(0), the other two are plainly meant as operators.
		isWhole := i == 0 && tokens.Next(1) == len(tokens.List) && tokens.Text(2) != "0"
		isOperator := token.Type == syntax.DeleteToken || isWhole && (token.Type == syntax.TypeofToken || token.Type == syntax.VoidToken)
		if isOperator && !tokens.IsMember(i) && tokens.Type(i+1) == syntax.OpenParenToken {
			p.failWith("Rename the method, or write the operator without parentheses.", handler.Range,
				"%s is a JavaScript operator and cannot name a method", tokens.Text(i))
		}
	}
}

func (p *parser) directive(el *Element, attr *Attribute, d Directive) {
	if attr.Value != "" {
		form := js.Value
		if d.Name == "slot" {
			form = js.Params
		}
		d.Value = p.expression(attr.Value, attr.valueRange(), form)
	}
	switch {
	case p.options.Directives[d.Name] != nil:
	case d.Value == nil && (d.Name == "model" || d.Name == "bind"):
		p.fail(attr.Range, "%s needs a value", attr.Name)
		return
	case d.Name == "model":
		p.model(el, &d)
	case d.Name == "on" && len(d.Modifiers) > 0:
		p.warn(attr.Range, "v-on with no event name ignores its modifiers")
	}
	el.Directives = append(p.directives.Grow(el.Directives), d)
}

func (p *parser) runDirectiveHooks(el *Element) {
	written := el.Directives
	el.Directives = nil
	for _, d := range written {
		keep := true
		if hook := p.options.Directives[d.Name]; hook != nil {
			var err error
			keep, err = hook(el, d)
			if err != nil {
				p.fail(d.Range, "%v", err)
			}
		}
		if keep {
			el.Directives = append(el.Directives, d)
		}
	}
}

// trimmed cuts the white space around text, and narrows its range to match.
func trimmed(text string, at Range) (string, Range) {
	inner, cut := html.Trim(text)
	start := min(at.Start+cut, at.End)
	return inner, Range{start, max(at.End-(len(text)-cut-len(inner)), start)}
}
