package tstype

import (
	"cmp"
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// metadataRuntime follows a script that has been given metadata. Functions are hoisted, so it can.
const metadataRuntime = `
;function __design(key, value) { return typeof Reflect.metadata === "function" ? Reflect.metadata("design:" + key, value) : () => {} }
function __designClass(value, ...path) { for (const name of path) value = value && value[name]; return typeof value === "function" ? value : Object }
`

// AddDecoratorMetadata does what TypeScript's emitDecoratorMetadata does, which esbuild ignores: each decorated
// class and member gets further decorators that record its types. Like the loaders that compile one file at
// a time, it does not read imports. strictNullChecks is the option of that name.
func AddDecoratorMetadata(text source.Text, dialect js.Dialect, strictNullChecks bool) source.Text {
	if dialect&js.TS == 0 || !script.MayHoldDecorator(text.Code) {
		return text
	}
	module, err := new(Scope).Parse(text, dialect)
	if err != nil || !module.Holds(js.AtToken) {
		return text // esbuild reports a syntax error, and better
	}
	d := designer{reader: newReader(Loader{}, module.scope), Module: module, strictNullChecks: strictNullChecks}
	for _, st := range module.Body {
		for _, one := range st.Specifiers {
			if st.Kind == script.ImportStatement {
				set(&d.typeImports, one.Alias, st.TypeOnly || one.TypeOnly)
			}
		}
	}
	for i := range module.List {
		if module.Type(i) == syntax.ClassToken && !module.IsMember(i) && module.Type(i+1) != syntax.ColonToken {
			d.class(i)
		}
	}
	end := len(text.Code)
	return text.Edit(append(d.edits, source.Edit{Start: end, End: end, Text: metadataRuntime + d.imports}))
}

// A designer finds the decorated members of a script's classes, and writes their types as values.
type designer struct {
	reader
	*Module
	strictNullChecks bool
	edits            []source.Edit
	imports          string
	typeImports      map[string]bool   // the names of "import type"
	namespaces       map[string]string // by module
	classDecorators  map[int]int       // for the keyword of each decorated class, the token after its decorators
}

func (d *designer) class(keyword int) {
	body := d.BodyAfter(keyword)
	if d.Type(body) != syntax.OpenBraceToken {
		return
	}
	for i := body + 1; i < d.List[body].Match; {
		afterDecorators := d.DecoratorsEnd(i)
		name := d.KeyAfterModifiers(afterDecorators)
		open := d.Skip(d.ModifierEnd(d.Next(name)), syntax.LtToken)
		if afterDecorators == i {
			afterDecorators = 0
		}
		if d.Type(open) != syntax.OpenParenToken {
			if afterDecorators > 0 {
				d.add(afterDecorators, "type", d.valueOf(d.annotation(open)))
			}
			i = d.AnnotationEnd(open)
			if d.Type(i) == syntax.EqToken {
				i = d.ExpressionEnd(i + 1)
			}
			i = d.Skip(i, syntax.SemicolonToken)
			continue
		}
		i = d.AnnotationEnd(d.Next(open))
		if d.Type(i) == syntax.OpenBraceToken {
			if d.Text(name) == "constructor" {
				afterDecorators = d.afterClassDecorators(keyword)
			}
			d.method(name, open, afterDecorators)
			i = d.Next(i)
		}
		for d.Type(i) == syntax.SemicolonToken {
			i++
		}
	}
}

// afterClassDecorators returns the token after the decorators of a class, or 0 if it has none.
func (d *designer) afterClassDecorators(keyword int) int {
	if d.classDecorators == nil {
		d.classDecorators = map[int]int{}
		for i := 0; i < len(d.List); i = max(d.DecoratorsEnd(i), i+1) {
			if end := d.DecoratorsEnd(i); end > i {
				next := d.Skip(d.Skip(end, syntax.ExportToken), syntax.DefaultToken)
				d.classDecorators[d.KeyAfterModifiers(next)] = end
			}
		}
	}
	return d.classDecorators[keyword]
}

// method describes a method, an accessor or a constructor. Decorators run from last to first, and
// TypeScript records the types before any of them, so ours follow even those of the parameters.
func (d *designer) method(name, open, afterDecorators int) {
	var parameters []Expr
	for item := range d.Items(open) {
		end := d.DecoratorsEnd(item.From)
		if end > item.From {
			afterDecorators = end
		}
		first := d.KeyAfterModifiers(end)
		t := d.annotation(d.ModifierEnd(d.Next(d.Skip(first, syntax.EllipsisToken))))
		if d.Type(first) == syntax.EllipsisToken {
			t = elementOf(t)
		}
		if d.Type(first) != syntax.ThisToken {
			parameters = append(parameters, t)
		}
	}
	if afterDecorators == 0 {
		return
	}
	values := make([]string, len(parameters))
	for i, t := range parameters {
		values[i] = d.valueOf(t)
	}
	result, modifier := d.annotation(d.Next(open)), d.Text(name-1)
	switch {
	case d.Text(name) == "constructor":
	case modifier == "get":
		d.add(afterDecorators, "type", d.valueOf(result))
	case modifier == "set" && len(values) > 0:
		d.add(afterDecorators, "type", values[0])
	default:
		d.add(afterDecorators, "type", "Function")
		switch {
		case result.Len() > 0:
			d.add(afterDecorators, "returntype", d.valueOf(result))
		case modifier == "async":
			d.add(afterDecorators, "returntype", "Promise")
		default:
			d.add(afterDecorators, "returntype", noValue)
		}
	}
	d.add(afterDecorators, "paramtypes", "["+strings.Join(values, ", ")+"]")
}

// elementOf returns the T of T[] or Array<T>, and otherwise no type.
func elementOf(t Expr) Expr {
	switch form, _ := t.form(); {
	case form == arrayForm:
		element, _ := t.subscript()
		return element
	case form == referenceForm && len(t.arguments()) == 1:
		return t.arguments()[0]
	}
	return t.part(js.Range{})
}

// add inserts a decorator before a token.
func (d *designer) add(token int, key, value string) {
	_, at := d.Offsets(script.At(token - 1))
	d.edits = append(d.edits, source.Edit{Start: at, End: at, Text: ` @__design("` + key + `", ` + value + ") "})
}

const noValue = "void 0"

// valueOf returns the code for the constructor that stands for a type.
func (d *designer) valueOf(t Expr) string {
	form, size := t.form()
	if !d.enter(size) {
		return "Object"
	}
	defer d.leave()
	switch form {
	case functionForm:
		return "Function"
	case arrayForm, tupleForm:
		return "Array"
	case parenthesesForm:
		return d.valueOf(t.inside())
	case unionForm:
		return d.commonValue(t, syntax.BitOrToken)
	case intersectionForm:
		return d.commonValue(t, syntax.BitAndToken)
	case literalForm:
		return literalType(t)[0].constructor
	case operatorForm:
		if t.Text(t.From) == "readonly" {
			return d.valueOf(t.operand())
		}
	case referenceForm:
		return d.valueOfReference(t)
	}
	return "Object"
}

// commonValue returns the value that all the parts of a type have, or else Object.
func (d *designer) commonValue(t Expr, operator syntax.TokenType) string {
	common := ""
	for part := range t.split(operator) {
		switch value := d.valueOf(part); {
		case part.Text(part.From) == "never", value == noValue && !d.strictNullChecks:
		case common != "" && common != value:
			return "Object"
		default:
			common = value
		}
	}
	return cmp.Or(common, noValue)
}

func (d *designer) valueOfReference(t Expr) string {
	name := t.Text(t.From)
	switch name {
	case "string", "number", "boolean", "symbol":
		return keywords[name][0]
	case "bigint":
		return `(typeof BigInt === "function" ? BigInt : Object)`
	case "void", "undefined", "null", "never", "asserts":
		return noValue
	case "any", "unknown", "object", "this", "typeof", "import":
		return "Object"
	case "ReadonlyArray":
		return "Array"
	}
	if t.Text(t.From+1) == "is" {
		return "Boolean"
	}
	var members strings.Builder
	for i := t.From + 1; i+1 < t.To && t.Type(i) == syntax.DotToken; i += 2 {
		members.WriteString(", " + source.Quote(t.Text(i+1)))
	}
	path := members.String()
	if to, ok := d.scope.imports[name]; ok {
		return d.importedValue(name, to, path)
	}
	for _, declared := range d.scope.declared[name] {
		switch declared.Kind {
		case script.EnumDeclaration:
			if constructors := inferEnum(referent{declarations: []declaration{declared}}.bodies(nil)); len(constructors) == 1 {
				return constructors[0]
			}
			return "Object"
		case script.TypeAlias:
			return d.valueOf(declared.afterName(nil))
		}
	}
	if !t.IsName(t.From) {
		return "Object"
	}
	return "__designClass(typeof " + name + ` !== "undefined" && ` + name + path + ")"
}

// importedValue reads a name through its module's namespace. It may be only a type, and esbuild
// refuses a named import that the module does not export.
func (d *designer) importedValue(name string, to link, path string) string {
	if to.from == "" || d.typeImports[name] {
		return "Object"
	}
	if d.namespaces[to.from] == "" {
		set(&d.namespaces, to.from, "__designModule"+strconv.Itoa(len(d.namespaces)))
		d.imports += "import * as " + d.namespaces[to.from] + " from " + source.Quote(to.from) + ";\n"
	}
	if to.name != "*" {
		path = ", " + source.Quote(to.name) + path
	}
	return "__designClass(" + d.namespaces[to.from] + path + ")"
}
