// Package scriptsetup holds what both Vues do alike with <script setup> and the <script> beside it:
// the imports that they share, the rules of the macros, and moving statements out of setup().
package scriptsetup

import (
	"path"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// Input is a component's scripts, and what either Vue needs to compile them.
type Input struct {
	Path         string      // of the component
	Plain, Setup source.Text // either may be empty
	Dialect      js.Dialect
	Production   bool // leave out the checks on props that Vue makes only in development
	Types        tstype.Loader
}

// Scripts is the two scripts of a component while they are compiled.
type Scripts struct {
	Plain, Setup Block
	Scope        *tstype.Scope // the types of both
	Imports      map[string]Import
	Places       []Place // of each statement of Setup
	Errors       source.Diagnostics

	called map[string]bool // macros
}

// A Block is one of the two scripts, with the changes that it needs.
type Block struct {
	*tstype.Module
	script.Editor
}

// Scan reads the scripts. If that gives Errors, nothing else may be used.
func Scan(input Input) Scripts {
	s := Scripts{Scope: &tstype.Scope{Path: input.Path}}
	s.Plain = s.scan(input.Plain, input.Dialect)
	s.Setup = s.scan(input.Setup, input.Dialect)
	if len(s.Errors) == 0 {
		s.Places = make([]Place, len(s.Setup.Body))
	}
	return s
}

func (s *Scripts) scan(text source.Text, dialect js.Dialect) Block {
	code, err := script.Borrow(text, dialect)
	if err != nil {
		s.Errors.Add(err)
		return Block{}
	}
	s.Errors.Add(code.CheckEnd())
	return Block{s.Scope.Add(code), script.NewEditor(code)}
}

// Release gives back the tokens, once the scripts have been written.
func (s *Scripts) Release() {
	s.Plain.Release()
	s.Setup.Release()
}

// Failf reports an error in the setup block. The hint may be empty.
func (s *Scripts) Failf(r js.Range, hint, format string, args ...any) {
	s.Errors.Add(s.Setup.Errorf(r, format, args...).WithHint(hint))
}

// RefuseExport reports a statement of the setup block that exports a value.
func (s *Scripts) RefuseExport(st *script.Statement) {
	s.Failf(script.At(st.Export), "Move the export to a plain <script> beside this block. Use defineExpose() for what a parent may read.",
		"<script setup> cannot export values")
}

// WriteName writes the option that names the component after its file.
func (s *Scripts) WriteName(out *source.Buffer) {
	if file := s.Scope.Path[strings.LastIndexAny(s.Scope.Path, `/\`)+1:]; file != "" {
		out.Write("\n  __name: ", source.Quote(strings.TrimSuffix(file, path.Ext(file))), ",")
	}
}
