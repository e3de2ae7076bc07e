package setup

import (
	"strings"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// An imported is where a name of either script comes from.
type imported struct {
	module, name string
	isType       bool
}

// readImports binds the imports of both scripts, which share them.
func (s *Script) readImports() {
	s.imports = map[string]imported{}
	for i := range s.plain.Body {
		if st := &s.plain.Body[i]; st.Kind == script.ImportStatement {
			for _, one := range st.Specifiers {
				s.bindImport(st, one)
			}
		}
	}
	for i := range s.setup.Body {
		st := &s.setup.Body[i]
		if st.Kind != script.ImportStatement {
			continue
		}
		kept := 0
		for _, one := range st.Specifiers {
			if s.isNeeded(st, one) {
				s.bindImport(st, one)
				kept++
			} else {
				s.setup.Drop(one)
			}
		}
		s.places[i] = amongImports
		if kept == 0 && len(st.Specifiers) > 0 {
			s.places[i] = nowhere
		}
	}
}

// isNeeded reports whether an import of the setup block is neither a macro nor a repeat.
func (s *Script) isNeeded(st *script.Statement, one js.Specifier) bool {
	if st.Module == "vue" && script.IsMacro(one.Name) {
		if one.Alias != one.Name {
			s.failf(one.Range, "It needs no import.", "%s is a macro, and cannot have another name", one.Name)
		}
		return false
	}
	earlier, ok := s.imports[one.Alias]
	if ok && (earlier.module != st.Module || earlier.name != one.Name) {
		s.failf(one.Range, `<script> and <script setup> share their imports. Give one of the two another name with "as".`,
			"%s is already imported from %q", one.Alias, earlier.module)
	}
	return !ok || earlier.isType && !st.TypeOnly && !one.TypeOnly // esbuild declares nothing for the import of a type
}

func (s *Script) bindImport(st *script.Statement, one js.Specifier) {
	from := imported{st.Module, one.Name, st.TypeOnly || one.TypeOnly}
	s.imports[one.Alias] = from
	if from.isType {
		return
	}
	kind := vue3.BindingMaybeRef
	if from.name == "*" || from.module == "vue" || from.name == "default" && strings.HasSuffix(from.module, ".vue") {
		kind = vue3.BindingConst
	}
	s.Bindings[one.Alias] = kind
	s.variables = append(s.variables, variable{name: one.Alias, statement: -1, isImport: true})
}

// fromVue returns the export of "vue" that a name stands for, or "".
func (s *Script) fromVue(name string) string {
	if from := s.imports[name]; from.module == "vue" {
		return from.name
	}
	return ""
}
