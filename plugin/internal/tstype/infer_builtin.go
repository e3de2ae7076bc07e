package tstype

import (
	"errors"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

// keywords holds the constructors of each type that is a keyword.
var keywords = map[string][]string{
	"string": aString, "number": aNumber, "boolean": aBoolean, "object": anObject, "symbol": {"Symbol"}, "null": {Null},
	"any": anything, "undefined": anything, "void": anything, "never": anything, "unknown": anything, "bigint": anything, "this": anything,
}

func isVue(module string) bool {
	return module == "vue" || module == "@vue/reactivity" || module == "@vue/runtime-core" || module == "@vue/runtime-dom"
}

// inferArgument infers one type argument of a reference.
func (n *Inferrer) inferArgument(t Expr, index int, ofKeys bool) []string {
	if arguments := t.arguments(); index < len(arguments) {
		return n.infer(arguments[index], ofKeys)
	}
	return anything
}

// inferRef returns nil unless name is one of Vue's types of refs.
func (n *Inferrer) inferRef(name string, t Expr) []string {
	switch name {
	case "Ref", "ShallowRef", "ComputedRef", "WritableComputedRef":
		return anObject
	case "MaybeRef":
		return appendNew([]string{"Object"}, n.inferArgument(t, 0, false)...)
	case "MaybeRefOrGetter":
		return appendNew([]string{"Object", "Function"}, n.inferArgument(t, 0, false)...)
	}
	return nil
}

// classesOfProps are the global classes that Vue checks props against.
var classesOfProps = []string{"Array", "Function", "Object", "Set", "Map", "WeakSet", "WeakMap", "Date", "Promise", "Error"}

func (n *Inferrer) inferBuiltIn(name string, t Expr) []string {
	switch name {
	case "Partial", "Required", "Readonly", "Record", "Pick", "Omit", "InstanceType":
		return anObject
	case "Uppercase", "Lowercase", "Capitalize", "Uncapitalize":
		return aString
	case "Parameters", "ConstructorParameters", "ReadonlyArray":
		return anArray
	case "ReadonlyMap", "ReadonlySet":
		return []string{strings.TrimPrefix(name, "Readonly")}
	case "NonNullable":
		return without(n.inferArgument(t, 0, false), Null)
	case "Extract":
		return n.inferArgument(t, 1, false)
	case "Exclude", "OmitThisParameter":
		return n.inferArgument(t, 0, false)
	}
	if slices.Contains(classesOfProps, name) {
		return []string{name}
	}
	if constructors := n.inferRef(name, t); constructors != nil {
		return constructors
	}
	return anything
}

func (n *Inferrer) inferKeysOfBuiltIn(name string, t Expr) []string {
	switch name {
	case "String", "Array", "ArrayLike", "Parameters", "ConstructorParameters", "ReadonlyArray":
		return []string{"String", "Number"}
	case "Record", "Partial", "Required", "Readonly":
		return n.inferArgument(t, 0, true)
	case "Pick", "Extract":
		return n.inferArgument(t, 1, false)
	case "Uppercase", "Lowercase", "Capitalize", "Uncapitalize", "ReadonlyMap", "ReadonlySet":
		return aString
	}
	if slices.Contains(classesOfProps, name) {
		return aString
	}
	return anything
}

// builtInShape returns the shape of one of TypeScript's utility types, or else fails with cause.
func (n *Inferrer) builtInShape(t Expr, cause error) (shape, error) {
	name, arguments := t.Text(t.From), t.arguments()
	switch {
	case name == "ReturnType" && len(arguments) == 1:
		return n.resultShape(arguments[0])
	case (name == "Partial" || name == "Required" || name == "Readonly") && len(arguments) == 1:
	case (name == "Pick" || name == "Omit") && len(arguments) == 2:
	case len(arguments) > 0 && errors.Is(cause, errNotDeclared):
		return shape{}, fail(t, errors.New("it is not declared, and not a utility type that Vue understands"))
	default:
		return shape{}, fail(t, cause)
	}
	whole, err := n.shapeOf(arguments[0])
	if err != nil || name == "Readonly" {
		return whole, err
	}
	changed := shape{calls: whole.calls}
	if len(arguments) == 1 {
		changed.fields = slices.Clone(whole.fields)
		for i := range changed.fields {
			changed.fields[i].optional = name == "Partial"
		}
		return changed, nil
	}
	keys, err := n.keysOf(arguments[1])
	if name == "Omit" {
		omitted := setOf(keys)
		changed.fields = slices.DeleteFunc(slices.Clone(whole.fields), func(f field) bool { return omitted[f.name] })
		return changed, err
	}
	for _, key := range keys {
		picked := field{name: key, optional: true}
		if f := whole.find(key); f != nil {
			picked = *f
		}
		changed.put(picked)
	}
	return changed, err
}

// resultShape returns the shape of ReturnType<t>.
func (n *Inferrer) resultShape(t Expr) (shape, error) {
	function := t
	if form, _ := t.form(); form == referenceForm {
		found, err := n.resolve(t)
		switch {
		case err != nil:
			return shape{}, fail(t, err)
		case found.isFunction:
			return n.shapeOf(found.Expr)
		}
		function = found.Expr
	}
	if form, _ := function.form(); form != functionForm {
		return shape{}, fail(t, errUnsupported)
	}
	return n.shapeOf(function.between(function.Find(function.Range, syntax.ArrowToken)+1, function.To))
}

// extractsPropTypes reports whether t is Vue's ExtractPropTypes<...>.
func extractsPropTypes(t Expr) bool {
	name, from := t.Text(t.From), ""
	if name == "import" {
		from, _ = t.StringValue(t.From + 2)
		name = t.Text(t.From + 5)
	} else if strings.HasPrefix(name, "Extract") {
		from = t.scope.imports[name].from
	}
	return from == "vue" && (name == "ExtractPropTypes" || name == "ExtractPublicPropTypes") && len(t.arguments()) > 0
}

// extractedShape turns the type of an object of prop options back into the props.
func (n *Inferrer) extractedShape(options Expr) (shape, error) {
	whole, err := n.shapeOf(options)
	var extracted shape
	for _, f := range whole.fields {
		extracted.fields = append(extracted.fields, fieldFromOptions(field{name: f.name, optional: true}, f.value, true))
	}
	return extracted, err
}

// fieldFromOptions completes a field from the type of its options: StringConstructor, PropType<T>,
// or if mayBeObject is set { type: ..., required: true }.
func fieldFromOptions(f field, t Expr, mayBeObject bool) field {
	f.constructors = []string{Null}
	form, _ := t.form()
	if form == objectForm && mayBeObject {
		var constructor Expr
		required := false
		for one := range t.entries() {
			required = required || one.name == "required" && one.value.Len() == 1 && t.Type(one.value.From) == syntax.TrueToken
			if one.name == "type" {
				constructor = one.value
			}
		}
		if constructor.Len() > 0 {
			f.optional = !required
			return fieldFromOptions(f, constructor, false)
		}
	}
	if form != referenceForm {
		return f
	}
	class, isConstructor := strings.CutSuffix(t.Text(t.From), "Constructor")
	switch arguments := t.arguments(); {
	case isConstructor:
		if class == "String" || class == "Number" || class == "Boolean" || class != "Error" && slices.Contains(classesOfProps, class) {
			f.constructors = []string{class}
		}
	case len(arguments) == 0:
	case class == "PropType":
		f.constructors = nil
		f.value = arguments[0]
	default:
		return fieldFromOptions(f, arguments[0], true)
	}
	return f
}
