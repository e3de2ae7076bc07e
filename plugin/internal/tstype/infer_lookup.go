package tstype

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A referent is what a reference leads to.
type referent struct {
	Expr         // a type argument, the type of a value, or what an alias without parameters stands for
	declarations []declaration
	key          string // of a mapped type
	isKey        bool
	isFunction   bool // Expr is its result
}

// kind returns the kind of the declarations, or OtherStatement if the referent is a type as written.
func (r referent) kind() script.StatementKind {
	if r.Module != nil || len(r.declarations) == 0 {
		return script.OtherStatement
	}
	return r.declarations[0].Kind
}

// bodies returns the braces of an interface or an enum, which may be declared several times.
func (r referent) bodies(parameters *parameter) (list []Expr) {
	for _, d := range r.declarations {
		if d.Kind == r.declarations[0].Kind {
			list = append(list, Expr{d.Module, js.Range{From: d.Statement.Body, To: d.Next(d.Statement.Body)}, parameters})
		}
	}
	return list
}

func (d declaration) isPlainAlias() bool { return d.Kind == script.TypeAlias && !d.IsAngle(d.Name+1) }

// resolve follows a reference such as A, A.B<C>, import("a").B or typeof a.
func (n *Inferrer) resolve(t Expr) (referent, error) {
	if p := n.parameter(t); p != nil {
		return referent{Expr: p.argument, key: p.key, isKey: p.isKey}, nil
	}
	if t.Text(t.From) == "typeof" {
		return n.resolveValue(t.scope, t.Text(t.From+1))
	}
	scope, name, i := t.scope, t.Text(t.From), t.From+1
	if from, ok := t.StringValue(i + 1); ok && name == "import" {
		module, err := n.open(scope, from)
		if err != nil {
			return referent{}, err
		}
		scope = module
		name = "default"
		i = t.Next(i)
		if t.Type(i) == syntax.DotToken {
			name = t.Text(i + 1)
			i += 2
		}
	}
	found, err := n.lookUp(scope, name)
	for ; err == nil && i+1 < t.To && t.Type(i) == syntax.DotToken; i += 2 {
		found, err = n.within(found, t.Text(i+1))
	}
	if err != nil {
		return referent{}, err
	}
	for len(found) > 1 && found[0].Kind == script.NamespaceDeclaration { // it only adds to the type of its name
		found = found[1:]
	}
	if found[0].isPlainAlias() {
		return referent{Expr: found[0].afterName(nil), declarations: found}, nil
	}
	return referent{declarations: found}, nil
}

func (n *Inferrer) resolveValue(scope *Scope, name string) (referent, error) {
	if to, isImported := scope.linkOf(name); isImported {
		module, err := n.open(scope, to.from)
		if err != nil || !n.enter(1) {
			return referent{}, cmp.Or(err, errCircular)
		}
		defer n.leave()
		return n.resolveValue(module, to.name)
	}
	value, ok := scope.valueNamed(name)
	if !ok {
		return referent{}, errUnsupported
	}
	return referent{Expr: value.Expr, isFunction: value.isFunction}, nil
}

func (t *Scope) valueNamed(name string) (declaredValue, bool) {
	for ; t != nil; t = t.outer {
		if value, ok := t.values[name]; ok {
			return value, true
		}
	}
	return declaredValue{}, false
}

// linkOf returns where a name is imported from. As in Vue, an export from another module counts as an import.
func (t *Scope) linkOf(name string) (link, bool) {
	if to := t.exports[name]; to.from != "" {
		return to, true
	}
	to, ok := t.imports[name]
	return to, ok
}

// lookUp finds a name as the code in a scope sees it. The list is empty only with an error.
func (n *Inferrer) lookUp(scope *Scope, name string) ([]declaration, error) {
	for inner := scope; inner != nil; inner = inner.outer {
		if to, ok := inner.linkOf(name); ok {
			return n.follow(inner, to)
		}
		if found := inner.declared[name]; found != nil {
			return found, nil
		}
		if found := inner.inGlobalBlocks(name); found != nil {
			return found, nil
		}
	}
	return n.global(scope, name)
}

func (n *Inferrer) follow(scope *Scope, to link) ([]declaration, error) {
	if to.name == "*" && n.guessing {
		return nil, errUnsupported
	}
	module, err := n.open(scope, to.from)
	if err != nil {
		return nil, err
	}
	if to.name == "*" {
		return []declaration{{Module: &Module{scope: module}, Statement: wholeModule}}, nil
	}
	found, err := n.exported(module, to.name, false)
	if errors.Is(err, errNotDeclared) {
		return nil, &missingExport{to}
	}
	return found, err
}

// wholeModule stands for the declaration of a module that is imported as a namespace.
var wholeModule = &script.Statement{Kind: script.ImportStatement}

type missingExport struct{ link }

func (e *missingExport) Error() string {
	return fmt.Sprintf("%s is not a type exported by %q", e.name, e.from)
}

// exported finds what a module exports under a name. Vue misses some ways to export a type. Where
// that would be an error we find it, and where it would make a prop Unknown we miss it too.
func (n *Inferrer) exported(module *Scope, name string, throughStar bool) ([]declaration, error) {
	if !n.enter(1) {
		return nil, errCircular
	}
	defer n.leave()
	to, isListed := module.exports[name]
	_, isImported := module.imports[name]
	switch declared := module.declared[cmp.Or(to.name, name)]; {
	case to.from != "":
		return n.follow(module, to)
	case isImported && !throughStar:
		return n.follow(module, module.imports[name])
	case declared != nil && (isListed || slices.ContainsFunc(declared, declaration.isExported)):
		return declared, nil
	case isListed && !n.guessing:
		return n.lookUp(module, to.name)
	}
	found, err := n.exportedByStars(module, name)
	if declared := module.declared[name]; err != nil && declared != nil && !n.guessing && !throughStar {
		return declared, nil // a declaration file exports everything
	}
	return found, err
}

func (d declaration) isExported() bool { return d.Export >= 0 }

func (n *Inferrer) exportedByStars(module *Scope, name string) ([]declaration, error) {
	key := lookupKey{module, name}
	if len(module.stars) == 0 || n.searching[key] {
		return nil, errNotDeclared
	}
	set(&n.searching, key, true)
	failure := errNotDeclared
	for _, from := range slices.Backward(module.stars) {
		var found []declaration
		inner, err := n.open(module, from)
		if err == nil {
			found, err = n.exported(inner, name, true)
		}
		if err == nil {
			delete(n.searching, key)
			return found, nil
		}
		if !errors.Is(err, errNotDeclared) {
			failure = err
		}
	}
	return nil, failure
}

// within finds a name inside a namespace.
func (n *Inferrer) within(outer []declaration, name string) (found []declaration, err error) {
	for _, d := range outer {
		if d.Statement == wholeModule {
			return n.exported(d.scope, name, false)
		}
		if d.Kind == script.NamespaceDeclaration {
			inner := d.inner().declared[name]
			if d.Ambient || !n.guessing || slices.ContainsFunc(inner, declaration.isExported) {
				found = append(found, inner...)
			}
		}
	}
	if found == nil {
		return nil, errNotDeclared
	}
	return found, nil
}

func (t *Scope) inGlobalBlocks(name string) (found []declaration) {
	for _, block := range t.globals {
		found = append(found, block.inner().declared[name]...)
	}
	return found
}

// global finds a name among the global declarations that a scope sees. Vue reads only GlobalFiles,
// so the files of /// <reference> serve only where it would fail, and inside what they declare.
func (n *Inferrer) global(scope *Scope, name string) ([]declaration, error) {
	scope = scope.file()
	files := n.appendReferenced(nil, n.component, n.GlobalFiles)
	if !n.guessing || slices.Contains(n.referenced, scope) {
		files = n.appendReferenced(files, n.component, n.component.references)
		files = n.appendReferenced(files, scope, scope.references)
	}
	var found []declaration
	for _, file := range files {
		found = append(found, file.inGlobalBlocks(name)...)
		if !file.isModule {
			found = append(found, file.declared[name]...)
		}
	}
	if found == nil {
		return nil, errNotDeclared
	}
	if !slices.Contains(n.referenced, found[0].scope.file()) {
		n.referenced = append(n.referenced, found[0].scope.file())
	}
	return found, nil
}

// file returns the scope of the file that holds a namespace.
func (t *Scope) file() *Scope {
	for t.outer != nil {
		t = t.outer
	}
	return t
}

// appendReferenced appends the files that specifiers name, and those that they refer to in turn.
func (n *Inferrer) appendReferenced(files []*Scope, from *Scope, specifiers []string) []*Scope {
	for _, specifier := range specifiers {
		n.budget -= len(files)
		if file, err := n.open(from, specifier); err == nil && n.budget >= 0 && !slices.Contains(files, file) {
			files = n.appendReferenced(append(files, file), file, file.references)
		}
	}
	return files
}
