package scriptsetup

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// An Import is where a name of either script comes from.
type Import struct {
	Module, Name string
	IsType       bool
}

// IsConstant reports whether Vue takes the value to be neither a ref nor one that can change.
func (i Import) IsConstant() bool {
	return i.Name == "*" || i.Module == "vue" || i.Name == "default" && strings.HasSuffix(i.Module, ".vue")
}

// ReadImports fills in Imports, and calls bind for each value. The two scripts become one module,
// so it drops what both import. It also drops the macros, which need no import.
func (s *Scripts) ReadImports(bind func(name string, from Import)) {
	s.Imports = map[string]Import{}
	for i := range s.Plain.Body {
		s.readImport(&s.Plain, &s.Plain.Body[i], bind)
	}
	for i := range s.Setup.Body {
		if s.Setup.Body[i].Kind == script.ImportStatement {
			s.Places[i] = AmongImports
			s.readImport(&s.Setup, &s.Setup.Body[i], bind)
		}
	}
}

// ImportsNamespace reports whether either script has an "import * as".
func (s *Scripts) ImportsNamespace() bool {
	for _, from := range s.Imports {
		if from.Name == "*" && !from.IsType {
			return true
		}
	}
	return false
}

func (s *Scripts) readImport(b *Block, st *script.Statement, bind func(string, Import)) {
	if st.Kind != script.ImportStatement {
		return
	}
	dropped := 0
	for _, one := range st.Specifiers {
		from := Import{st.Module, one.Name, st.TypeOnly || one.TypeOnly}
		if !s.isNeeded(b, one, from) {
			b.Drop(one)
			dropped++
			continue
		}
		s.Imports[one.Alias] = from
		if !from.IsType {
			bind(one.Alias, from)
		}
	}
	if dropped > 0 && dropped == len(st.Specifiers) {
		b.Change(st.Range, ";")
	}
}

// isNeeded reports whether an import is neither a macro nor a repeat.
func (s *Scripts) isNeeded(b *Block, one js.Specifier, from Import) bool {
	if script.IsMacro(one.Name) && (from.Module == "vue" || strings.HasPrefix(from.Module, "@vue/")) {
		if one.Alias != one.Name {
			s.Errors.Add(b.Errorf(one.Range, "%s is a macro, and cannot have another name", one.Name).WithHint("It needs no import."))
		}
		return false
	}
	earlier, ok := s.Imports[one.Alias]
	if ok && (earlier.Module != from.Module || earlier.Name != from.Name) {
		s.Errors.Add(b.Errorf(one.Range, "%s is already imported from %q", one.Alias, earlier.Module).
			WithHint(`<script> and <script setup> share their imports. Give one of the two another name with "as".`))
	}
	return !ok || earlier.IsType && !from.IsType // esbuild declares nothing for the import of a type
}
