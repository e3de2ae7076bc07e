package compiler

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/html"
)

func (p *parser) attributes(written []html.Attr) []Attribute {
	if len(written) == 0 {
		return nil
	}
	attrs := p.attrs.Take(len(written))
	var seen map[string]bool
	if len(written) > 32 {
		seen = make(map[string]bool, len(written))
	}
	for i := range written {
		w, attr := &written[i], &attrs[i]
		name := w.Name(p.template.Source)
		*attr = Attribute{Range: Range{w.Start, w.End}, Name: name, valueStart: int32(w.ValueStart), valueLength: int32(w.ValueEnd - w.ValueStart)}
		attr.Value = w.Value(p.template.Source)
		if p.hasCR || p.hasEntities {
			attr.Value = decodeAttribute(p.slice(attr.valueRange()))
		}
		// Vue forgives repeating an attribute that had no value.
		var repeated bool
		if seen != nil {
			repeated = seen[name]
			seen[name] = attr.Value != ""
		} else {
			for j := range i {
				repeated = repeated || attrs[j].Name == name && attrs[j].Value != ""
			}
		}
		if repeated {
			p.fail(attr.Range, "duplicate attribute %s", name)
		}
		if w.HasBrackets && strings.ContainsFunc(name, isForbiddenInName) {
			open := strings.IndexByte(name, '[')
			p.failWith("Move the expression to a computed property.", Range{w.Start + open, w.NameEnd},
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

// binding claims a bound attribute and returns its expression, or nil if it is missing or blank.
func (p *parser) binding(el *Element, name special) *Expression {
	if attr := el.takeBound(name); attr != nil && !isBlank(attr.Value) {
		return p.filtered(attr.Value, attr.valueRange())
	}
	return nil
}

func (p *parser) bindingOrAttribute(el *Element, name special) *Expression {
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

func (p *parser) literal(a *Attribute) *Expression { return p.literalAt(a.Value, a.valueRange()) }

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
	el.Key = p.bindingOrAttribute(el, attrKey)
	if el.Key == nil {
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

func (p *parser) class(el *Element) {
	if attr := el.takeFilled(attrClass); attr != nil {
		p.refuseInterpolation(attr)
		trimmed, _ := html.Trim(attr.Value)
		el.StaticClass = p.literalAt(markup.Condense(trimmed, html.IsSpace), attr.valueRange())
	}
	el.Class = p.binding(el, attrClass)
}

func (p *parser) style(el *Element) {
	if attr := el.takeFilled(attrStyle); attr != nil {
		p.refuseInterpolation(attr)
		el.StaticStyle = []Declaration{} // even an empty style is written
		for _, d := range markup.Declarations(attr.Value) {
			el.StaticStyle = append(el.StaticStyle, Declaration(d))
		}
	}
	el.Style = p.binding(el, attrStyle)
}

func (p *parser) refuseInterpolation(attr *Attribute) {
	if p.hasInterpolation(attr.Value) {
		p.failWith("Bind it instead, as in :"+attr.Name+`="value".`, attr.Range, "an attribute cannot hold an interpolation")
	}
}
