package tstype

import (
	"errors"
	"fmt"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/plugin/internal/script"
)

var (
	errNotDeclared = errors.New("it is neither declared in this file nor imported")
	// Vue's own types describe components and attributes, and are too large to read for that.
	errVueType = errors.New("it is one of Vue's own types")
)

// An entity is what a name stands for: declarations, which merge, or a whole module.
type entity struct {
	declarations []declaration
	module       *Scope
}

type lookupKey struct {
	scope *Scope
	name  string
}

type lookupResult struct {
	entity
	err error
}

// lookUp finds a name as the code in a scope sees it.
func (r *Evaluator) lookUp(scope *Scope, name string) (entity, error) {
	for ; scope != nil; scope = scope.outer {
		if found := scope.declared[name]; found != nil {
			return entity{declarations: found}, nil
		}
		if imported, ok := scope.imports[name]; ok {
			return r.follow(scope, imported)
		}
	}
	return entity{}, errNotDeclared
}

// follow finds a name in another module.
func (r *Evaluator) follow(scope *Scope, to link) (entity, error) {
	target, err := r.openOwn(scope, to.from)
	if err != nil || to.name == "*" {
		return entity{module: target}, err
	}
	found, err := r.exported(target, to.name)
	if errors.Is(err, errNotDeclared) {
		err = fmt.Errorf("%s is not a type exported by %q", to.name, to.from)
	}
	return found, err
}

// openOwn is open for any module but Vue.
func (r *Evaluator) openOwn(importer *Scope, specifier string) (*Scope, error) {
	if specifier == "vue" {
		return nil, errVueType
	}
	return r.open(importer, specifier)
}

func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// exported finds what a module or namespace exports under a name.
func (r *Evaluator) exported(scope *Scope, name string) (entity, error) {
	if _, renamed := scope.exports[name]; !renamed && scope.stars == nil {
		return r.findExport(scope, name) // it leads nowhere else
	}
	key := lookupKey{scope, name}
	if known, ok := r.exports[key]; ok {
		return known.entity, known.err
	}
	set(&r.exports, key, lookupResult{err: errNotDeclared}) // what a cycle of re-exports finds
	found, err := r.findExport(scope, name)
	r.exports[key] = lookupResult{found, err}
	return found, err
}

func (r *Evaluator) findExport(scope *Scope, name string) (entity, error) {
	if renamed, ok := scope.exports[name]; ok {
		if renamed.from == "" {
			return r.lookUp(scope, renamed.name)
		}
		return r.follow(scope, renamed)
	}
	declared := scope.declared[name]
	if len(declared) > 0 && declared[0].Export >= 0 {
		return entity{declarations: declared}, nil
	}
	failure := errNotDeclared
	for _, from := range scope.stars {
		target, err := r.openOwn(scope, from)
		var found entity
		if err == nil {
			found, err = r.exported(target, name)
		}
		if err == nil {
			return found, nil
		}
		if !errors.Is(err, errNotDeclared) {
			failure = err
		}
	}
	if declared != nil { // a declaration file exports everything
		return entity{declarations: declared}, nil
	}
	return entity{}, failure
}

// within finds a name inside a module, a namespace or an enum.
func (r *Evaluator) within(outer entity, name string) (entity, error) {
	if outer.module != nil {
		return r.exported(outer.module, name)
	}
	for _, d := range outer.declarations {
		switch d.Kind {
		case script.EnumDeclaration:
			return outer, nil
		case script.NamespaceDeclaration:
			if found, err := r.exported(d.inner(), name); err == nil {
				return found, nil
			}
		}
	}
	return entity{}, errNotDeclared
}

// reference evaluates a name such as A, A.B<C> or import("a").B.
func (r *Evaluator) reference(t Expr) union {
	name, i := t.Text(t.From), t.From+1
	if p := r.parameter(t); p != nil {
		if p.isKey {
			return literal("String", p.key)
		}
		if p.value == nil {
			p.value = r.lazily(p.argument)
		}
		return p.value()
	}
	var found entity
	var err error
	if from, ok := t.StringValue(i + 1); ok && name == "import" {
		found, err = r.follow(t.scope, link{from, "*"})
		i = t.Next(i)
	} else {
		found, err = r.lookUp(t.scope, name)
	}
	isGlobal := errors.Is(err, errNotDeclared)
	for ; i+1 < t.To && t.Type(i) == syntax.DotToken; i += 2 {
		isGlobal = false
		if err == nil {
			found, err = r.within(found, t.Text(i+1))
		}
	}
	arguments := t.arguments()
	if isGlobal {
		if builtIn, ok := r.builtIn(name, arguments); ok {
			return builtIn
		}
	}
	if err != nil {
		return unknown(t, err)
	}
	return r.instantiate(t, found.declarations, arguments)
}

// instantiate evaluates the declarations of a name with type arguments.
func (r *Evaluator) instantiate(use Expr, declarations []declaration, arguments []Expr) union {
	if len(declarations) == 0 {
		return unknown(use, errUnsupported)
	}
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
