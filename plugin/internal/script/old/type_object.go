package old

import (
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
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
func (r *resolver) object(t typeExpr, constructor string, list func() ([]member, error)) union {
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
		if r.budget -= len(members); r.budget < 0 {
			return unknown(t, errUnsupported)[0].members()
		}
		return members, err
	}}}
}

// membersOf lists the members of a type, which t spells. Those of a union are the members of
// any of its variants, and are required only if all variants require them.
func (r *resolver) membersOf(u union, t typeExpr) ([]member, error) {
	var lists [][]member
	for _, v := range u {
		if v.constructor == nullType {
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

func (r *resolver) intersection(t typeExpr) union {
	parts := slices.Collect(t.split(syntax.BitAndToken))
	values := make([]union, len(parts))
	constructor := "Object"
	for i, part := range parts {
		if isIgnored(part) {
			continue
		}
		values[i] = r.evaluate(part)
		if r.budget -= len(values[i]); values[i].isPrimitive() { // string & {}, or a branded number
			return values[i]
		}
		constructor = narrow(constructor, values[i])
	}
	return r.object(t, constructor, func() ([]member, error) {
		lists := make([][]member, len(parts))
		for i, value := range values {
			var err error
			if lists[i], err = r.membersOf(value, parts[i]); err != nil && !errors.Is(err, errVueType) {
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
		if v.constructor != "Object" && (constructor == "Object" || constructor == unknownType) {
			if constructor = v.constructor; len(u) > 1 {
				return unknownType
			}
		}
	}
	return constructor
}

// isIgnored reports whether a comment before a base type says to leave its members out, as in Vue 3.
func isIgnored(t typeExpr) bool {
	return t.From > 0 && strings.Contains(t.Source[t.List[t.From-1].End:t.List[t.From].Start], "@vue-ignore")
}

// interfaceType merges the declarations of an interface, each from its "extends" or brace on.
func (r *resolver) interfaceType(use typeExpr, declarations []typeExpr) union {
	var parts []typeExpr
	for _, d := range declarations {
		body := d.List[d.To-1].Match
		parts = slices.AppendSeq(parts, d.between(d.From+1, body).split(syntax.CommaToken))
		parts = append(parts, d.between(body, d.To))
	}
	parts = slices.DeleteFunc(parts, isIgnored)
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
			if lists[i], err = r.membersOf(value, parts[i]); err != nil && !errors.Is(err, errVueType) {
				if warning, ok := errors.AsType[source.Diagnostic](err); ok {
					r.warnings.Add(warning.WithHint("Its members are attributes, not props. To accept that, write /* @vue-ignore */ before the base type."))
				}
			}
		}
		return merge(lists, lastWins), nil
	})
}

func (r *resolver) functionType(t typeExpr) union {
	return r.object(t, "Function", func() ([]member, error) {
		return []member{r.signature(t, t.find(t.Range, syntax.OpenParenToken))}, nil
	})
}

// signature reads the call signature whose parameters open at token open.
func (r *resolver) signature(t typeExpr, open int) member {
	first := t.between(open, open)
	if t.Type(open) == syntax.OpenParenToken && t.Type(open+2) == syntax.ColonToken {
		first = t.between(open+3, t.typeEnd(open+3))
	}
	return member{isSignature: true, value: r.lazily(first)}
}

// objectType evaluates the braces that t starts with.
func (r *resolver) objectType(t typeExpr) union {
	body := t.part(t.Inside(t.From))
	key := body.find(js.Range{From: body.From, To: min(body.From+3, body.To)}, syntax.OpenBracketToken) // after any -readonly
	if t.Type(key) == syntax.OpenBracketToken && t.Type(key+2) == syntax.InToken {
		return r.object(t, "Object", func() ([]member, error) { return r.mappedMembers(body, key) })
	}
	members := r.readMembers(body)
	constructor := "Object"
	if slices.ContainsFunc(members, func(m member) bool { return m.isSignature }) {
		constructor = "Function"
	}
	return r.object(t, constructor, func() ([]member, error) { return group(members, lastWins), nil })
}

func (r *resolver) readMembers(body typeExpr) (members []member) {
	for i := body.From; i < body.To; {
		if r.budget--; body.Type(i) == syntax.SemicolonToken || body.Type(i) == syntax.CommaToken {
			i++
			continue
		}
		isAccessor := false
		if word := body.Text(i); word == "readonly" || word == "get" || word == "set" {
			if _, named := body.key(i + 1); named || body.Type(i+1) == syntax.OpenBracketToken {
				isAccessor, i = word != "readonly", i+1
			}
		}
		start := i
		name, named := body.key(i)
		if body.Type(i) != syntax.OpenParenToken && !body.isAngle(i) {
			i = body.Next(i)
		}
		m := member{name: name, optional: body.Type(i) == syntax.QuestionToken}
		open := body.skip(body.skip(i, syntax.QuestionToken), syntax.LtToken)
		colon := body.skip(open, syntax.OpenParenToken)
		i = max(body.annotationEnd(colon), start+1)
		switch isCall := colon > open; {
		case isCall && (!named && body.Type(start) != syntax.OpenBracketToken || body.Type(start) == syntax.NewToken):
			m = r.signature(body, open)
		case !named:
			continue // an index signature, or a symbol
		case isCall && !isAccessor:
			m.value = func() union { return instanceOf("Function") }
		default:
			m.value = r.lazily(body.between(colon+1, i))
		}
		members = append(members, m)
	}
	return members
}

// mappedMembers lists the members of { [K in Keys]?: Value }, whose square bracket is token open.
func (r *resolver) mappedMembers(body typeExpr, open int) ([]member, error) {
	keys := body.between(open+3, body.List[open].Match)
	if keys.find(keys.Range, syntax.AsToken) < keys.To {
		return unknown(keys, errUnsupported)[0].members()
	}
	var members []member
	var err error
	if body.Text(keys.From) == "keyof" { // each member stays optional or required
		keys.From++
		members, err = r.membersOf(r.evaluate(keys), keys)
		members = slices.Clone(members)
	} else {
		members, err = r.namedMembers(keys, nil)
	}
	colon := body.find(js.Range{From: open, To: body.To}, syntax.ColonToken)
	value := body.between(colon+1, min(body.typeEnd(colon+1), body.To))
	for i := range members {
		m := &members[i]
		if body.Type(colon-1) == syntax.QuestionToken {
			m.optional = body.Type(colon-2) != syntax.SubToken
		}
		value.parameters = &parameter{body.Text(open + 1), func() union { return literal("String", m.name) }, body.parameters}
		m.value = r.lazily(value)
	}
	return members, err
}

// namedMembers returns a member for each name that a type lists.
func (r *resolver) namedMembers(keys typeExpr, value func() union) ([]member, error) {
	names, err := r.literals(keys)
	members := make([]member, len(names))
	for i, name := range names {
		members[i] = member{name: name, value: value}
	}
	return group(members, lastWins), err
}
