package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

func (p *parser) attributes(written []html.Attr) []Attribute {
	if len(written) == 0 {
		return nil
	}
	attrs := p.attrs.take(len(written))
	var seen map[string]bool
	if len(written) > 32 {
		seen = make(map[string]bool, len(written))
	}
	for i := range written {
		w, attr := &written[i], &attrs[i]
		attr.Range, attr.Name = Range{w.Start, w.End}, w.Name
		attr.valueStart, attr.valueLength = int32(w.ValueStart), int32(len(w.Value))
		if attr.Value = w.Value; p.hasCR || p.hasEntities {
			attr.Value = decodeAttribute(p.slice(attr.valueRange()))
		}
		// Vue forgives repeating an attribute that had no value.
		var repeated bool
		if seen != nil {
			repeated, seen[w.Name] = seen[w.Name], w.Value != ""
		} else {
			for j := range i {
				repeated = repeated || written[j].Name == w.Name && written[j].Value != ""
			}
		}
		if repeated {
			p.fail(attr.Range, "duplicate attribute %s", w.Name)
		}
		if w.HasBrackets && strings.ContainsFunc(w.Name, isForbiddenInName) {
			open := strings.IndexByte(w.Name, '[')
			p.failWith("Move the expression to a computed property.", Range{w.Start + open, w.Start + len(w.Name)},
				"a dynamic argument cannot hold spaces, quotes, <, >, / or =")
		}
	}
	return attrs
}

func isForbiddenInName(r rune) bool { return html.IsSpace(r) || strings.ContainsRune(`"'<>/=`, r) }

// attributeEntities holds the only entities that Vue decodes in attributes.
var attributeEntities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&amp;", "&", "&#39;", "'")

func decodeAttribute(value string) string {
	if strings.IndexByte(value, '&') < 0 || strings.IndexByte(value, ';') < 0 {
		return value
	}
	return attributeEntities.Replace(value)
}

// take claims an attribute for a field of the element, and returns it or nil.
func (el *Element) take(name string) *Attribute {
	for i := range el.Attrs {
		if el.Attrs[i].Name == name {
			el.Attrs[i].taken = true
			return el.attr(name)
		}
	}
	return nil
}

// takeFilled is take for attributes that mean nothing without a value.
func (el *Element) takeFilled(name string) *Attribute {
	if attr := el.take(name); attr != nil && attr.Value != "" {
		return attr
	}
	return nil
}

// takeBound claims ":name" or "v-bind:name".
func (el *Element) takeBound(name string) *Attribute {
	var found *Attribute
	for i := range el.Attrs {
		attr := &el.Attrs[i]
		extra := len(attr.Name) - len(name)
		if (extra == 1 && attr.Name[0] == ':' || extra == len("v-bind:") && attr.Name[:extra] == "v-bind:") && attr.Name[extra:] == name && found == nil {
			found = el.takeFilled(attr.Name)
		}
	}
	return found
}

// binding claims a bound attribute and returns its expression, or nil if it is missing or blank.
func (p *parser) binding(el *Element, name string) *Expression {
	if attr := el.takeBound(name); attr != nil && !isBlank(attr.Value) {
		return p.filtered(attr.Value, attr.valueRange())
	}
	return nil
}

func (p *parser) bindingOrAttribute(el *Element, name string) *Expression {
	if bound := p.binding(el, name); bound != nil {
		return bound
	}
	if attr := el.take(name); attr != nil {
		return p.literal(attr)
	}
	return nil
}

// valueRange returns where the value stands; for an attribute that a hook added, where it says.
func (a *Attribute) valueRange() Range {
	if a.valueStart == 0 {
		return a.Range
	}
	return Range{int(a.valueStart), int(a.valueStart + a.valueLength)}
}

func (p *parser) literal(a *Attribute) *Expression {
	return p.expressions.add(Expression{Range: a.valueRange(), Code: a.Value, Literal: true})
}

func isBlank(text string) bool {
	trimmed, _ := html.Trim(text)
	return trimmed == ""
}

func (p *parser) verbatimAttributes(el *Element) {
	for i := range el.Attrs {
		if attr := &el.Attrs[i]; !attr.taken {
			el.Bindings = append(el.Bindings, Binding{Argument: Argument{Name: attr.Name}, Value: p.literal(attr), Constant: true})
		}
	}
	el.hasData = el.Pre || !el.native
}

func (p *parser) key(el *Element) {
	if el.Key = p.bindingOrAttribute(el, "key"); el.Key == nil {
		return
	}
	switch {
	case el.Tag == "template":
		p.failWith("Put the key on the elements inside it.", el.Key.Range, "<template> cannot have a key")
	case el.Tag == "slot":
		p.failWith("Put the key on an element around it.", el.Key.Range, "<slot> cannot have a key, because it may become several elements")
	case el.For != nil && !el.Key.Literal && el.For.index == el.Key.Code && el.Parent != nil && el.Parent.Tag == "transition-group":
		p.warn(el.Key.Range, "inside <transition-group>, the index of v-for as a key is the same as no key")
	}
}

// A nameSet says which groups of special attributes an element may have, to spare looking for each.
type nameSet uint8

const (
	namesStructure nameSet = 1 << iota // v-pre, v-for, v-if and its kin, v-once
	namesField                         // keys, refs, slots and the component to use
	namesClass
	namesStyle
)

func namesOf(attrs []Attribute) (set nameSet) {
	for i := range attrs {
		name := attrs[i].Name
		switch strings.TrimPrefix(strings.TrimPrefix(name, "v-bind"), ":") {
		case "class":
			set |= namesClass
		case "style":
			set |= namesStyle
		case "v-pre", "v-for", "v-if", "v-else", "v-else-if", "v-once":
			set |= namesStructure
		case "key", "ref", "is", "inline-template", "slot", "slot-scope", "scope":
			set |= namesField
		default:
			if strings.HasPrefix(name, "#") || strings.HasPrefix(name, "v-slot") {
				set |= namesField
			}
		}
	}
	return set
}

func (p *parser) class(el *Element) {
	if attr := el.takeFilled("class"); attr != nil {
		p.refuseInterpolation(attr)
		el.StaticClass = p.literal(attr)
		trimmed, _ := html.Trim(attr.Value)
		el.StaticClass.Code = condense(trimmed, html.IsSpace)
	}
	el.Class = p.binding(el, "class")
}

func (p *parser) style(el *Element) {
	if attr := el.takeFilled("style"); attr != nil {
		p.refuseInterpolation(attr)
		el.StaticStyle = parseStyle(attr.Value)
	}
	el.Style = p.binding(el, "style")
}

func (p *parser) refuseInterpolation(attr *Attribute) {
	if p.hasInterpolation(attr.Value) {
		p.failWith("Bind it instead, as in :"+attr.Name+`="value".`, attr.Range, "an attribute cannot hold an interpolation")
	}
}
