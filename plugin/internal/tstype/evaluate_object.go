package tstype

import (
	"errors"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// A member is a property or a call signature of an object type.
type member struct {
	name        string
	optional    bool
	isSignature bool
	value       func() union // for a signature, the type of its first parameter
}

// object returns a type whose members are worked out once, when they are first asked for.
func (r *Evaluator) object(t Expr, constructor string, list func() ([]member, error)) union {
	var members []member
	var err error
	var started, done bool
	return union{{constructor: constructor, members: func() ([]member, error) {
		if !done && (started || !r.enter(1)) {
			return unknown(t, errCircular)[0].members()
		}
		if !done {
			started = true
			members, err = list()
			done = true
			r.leave()
		}
		r.budget -= len(members)
		if r.budget < 0 {
			return unknown(t, errUnsupported)[0].members()
		}
		return members, err
	}}}
}

// membersOf lists the members of a type, which t spells. Those of a union are the members of
// any of its variants, and are required only if all variants require them.
func (r *Evaluator) membersOf(u union, t Expr) ([]member, error) {
	var lists [][]member
	for _, v := range u {
		if v.constructor == Null {
			continue
		}
		if v.members == nil {
			v = unknown(t, errors.New("it is not an object type"))[0]
		}
		members, err := v.members()
		if err != nil {
			return nil, err
		}
		lists = append(lists, members)
	}
	return merge(lists, func(same []member) member {
		m := same[0]
		m.optional = len(same) < len(lists) || slices.ContainsFunc(same, func(m member) bool { return m.optional })
		m.value = func() (all union) {
			for _, one := range same {
				if r.budget >= 0 {
					value := one.value()
					r.budget -= len(value) + 1
					all = append(all, value...)
				}
			}
			return all
		}
		return m
	}), nil
}

// merge joins lists of members, none of which repeats a name. combine makes one of those that share a name.
func merge(lists [][]member, combine func(same []member) member) []member {
	if len(lists) == 1 {
		return lists[0]
	}
	return group(slices.Concat(lists...), combine)
}

func group(members []member, combine func(same []member) member) []member {
	if len(members) == 0 {
		return nil
	}
	groups := make([][]member, 0, len(members))
	index := make(map[string]int, len(members))
	for i, m := range members {
		if at, seen := index[m.name]; seen && !m.isSignature {
			groups[at] = append(groups[at], m)
			continue
		}
		if !m.isSignature {
			index[m.name] = len(groups)
		}
		groups = append(groups, members[i:i+1:i+1])
	}
	merged := make([]member, len(groups))
	for i, same := range groups {
		merged[i] = combine(same)
	}
	return merged
}

func lastWins(same []member) member { return same[len(same)-1] }

func (r *Evaluator) intersection(t Expr) union {
	parts := slices.Collect(t.split(syntax.BitAndToken))
	values := make([]union, len(parts))
	constructor := "Object"
	for i, part := range parts {
		if part.isIgnored() {
			continue
		}
		values[i] = r.evaluate(part)
		r.budget -= len(values[i])
		if values[i].isPrimitive() { // string & {}, or a branded number
			return values[i]
		}
		constructor = narrow(constructor, values[i])
	}
	return r.object(t, constructor, func() ([]member, error) {
		lists := make([][]member, len(parts))
		for i, value := range values {
			var err error
			lists[i], err = r.membersOf(value, parts[i])
			if err != nil && !errors.Is(err, errVueType) {
				return nil, err
			}
		}
		return merge(lists, func(same []member) member {
			m := lastWins(same)
			m.optional = !slices.ContainsFunc(same, func(m member) bool { return !m.optional })
			return m
		}), nil
	})
}

// narrow returns the constructor of a type that is both of constructor and of u.
func narrow(constructor string, u union) string {
	for _, v := range u {
		if v.constructor != "Object" && (constructor == "Object" || constructor == Unknown) {
			constructor = v.constructor
			if len(u) > 1 {
				return Unknown
			}
		}
	}
	return constructor
}

// interfaceType merges the declarations of an interface, each from its "extends" or brace on.
func (r *Evaluator) interfaceType(use Expr, declarations []Expr) union {
	var parts []Expr
	for _, d := range declarations {
		bases, body := d.interfaceParts()
		parts = append(slices.AppendSeq(parts, bases), body)
	}
	parts = slices.DeleteFunc(parts, Expr.isIgnored)
	values := make([]union, len(parts))
	constructor := "Object"
	for i, part := range parts {
		values[i] = r.evaluate(part)
		constructor = narrow(constructor, values[i])
	}
	return r.object(use, constructor, func() ([]member, error) {
		lists := make([][]member, len(parts))
		for i, value := range values {
			var err error
			// Vue 2 ignores every base, so a component with one that cannot be read must still build.
			lists[i], err = r.membersOf(value, parts[i])
			if err != nil && !errors.Is(err, errVueType) {
				if warning, ok := errors.AsType[source.Diagnostic](err); ok {
					r.Warnings.Add(warning.WithHint("Its members are attributes, not props. To accept that, write /* @vue-ignore */ before the base type."))
				}
			}
		}
		return merge(lists, lastWins), nil
	})
}

// objectType evaluates the braces that t starts with.
func (r *Evaluator) objectType(t Expr) union {
	if mapped, ok := t.mapped(); ok {
		return r.object(t, "Object", func() ([]member, error) { return r.mappedMembers(mapped) })
	}
	members := r.readMembers(t)
	constructor := "Object"
	if slices.ContainsFunc(members, func(m member) bool { return m.isSignature }) {
		constructor = "Function"
	}
	return r.object(t, constructor, func() ([]member, error) { return group(members, lastWins), nil })
}

func (r *Evaluator) readMembers(object Expr) (members []member) {
	for one := range object.entries() {
		r.budget--
		m := member{name: one.name, optional: one.optional}
		switch one.kind {
		case callEntry, constructEntry:
			m = member{isSignature: true, value: r.lazily(object.firstParameter(one.open))}
		case methodEntry:
			m.value = func() union { return instanceOf("Function") }
		case propertyEntry, accessorEntry:
			m.value = r.lazily(one.value)
		default:
			continue
		}
		members = append(members, m)
	}
	return members
}

func (r *Evaluator) mappedMembers(mapped mappedType) (members []member, err error) {
	switch keys := mapped.keys; {
	case mapped.rename.Len() > 0:
		return unknown(keys, errUnsupported)[0].members()
	case keys.Text(keys.From) == "keyof": // each member stays optional or required
		keys.From++
		members, err = r.membersOf(r.evaluate(keys), keys)
		members = slices.Clone(members)
	default:
		members, err = r.namedMembers(keys, nil)
	}
	for i := range members {
		m := &members[i]
		if mapped.hasQuestionMark {
			m.optional = !mapped.removesQuestionMark
		}
		m.value = r.lazily(mapped.valueFor(m.name))
	}
	return members, err
}

// namedMembers returns a member for each name that a type lists.
func (r *Evaluator) namedMembers(keys Expr, value func() union) ([]member, error) {
	names, err := r.literals(keys)
	members := make([]member, len(names))
	for i, name := range names {
		members[i] = member{name: name, value: value}
	}
	return group(members, lastWins), err
}
