// Package setup compiles <script setup> for Vue 2.7.
package setup

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// Setup is a parsed <script setup> block.
type Setup struct {
	scriptsetup.Scripts
	Warnings source.Diagnostics

	input    scriptsetup.Input
	bindings []binding // in order of declaration
	byName   map[string]int

	prologue string // declarations that macros move to the top of setup()
	props    propsDeclaration
	emits    emitsDeclaration
	options  js.Range // the argument of defineOptions
	// base is set if the plain script has a default export. It holds any code that has to
	// follow that script to give the export the name baseName.
	base *string
}

// A binding is a value at the top level of either script.
type binding struct {
	name     string
	isImport bool
	mutable  bool
	local    bool // it exists only inside setup()
	hidden   bool // the template reads the prop of this name instead
}

// Parse reads a <script setup> block. Its error is a list of [source.Diagnostics].
func Parse(input scriptsetup.Input) (*Setup, error) {
	s := &Setup{Scripts: scriptsetup.Scan(input), input: input}
	if len(s.Errors) > 0 {
		return nil, s.Errors.Err()
	}
	estimate := 3 * (len(s.Plain.Body) + len(s.Setup.Body)) / 2
	s.bindings = make([]binding, 0, estimate)
	s.byName = make(map[string]int, estimate)
	s.ReadImports(func(name string, from scriptsetup.Import) {
		s.add(binding{name: name, isImport: true, mutable: !from.IsConstant()})
	})
	for i := range s.Plain.Body {
		st := &s.Plain.Body[i]
		s.bind(&s.Plain, st, false)
		if st.ExportsDefault() {
			after, err := s.Plain.CaptureDefault(st, baseName)
			s.Errors.Add(err)
			s.base = &after
		}
	}
	for i := range s.Setup.Body {
		s.Places[i] = placeOf(&s.Setup.Body[i])
		s.bind(&s.Setup, &s.Setup.Body[i], s.Places[i] == scriptsetup.InSetup)
	}
	for i := range s.Setup.Body {
		s.compileStatement(i)
	}
	if len(s.Errors) == 0 {
		s.resolveTypes()
	}
	if err := s.Errors.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// Has reports whether a template finds name among what setup() returns. Props and types are not there.
func (s *Setup) Has(name string) bool {
	b := s.binding(name)
	return b != nil && !b.hidden
}

// IsImport reports whether name is an imported value.
func (s *Setup) IsImport(name string) bool { return s.Has(name) && s.binding(name).isImport }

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

func (s *Setup) bind(b *scriptsetup.Block, st *script.Statement, local bool) {
	b.DeclaredNames(st, func(name int) {
		s.add(binding{name: b.Text(name), mutable: st.Kind == script.Variables && b.Type(st.Keyword) != syntax.ConstToken, local: local})
	})
}

// placeOf says where a statement of the setup block belongs. An import or a type works wherever it stands.
func placeOf(st *script.Statement) scriptsetup.Place {
	switch {
	case st.IsType() || st.Module != "":
		return scriptsetup.AfterComponent
	case st.Kind == script.ImportStatement || st.Kind == script.EnumDeclaration || st.Kind == script.NamespaceDeclaration || st.Export >= 0:
		return scriptsetup.BeforeComponent
	}
	return scriptsetup.InSetup
}

// compileStatement checks a statement of the setup block and expands the macros in it.
func (s *Setup) compileStatement(index int) {
	b := &s.Setup
	st := &b.Body[index]
	if st.ExportsValue() {
		s.RefuseExport(st)
	}
	if s.Places[index] != scriptsetup.InSetup {
		return
	}
	async := false // after that word, an await is esbuild's to judge
	for i := st.From; i < st.To; i++ {
		switch b.List[i].Type {
		case syntax.AsyncToken:
			async = true
		case syntax.AwaitToken:
			if !async && !b.IsMember(i) && b.Type(i+1) != syntax.ColonToken && !b.Scopes().InFunction(i) {
				s.Failf(script.At(i), "Move it into an async function, such as the callback of onMounted().",
					"Vue 2 does not support await at the top level of <script setup>")
			}
		case syntax.IdentifierToken:
			if call, ok := s.macroAt(i); ok {
				i = s.expand(call, st) - 1
			}
		}
	}
}
