package old

import (
	"errors"
	"path/filepath"
	"sync"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// A typeScope indexes the types of a file or a namespace. It does not change once it is built.
type typeScope struct {
	path     string
	outer    *typeScope // around a namespace
	declared map[string][]declaration
	imports  map[string]link
	exports  map[string]link // those under another name, or from another module
	stars    []string        // the modules of export *
	tokens   int
}

// A module is a script, or the body of a namespace, with its statements. The two scripts of a
// component share one scope.
type module struct {
	*code
	statements []statement
	scope      *typeScope
}

type declaration struct {
	*module
	*statement
}

// A link is a name in another module, or in the same one if from is empty.
type link struct{ from, name string }

// parse scans a script and adds its types to the scope.
func (t *typeScope) parse(text source.Text, dialect js.Dialect) (*module, error) {
	c, err := scan(text, dialect)
	if err != nil {
		return nil, err
	}
	return t.add(c, js.Range{To: len(c.List)}), nil
}

func (t *typeScope) add(c *code, r js.Range) *module {
	m := &module{code: c, statements: c.statements(r), scope: t}
	if !c.isTS {
		return m
	}
	if t.declared == nil {
		t.declared, t.imports, t.exports = map[string][]declaration{}, map[string]link{}, map[string]link{}
	}
	t.tokens += r.Len()
	for i := range m.statements {
		st := &m.statements[i]
		name := c.Text(st.name)
		if name != "" && st.kind != functionDeclaration {
			t.declared[name] = append(t.declared[name], declaration{m, st})
		}
		if st.isDefault {
			if name == "" {
				name = c.Text(st.keyword)
			}
			t.exports["default"] = link{name: name}
		}
		for _, one := range st.specifiers {
			switch {
			case st.kind == importStatement:
				t.imports[one.alias] = link{st.from, one.name}
			case one.alias == "":
				t.stars = append(t.stars, st.from)
			default:
				t.exports[one.alias] = link{st.from, one.name}
			}
		}
	}
	return m
}

// A TypeCache keeps the files that components import types from, each for as long as its content
// stays the same. The zero value is ready to use, by any number of builds at once.
type TypeCache struct {
	files sync.Map // path → *cachedTypes
}

type cachedTypes struct {
	content string
	parse   func() (*typeScope, error)
}

func (c *TypeCache) scope(file *source.File) (*typeScope, error) {
	if c == nil {
		return parseTypes(file)
	}
	if entry, ok := c.files.Load(file.Path); ok {
		if cached, ok := entry.(*cachedTypes); ok && cached.content == file.Content {
			return cached.parse()
		}
	}
	cached := &cachedTypes{file.Content, sync.OnceValues(func() (*typeScope, error) { return parseTypes(file) })}
	c.files.Store(file.Path, cached)
	return cached.parse()
}

func parseTypes(file *source.File) (*typeScope, error) {
	scope := &typeScope{path: file.Path}
	switch filepath.Ext(file.Path) {
	case ".ts", ".mts", ".cts":
		_, err := scope.parse(file.Text(), js.TS)
		return scope, err
	case ".tsx":
		_, err := scope.parse(file.Text(), js.TS|js.JSX)
		return scope, err
	case ".vue":
		return scope, scope.parseComponent(file)
	}
	return nil, errors.New("it has no TypeScript declarations")
}

func (t *typeScope) parseComponent(file *source.File) error {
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
			if _, err := t.parse(file.Slice(b.Start, b.End), dialect); err != nil {
				return err
			}
		}
	}
	return nil
}
