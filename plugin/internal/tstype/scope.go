package tstype

import (
	"errors"
	"path/filepath"
	"sync"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/sfc"
)

// A Scope indexes the types of a file or a namespace. It does not change once it is built.
type Scope struct {
	Path     string
	outer    *Scope // around a namespace
	declared map[string][]declaration
	imports  map[string]link
	exports  map[string]link // those under another name, or from another module
	stars    []string        // the modules of export *
	tokens   int
}

// A Module is a script, or the body of a namespace, with its statements. The two scripts of a
// component share one scope.
type Module struct {
	*script.Code
	Body  []script.Statement
	scope *Scope
}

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
	return t.add(c, js.Range{To: len(c.List)}), nil
}

func (t *Scope) add(c *script.Code, r js.Range) *Module {
	m := &Module{Code: c, Body: c.Statements(r), scope: t}
	if !c.IsTS {
		return m
	}
	if t.declared == nil {
		t.declared, t.imports, t.exports = map[string][]declaration{}, map[string]link{}, map[string]link{}
	}
	t.tokens += r.Len()
	for i := range m.Body {
		st := &m.Body[i]
		name := c.Text(st.Name)
		if name != "" && st.Kind != script.FunctionDeclaration {
			t.declared[name] = append(t.declared[name], declaration{m, st})
		}
		if st.IsDefault {
			if name == "" {
				name = c.Text(st.Keyword)
			}
			t.exports["default"] = link{name: name}
		}
		for _, one := range st.Specifiers {
			switch {
			case st.Kind == script.ImportStatement:
				t.imports[one.Alias] = link{st.Module, one.Name}
			case one.Alias == "":
				t.stars = append(t.stars, st.Module)
			default:
				t.exports[one.Alias] = link{st.Module, one.Name}
			}
		}
	}
	return m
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
	if entry, ok := c.files.Load(file.Path); ok {
		if cached, ok := entry.(*cachedTypes); ok && cached.content == file.Content {
			return cached.parse()
		}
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
