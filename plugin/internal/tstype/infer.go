package tstype

import (
	"cmp"
	"errors"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/plugin/internal/script"
)

// An Inferrer finds props and events for Vue 3, exactly as its compiler does. That goes by the syntax
// of a type, and gives up on much that could be evaluated. Knowing more would change working apps:
// a prop that gains the constructor Boolean is false where it was undefined.
type Inferrer struct {
	reader
	known map[*script.Statement]shape
}

// NewInferrer returns an inferrer for the types of one component, whose scripts are in scope.
func NewInferrer(loader Loader, scope *Scope) *Inferrer {
	return &Inferrer{reader: newReader(loader, scope)}
}

// Props returns the props that the type argument of defineProps declares.
func (n *Inferrer) Props(declared Expr) ([]Prop, error) {
	found, err := n.shapeOf(declared)
	if err != nil {
		return nil, n.report(declared, "props", err)
	}
	props := make([]Prop, len(found.fields))
	n.guessing = true
	for i := range found.fields {
		f := &found.fields[i]
		props[i] = Prop{Name: f.name, Optional: f.optional, Constructors: n.inferField(f, false)}
	}
	n.guessing = false
	return props, n.checkBudget(declared)
}

// Constructors returns those of a model's type. The caller must not change them.
func (n *Inferrer) Constructors(t Expr) ([]string, error) {
	n.guessing = true
	constructors := n.infer(t, false)
	n.guessing = false
	return constructors, n.checkBudget(t)
}

// Events returns the events that the type argument of defineEmits names.
func (n *Inferrer) Events(declared Expr) ([]string, error) {
	found, err := n.shapeOf(declared)
	if err != nil {
		return nil, n.report(declared, "events", err)
	}
	if len(found.fields) > 0 && len(found.calls) > 0 {
		return nil, declared.Errorf(declared.Range, "the type of defineEmits() cannot mix call signatures with properties")
	}
	var names []string
	for _, f := range found.fields {
		names = append(names, f.name)
	}
	for _, first := range found.calls {
		names = n.appendEvents(names, first)
	}
	return withoutRepeats(names), n.checkBudget(declared)
}

// appendEvents appends the literals in the type of a signature's first parameter.
func (n *Inferrer) appendEvents(names []string, t Expr) []string {
	form, size := t.form()
	if !n.enter(size) {
		return names
	}
	defer n.leave()
	if form == referenceForm && t.Len() == 1 {
		// Vue follows one name, and looks for it in the component wherever the signature is.
		found, err := n.lookUp(n.component, t.Text(t.From))
		if err != nil || len(found) == 0 || !found[0].isPlainAlias() {
			return names
		}
		t = found[0].afterName(nil)
		form, _ = t.form()
	}
	if form == unionForm {
		for part := range t.split(syntax.BitOrToken) {
			names = n.appendEvents(names, part)
		}
	}
	if form == literalForm && t.Len() == 1 && t.Type(t.From) != syntax.TemplateToken {
		name, _ := t.Key(t.From)
		names = append(names, name)
	}
	return names
}

// A failure says why the members of a type are not known. Most are dropped, so it is cheap to make.
type failure struct {
	at     Expr
	cause  error
	inBase bool // after "extends"
}

func (f *failure) Error() string { return f.cause.Error() }

func fail(at Expr, cause error) error { return &failure{at: at, cause: cause} }

// report turns a failure into a diagnostic in the component.
func (n *Inferrer) report(declared Expr, what string, err error) error {
	f, ok := errors.AsType[*failure](err)
	if !ok || n.budget < 0 {
		return cmp.Or(n.checkBudget(declared), err)
	}
	start, end := f.at.Offsets(f.at.Range)
	diagnostic := f.at.Errorf(f.at.Range, "cannot find the %s in %.60s: %v", what, f.at.Source[start:end], f.cause)
	if f.at.scope.Path != n.component.Path {
		diagnostic = declared.Errorf(declared.Range, "%s (at %s:%d)", diagnostic.Message, diagnostic.Path, diagnostic.Line)
	}
	if f.inBase {
		return diagnostic.WithHint("To leave the members of a base type as attributes, write /* @vue-ignore */ before it.")
	}
	return diagnostic.WithHint("Use an object type or an interface, declared here or imported, or declare the " + what + " without a type.")
}

// The lists of one constructor, which are shared.
var (
	anything  = []string{Unknown}
	aString   = []string{"String"}
	aNumber   = []string{"Number"}
	aBoolean  = []string{"Boolean"}
	anObject  = []string{"Object"}
	anArray   = []string{"Array"}
	aFunction = []string{"Function"}
)

// infer returns the constructors of a type, or with ofKeys those of its keys.
func (n *Inferrer) infer(t Expr, ofKeys bool) []string {
	form, size := t.form()
	if form == otherForm || t.isIgnored() || !n.enter(size) {
		return anything
	}
	defer n.leave()
	switch form {
	case functionForm:
		if word := t.Text(t.From); word == "new" || word == "abstract" {
			return anything
		}
		return aFunction
	case unionForm:
		return n.inferParts(t, syntax.BitOrToken, ofKeys)
	case intersectionForm:
		return without(n.inferParts(t, syntax.BitAndToken, ofKeys), Unknown)
	case operatorForm:
		return n.infer(t.operand(), t.Text(t.From) == "keyof")
	case arrayForm, tupleForm:
		return anArray
	case indexedForm:
		return n.inferIndexed(t, ofKeys)
	case parenthesesForm:
		return n.infer(t.inside(), ofKeys)
	case objectForm:
		if mapped, ok := t.mapped(); ok {
			return n.inferMapped(mapped)
		}
		return n.inferObject(ofKeys, t)
	case literalForm:
		return inferLiteral(t)
	}
	return n.inferReference(t, ofKeys)
}

func (n *Inferrer) inferParts(t Expr, operator syntax.TokenType, ofKeys bool) []string {
	all := make([]string, 0, 3)
	for part := range t.split(operator) {
		all = appendNew(all, n.infer(part, ofKeys)...)
	}
	return all
}

func without(constructors []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(constructors), func(one string) bool { return one == unwanted })
}

func inferLiteral(t Expr) []string {
	switch kind := t.Type(t.From); {
	case kind == syntax.StringToken:
		return aString
	case kind == syntax.TrueToken || kind == syntax.FalseToken:
		return aBoolean
	case syntax.IsNumeric(kind):
		return aNumber
	}
	return anything
}

func (n *Inferrer) inferIndexed(t Expr, ofKeys bool) (all []string) {
	values, err := n.indexedValues(t)
	if err != nil {
		return anything
	}
	for i := range values {
		all = appendNew(all, n.inferField(&values[i], ofKeys)...)
	}
	return all
}

func (n *Inferrer) inferField(f *field, ofKeys bool) (all []string) {
	switch {
	case f.constructors != nil:
		return f.constructors
	case f.parts == nil:
		return n.infer(f.value, ofKeys)
	case !n.enter(len(f.parts)):
		return anything
	}
	defer n.leave()
	for i := range f.parts {
		all = appendNew(all, n.inferField(&f.parts[i], false)...)
	}
	if f.isIntersection {
		return without(all, Unknown)
	}
	return all
}

// inferObject looks at the entries in braces, and at no base type.
func (n *Inferrer) inferObject(ofKeys bool, bodies ...Expr) (all []string) {
	for _, body := range bodies {
		for one := range body.entries() {
			n.budget--
			constructor := "Object"
			switch {
			case ofKeys && one.kind == indexEntry:
				keys := n.infer(body.between(one.key+3, body.List[one.key].Match), false)
				if len(keys) == 0 || keys[0] == Unknown {
					return anything
				}
				constructor = keys[0]
			case ofKeys && one.kind == propertyEntry && syntax.IsNumeric(body.Type(one.key)):
				constructor = "Number"
			case ofKeys:
				constructor = "String"
			case one.kind == callEntry || one.kind == constructEntry:
				constructor = "Function"
			}
			all = appendNew(all, constructor)
		}
	}
	switch {
	case all != nil:
		return all
	case ofKeys:
		return anything
	}
	return anObject
}

// inferMapped knows one mapped type, { [K in keyof T]: T[K] } in a generic alias, which it takes for T.
func (n *Inferrer) inferMapped(m mappedType) []string {
	keys, value := m.keys, m.value
	isCopy := keys.Len() == 2 && keys.Text(keys.From) == "keyof" && value.Len() == 4 &&
		value.Text(value.From) == keys.Text(keys.From+1) && value.Type(value.From+1) == syntax.OpenBracketToken && value.Text(value.From+2) == m.name
	original := keys.operand()
	if !isCopy || keys.parameters == nil || n.parameter(original) == nil && keys.scope.declared[keys.Text(original.From)] == nil {
		return anything
	}
	return n.infer(original, false)
}

func (n *Inferrer) inferReference(t Expr, ofKeys bool) []string {
	name := t.Text(t.From)
	if name == "any" && ofKeys {
		return []string{"String", "Number", "Symbol"}
	}
	if constructors := keywords[name]; constructors != nil {
		return constructors
	}
	if name == "typeof" {
		if value, err := t.scope.valueNamed(t.Text(t.From + 1)); err == nil && !value.isFunction && t.Type(t.From+2) != syntax.DotToken {
			return n.infer(value.Expr, ofKeys)
		}
		return anything
	}
	isPlainName := t.Type(t.From+1) != syntax.DotToken && name != "import"
	if imported, ok := t.scope.imports[name]; ok && isPlainName && !ofKeys && isVue(imported.from) {
		if constructors := n.inferRef(imported.name, t); constructors != nil {
			return constructors
		}
	}
	found, err := n.resolve(t)
	switch {
	case err == nil:
		return n.inferReferent(found, t, ofKeys)
	case !isPlainName:
		return anything
	case ofKeys:
		return n.inferKeysOfBuiltIn(name, t)
	}
	return n.inferBuiltIn(name, t)
}

func (n *Inferrer) inferReferent(found referent, use Expr, ofKeys bool) []string {
	switch found.kind() {
	case script.OtherStatement:
		if found.isKey {
			return aString
		}
		return n.infer(found.Expr, ofKeys)
	case script.TypeAlias:
		return n.infer(found.declarations[0].afterName(use.arguments()), ofKeys)
	case script.InterfaceDeclaration:
		return n.inferObject(ofKeys, found.bodies(nil)...)
	case script.EnumDeclaration:
		return inferEnum(found.bodies(nil))
	case script.ClassDeclaration:
		return anObject
	}
	return anything
}

func inferEnum(bodies []Expr) (all []string) {
	for _, body := range bodies {
		for item := range body.Items(body.From) {
			if value := body.between(item.From+2, item.To); value.Len() == 1 {
				all = appendNew(all, without(inferLiteral(value), Unknown)...)
			}
		}
	}
	if all == nil {
		return aNumber
	}
	return all
}
