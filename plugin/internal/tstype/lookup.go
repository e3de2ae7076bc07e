package tstype

import (
	"errors"
	"fmt"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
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
func (r *Resolver) lookUp(scope *Scope, name string) (entity, error) {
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
func (r *Resolver) follow(scope *Scope, to link) (entity, error) {
	target, err := r.open(scope, to.from)
	if err != nil || to.name == "*" {
		return entity{module: target}, err
	}
	found, err := r.exported(target, to.name)
	if errors.Is(err, errNotDeclared) {
		err = fmt.Errorf("%s is not a type exported by %q", to.name, to.from)
	}
	return found, err
}

// open loads the module that a specifier names in a scope.
func (r *Resolver) open(importer *Scope, specifier string) (*Scope, error) {
	key := lookupKey{importer, specifier}
	if known, ok := r.opened[key]; ok {
		return known.module, known.err
	}
	switch {
	case specifier == "vue":
		return nil, errVueType
	case r.Load == nil || specifier == "":
		return nil, fmt.Errorf("%q cannot be loaded", specifier)
	}
	var scope *Scope
	file, err := r.Load(specifier, importer.Path)
	if err == nil {
		if scope = r.files[file.Path]; scope == nil {
			if scope, err = r.Cache.scope(file); err == nil {
				set(&r.files, file.Path, scope)
				r.Budget += BudgetPerToken * scope.tokens
			}
		}
	}
	if err != nil {
		err = fmt.Errorf("%q cannot be read: %w", specifier, err)
	}
	set(&r.opened, key, lookupResult{entity{module: scope}, err})
	return scope, err
}

func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// exported finds what a module or namespace exports under a name.
func (r *Resolver) exported(scope *Scope, name string) (entity, error) {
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

func (r *Resolver) findExport(scope *Scope, name string) (entity, error) {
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
		target, err := r.open(scope, from)
		if err == nil {
			var found entity
			if found, err = r.exported(target, name); err == nil {
				return found, nil
			}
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
func (r *Resolver) within(outer entity, name string) (entity, error) {
	if outer.module != nil {
		return r.exported(outer.module, name)
	}
	for _, d := range outer.declarations {
		switch d.Kind {
		case script.EnumDeclaration:
			return outer, nil
		case script.NamespaceDeclaration:
			inner := r.namespaces[d.Statement]
			if inner == nil {
				inner = &Scope{Path: d.scope.Path, outer: d.scope}
				inner.add(d.Code, d.Inside(d.Statement.Body))
				set(&r.namespaces, d.Statement, inner)
			}
			if found, err := r.exported(inner, name); err == nil {
				return found, nil
			}
		}
	}
	return entity{}, errNotDeclared
}

// reference evaluates a name such as A, A.B<C> or import("a").B.
func (r *Resolver) reference(t Expr) union {
	name, i := t.Text(t.From), t.From+1
	for p := t.parameters; p != nil && t.Len() == 1; p = p.outer {
		if r.Budget--; p.name == name {
			return p.value()
		}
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
		if isGlobal = false; err == nil {
			found, err = r.within(found, t.Text(i+1))
		}
	}
	var arguments []Expr
	if t.IsAngle(i) {
		for _, argument := range t.Split(i) {
			arguments = append(arguments, t.part(argument))
		}
	}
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
func (r *Resolver) instantiate(use Expr, declarations []declaration, arguments []Expr) union {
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

func (r *Resolver) declared(use Expr, declarations []declaration, arguments []Expr) union {
	var interfaces []Expr
	for _, d := range declarations {
		rest := Expr{Module: d.Module, Range: js.Range{From: d.Name + 1, To: d.To}}
		if d.Type(d.To-1) == syntax.SemicolonToken {
			rest.To--
		}
		if d.IsAngle(rest.From) {
			rest.parameters = r.bindParameters(rest, arguments)
			rest.From = d.Next(rest.From)
		}
		switch d.Kind {
		case script.TypeAlias:
			rest.From++
			return r.Evaluate(rest)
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

// bindParameters gives each of the type parameters that t starts with its argument, or else its default.
func (r *Resolver) bindParameters(t Expr, arguments []Expr) *parameter {
	for n, item := range t.Split(t.From) {
		name := item.From
		for name+1 < item.To && t.IsName(name+1) { // const T, in out T
			name++
		}
		value := t.part(js.Range{From: t.Find(item, syntax.EqToken) + 1, To: item.To})
		if n < len(arguments) {
			value = arguments[n]
		}
		r.Budget -= item.Len()
		t.parameters = &parameter{t.Text(name), r.lazily(value), t.parameters}
	}
	return t.parameters
}
