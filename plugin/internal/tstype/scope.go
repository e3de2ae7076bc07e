package tstype

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/sfc"
)

// A Loader finds the files that types come from. The zero value finds none.
type Loader struct {
	// Import returns the file that TypeScript would read for an import.
	Import func(specifier, importer string) (*source.File, error)
	// GlobalFiles are the absolute paths of files whose global declarations every component sees.
	GlobalFiles []string
	// Cache keeps the files scanned between components. It may be nil.
	Cache *Cache
}

// A Scope indexes the types of a file or a namespace. It does not change once it is built.
type Scope struct {
	Path string

	outer      *Scope // around a namespace
	declared   map[string][]declaration
	values     map[string]referent // the variables and functions that are declared with a type and no code
	imports    map[string]link
	exports    map[string]link // those under another name, or from another module
	stars      []string        // the modules of export *
	references []string        // the modules of /// <reference>
	globals    []declaration   // declare global { }
	isModule   bool            // it imports or exports, so its declarations are not global
	tokens     int

	namespaces sync.Map // *script.Statement → *Scope, built on first use
}

// A Module is a script, or the body of a namespace, with its statements. The two scripts of a
// component share one scope.
type Module struct {
	*script.Code
	Body  []script.Statement
	scope *Scope
}

// Expr returns the type that a range of the module spells.
func (m *Module) Expr(r js.Range) Expr { return Expr{Module: m, Range: r} }

type declaration struct {
	*Module
	*script.Statement
}

// A link is a name in another module, or in the same one if from is empty.
type link struct{ from, name string }

// Parse scans a script and adds its types to the scope.
func (t *Scope) Parse(text source.Text, dialect js.Dialect) (*Module, error) {
	c, err := script.Scan(text, dialect)
	if err != nil {
		return nil, err
	}
	return t.Add(c), nil
}

// Add adds the types of a script to the scope.
func (t *Scope) Add(c *script.Code) *Module {
	if c.IsTS {
		t.addReferences(c)
	}
	return t.add(c, js.Range{To: len(c.List)})
}

var referenceDirective = regexp.MustCompile(`(?m)^\s*///\s*<reference\s+(path|types)\s*=\s*["']([^"']+)["']`)

// addReferences reads the directives in the comments at the top of a script.
func (t *Scope) addReferences(c *script.Code) {
	comments := c.Source
	if len(c.List) > 0 {
		comments = c.Before(0)
	}
	if !strings.Contains(comments, "<reference") {
		return
	}
	for _, match := range referenceDirective.FindAllStringSubmatch(comments, -1) {
		specifier := match[2]
		if match[1] == "path" && specifier[0] != '.' && specifier[0] != '/' {
			specifier = "./" + specifier
		}
		t.references = append(t.references, specifier)
	}
}

func (t *Scope) add(c *script.Code, r js.Range) *Module {
	m := &Module{Code: c, Body: c.Statements(r), scope: t}
	if c.IsTS {
		t.tokens += r.Len()
		for i := range m.Body {
			t.addStatement(m, &m.Body[i])
		}
	}
	return m
}

func (t *Scope) addStatement(m *Module, st *script.Statement) {
	t.isModule = t.isModule || st.Export >= 0 || st.Kind == script.ImportStatement
	name := m.Text(st.Name)
	switch {
	case st.Kind == script.FunctionDeclaration && st.Body == 0:
		colon := m.Next(m.Skip(st.Name+1, syntax.LtToken))
		set(&t.values, name, referent{Expr: m.annotation(colon), isFunction: true})
	case st.Kind == script.Variables && st.Ambient:
		for _, d := range st.Declarators {
			set(&t.values, m.Text(d.Target), referent{Expr: m.annotation(d.Target + 1)})
		}
	case st.Kind == script.NamespaceDeclaration && m.Text(st.Keyword) == "global":
		t.globals = append(t.globals, declaration{m, st})
	case name != "" && st.Kind != script.FunctionDeclaration:
		set(&t.declared, name, append(t.declared[name], declaration{m, st}))
	}
	if st.IsDefault {
		set(&t.exports, "default", link{name: cmp.Or(name, m.Text(st.Keyword))})
	}
	for _, one := range st.Specifiers {
		switch {
		case st.Kind == script.ImportStatement:
			set(&t.imports, one.Alias, link{st.Module, one.Name})
		case one.Alias == "":
			t.stars = append(t.stars, st.Module)
		default:
			set(&t.exports, one.Alias, link{st.Module, one.Name})
		}
	}
}

// annotation returns the type after the colon at token i. It is empty if there is no colon.
func (m *Module) annotation(i int) Expr {
	return m.Expr(js.Range{From: i + 1, To: m.AnnotationEnd(i)})
}

// inner returns the scope inside a namespace.
func (d declaration) inner() *Scope {
	if known, ok := d.scope.namespaces.Load(d.Statement); ok {
		return known.(*Scope)
	}
	inner := &Scope{Path: d.scope.Path, outer: d.scope}
	if d.Type(d.Name+1) == syntax.DotToken { // namespace A.B { } exports B from A
		nested := *d.Statement
		nested.Name += 2
		nested.Export = nested.From
		set(&inner.declared, d.Text(nested.Name), []declaration{{&Module{Code: d.Code, scope: inner}, &nested}})
	} else {
		inner.add(d.Code, d.Inside(d.Statement.Body))
	}
	known, _ := d.scope.namespaces.LoadOrStore(d.Statement, inner)
	return known.(*Scope)
}

// afterName returns what follows the name of an alias or an interface and its type parameters,
// which it binds to the arguments of a use. The "=" of an alias is left out.
func (d declaration) afterName(arguments []Expr) Expr {
	rest := d.Expr(js.Range{From: d.Name + 1, To: d.To})
	if d.Type(d.To-1) == syntax.SemicolonToken {
		rest.To--
	}
	if d.IsAngle(rest.From) {
		rest.parameters = bindParameters(rest, arguments)
		rest.From = d.Next(rest.From)
	}
	rest.From = d.Skip(rest.From, syntax.EqToken)
	return rest
}

// bindParameters gives each of the type parameters that t starts with its argument, or else its default.
func bindParameters(t Expr, arguments []Expr) *parameter {
	for item := range t.Items(t.From) {
		name := item.From
		for name+1 < item.To && t.IsName(name+1) { // const T, in out T
			name++
		}
		argument := t.between(t.Find(item, syntax.EqToken)+1, item.To)
		if len(arguments) > 0 {
			argument = arguments[0]
			arguments = arguments[1:]
		}
		t.parameters = &parameter{name: t.Text(name), argument: argument, outer: t.parameters}
	}
	return t.parameters
}

// A Cache keeps the files that components import types from, each for as long as its content
// stays the same. The zero value is ready to use, by any number of builds at once.
type Cache struct {
	files sync.Map // path → *cachedTypes
}

type cachedTypes struct {
	content string
	parse   func() (*Scope, error)
}

func (c *Cache) scope(file *source.File) (*Scope, error) {
	if c == nil {
		return parseTypes(file)
	}
	entry, _ := c.files.Load(file.Path)
	if cached, ok := entry.(*cachedTypes); ok && cached.content == file.Content {
		return cached.parse()
	}
	cached := &cachedTypes{file.Content, sync.OnceValues(func() (*Scope, error) { return parseTypes(file) })}
	c.files.Store(file.Path, cached)
	return cached.parse()
}

func parseTypes(file *source.File) (*Scope, error) {
	scope := &Scope{Path: file.Path}
	switch filepath.Ext(file.Path) {
	case ".ts", ".mts", ".cts":
		_, err := scope.Parse(file.Text(), js.TS)
		return scope, err
	case ".tsx":
		_, err := scope.Parse(file.Text(), js.TS|js.JSX)
		return scope, err
	case ".vue":
		return scope, scope.parseComponent(file)
	}
	return nil, errors.New("it has no TypeScript declarations")
}

func (t *Scope) parseComponent(file *source.File) error {
	descriptor, err := sfc.Parse(file.Content)
	if err != nil {
		return err
	}
	for _, b := range []*sfc.Block{descriptor.Script, descriptor.ScriptSetup} {
		if b == nil {
			continue
		}
		if src, ok := b.Attr("src"); ok {
			t.stars = append(t.stars, src.Value)
		}
		if dialect := js.DialectOf(b.Lang()); dialect&js.TS != 0 {
			if _, err := t.Parse(file.Slice(b.Start, b.End), dialect); err != nil {
				return err
			}
		}
	}
	return nil
}
