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

var (
	errNotDeclared = errors.New("it is neither declared in this file nor imported")
	// For Vue 2, its own types describe components and attributes, and are too large to read for that.
	errVueType = errors.New("it is one of Vue's own types")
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
func (f referent) kind() script.StatementKind {
	if f.Module != nil || len(f.declarations) == 0 {
		return script.OtherStatement
	}
	return f.declarations[0].Kind
}

// bodies returns the braces of an interface or an enum, which may be declared several times.
func (f referent) bodies(parameters *parameter) (list []Expr) {
	for _, d := range f.declarations {
		if d.Kind == f.declarations[0].Kind {
			list = append(list, Expr{d.Module, js.Range{From: d.Statement.Body, To: d.Next(d.Statement.Body)}, parameters})
		}
	}
	return list
}

func (d declaration) isPlainAlias() bool { return d.Kind == script.TypeAlias && !d.IsAngle(d.Name+1) }

// resolve follows a reference such as A, A.B<C>, import("a").B or typeof a.
func (r *reader) resolve(t Expr) (referent, error) {
	if p := r.parameter(t); p != nil {
		return referent{Expr: p.argument, key: p.key, isKey: p.isKey}, nil
	}
	if t.Text(t.From) == "typeof" {
		return r.resolveValue(t.scope, t.Text(t.From+1))
	}
	found, i, err := r.resolveFirstName(t)
	for ; err == nil && i+1 < t.To && t.Type(i) == syntax.DotToken; i += 2 {
		found, err = r.within(found, t.Text(i+1))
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

// resolveFirstName finds the A of A.B or of import("a").A.B, and returns the token after it.
func (r *reader) resolveFirstName(t Expr) (found []declaration, end int, err error) {
	if t.Type(t.From) != syntax.ImportToken {
		found, err = r.lookUp(t.scope, t.Text(t.From))
		return found, t.From + 1, err
	}
	to := link{name: "default"}
	to.from, _ = t.StringValue(t.From + 2)
	end = t.Next(t.From + 1)
	if t.Type(end) == syntax.DotToken {
		to.name = t.Text(end + 1)
		end += 2
	}
	module, err := r.open(t.scope, to.from)
	switch {
	case err != nil:
	case r.guessing: // Vue looks inside the module, and not at its exports
		found, err = r.lookUp(module, to.name)
	default:
		found, err = r.follow(t.scope, to)
	}
	return found, end, err
}

func (r *reader) resolveValue(scope *Scope, name string) (referent, error) {
	if to, isImported := scope.linkOf(name); isImported {
		module, err := r.open(scope, to.from)
		if err != nil || !r.enter(1) {
			return referent{}, cmp.Or(err, errCircular)
		}
		defer r.leave()
		return r.resolveValue(module, to.name)
	}
	return scope.valueNamed(name)
}

func (t *Scope) valueNamed(name string) (referent, error) {
	for ; t != nil; t = t.outer {
		if value, ok := t.values[name]; ok {
			return value, nil
		}
	}
	return referent{}, errUnsupported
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
func (r *reader) lookUp(scope *Scope, name string) ([]declaration, error) {
	for inner := scope; inner != nil; inner = inner.outer {
		if to, ok := inner.linkOf(name); ok {
			return r.follow(inner, to)
		}
		if found := inner.declared[name]; found != nil {
			return found, nil
		}
		if found := inner.inGlobalBlocks(name); found != nil {
			return found, nil
		}
	}
	if r.forVue2 {
		return nil, errNotDeclared
	}
	return r.global(scope, name)
}

func (r *reader) follow(scope *Scope, to link) ([]declaration, error) {
	if to.name == "*" && r.guessing {
		return nil, errUnsupported
	}
	module, err := r.open(scope, to.from)
	if err != nil {
		return nil, err
	}
	if to.name == "*" {
		return []declaration{{Module: &Module{scope: module}, Statement: wholeModule}}, nil
	}
	found, err := r.exported(module, to.name, false)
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
func (r *reader) exported(module *Scope, name string, throughStar bool) ([]declaration, error) {
	if !r.enter(1) {
		return nil, errCircular
	}
	defer r.leave()
	to, isListed := module.exports[name]
	_, isImported := module.imports[name]
	switch declared := module.declared[cmp.Or(to.name, name)]; {
	case to.from != "":
		return r.follow(module, to)
	case isImported && !throughStar:
		return r.follow(module, module.imports[name])
	case declared != nil && (isListed || slices.ContainsFunc(declared, declaration.isExported)):
		return declared, nil
	case isListed && !r.guessing:
		return r.lookUp(module, to.name)
	}
	found, err := r.exportedByStars(module, name)
	if declared := module.declared[name]; err != nil && declared != nil && !r.guessing && !throughStar {
		return declared, nil // a declaration file exports everything
	}
	return found, err
}

func (d declaration) isExported() bool { return d.Export >= 0 }

func (r *reader) exportedByStars(module *Scope, name string) ([]declaration, error) {
	key := lookupKey{module, name}
	if len(module.stars) == 0 || r.searching[key] {
		return nil, errNotDeclared
	}
	set(&r.searching, key, true)
	failure := errNotDeclared
	for _, from := range slices.Backward(module.stars) {
		var found []declaration
		inner, err := r.open(module, from)
		if err == nil {
			found, err = r.exported(inner, name, true)
		}
		if err == nil {
			delete(r.searching, key)
			return found, nil
		}
		if !errors.Is(err, errNotDeclared) {
			failure = err
		}
	}
	return nil, failure
}

// within finds a name inside a namespace.
func (r *reader) within(outer []declaration, name string) (found []declaration, err error) {
	for _, d := range outer {
		if d.Statement == wholeModule {
			return r.exported(d.scope, name, false)
		}
		if d.Kind == script.EnumDeclaration && r.forVue2 { // a member has the constructor of its enum
			return outer, nil
		}
		if d.Kind == script.NamespaceDeclaration {
			inner := d.inner().declared[name]
			if d.Ambient || !r.guessing || slices.ContainsFunc(inner, declaration.isExported) {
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
func (r *reader) global(scope *Scope, name string) ([]declaration, error) {
	scope = scope.file()
	files := r.appendReferenced(nil, r.component, r.GlobalFiles)
	if !r.guessing || slices.Contains(r.referenced, scope) {
		files = r.appendReferenced(files, r.component, r.component.references)
		files = r.appendReferenced(files, scope, scope.references)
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
	if !slices.Contains(r.referenced, found[0].scope.file()) {
		r.referenced = append(r.referenced, found[0].scope.file())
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
func (r *reader) appendReferenced(files []*Scope, from *Scope, specifiers []string) []*Scope {
	for _, specifier := range specifiers {
		r.budget -= len(files)
		if file, err := r.open(from, specifier); err == nil && r.budget >= 0 && !slices.Contains(files, file) {
			files = r.appendReferenced(append(files, file), file, file.references)
		}
	}
	return files
}
