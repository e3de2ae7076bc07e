package tstype

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// An Evaluator finds props for Vue 2. It evaluates types as TypeScript would, just far enough to
// list an object's members and to name the constructors of their values.
type Evaluator struct {
	reader
	// Warnings name the base types whose members could not be found.
	Warnings source.Diagnostics

	types map[*script.Statement]union
}

// NewEvaluator returns an evaluator for the types of one component, whose scripts are in scope.
func NewEvaluator(loader Loader, scope *Scope) *Evaluator {
	r := &Evaluator{reader: newReader(loader, scope)}
	r.forVue2 = true
	return r
}

var (
	errUnsupported = errors.New("only TypeScript itself can evaluate it")
	errCircular    = errors.New("it is defined by itself")
)

// A union is an evaluated type. It is empty for never.
type union []variant

// A variant is one alternative of a union.
type variant struct {
	constructor string // the global that its values are instances of, Unknown or Null
	isLiteral   bool
	literal     string
	members     func() ([]member, error) // nil unless it has or might have members
	element     func() union             // of an array
}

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
func unknown(t Expr, cause error) union {
	return union{{members: func() ([]member, error) {
		start, end := t.Offsets(t.Range)
		return nil, unresolvedError{t.Errorf(t.Range, "cannot find the props in %.60s: %v", t.Source[start:end], cause).
			WithHint("Use an object type or an interface, declared here or imported, or pass defineProps() an object."), cause}
	}}}
}

// lazily returns a function that evaluates t once.
func (r *Evaluator) lazily(t Expr) func() union {
	var value union
	started := false
	return func() union {
		if !started {
			started = true
			value = union{{}} // what a type that holds itself finds
			value = r.evaluate(t)
		}
		return value
	}
}

func (r *Evaluator) evaluate(t Expr) union {
	form, size := t.form()
	if !r.enter(size) {
		return unknown(t, errUnsupported)
	}
	defer r.leave()
	switch form {
	case functionForm:
		return r.object(t, "Function", func() ([]member, error) {
			return []member{{isSignature: true, value: r.lazily(t.firstParameter(t.Find(t.Range, syntax.OpenParenToken)))}}, nil
		})
	case unionForm:
		var all union
		for part := range t.split(syntax.BitOrToken) {
			all = append(all, r.evaluate(part)...)
		}
		r.budget -= len(all)
		return all
	case intersectionForm:
		return r.intersection(t)
	case operatorForm:
		if t.Text(t.From) == "keyof" {
			return r.keysOf(t.operand())
		}
		return r.evaluate(t.operand())
	case arrayForm:
		element, _ := t.subscript()
		return union{{constructor: "Array", element: r.lazily(element)}}
	case indexedForm:
		return r.indexed(t)
	case parenthesesForm:
		return r.evaluate(t.inside())
	case objectForm:
		return r.objectType(t)
	case tupleForm:
		return instanceOf("Array")
	case literalForm:
		return literalType(t)
	case referenceForm:
		return r.keywordOrReference(t)
	}
	return unknown(t, errUnsupported)
}

func literalType(t Expr) union {
	if value, ok := t.StringValue(t.From); ok {
		return literal("String", value)
	}
	switch kind := t.Type(t.From); {
	case kind == syntax.TemplateStartToken:
		return instanceOf("String")
	case kind == syntax.TrueToken || kind == syntax.FalseToken:
		return literal("Boolean", t.Text(t.From))
	case strings.HasSuffix(t.Text(t.To-1), "n"):
		return instanceOf("BigInt")
	case kind == syntax.SubToken:
		return instanceOf("Number")
	}
	return literal("Number", t.Text(t.From))
}

func (r *Evaluator) keywordOrReference(t Expr) union {
	switch word := t.Text(t.From); word {
	case "string", "number", "symbol", "object":
		return instanceOf(keywords[word][0])
	case "boolean":
		return append(literal("Boolean", "true"), literal("Boolean", "false")...)
	case "null", "undefined", "void":
		return literal(Null, word)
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
			values = append(values, variant{constructor: "Number"})
		default:
			values = append(values, variant{})
		}
	}
	return values
}

func (r *Evaluator) keysOf(t Expr) (keys union) {
	members, err := r.membersOf(r.evaluate(t), t)
	if err != nil {
		return union{{members: func() ([]member, error) { return nil, err }}}
	}
	for _, m := range members {
		if m.isSignature {
			continue
		}
		keys = append(keys, literal("String", m.name)...)
		if m.name != "" && m.name[0] >= '0' && m.name[0] <= '9' {
			keys = append(keys, literal("Number", m.name)...)
		}
	}
	if keys == nil { // perhaps an index signature
		return unknown(t, errUnsupported)
	}
	return keys
}

// literals returns the names that a type such as "a" | "b" lists.
func (r *Evaluator) literals(t Expr) (names []string, err error) {
	for _, v := range r.evaluate(t) {
		if !v.isLiteral {
			if v.constructor != Unknown || v.members == nil {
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

// indexed evaluates object[index].
func (r *Evaluator) indexed(whole Expr) (values union) {
	object, index := whole.subscript()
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
	r.budget -= len(values)
	if err != nil || len(names) == 0 || len(wanted) > 0 {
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
		return !slices.Contains([]string{"String", "Number", "Boolean", "Symbol", "BigInt", Null}, v.constructor)
	})
}

// Props returns the props that the type argument of defineProps declares.
func (r *Evaluator) Props(declared Expr) ([]Prop, error) {
	members, err := r.membersOf(r.evaluate(declared), declared)
	var props []Prop
	for _, m := range members {
		if m.isSignature {
			continue
		}
		p := Prop{Name: m.name, Optional: m.optional}
		for _, v := range m.value() {
			p.Constructors = appendNew(p.Constructors, v.constructor)
		}
		props = append(props, p)
	}
	return props, cmp.Or(r.checkBudget(declared), err)
}

// Events returns the events that the type argument of defineEmits names. Vue 2 does not check
// events, so a part that cannot be resolved is no error.
func (r *Evaluator) Events(declared Expr) (names []string) {
	members, _ := r.membersOf(r.evaluate(declared), declared)
	for _, m := range members {
		if !m.isSignature {
			names = append(names, m.name)
			continue
		}
		for _, event := range m.value() {
			if event.isLiteral {
				names = append(names, event.literal)
			}
		}
	}
	return withoutRepeats(names)
}
