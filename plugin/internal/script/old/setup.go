package old

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// SetupInput is a component's <script setup> block, and what is needed to compile it.
type SetupInput struct {
	Path         string      // of the component
	Plain, Setup source.Text // Plain is the <script> beside it, and may be empty
	Dialect      js.Dialect
	Production   bool // leave out the checks on props that Vue makes only in development

	// Import returns the file that TypeScript would read for an import of types. It may be nil.
	Import func(specifier, importer string) (*source.File, error)
	// Types keeps those files scanned between components. It may be nil.
	Types *TypeCache
}

// Setup is a parsed <script setup> block.
type Setup struct {
	Warnings source.Diagnostics

	input        SetupInput
	plain, setup *block
	bindings     []binding // in order of declaration
	byName       map[string]int
	errors       source.Diagnostics
	scopeTree    *scopes // of the setup block; built only if a check needs it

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
	*module
	edits []source.Edit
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

// ParseSetup reads a <script setup> block. Its error is a list of [source.Diagnostics].
func ParseSetup(input SetupInput) (*Setup, error) {
	s := &Setup{input: input, called: map[string]bool{}}
	file := &typeScope{path: input.Path}
	plain, err := file.parse(input.Plain, input.Dialect)
	s.errors.Add(err)
	setup, err := file.parse(input.Setup, input.Dialect)
	if s.errors.Add(err); len(s.errors) > 0 {
		return nil, s.errors.Err()
	}
	s.plain, s.setup = &block{module: plain}, &block{module: setup}
	estimate := 3 * (len(plain.statements) + len(setup.statements)) / 2
	s.bindings, s.byName = make([]binding, 0, estimate), make(map[string]int, estimate)
	for _, b := range []*block{s.plain, s.setup} {
		for i := range b.statements {
			s.bind(b, &b.statements[i])
		}
	}
	for i := range s.plain.statements {
		s.captureDefaultExport(&s.plain.statements[i])
	}
	for i := range s.setup.statements {
		s.compileStatement(&s.setup.statements[i])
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

func (s *Setup) bind(b *block, st *statement) {
	if st.kind != importStatement {
		b.declaredNames(st, func(name int) {
			s.add(binding{
				name:    b.Text(name),
				mutable: st.kind == variables && b.Type(st.keyword) != syntax.ConstToken,
				local:   b == s.setup && !st.staysInModule(),
				// One that holds only types has no value, and esbuild drops it.
				typeOnly: st.kind == namespaceDeclaration && !b.holdsValues(st),
			})
		})
		return
	}
	for _, one := range st.specifiers {
		if one.alias != "" {
			s.bindImport(b, st, one)
		}
	}
}

func (c *code) holdsValues(namespace *statement) bool {
	for _, st := range c.statements(c.Inside(namespace.body)) {
		if !st.isType() && (st.kind != namespaceDeclaration || c.holdsValues(&st)) {
			return true
		}
	}
	return false
}

func (s *Setup) bindImport(b *block, st *statement, one specifier) {
	next := binding{
		name: one.alias, from: st.from, imported: one.name, typeOnly: st.typeOnly || one.typeOnly,
		mutable: one.name != "*" && st.from != "vue" && (one.name != "default" || !strings.HasSuffix(st.from, ".vue")),
	}
	switch earlier := s.binding(one.alias); {
	case one.inBraces && one.name == one.alias && isMacro(one.name) && (st.from == "vue" || strings.HasPrefix(st.from, "@vue/")):
		b.drop(one) // Vue exports only their types
	case earlier == nil || earlier.imported == "":
		if earlier == nil || !earlier.local {
			s.add(next)
		}
	case earlier.from != next.from || earlier.imported != next.imported:
		s.errors.Add(b.errorf(one.Range, "%s is already imported from %q", one.alias, earlier.from).
			WithHint("<script> and <script setup> share their imports. Give one of the two another name with \"as\"."))
	case earlier.typeOnly && !next.typeOnly:
		s.add(next) // esbuild declares nothing for the import of a type
	default:
		b.drop(one)
	}
}

// drop takes a name out of an import or export.
func (b *block) drop(one specifier) {
	if one.inBraces {
		one.To = b.skip(one.To, syntax.CommaToken)
		b.edit(one.Range, "")
	} else {
		b.edit(one.Range, "__again_"+one.alias)
	}
}

func (b *block) edit(r js.Range, text string) { b.edits = append(b.edits, b.replace(r, text)) }

// staysInModule reports whether a statement of the setup block belongs outside setup().
func (s *statement) staysInModule() bool {
	return s.kind == importStatement || s.kind == enumDeclaration || s.kind == namespaceDeclaration || s.isType() || s.export >= 0
}

// captureDefaultExport turns the plain script's default export into a declaration of baseName.
func (s *Setup) captureDefaultExport(st *statement) {
	if !st.exportsDefault() {
		return
	}
	b, after := s.plain, ""
	keywords := js.Range{From: st.export, To: st.export + 2}
	switch one := st.defaultSpecifier(); {
	case one != nil && one.name == "*":
		s.errors.Add(b.errorf(st.Range, "a whole module cannot be the options of a component"))
	case one != nil && st.from != "":
		b.drop(*one)
		after = "import { " + source.Quote(one.name) + " as " + baseName + " } from " + source.Quote(st.from) + ";"
	case one != nil:
		b.drop(*one)
		after = "const " + baseName + " = " + one.name + ";"
	case st.name >= 0:
		b.edit(keywords, "")
		after = "const " + baseName + " = " + b.Text(st.name) + ";"
	case st.kind == classDeclaration: // TypeScript's decorators need a declaration
		b.edit(keywords, "")
		b.edit(token(st.keyword), "class "+baseName)
	default:
		b.edit(keywords, "const "+baseName+" =")
	}
	s.base = &after
}

// compileStatement checks a statement of the setup block and expands the macros in it.
func (s *Setup) compileStatement(st *statement) {
	b := s.setup
	if st.export >= 0 && !st.isType() && !st.exportsOnlyTypes() {
		s.errors.Add(b.errorf(token(st.export), "<script setup> cannot export values").
			WithHint("Move the export to a plain <script> beside this block. Use defineExpose() for what a parent may read."))
		return
	}
	if st.staysInModule() {
		return
	}
	async := false // after that word, an await is esbuild's to judge
	for i := st.From; i < st.To; i++ {
		switch b.List[i].Type {
		case syntax.AsyncToken:
			async = true
		case syntax.AwaitToken:
			if !async && !b.IsMember(i) && b.Type(i+1) != syntax.ColonToken && s.runsInSetup(i) {
				s.errors.Add(b.errorf(token(i), "Vue 2 does not support await at the top level of <script setup>").
					WithHint("Move it into an async function, such as the callback of onMounted()."))
			}
		case syntax.IdentifierToken:
			if call, ok := s.macroAt(i); ok {
				i = s.expand(call, st) - 1
			}
		}
	}
}

func (s *statement) exportsOnlyTypes() bool {
	for _, one := range s.specifiers {
		if !one.typeOnly {
			return false
		}
	}
	return s.kind == exportList
}

func (s *Setup) scopes() *scopes {
	if s.scopeTree == nil {
		s.scopeTree = s.setup.scopes(s.setup.statements)
	}
	return s.scopeTree
}

// runsInSetup reports whether token i of the setup block lies outside any function.
func (s *Setup) runsInSetup(i int) bool {
	for inner := s.scopes().at[i]; inner != nil; inner = inner.parent {
		if inner.kind != blockScope {
			return false
		}
	}
	return true
}
