// Package setup compiles the scripts of a Vue 3 component: it finds the kind of each binding for the
// template, and turns <script setup> and its macros into a setup function and options.
// TypeScript and JSX stay in place for later stages.
package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// Input is a component's scripts, and what is needed to compile them.
type Input struct {
	Path         string      // of the component
	Plain, Setup source.Text // either may be empty
	HasSetup     bool
	Dialect      js.Dialect

	Production    bool // leave out the checks on props that Vue makes only in development
	Server        bool
	CustomElement bool         // keep the type of every prop, which converts attributes
	Version       vue3.Version // of the Vue that will run the code; the zero value is the latest
	Types         tstype.Loader
}

// Script is the parsed scripts of a component.
type Script struct {
	// Bindings and PropKeys are the template compiler's options of those names.
	Bindings map[string]vue3.Binding
	PropKeys map[string]string
	// IsPrivate says that no code in the scripts can hold the component.
	IsPrivate bool

	input        Input
	plain, setup block
	types        *tstype.Inferrer
	errors       source.Diagnostics
	helpers      []string // the exports of "vue" that the code uses

	imports   map[string]imported
	variables []variable        // in order of declaration
	places    []place           // of each statement of the setup block
	base      *script.Statement // the default export of the plain script

	called          map[string]bool // the macros that may be called only once
	expanded        []int           // the token of each macro that has been compiled
	typeArguments   []js.Range      // of those macros
	props           props
	emits           emits
	models          []model
	options         js.Range   // the argument of defineOptions
	hasPlainOptions bool       // it is an object whose entries can stand among the other options
	hoisted         []argument // the code that moves out of setup() into the options
	hasAwait        bool
	copiesProps     bool // destructuring takes the values of props once, as before Vue 3.5
	usesEmit        bool
}

// A block is one of the two scripts, with the changes that it needs.
type block struct {
	*tstype.Module
	script.Editor
}

// A place says where a statement of the setup block goes.
type place uint8

const (
	inSetup place = iota
	nowhere
	amongImports
	beforeComponent
	afterComponent // types, which are kept so that esbuild checks their syntax
)

// Parse reads the scripts. Its error is a list of [source.Diagnostics].
func Parse(input Input) (*Script, error) {
	s := &Script{input: input}
	s.parse()
	if len(s.errors) > 0 && s.props.pattern > 0 && s.isOlderThan(5) {
		// What reactive destructuring refuses may be right for the Vue that the project has.
		older := &Script{input: input, copiesProps: true}
		older.parse()
		if len(older.errors) == 0 {
			return older, nil
		}
	}
	if err := s.errors.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Script) isOlderThan(minor int) bool {
	return s.input.Version.Major == 3 && s.input.Version.Minor < minor
}

func (s *Script) parse() {
	scope := &tstype.Scope{Path: s.input.Path}
	s.plain = s.scan(scope, s.input.Plain)
	s.setup = s.scan(scope, s.input.Setup)
	if len(s.errors) > 0 {
		return
	}
	s.Bindings = make(map[string]vue3.Binding, 2*len(s.setup.Body)+8)
	s.readPlainExport()
	if !s.input.HasSetup {
		return
	}
	s.types = tstype.NewInferrer(s.input.Types, scope)
	s.places = make([]place, len(s.setup.Body))
	s.readImports()
	for i := range s.plain.Body {
		s.declare(&s.plain, &s.plain.Body[i], -1)
	}
	for i := range s.setup.Body {
		s.compileStatement(i)
	}
	s.checkTokens()
	s.rewriteDestructuredProps()
	s.checkHoisted()
	if len(s.errors) == 0 {
		s.resolveProps()
		s.resolveEmits()
		s.resolveModels()
	}
}

func (s *Script) scan(scope *tstype.Scope, text source.Text) block {
	code, err := script.Borrow(text, s.input.Dialect)
	if err != nil {
		s.errors.Add(err)
		return block{}
	}
	s.errors.Add(code.CheckEnd())
	return block{scope.Add(code), script.NewEditor(code)}
}

func (s *Script) failf(r js.Range, hint, format string, args ...any) {
	s.errors.Add(s.setup.Errorf(r, format, args...).WithHint(hint))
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
	b := &s.setup
	st := &b.Body[index]
	switch {
	case st.Kind == script.ImportStatement:
	case st.ExportsValue():
		s.failf(script.At(st.Export), "Move the export to a plain <script> beside this block. Use defineExpose() for what a parent may read.",
			"<script setup> cannot export values")
	case st.IsType() || st.Export >= 0:
		s.places[index] = afterComponent
	case b.Type(st.From) == syntax.ReturnToken:
		s.failf(script.At(st.From), "The template sees every top-level name.", "<script setup> cannot return")
	case st.Kind == script.OtherStatement:
		s.expandStatement(index)
	default:
		s.expandDeclarators(index)
		s.declare(b, st, index)
	}
}

// checkTokens looks through the setup block for what needs its names resolved, which few blocks have.
func (s *Script) checkTokens() {
	b := &s.setup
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
