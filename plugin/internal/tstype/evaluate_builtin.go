package tstype

import (
	"slices"
)

// builtIn evaluates one of TypeScript's global types.
func (r *Evaluator) builtIn(name string, arguments []Expr) (value union, ok bool) {
	switch name {
	case "Function", "Object", "Date", "RegExp", "Promise", "Set", "Map", "WeakSet", "WeakMap":
		return instanceOf(name), true
	case "ReadonlySet", "ReadonlyMap":
		return instanceOf(name[len("Readonly"):]), true
	case "Parameters", "ConstructorParameters":
		return instanceOf("Array"), true
	case "Uppercase", "Lowercase", "Capitalize", "Uncapitalize":
		return instanceOf("String"), true
	}
	if len(arguments) == 0 {
		return nil, false
	}
	t, other := arguments[0], arguments[len(arguments)-1]
	isUnary, isBinary := len(arguments) == 1, len(arguments) == 2
	switch {
	case isUnary && (name == "Array" || name == "ReadonlyArray"):
		return union{{constructor: "Array", element: r.lazily(t)}}, true
	case isUnary && (name == "Readonly" || name == "NoInfer"):
		return r.evaluate(t), true
	case isUnary && name == "NonNullable":
		return slices.DeleteFunc(r.copyOf(t), func(v variant) bool { return v.constructor == Null }), true
	case isUnary && (name == "Partial" || name == "Required"):
		return r.transform(t, func(members []member) ([]member, error) {
			for i := range members {
				members[i].optional = name == "Partial"
			}
			return members, nil
		}), true
	case isBinary && name == "Record":
		return r.object(t, "Object", func() ([]member, error) { return r.namedMembers(t, r.lazily(other)) }), true
	case isBinary && (name == "Pick" || name == "Omit"):
		return r.transform(t, func(members []member) ([]member, error) {
			names, err := r.literals(other)
			listed := setOf(names)
			return slices.DeleteFunc(members, func(m member) bool { return m.isSignature || listed[m.name] == (name == "Omit") }), err
		}), true
	case isBinary && (name == "Exclude" || name == "Extract"):
		return r.filter(t, other, name == "Extract"), true
	}
	return nil, false
}

// copyOf evaluates a type into a list that the caller may change.
func (r *Evaluator) copyOf(t Expr) union {
	value := slices.Clone(r.evaluate(t))
	r.budget -= len(value)
	return value
}

// transform returns a type with the members of each of its variants changed.
func (r *Evaluator) transform(t Expr, change func([]member) ([]member, error)) union {
	value := r.copyOf(t)
	for i, v := range value {
		if v.members == nil {
			continue
		}
		value[i] = r.object(t, v.constructor, func() ([]member, error) {
			members, err := v.members()
			if err != nil {
				return nil, err
			}
			return change(slices.Clone(members))
		})[0]
	}
	return value
}

// filter evaluates Extract or Exclude. It keeps a variant of which it cannot tell whether it matches.
func (r *Evaluator) filter(t, pattern Expr, keepMatches bool) union {
	type key struct {
		constructor, literal string
		isLiteral            bool
	}
	patterns := map[key]bool{}
	for _, v := range r.copyOf(pattern) {
		patterns[key{v.constructor, v.literal, v.isLiteral}] = true
	}
	return slices.DeleteFunc(r.copyOf(t), func(v variant) bool {
		matches := patterns[key{constructor: v.constructor}] || patterns[key{v.constructor, v.literal, v.isLiteral}]
		if keepMatches {
			return !matches && v.constructor != Unknown && !patterns[key{}]
		}
		return matches && union{v}.isPrimitive()
	})
}
