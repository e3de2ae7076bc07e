package tstype

import (
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A Member is a property or a call signature of an object type.
type Member struct {
	Name        string
	Optional    bool
	IsSignature bool
	Value       func() union // for a signature, the type of its first parameter
}

// object returns a type whose members are worked out once, when they are first asked for.
func (r *Resolver) object(t Expr, constructor string, list func() ([]Member, error)) union {
	var members []Member
	var err error
	var started, done bool
	return union{{Constructor: constructor, members: func() ([]Member, error) {
		if !done && (started || !r.enter(1)) {
			return unknown(t, errCircular)[0].members()
		}
		if !done {
			started = true
			members, err = list()
			done = true
			r.leave()
		}
		if r.Budget -= len(members); r.Budget < 0 {
			return unknown(t, errUnsupported)[0].members()
		}
		return members, err
	}}}
}

// MembersOf lists the members of a type, which t spells. Those of a union are the members of
// any of its variants, and are required only if all variants require them.
func (r *Resolver) MembersOf(u union, t Expr) ([]Member, error) {
	var lists [][]Member
	for _, v := range u {
		if v.Constructor == NullType {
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
	return merge(lists, func(same []Member) Member {
		m := same[0]
		m.Optional = len(same) < len(lists) || slices.ContainsFunc(same, func(m Member) bool { return m.Optional })
		m.Value = func() (all union) {
			for _, one := range same {
				if r.Budget >= 0 {
					value := one.Value()
					r.Budget -= len(value) + 1
					all = append(all, value...)
				}
			}
			return all
		}
		return m
	}), nil
}

// merge joins lists of members, none of which repeats a name. combine makes one of those that share a name.
func merge(lists [][]Member, combine func(same []Member) Member) []Member {
	if len(lists) == 1 {
		return lists[0]
	}
	return group(slices.Concat(lists...), combine)
}

func group(members []Member, combine func(same []Member) Member) []Member {
	if len(members) == 0 {
		return nil
	}
	groups := make([][]Member, 0, len(members))
	index := make(map[string]int, len(members))
	for i, m := range members {
		if at, seen := index[m.Name]; seen && !m.IsSignature {
			groups[at] = append(groups[at], m)
			continue
		}
		if !m.IsSignature {
			index[m.Name] = len(groups)
		}
		groups = append(groups, members[i:i+1:i+1])
	}
	merged := make([]Member, len(groups))
	for i, same := range groups {
		merged[i] = combine(same)
	}
	return merged
}

func lastWins(same []Member) Member { return same[len(same)-1] }

func (r *Resolver) intersection(t Expr) union {
	parts := slices.Collect(t.split(syntax.BitAndToken))
	values := make([]union, len(parts))
	constructor := "Object"
	for i, part := range parts {
		if isIgnored(part) {
			continue
		}
		values[i] = r.Evaluate(part)
		if r.Budget -= len(values[i]); values[i].isPrimitive() { // string & {}, or a branded number
			return values[i]
		}
		constructor = narrow(constructor, values[i])
	}
	return r.object(t, constructor, func() ([]Member, error) {
		lists := make([][]Member, len(parts))
		for i, value := range values {
			var err error
			if lists[i], err = r.MembersOf(value, parts[i]); err != nil && !errors.Is(err, errVueType) {
				return nil, err
			}
		}
		return merge(lists, func(same []Member) Member {
			m := lastWins(same)
			m.Optional = !slices.ContainsFunc(same, func(m Member) bool { return !m.Optional })
			return m
		}), nil
	})
}

// narrow returns the constructor of a type that is both of constructor and of u.
func narrow(constructor string, u union) string {
	for _, v := range u {
		if v.Constructor != "Object" && (constructor == "Object" || constructor == UnknownType) {
			if constructor = v.Constructor; len(u) > 1 {
				return UnknownType
			}
		}
	}
	return constructor
}

// isIgnored reports whether a comment before a base type says to leave its members out, as in Vue 3.
func isIgnored(t Expr) bool {
	return t.From > 0 && strings.Contains(t.Source[t.List[t.From-1].End:t.List[t.From].Start], "@vue-ignore")
}

// interfaceType merges the declarations of an interface, each from its "extends" or brace on.
func (r *Resolver) interfaceType(use Expr, declarations []Expr) union {
	var parts []Expr
	for _, d := range declarations {
		body := d.List[d.To-1].Match
		parts = slices.AppendSeq(parts, d.between(d.From+1, body).split(syntax.CommaToken))
		parts = append(parts, d.between(body, d.To))
	}
	parts = slices.DeleteFunc(parts, isIgnored)
	values := make([]union, len(parts))
	constructor := "Object"
	for i, part := range parts {
		values[i] = r.Evaluate(part)
		constructor = narrow(constructor, values[i])
	}
	return r.object(use, constructor, func() ([]Member, error) {
		lists := make([][]Member, len(parts))
		for i, value := range values {
			var err error
			// Vue 2 ignores every base, so a component with one that cannot be read must still build.
			if lists[i], err = r.MembersOf(value, parts[i]); err != nil && !errors.Is(err, errVueType) {
				if warning, ok := errors.AsType[source.Diagnostic](err); ok {
					r.Warnings.Add(warning.WithHint("Its members are attributes, not props. To accept that, write /* @vue-ignore */ before the base type."))
				}
			}
		}
		return merge(lists, lastWins), nil
	})
}

func (r *Resolver) functionType(t Expr) union {
	return r.object(t, "Function", func() ([]Member, error) {
		return []Member{r.signature(t, t.Find(t.Range, syntax.OpenParenToken))}, nil
	})
}

// signature reads the call signature whose parameters open at token open.
func (r *Resolver) signature(t Expr, open int) Member {
	first := t.between(open, open)
	if t.Type(open) == syntax.OpenParenToken && t.Type(open+2) == syntax.ColonToken {
		first = t.between(open+3, t.TypeEnd(open+3))
	}
	return Member{IsSignature: true, Value: r.lazily(first)}
}

// objectType evaluates the braces that t starts with.
func (r *Resolver) objectType(t Expr) union {
	body := t.part(t.Inside(t.From))
	key := body.Find(js.Range{From: body.From, To: min(body.From+3, body.To)}, syntax.OpenBracketToken) // after any -readonly
	if t.Type(key) == syntax.OpenBracketToken && t.Type(key+2) == syntax.InToken {
		return r.object(t, "Object", func() ([]Member, error) { return r.mappedMembers(body, key) })
	}
	members := r.readMembers(body)
	constructor := "Object"
	if slices.ContainsFunc(members, func(m Member) bool { return m.IsSignature }) {
		constructor = "Function"
	}
	return r.object(t, constructor, func() ([]Member, error) { return group(members, lastWins), nil })
}

func (r *Resolver) readMembers(body Expr) (members []Member) {
	for i := body.From; i < body.To; {
		if r.Budget--; body.Type(i) == syntax.SemicolonToken || body.Type(i) == syntax.CommaToken {
			i++
			continue
		}
		isAccessor := false
		if word := body.Text(i); word == "readonly" || word == "get" || word == "set" {
			if _, named := body.Key(i + 1); named || body.Type(i+1) == syntax.OpenBracketToken {
				isAccessor, i = word != "readonly", i+1
			}
		}
		start := i
		name, named := body.Key(i)
		if body.Type(i) != syntax.OpenParenToken && !body.IsAngle(i) {
			i = body.Next(i)
		}
		m := Member{Name: name, Optional: body.Type(i) == syntax.QuestionToken}
		open := body.Skip(body.Skip(i, syntax.QuestionToken), syntax.LtToken)
		colon := body.Skip(open, syntax.OpenParenToken)
		i = max(body.AnnotationEnd(colon), start+1)
		switch isCall := colon > open; {
		case isCall && (!named && body.Type(start) != syntax.OpenBracketToken || body.Type(start) == syntax.NewToken):
			m = r.signature(body, open)
		case !named:
			continue // an index signature, or a symbol
		case isCall && !isAccessor:
			m.Value = func() union { return instanceOf("Function") }
		default:
			m.Value = r.lazily(body.between(colon+1, i))
		}
		members = append(members, m)
	}
	return members
}

// mappedMembers lists the members of { [K in Keys]?: Value }, whose square bracket is token open.
func (r *Resolver) mappedMembers(body Expr, open int) ([]Member, error) {
	keys := body.between(open+3, body.List[open].Match)
	if keys.Find(keys.Range, syntax.AsToken) < keys.To {
		return unknown(keys, errUnsupported)[0].members()
	}
	var members []Member
	var err error
	if body.Text(keys.From) == "keyof" { // each member stays optional or required
		keys.From++
		members, err = r.MembersOf(r.Evaluate(keys), keys)
		members = slices.Clone(members)
	} else {
		members, err = r.namedMembers(keys, nil)
	}
	colon := body.Find(js.Range{From: open, To: body.To}, syntax.ColonToken)
	value := body.between(colon+1, min(body.TypeEnd(colon+1), body.To))
	for i := range members {
		m := &members[i]
		if body.Type(colon-1) == syntax.QuestionToken {
			m.Optional = body.Type(colon-2) != syntax.SubToken
		}
		value.parameters = &parameter{body.Text(open + 1), func() union { return literal("String", m.Name) }, body.parameters}
		m.Value = r.lazily(value)
	}
	return members, err
}

// namedMembers returns a member for each name that a type lists.
func (r *Resolver) namedMembers(keys Expr, value func() union) ([]Member, error) {
	names, err := r.literals(keys)
	members := make([]Member, len(names))
	for i, name := range names {
		members[i] = Member{Name: name, Value: value}
	}
	return group(members, lastWins), err
}
