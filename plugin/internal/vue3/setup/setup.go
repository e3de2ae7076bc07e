// Package setup compiles the scripts of a Vue 3 component: it finds the kind of each binding for the
// template, and turns <script setup> and its macros into a setup function and options.
// TypeScript and JSX stay in place for later stages.
package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// Input is a component's scripts, and what is needed to compile them.
type Input struct {
	scriptsetup.Input
	HasSetup      bool
	Server        bool
	CustomElement bool         // keep the type of every prop, which converts attributes
	Version       vue3.Version // of the Vue that will run the code; the zero value is the latest
}

// Script is the parsed scripts of a component.
type Script struct {
	scriptsetup.Scripts

	// Bindings and PropKeys are the template compiler's options of those names.
	Bindings map[string]vue3.Binding
	PropKeys map[string]string
	// IsPrivate says that no code in the scripts can hold the component.
	IsPrivate bool

	input   Input
	types   *tstype.Inferrer
	helpers []string // the exports of "vue" that the code uses

	variables []variable        // in order of declaration
	base      *script.Statement // the default export of the plain script

	expanded        []int      // the token of each macro that has been compiled
	typeArguments   []js.Range // of those macros
	props           props
	emits           emits
	models          []model
	modelNames      map[string]bool
	options         js.Range   // the argument of defineOptions
	hasPlainOptions bool       // it is an object whose entries can stand among the other options
	hoisted         []argument // the code that moves out of setup() into the options
	hasAwait        bool
	copiesProps     bool // destructuring takes the values of props once, as before Vue 3.5
	usesEmit        bool
}

// Parse reads the scripts. Its error is a list of [source.Diagnostics].
func Parse(input Input) (*Script, error) {
	s := &Script{input: input}
	s.parse()
	if len(s.Errors) > 0 && s.props.pattern > 0 && s.isOlderThan(5) {
		// What reactive destructuring refuses may be right for the Vue that the project has.
		older := &Script{input: input, copiesProps: true}
		older.parse()
		if len(older.Errors) == 0 {
			return older, nil
		}
	}
	if err := s.Errors.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Script) isOlderThan(minor int) bool {
	return s.input.Version.Major == 3 && s.input.Version.Minor < minor
}

func (s *Script) parse() {
	s.Scripts = scriptsetup.Scan(s.input.Input)
	if len(s.Errors) > 0 {
		return
	}
	s.Bindings = make(map[string]vue3.Binding, 2*len(s.Setup.Body)+8)
	s.readPlainExport()
	if !s.input.HasSetup {
		return
	}
	s.types = tstype.NewInferrer(s.input.Types, s.Scope)
	s.ReadImports(s.bindImport)
	for i := range s.Plain.Body {
		s.declare(&s.Plain, &s.Plain.Body[i], -1)
	}
	for i := range s.Setup.Body {
		s.compileStatement(i)
	}
	s.checkTokens()
	s.rewriteDestructuredProps()
	s.checkHoisted()
	if len(s.Errors) == 0 {
		s.resolveProps()
		s.resolveEmits()
		s.resolveModels()
	}
}

// helper returns the local name of an export of "vue".
func (s *Script) helper(name string) string {
	if !slices.Contains(s.helpers, name) {
		s.helpers = append(s.helpers, name)
	}
	return "_" + name
}

// compileStatement expands the macros of a statement of the setup block, and finds its place.
func (s *Script) compileStatement(index int) {
	b := &s.Setup
	st := &b.Body[index]
	switch {
	case st.Kind == script.ImportStatement:
	case st.ExportsValue():
		s.RefuseExport(st)
	case st.IsType() || st.Export >= 0:
		s.Places[index] = scriptsetup.AfterComponent
	case b.Type(st.From) == syntax.ReturnToken:
		s.Failf(script.At(st.From), "The template sees every top-level name.", "<script setup> cannot return")
	case st.Kind == script.OtherStatement:
		s.expandStatement(index)
	default:
		s.expandDeclarators(index)
		s.declare(b, st, index)
	}
}

// checkTokens looks through the setup block for what needs its names resolved, which few blocks have.
func (s *Script) checkTokens() {
	b := &s.Setup
	mayAwait := false
	for i := range b.List {
		switch t := &b.List[i]; {
		case t.Type == syntax.AwaitToken:
			mayAwait = true
		case t.Type == syntax.IdentifierToken && t.End-t.Start >= len("defineProps") && script.IsMacro(b.Text(i)):
			s.checkStrayMacro(i)
		}
	}
	if mayAwait {
		s.rewriteAwaits()
	}
}
