package tstype

import (
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A shape is the members of an object type. One that has been returned is shared, and must not change.
type shape struct {
	fields []field
	calls  []Expr         // the first parameter of each call signature
	index  map[string]int // of the first fields, once there are too many to search
}

// A field is a named member.
type field struct {
	name           string
	value          Expr     // its type, or the result of a method; may be empty
	constructors   []string // set if they do not follow from value
	parts          []field  // set if several types of a union or an intersection have the member
	optional       bool
	isIntersection bool
}

func (s *shape) find(name string) *field {
	if len(s.fields) <= 32 {
		for i := range s.fields {
			if s.fields[i].name == name {
				return &s.fields[i]
			}
		}
		return nil
	}
	for i := len(s.index); i < len(s.fields); i++ {
		set(&s.index, s.fields[i].name, i)
	}
	if i, ok := s.index[name]; ok {
		return &s.fields[i]
	}
	return nil
}

// put adds a field, or replaces the one of its name.
func (s *shape) put(f field) {
	if existing := s.find(f.name); existing != nil {
		*existing = f
		return
	}
	s.fields = append(s.fields, f)
}

var errNotObject = errors.New("it is not an object type")

func (n *Inferrer) shapeOf(t Expr) (shape, error) {
	form, size := t.form()
	if !n.enter(size) {
		return shape{}, fail(t, errCircular)
	}
	found, err := n.shapeOfForm(t, form)
	n.leave()
	n.budget -= len(found.fields) + len(found.calls)
	return found, err
}

func (n *Inferrer) shapeOfForm(t Expr, form form) (shape, error) {
	switch {
	case form == unionForm:
		return n.mergedShape(slices.Collect(t.split(syntax.BitOrToken)), false)
	case form == intersectionForm:
		return n.mergedShape(slices.Collect(t.split(syntax.BitAndToken)), true)
	case t.isIgnored():
		return shape{}, nil
	}
	switch form {
	case functionForm:
		return shape{calls: []Expr{t.firstParameter(t.Find(t.Range, syntax.OpenParenToken))}}, nil
	case parenthesesForm:
		return n.shapeOf(t.inside())
	case objectForm:
		if mapped, ok := t.mapped(); ok {
			return n.mappedShape(mapped)
		}
		return ownShape(t)
	case indexedForm:
		return n.indexedShape(t)
	case referenceForm:
		return n.referenceShape(t)
	case otherForm, operatorForm:
		return shape{}, fail(t, errUnsupported)
	}
	return shape{}, fail(t, errNotObject)
}

// mergedShape returns the members of all the types of a union or an intersection.
func (n *Inferrer) mergedShape(parts []Expr, isIntersection bool) (merged shape, err error) {
	var repeated map[string]bool
	for _, part := range parts {
		found, err := n.shapeOf(part)
		if err != nil || len(parts) == 1 {
			return found, err
		}
		merged.calls = append(merged.calls, found.calls...)
		merged.fields = slices.Grow(merged.fields, len(found.fields))
		for _, f := range found.fields {
			existing := merged.find(f.name)
			if existing == nil {
				merged.fields = append(merged.fields, f)
				continue
			}
			if !repeated[f.name] {
				set(&repeated, f.name, true)
				*existing = field{name: f.name, optional: existing.optional, parts: []field{*existing}, isIntersection: isIntersection}
			}
			existing.parts = append(existing.parts, f)
			existing.optional = existing.optional || f.optional
		}
	}
	return merged, nil
}

func (n *Inferrer) indexedShape(t Expr) (shape, error) {
	values, err := n.indexedValues(t)
	if err != nil {
		return shape{}, err
	}
	parts := make([]Expr, len(values))
	for i, f := range values {
		if f.value.Len() <= 0 {
			return shape{}, fail(t, errUnsupported)
		}
		parts[i] = f.value
	}
	return n.mergedShape(parts, false)
}

// ownShape reads the entries in braces.
func ownShape(bodies ...Expr) (own shape, err error) {
	own.fields = make([]field, 0, min(bodies[0].Len()/5+1, 32))
	for _, body := range bodies {
		for one := range body.entries() {
			f := field{name: one.name, optional: one.optional, value: one.value}
			switch one.kind {
			case callEntry:
				own.calls = append(own.calls, body.firstParameter(one.open))
				continue
			case constructEntry, indexEntry:
				continue
			case computedEntry:
				if body.Type(one.key+1) != syntax.TemplateToken {
					return own, fail(body.between(one.key, body.Next(one.key)), errors.New("the key is computed"))
				}
				f.name, _ = body.Key(one.key + 1)
			case methodEntry, accessorEntry:
				f.constructors = aFunction
			}
			if body.part(script.At(one.start)).isIgnored() {
				f.constructors = anything
			}
			own.put(f)
		}
	}
	return own, nil
}

func (n *Inferrer) mappedShape(m mappedType) (mapped shape, err error) {
	names := m.keys
	if m.rename.Len() > 0 { // the name then stands for all the keys at once
		m.value.parameters = &parameter{name: m.name, argument: m.keys, outer: m.keys.parameters}
		names = m.value.part(m.rename.Range)
	}
	keys, err := n.keysOf(names)
	for _, key := range keys {
		f := field{name: key, optional: m.hasQuestionMark, value: m.value}
		if m.rename.Len() <= 0 {
			f.value = m.valueFor(key)
		}
		mapped.put(f)
	}
	return mapped, err
}

func (n *Inferrer) referenceShape(t Expr) (shape, error) {
	if keywords[t.Text(t.From)] != nil {
		return shape{}, fail(t, errNotObject)
	}
	if extractsPropTypes(t) {
		return n.extractedShape(t.arguments()[0])
	}
	found, err := n.resolve(t)
	if err != nil {
		return n.builtInShape(t, err)
	}
	if len(found.declarations) == 0 {
		if found.Len() <= 0 || found.isFunction {
			return shape{}, fail(t, errNotObject)
		}
		return n.shapeOf(found.Expr)
	}
	first := found.declarations[0]
	if known, ok := n.known[first.Statement]; ok {
		return known, nil
	}
	declared, err := n.declaredShape(found, t)
	if err == nil && !first.IsAngle(first.Name+1) {
		set(&n.known, first.Statement, declared)
	}
	return declared, err
}

func (n *Inferrer) declaredShape(found referent, use Expr) (shape, error) {
	kind := found.declarations[0].Kind
	if kind != script.TypeAlias && kind != script.InterfaceDeclaration {
		return shape{}, fail(use, errNotObject)
	}
	rest := found.declarations[0].afterName(use.arguments())
	if kind == script.TypeAlias {
		return n.shapeOf(rest)
	}
	whole, err := ownShape(found.bodies(rest.parameters)...)
	if err != nil {
		return whole, err
	}
	bases, _ := rest.interfaceParts()
	for base := range bases {
		inherited, err := n.shapeOf(base)
		// The event handlers of HTMLAttributes cannot be read. Vue refuses that base only if no prop's type has come to it before.
		if err != nil && (n.guessing || strings.HasSuffix(rest.scope.Path, "runtime-dom.d.ts")) {
			continue
		}
		if f, ok := errors.AsType[*failure](err); ok {
			f.inBase = true
		}
		if err != nil {
			return whole, err
		}
		whole.calls = append(whole.calls, inherited.calls...)
		for _, f := range inherited.fields {
			if whole.find(f.name) == nil {
				whole.fields = append(whole.fields, f)
			}
		}
	}
	return whole, nil
}

// indexedValues returns the types that T[K] picks.
func (n *Inferrer) indexedValues(t Expr) (values []field, err error) {
	object, index := t.subscript()
	word := ""
	if index.Len() == 1 {
		word = index.Text(index.From)
	}
	if word == "number" {
		return n.elementsOf(object)
	}
	var keys []string
	if word != "string" {
		keys, err = n.keysOf(index)
	}
	if err != nil {
		return nil, err
	}
	whole, err := n.shapeOf(object)
	for i := 0; word == "string" && i < len(whole.fields); i++ {
		keys = append(keys, whole.fields[i].name)
	}
	for _, key := range keys {
		switch f := whole.find(key); {
		case f == nil:
		case f.value.Len() > 0:
			values = append(values, field{value: f.value})
		case f.value.Module == nil:
			values = append(values, *f)
		}
	}
	return values, err
}

// elementsOf returns the types that T[number] picks.
func (n *Inferrer) elementsOf(t Expr) (values []field, err error) {
	form, size := t.form()
	if !n.enter(size) {
		return nil, fail(t, errCircular)
	}
	defer n.leave()
	switch {
	case form == arrayForm:
		element, _ := t.subscript()
		return []field{{value: element}}, nil
	case form == tupleForm:
		for item := range t.Items(t.From) {
			if colon := t.Skip(t.Skip(item.From, syntax.EllipsisToken)+1, syntax.QuestionToken); t.Type(colon) == syntax.ColonToken && t.IsName(item.From) {
				item.From = colon + 1
			}
			if t.Type(item.From) == syntax.EllipsisToken || t.Type(item.To-1) == syntax.QuestionToken {
				item = js.Range{}
			}
			values = append(values, field{value: t.part(item)})
		}
		return values, nil
	case form == referenceForm && t.Text(t.From) == "Array" && len(t.arguments()) > 0:
		return []field{{value: t.arguments()[0]}}, nil
	case form == referenceForm && t.Text(t.From) != "typeof" && t.Text(t.From) != "import":
		if found, err := n.resolve(t); err == nil && found.Len() > 0 {
			return n.elementsOf(found.Expr)
		}
	}
	return nil, fail(t, errUnsupported)
}
