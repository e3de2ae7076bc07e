package old

import (
	"errors"
	"iter"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A resolver evaluates TypeScript types just far enough to list an object's members and to name
// the constructors of their values. It reads nothing, and loads no file, that the answer does not need.
type resolver struct {
	load     func(specifier, importer string) (*source.File, error)
	cache    *TypeCache
	warnings source.Diagnostics

	// Generic types can describe an exponential amount of work, so the steps are counted.
	budget, depth int

	files      map[string]*typeScope
	opened     map[lookupKey]lookupResult
	exports    map[lookupKey]lookupResult
	namespaces map[*statement]*typeScope
	types      map[*statement]union
}

const (
	baseBudget     = 1 << 20
	budgetPerToken = 16
)

var (
	errUnsupported = errors.New("only TypeScript itself can evaluate it")
	errCircular    = errors.New("it is defined by itself")
)

// A typeExpr is a type as written, with the type parameters that it sees.
type typeExpr struct {
	*module
	js.Range
	parameters *parameter
}

type parameter struct {
	name  string
	value func() union
	outer *parameter
}

// part returns another range of the same code.
func (t typeExpr) part(r js.Range) typeExpr {
	t.Range = r
	return t
}

func (t typeExpr) between(from, to int) typeExpr { return t.part(js.Range{From: from, To: to}) }

// split cuts the type at an operator, which may also lead it.
func (t typeExpr) split(operator syntax.TokenType) iter.Seq[typeExpr] {
	return func(yield func(typeExpr) bool) {
		for rest := t.Range; rest.Len() > 0; {
			end := t.find(rest, operator)
			if end > rest.From && !yield(t.between(rest.From, end)) {
				return
			}
			rest.From = end + 1
		}
	}
}

// A union is an evaluated type. It is empty for never.
type union []variant

// A variant is one alternative of a union.
type variant struct {
	constructor string // the global that its values are instances of, unknownType or nullType
	isLiteral   bool
	literal     string
	members     func() ([]member, error) // nil unless it has or might have members
	element     func() union             // of an array
}

const (
	unknownType = ""
	nullType    = "null"
)

func instanceOf(constructor string) union { return union{{constructor: constructor}} }

func literal(constructor, value string) union {
	return union{{constructor: constructor, isLiteral: true, literal: value}}
}

// An unresolvedError says why the members of a type are not known.
type unresolvedError struct {
	source.Diagnostic
	cause error
}

func (e unresolvedError) Unwrap() []error { return []error{e.Diagnostic, e.cause} }

// unknown returns a type that allows any value. It is an error only to ask for its members.
func unknown(t typeExpr, cause error) union {
	return union{{members: func() ([]member, error) {
		start, end := t.Offsets(t.Range)
		return nil, unresolvedError{t.errorf(t.Range, "cannot find the props in %.60s: %v", t.Source[start:end], cause).
			WithHint("Use an object type or an interface, declared here or imported, or pass defineProps() an object."), cause}
	}}}
}

// lazily returns a function that evaluates t once.
func (r *resolver) lazily(t typeExpr) func() union {
	var value union
	started := false
	return func() union {
		if !started {
			started, value = true, union{{}}
			value = r.evaluate(t)
		}
		return value
	}
}

// enter counts a step of the given size, and reports whether to go on. If so, leave must follow.
func (r *resolver) enter(size int) bool {
	if r.budget -= max(size, 1); r.depth >= source.MaxDepth {
		r.budget = -1
	}
	if r.budget < 0 {
		return false
	}
	r.depth++
	return true
}

func (r *resolver) leave() { r.depth-- }

func (r *resolver) evaluate(t typeExpr) union {
	operators, size := t.operators()
	if t.Len() <= 0 || !r.enter(size) {
		return unknown(t, errUnsupported)
	}
	defer r.leave()
	switch {
	case operators.arrow:
		return r.functionType(t)
	case operators.condition:
		return unknown(t, errUnsupported)
	case operators.or:
		all := make(union, 0, size/2+2)
		for part := range t.split(syntax.BitOrToken) {
			if value, ok := t.StringValue(part.From); ok && part.Len() == 1 { // most parts, at no cost
				all = append(all, literal("String", value)...)
			} else {
				all = append(all, r.evaluate(part)...)
			}
		}
		r.budget -= len(all)
		return all
	case operators.and:
		return r.intersection(t)
	}
	rest := t.between(t.From+1, t.To)
	switch last := t.List[t.To-1]; {
	case t.Text(t.From) == "readonly":
		return r.evaluate(rest)
	case t.Text(t.From) == "keyof":
		return r.keysOf(rest)
	case last.Type == syntax.CloseBracketToken && last.Match == t.To-2 && last.Match > t.From:
		return union{{constructor: "Array", element: r.lazily(t.between(t.From, last.Match))}}
	case last.Type == syntax.CloseBracketToken && last.Match > t.From:
		return r.indexed(t, t.between(t.From, last.Match), t.between(last.Match+1, t.To-1))
	}
	return r.operand(t)
}

type typeOperators struct{ arrow, condition, or, and bool }

// operators returns the operators outside any brackets, and how many tokens lie there.
// What follows an arrow or a condition is part of it.
func (t typeExpr) operators() (found typeOperators, size int) {
	for i := t.From; i < t.To && !found.arrow && !found.condition; i = t.Next(i) {
		kind := t.Type(i)
		found.arrow, found.condition = kind == syntax.ArrowToken, kind == syntax.ExtendsToken
		found.or, found.and = found.or || kind == syntax.BitOrToken, found.and || kind == syntax.BitAndToken
		size++
	}
	return found, size
}

func (r *resolver) operand(t typeExpr) union {
	switch kind := t.Type(t.From); {
	case kind == syntax.OpenParenToken:
		return r.evaluate(t.part(t.Inside(t.From)))
	case kind == syntax.OpenBraceToken:
		return r.objectType(t)
	case kind == syntax.OpenBracketToken:
		return instanceOf("Array")
	case kind == syntax.StringToken || kind == syntax.TemplateToken:
		value, _ := t.StringValue(t.From)
		return literal("String", value)
	case kind == syntax.TemplateStartToken:
		return instanceOf("String")
	case syntax.IsNumeric(t.Type(t.To-1)) && t.Source[t.List[t.To-1].End-1] == 'n':
		return instanceOf("BigInt")
	case syntax.IsNumeric(kind):
		return literal("Number", t.Text(t.From))
	}
	switch word := t.Text(t.From); word {
	case "string":
		return instanceOf("String")
	case "number", "-":
		return instanceOf("Number")
	case "boolean":
		return append(literal("Boolean", "true"), literal("Boolean", "false")...)
	case "true", "false":
		return literal("Boolean", word)
	case "symbol", "unique":
		return instanceOf("Symbol")
	case "object":
		return instanceOf("Object")
	case "null", "undefined", "void":
		return literal(nullType, word)
	case "never":
		return nil
	case "any", "unknown", "bigint", "typeof", "this":
		return unknown(t, errUnsupported)
	}
	return r.reference(t)
}

// enumType returns the type of the enum whose brace t starts with.
func enumType(t typeExpr) (values union) {
	for _, item := range t.Split(t.From) {
		text, isString := t.StringValue(item.From + 2)
		switch {
		case item.Len() == 3 && isString:
			values = append(values, literal("String", text)...)
		case item.Len() == 1 || syntax.IsNumeric(t.Type(item.To-1)):
			values = append(values, variant{constructor: "Number"})
		default:
			values = append(values, variant{})
		}
	}
	return values
}

func (r *resolver) keysOf(t typeExpr) (keys union) {
	members, err := r.membersOf(r.evaluate(t), t)
	if err != nil {
		return union{{members: func() ([]member, error) { return nil, err }}}
	}
	for _, m := range members {
		if m.isSignature {
			continue
		}
		if keys = append(keys, literal("String", m.name)...); m.name != "" && m.name[0] >= '0' && m.name[0] <= '9' {
			keys = append(keys, literal("Number", m.name)...)
		}
	}
	if keys == nil { // perhaps an index signature
		return unknown(t, errUnsupported)
	}
	return keys
}

// literals returns the names that a type such as "a" | "b" lists.
func (r *resolver) literals(t typeExpr) (names []string, err error) {
	for _, v := range r.evaluate(t) {
		if !v.isLiteral {
			if v.constructor != unknownType || v.members == nil {
				v = unknown(t, errors.New("it is not a list of names"))[0]
			}
			_, err = v.members()
			return nil, err
		}
		names = append(names, v.literal)
	}
	r.budget -= len(names)
	return names, nil
}

// indexed evaluates whole, which is object[index].
func (r *resolver) indexed(whole, object, index typeExpr) (values union) {
	target := r.evaluate(object)
	if len(target) == 1 && target[0].element != nil && index.Text(index.From) == "number" {
		return target[0].element()
	}
	members, err := r.membersOf(target, object)
	names, _ := r.literals(index)
	wanted := setOf(names)
	for _, m := range members {
		if wanted[m.name] && !m.isSignature {
			values = append(values, m.value()...)
			delete(wanted, m.name)
		}
	}
	if r.budget -= len(values); err != nil || len(names) == 0 || len(wanted) > 0 {
		return unknown(whole, errUnsupported)
	}
	return values
}

func setOf(names []string) map[string]bool {
	found := make(map[string]bool, len(names))
	for _, name := range names {
		found[name] = true
	}
	return found
}

func (u union) isPrimitive() bool {
	return len(u) > 0 && !slices.ContainsFunc(u, func(v variant) bool {
		return !slices.Contains([]string{"String", "Number", "Boolean", "Symbol", "BigInt", nullType}, v.constructor)
	})
}
