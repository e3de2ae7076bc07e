// Package setup compiles <script setup> for Vue 2.7.
package setup

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// Input is a component's <script setup> block, and what is needed to compile it.
type Input struct {
	Path         string      // of the component
	Plain, Setup source.Text // Plain is the <script> beside it, and may be empty
	Dialect      js.Dialect
	Production   bool // leave out the checks on props that Vue makes only in development

	// Import returns the file that TypeScript would read for an import of types. It may be nil.
	Import func(specifier, importer string) (*source.File, error)
	// Types keeps those files scanned between components. It may be nil.
	Types *tstype.Cache
}

// Setup is a parsed <script setup> block.
type Setup struct {
	Warnings source.Diagnostics

	input        Input
	plain, setup *block
	scope        *tstype.Scope
	bindings     []binding // in order of declaration
	byName       map[string]int
	errors       source.Diagnostics

	called   map[string]bool // macros
	prologue string          // declarations that macros move to the top of setup()
	props    propsDeclaration
	emits    emitsDeclaration
	options  js.Range // the argument of defineOptions
	// base is set if the plain script has a default export. It holds any code that has to
	// follow that script to give the export the name baseName.
	base *string
}

// A block is one of the two scripts, with the edits that it needs.
type block struct {
	*tstype.Module
	script.Editor
}

// A binding is a name at the top level of either script.
type binding struct {
	name     string
	from     string // the module of an import
	imported string // its name there; empty for a declaration
	mutable  bool
	local    bool // it exists only inside setup()
	typeOnly bool
	hidden   bool // the template reads the prop of this name instead
}

// Parse reads a <script setup> block. Its error is a list of [source.Diagnostics].
func Parse(input Input) (*Setup, error) {
	s := &Setup{input: input, called: map[string]bool{}}
	s.scope = &tstype.Scope{Path: input.Path}
	plain, err := s.scope.Parse(input.Plain, input.Dialect)
	s.errors.Add(err)
	setup, err := s.scope.Parse(input.Setup, input.Dialect)
	s.errors.Add(err)
	if len(s.errors) > 0 {
		return nil, s.errors.Err()
	}
	s.errors.Add(plain.CheckEnd())
	s.errors.Add(setup.CheckEnd())
	s.plain = &block{plain, script.NewEditor(plain.Code)}
	s.setup = &block{setup, script.NewEditor(setup.Code)}
	estimate := 3 * (len(plain.Body) + len(setup.Body)) / 2
	s.bindings = make([]binding, 0, estimate)
	s.byName = make(map[string]int, estimate)
	for _, b := range []*block{s.plain, s.setup} {
		for i := range b.Body {
			s.bind(b, &b.Body[i])
		}
	}
	for i := range s.plain.Body {
		if st := &s.plain.Body[i]; st.ExportsDefault() {
			after, err := s.plain.CaptureDefault(st, baseName)
			s.errors.Add(err)
			s.base = &after
		}
	}
	for i := range s.setup.Body {
		s.compileStatement(&s.setup.Body[i])
	}
	if len(s.errors) == 0 {
		s.resolveTypes()
	}
	if err := s.errors.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// Has reports whether a template finds name among what setup() returns. Props and types are not there.
func (s *Setup) Has(name string) bool {
	b := s.binding(name)
	return b != nil && !b.typeOnly && !b.hidden
}

// IsImport reports whether name is an imported value.
func (s *Setup) IsImport(name string) bool { return s.Has(name) && s.binding(name).imported != "" }

func (s *Setup) binding(name string) *binding {
	if i, ok := s.byName[name]; ok {
		return &s.bindings[i]
	}
	return nil
}

func (s *Setup) add(next binding) {
	if shadowed := s.binding(next.name); shadowed != nil {
		*shadowed = next
		return
	}
	s.byName[next.name] = len(s.bindings)
	s.bindings = append(s.bindings, next)
}

func (s *Setup) bind(b *block, st *script.Statement) {
	if st.Kind != script.ImportStatement {
		b.DeclaredNames(st, func(name int) {
			s.add(binding{
				name:    b.Text(name),
				mutable: st.Kind == script.Variables && b.Type(st.Keyword) != syntax.ConstToken,
				local:   b == s.setup && !staysInModule(st),
			})
		})
		return
	}
	for _, one := range st.Specifiers {
		if one.Alias != "" {
			s.bindImport(b, st, one)
		}
	}
}

func (s *Setup) bindImport(b *block, st *script.Statement, one js.Specifier) {
	next := binding{
		name: one.Alias, from: st.Module, imported: one.Name, typeOnly: st.TypeOnly || one.TypeOnly,
		mutable: one.Name != "*" && st.Module != "vue" && (one.Name != "default" || !strings.HasSuffix(st.Module, ".vue")),
	}
	switch earlier := s.binding(one.Alias); {
	case one.InBraces && one.Name == one.Alias && script.IsMacro(one.Name) && (st.Module == "vue" || strings.HasPrefix(st.Module, "@vue/")):
		b.Drop(one) // Vue exports only their types
	case earlier == nil || earlier.imported == "":
		if earlier == nil || !earlier.local {
			s.add(next)
		}
	case earlier.from != next.from || earlier.imported != next.imported:
		s.errors.Add(b.Errorf(one.Range, "%s is already imported from %q", one.Alias, earlier.from).
			WithHint("<script> and <script setup> share their imports. Give one of the two another name with \"as\"."))
	case earlier.typeOnly && !next.typeOnly:
		s.add(next) // esbuild declares nothing for the import of a type
	default:
		b.Drop(one)
	}
}

// staysInModule reports whether a statement of the setup block belongs outside setup().
func staysInModule(s *script.Statement) bool {
	return s.Kind == script.ImportStatement || s.Kind == script.EnumDeclaration || s.Kind == script.NamespaceDeclaration || s.IsType() || s.Export >= 0
}

// compileStatement checks a statement of the setup block and expands the macros in it.
func (s *Setup) compileStatement(st *script.Statement) {
	b := s.setup
	if st.ExportsValue() {
		s.errors.Add(b.Errorf(script.At(st.Export), "<script setup> cannot export values").
			WithHint("Move the export to a plain <script> beside this block. Use defineExpose() for what a parent may read."))
		return
	}
	if staysInModule(st) {
		return
	}
	async := false // after that word, an await is esbuild's to judge
	for i := st.From; i < st.To; i++ {
		switch b.List[i].Type {
		case syntax.AsyncToken:
			async = true
		case syntax.AwaitToken:
			if !async && !b.IsMember(i) && b.Type(i+1) != syntax.ColonToken && !b.Scopes().InFunction(i) {
				s.errors.Add(b.Errorf(script.At(i), "Vue 2 does not support await at the top level of <script setup>").
					WithHint("Move it into an async function, such as the callback of onMounted()."))
			}
		case syntax.IdentifierToken:
			if call, ok := s.macroAt(i); ok {
				i = s.expand(call, st) - 1
			}
		}
	}
}
