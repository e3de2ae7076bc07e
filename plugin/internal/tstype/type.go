// Package tstype reads the TypeScript types that declare a component's props and events, across files.
package tstype

import (
	"errors"
	"iter"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A Resolver evaluates TypeScript types just far enough to list an object's members and to name
// the constructors of their values. It reads nothing, and loads no file, that the answer does not need.
type Resolver struct {
	Load     func(specifier, importer string) (*source.File, error)
	Cache    *Cache
	Warnings source.Diagnostics

	// Generic types can describe an exponential amount of work, so the steps are counted.
	Budget, depth int

	files      map[string]*Scope
	opened     map[lookupKey]lookupResult
	exports    map[lookupKey]lookupResult
	namespaces map[*script.Statement]*Scope
	types      map[*script.Statement]union
}

const (
	BaseBudget     = 1 << 20
	BudgetPerToken = 16
)

var (
	errUnsupported = errors.New("only TypeScript itself can evaluate it")
	errCircular    = errors.New("it is defined by itself")
)

// A Expr is a type as written, with the type parameters that it sees.
type Expr struct {
	*Module
	js.Range
	parameters *parameter
}

type parameter struct {
	name  string
	value func() union
	outer *parameter
}

// part returns another range of the same code.
func (t Expr) part(r js.Range) Expr {
	t.Range = r
	return t
}

func (t Expr) between(from, to int) Expr { return t.part(js.Range{From: from, To: to}) }

// split cuts the type at an operator, which may also lead it.
func (t Expr) split(operator syntax.TokenType) iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		for rest := t.Range; rest.Len() > 0; {
			end := t.Find(rest, operator)
			if end > rest.From && !yield(t.between(rest.From, end)) {
				return
			}
			rest.From = end + 1
		}
	}
}

// A union is an evaluated type. It is empty for never.
type union []Variant

// A Variant is one alternative of a union.
type Variant struct {
	Constructor string // the global that its values are instances of, unknownType or nullType
	IsLiteral   bool
	Literal     string
	members     func() ([]Member, error) // nil unless it has or might have members
	element     func() union             // of an array
}

const (
	UnknownType = ""
	NullType    = "null"
)

func instanceOf(constructor string) union { return union{{Constructor: constructor}} }

func literal(constructor, value string) union {
	return union{{Constructor: constructor, IsLiteral: true, Literal: value}}
}

// An unresolvedError says why the members of a type are not known.
type unresolvedError struct {
	source.Diagnostic
	cause error
}

func (e unresolvedError) Unwrap() []error { return []error{e.Diagnostic, e.cause} }

// unknown returns a type that allows any value. It is an error only to ask for its members.
func unknown(t Expr, cause error) union {
	return union{{members: func() ([]Member, error) {
		start, end := t.Offsets(t.Range)
		return nil, unresolvedError{t.Errorf(t.Range, "cannot find the props in %.60s: %v", t.Source[start:end], cause).
			WithHint("Use an object type or an interface, declared here or imported, or pass defineProps() an object."), cause}
	}}}
}

// lazily returns a function that evaluates t once.
func (r *Resolver) lazily(t Expr) func() union {
	var value union
	started := false
	return func() union {
		if !started {
			started, value = true, union{{}}
			value = r.Evaluate(t)
		}
		return value
	}
}

// enter counts a step of the given size, and reports whether to go on. If so, leave must follow.
func (r *Resolver) enter(size int) bool {
	if r.Budget -= max(size, 1); r.depth >= source.MaxDepth {
		r.Budget = -1
	}
	if r.Budget < 0 {
		return false
	}
	r.depth++
	return true
}

func (r *Resolver) leave() { r.depth-- }

func (r *Resolver) Evaluate(t Expr) union {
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
				all = append(all, r.Evaluate(part)...)
			}
		}
		r.Budget -= len(all)
		return all
	case operators.and:
		return r.intersection(t)
	}
	rest := t.between(t.From+1, t.To)
	switch last := t.List[t.To-1]; {
	case t.Text(t.From) == "readonly":
		return r.Evaluate(rest)
	case t.Text(t.From) == "keyof":
		return r.keysOf(rest)
	case last.Type == syntax.CloseBracketToken && last.Match == t.To-2 && last.Match > t.From:
		return union{{Constructor: "Array", element: r.lazily(t.between(t.From, last.Match))}}
	case last.Type == syntax.CloseBracketToken && last.Match > t.From:
		return r.indexed(t, t.between(t.From, last.Match), t.between(last.Match+1, t.To-1))
	}
	return r.operand(t)
}

type typeOperators struct{ arrow, condition, or, and bool }

// operators returns the operators outside any brackets, and how many tokens lie there.
// What follows an arrow or a condition is part of it.
func (t Expr) operators() (found typeOperators, size int) {
	for i := t.From; i < t.To && !found.arrow && !found.condition; i = t.Next(i) {
		kind := t.Type(i)
		found.arrow, found.condition = kind == syntax.ArrowToken, kind == syntax.ExtendsToken
		found.or, found.and = found.or || kind == syntax.BitOrToken, found.and || kind == syntax.BitAndToken
		size++
	}
	return found, size
}

func (r *Resolver) operand(t Expr) union {
	switch kind := t.Type(t.From); {
	case kind == syntax.OpenParenToken:
		return r.Evaluate(t.part(t.Inside(t.From)))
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
		return literal(NullType, word)
	case "never":
		return nil
	case "any", "unknown", "bigint", "typeof", "this":
		return unknown(t, errUnsupported)
	}
	return r.reference(t)
}

// enumType returns the type of the enum whose brace t starts with.
func enumType(t Expr) (values union) {
	for _, item := range t.Split(t.From) {
		text, isString := t.StringValue(item.From + 2)
		switch {
		case item.Len() == 3 && isString:
			values = append(values, literal("String", text)...)
		case item.Len() == 1 || syntax.IsNumeric(t.Type(item.To-1)):
			values = append(values, Variant{Constructor: "Number"})
		default:
			values = append(values, Variant{})
		}
	}
	return values
}

func (r *Resolver) keysOf(t Expr) (keys union) {
	members, err := r.MembersOf(r.Evaluate(t), t)
	if err != nil {
		return union{{members: func() ([]Member, error) { return nil, err }}}
	}
	for _, m := range members {
		if m.IsSignature {
			continue
		}
		if keys = append(keys, literal("String", m.Name)...); m.Name != "" && m.Name[0] >= '0' && m.Name[0] <= '9' {
			keys = append(keys, literal("Number", m.Name)...)
		}
	}
	if keys == nil { // perhaps an index signature
		return unknown(t, errUnsupported)
	}
	return keys
}

// literals returns the names that a type such as "a" | "b" lists.
func (r *Resolver) literals(t Expr) (names []string, err error) {
	for _, v := range r.Evaluate(t) {
		if !v.IsLiteral {
			if v.Constructor != UnknownType || v.members == nil {
				v = unknown(t, errors.New("it is not a list of names"))[0]
			}
			_, err = v.members()
			return nil, err
		}
		names = append(names, v.Literal)
	}
	r.Budget -= len(names)
	return names, nil
}

// indexed evaluates whole, which is object[index].
func (r *Resolver) indexed(whole, object, index Expr) (values union) {
	target := r.Evaluate(object)
	if len(target) == 1 && target[0].element != nil && index.Text(index.From) == "number" {
		return target[0].element()
	}
	members, err := r.MembersOf(target, object)
	names, _ := r.literals(index)
	wanted := setOf(names)
	for _, m := range members {
		if wanted[m.Name] && !m.IsSignature {
			values = append(values, m.Value()...)
			delete(wanted, m.Name)
		}
	}
	if r.Budget -= len(values); err != nil || len(names) == 0 || len(wanted) > 0 {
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
	return len(u) > 0 && !slices.ContainsFunc(u, func(v Variant) bool {
		return !slices.Contains([]string{"String", "Number", "Boolean", "Symbol", "BigInt", NullType}, v.Constructor)
	})
}
