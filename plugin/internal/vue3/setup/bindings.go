package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// A variable is a value at the top level of either script.
type variable struct {
	name      string
	statement int // its index in the setup block, or -1 if it is imported or in the plain script
	isImport  bool
}

func (s *Script) bindImport(name string, from scriptsetup.Import) {
	s.Bindings[name] = vue3.BindingMaybeRef
	if from.IsConstant() {
		s.Bindings[name] = vue3.BindingConst
	}
	s.variables = append(s.variables, variable{name: name, statement: -1, isImport: true})
}

// fromVue returns the export of "vue" that a name stands for, or "".
func (s *Script) fromVue(name string) string {
	if from := s.Imports[name]; from.Module == "vue" {
		return from.Name
	}
	return ""
}

// declare binds the names of a statement. index is its place in the setup block, or -1.
func (s *Script) declare(b *scriptsetup.Block, st *script.Statement, index int) {
	if st.IsType() {
		return
	}
	bind := func(name int, kind vue3.Binding) {
		s.Bindings[b.Text(name)] = kind
		s.variables = append(s.variables, variable{name: b.Text(name), statement: index})
	}
	// Beside a plain script, a constant of the setup block could clash with a name there, so it stays in setup().
	isOutside := index < 0 || len(s.Plain.List) == 0
	allLiteral := isLiteral(b, st)
	if index >= 0 && (allLiteral && isOutside || st.Kind == script.NamespaceDeclaration) {
		s.Places[index] = scriptsetup.BeforeComponent
	}
	if st.Kind != script.Variables {
		kind := vue3.BindingConst
		if allLiteral {
			kind = vue3.BindingLiteral
		}
		b.DeclaredNames(st, func(name int) { bind(name, kind) })
		return
	}
	for _, d := range st.Declarators {
		switch {
		case index >= 0 && d.Target == s.props.pattern:
			if s.props.rest > 0 {
				bind(s.props.rest, vue3.BindingReactive)
			}
		case b.Type(st.Keyword) != syntax.ConstToken:
			b.BoundNames(d.Target, func(name int) { bind(name, vue3.BindingLet) })
		case !b.IsName(d.Target):
			bindPattern(b, d, bind)
		case isOutside && b.IsStatic(d.Value):
			bind(d.Target, vue3.BindingLiteral)
		default:
			bind(d.Target, s.kindOfConstant(b, d.Value))
		}
	}
}

// isLiteral reports whether a statement declares only constants, or an enum, whose values are literals.
func isLiteral(b *scriptsetup.Block, st *script.Statement) bool {
	if st.Kind == script.EnumDeclaration {
		for item := range b.Items(st.Body) {
			if item.Len() > 1 && !b.IsStatic(js.Range{From: item.From + 2, To: item.To}) {
				return false
			}
		}
		return true
	}
	return st.Kind == script.Variables && b.Type(st.Keyword) == syntax.ConstToken &&
		!slices.ContainsFunc(st.Declarators, func(d script.Declarator) bool { return !b.IsName(d.Target) || !b.IsStatic(d.Value) })
}

func (s *Script) kindOfConstant(b *scriptsetup.Block, value js.Range) vue3.Binding {
	value = b.Unwrap(value)
	callee := b.Callee(value)
	switch callee {
	case "":
		if s.isNeverRef(b, value) {
			return vue3.BindingConst
		}
		return vue3.BindingMaybeRef
	case "defineProps":
		return vue3.BindingReactive
	case "withDefaults", "defineEmits", "defineSlots":
		return vue3.BindingConst
	case "defineModel":
		return vue3.BindingRef
	}
	switch s.fromVue(callee) {
	case "reactive":
		return vue3.BindingReactive
	case "ref", "computed", "shallowRef", "customRef", "toRef", "useTemplateRef":
		return vue3.BindingRef
	}
	return vue3.BindingMaybeRef
}

func (s *Script) isNeverRef(b *scriptsetup.Block, value js.Range) bool {
	switch b.ShapeOf(value) {
	case script.NameShape:
		return false
	case script.OtherShape:
		return s.fromVue(b.Callee(value)) == "reactive"
	case script.SequenceShape:
		for comma := b.Find(value, syntax.CommaToken); comma < value.To; comma = b.Find(value, syntax.CommaToken) {
			value.From = comma + 1
		}
		return s.isNeverRef(b, b.Unwrap(value))
	}
	return true
}

// bindPattern binds the constants of a destructuring pattern.
func bindPattern(b *scriptsetup.Block, d script.Declarator, bind func(name int, kind vue3.Binding)) {
	callee := b.Callee(b.Unwrap(d.Value))
	isMacro := callee == "defineProps" || callee == "withDefaults" || callee == "defineEmits" || callee == "defineSlots"
	nested := d.Target + 1 // it moves along the pattern's own tokens, and jumps over the patterns in it
	b.BoundNames(d.Target, func(name int) {
		for b.Next(nested) <= name {
			nested = b.Next(nested)
		}
		if b.Type(name-1) == syntax.EllipsisToken || isMacro && nested == name {
			bind(name, vue3.BindingConst)
		} else {
			bind(name, vue3.BindingMaybeRef)
		}
	})
}

// bindProp gives a name a kind of prop, unless the scripts declare it.
func (s *Script) bindProp(name string, kind vue3.Binding) {
	if existing := s.Bindings[name]; existing == vue3.BindingNone || existing == vue3.BindingProp {
		s.Bindings[name] = kind
	}
}

// MarkModels takes the names that v-model assigns to. A reactive constant among them becomes a variable.
func (s *Script) MarkModels(names []string) {
	b := &s.Setup
	models := map[string]bool{}
	for _, name := range names {
		if s.Bindings[name] == vue3.BindingReactive {
			models[name] = true
		}
	}
	for _, v := range s.variables {
		if models[v.name] && v.statement >= 0 {
			b.Change(script.At(b.Body[v.statement].Keyword), "let")
			s.Bindings[v.name] = vue3.BindingLet
		}
	}
}
