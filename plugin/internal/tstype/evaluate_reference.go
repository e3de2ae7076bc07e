package tstype

import (
	"errors"

	"github.com/esvue/esvue/plugin/internal/script"
)

// reference evaluates a name such as A, A.B<C> or import("a").B.
func (r *Evaluator) reference(t Expr) union {
	if p := r.parameter(t); p != nil {
		if p.isKey {
			return literal("String", p.key)
		}
		if p.value == nil {
			p.value = r.lazily(p.argument)
		}
		return p.value()
	}
	found, err := r.resolve(t)
	if err == nil {
		return r.instantiate(t, found.declarations, t.arguments())
	}
	if errors.Is(err, errNotDeclared) {
		if builtIn, ok := r.builtIn(t.Text(t.From), t.arguments()); ok {
			return builtIn
		}
	}
	return unknown(t, err)
}

// instantiate evaluates the declarations of a name with type arguments.
func (r *Evaluator) instantiate(use Expr, declarations []declaration, arguments []Expr) union {
	if len(arguments) > 0 {
		return r.declared(use, declarations, arguments)
	}
	key := declarations[0].Statement
	if known, ok := r.types[key]; ok {
		return known
	}
	set(&r.types, key, unknown(use, errCircular))
	r.types[key] = r.declared(use, declarations, nil)
	return r.types[key]
}

func (r *Evaluator) declared(use Expr, declarations []declaration, arguments []Expr) union {
	var interfaces []Expr
	for _, d := range declarations {
		rest := d.afterName(arguments)
		r.budget -= rest.From - d.Name
		switch d.Kind {
		case script.TypeAlias:
			return r.evaluate(rest)
		case script.EnumDeclaration:
			return enumType(rest.part(script.At(d.Statement.Body)))
		case script.ClassDeclaration:
			return unknown(use, errUnsupported)
		case script.InterfaceDeclaration:
			interfaces = append(interfaces, rest)
		}
	}
	if interfaces == nil {
		return unknown(use, errUnsupported)
	}
	return r.interfaceType(use, interfaces)
}
