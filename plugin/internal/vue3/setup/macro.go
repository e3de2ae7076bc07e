package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// macroIn returns the call of a macro that an expression is, apart from parentheses and casts.
func (s *Script) macroIn(r js.Range) (script.Call, bool) {
	b := &s.Setup
	first := r.From
	for b.Type(first) == syntax.OpenParenToken {
		first++
	}
	if !script.IsMacro(b.Text(b.Skip(first, syntax.LtToken))) {
		return script.Call{}, false
	}
	r = b.Unwrap(r)
	call, ok := b.CallAt(r.From)
	if !ok || call.Range != r || !script.IsMacro(call.Name) {
		return call, false
	}
	s.expanded = append(s.expanded, call.From)
	if call.TypeArgument.Len() > 1 {
		s.typeArguments = append(s.typeArguments, call.TypeArgument)
	}
	s.NoteCall(call)
	return call, true
}

// expandStatement compiles a statement that is nothing but the call of a macro.
func (s *Script) expandStatement(index int) {
	r := s.Setup.Body[index].Range
	if s.Setup.Type(r.To-1) == syntax.SemicolonToken {
		r.To--
	}
	call, ok := s.macroIn(r)
	if !ok {
		return
	}
	s.expand(call, -1)
	if call.Name != "defineExpose" && call.Name != "defineModel" {
		s.Places[index] = scriptsetup.Nowhere
	}
}

// expandDeclarators compiles the macros whose results a statement assigns.
func (s *Script) expandDeclarators(index int) {
	st := &s.Setup.Body[index]
	for n, d := range st.Declarators {
		call, ok := s.macroIn(d.Value)
		if !ok {
			continue
		}
		s.expand(call, d.Target)
		if s.props.pattern == d.Target {
			s.removePattern(index, n, call)
		}
	}
}

// expand compiles a macro. target is the token of the name or the pattern that takes its result, or -1.
func (s *Script) expand(call script.Call, target int) {
	switch call.Name {
	case "defineProps":
		s.defineProps(call, target)
	case "withDefaults":
		s.withDefaults(call)
	case "defineEmits":
		s.defineEmits(call, target)
	case "defineModel":
		s.defineModel(call)
	case "defineOptions":
		s.defineOptions(call, target)
	case "defineSlots":
		s.defineSlots(call, target)
	case "defineExpose":
		s.Setup.Change(script.At(call.From), "__expose")
	}
}

func (s *Script) defineSlots(call script.Call, target int) {
	if len(call.Arguments) > 0 {
		s.Failf(call.Arguments[0], "Describe the slots with a type argument.", "defineSlots() takes no arguments")
	}
	if target >= 0 {
		s.Setup.Change(call.Range, s.helper("useSlots")+"()")
	}
}

// takeArgument returns a macro's argument, if it has one, and notes that it will move.
func (s *Script) takeArgument(call script.Call) (argument js.Range) {
	if len(call.Arguments) == 0 {
		return argument
	}
	s.hoist(call.Name, call.Arguments[0])
	return call.Arguments[0]
}

// checkStrayMacro reports a macro at token i that has not been compiled, and so would be undefined when it runs.
func (s *Script) checkStrayMacro(i int) {
	b := &s.Setup
	next := b.Type(i + 1)
	if _, isExpanded := slices.BinarySearch(s.expanded, i); isExpanded || next != syntax.OpenParenToken && next != syntax.LtToken {
		return
	}
	uses := b.Scopes().UsesIn(script.At(i))
	if len(uses) == 0 || uses[0].Scope != nil && uses[0].Scope != b.Scopes().Root || s.Bindings[b.Text(i)] != vue3.BindingNone {
		return
	}
	if next == syntax.LtToken && !b.IsTS {
		s.RefuseTypeArgument(i)
		return
	}
	s.Failf(script.At(i), "Make the call a statement of its own, or the whole value of a variable.",
		"%s() works only at the top level of <script setup>, outside any other expression", b.Text(i))
}

// An argument is code that a macro moves out of setup().
type argument struct {
	js.Range
	macro string
}

func (s *Script) hoist(macro string, r js.Range) { s.hoisted = append(s.hoisted, argument{r, macro}) }

// checkHoisted reports the variables of setup() in code that has moved out of it.
func (s *Script) checkHoisted() {
	if len(s.hoisted) == 0 {
		return
	}
	locals := make(map[string]int, len(s.variables)) // the statement of each
	for _, v := range s.variables {
		if v.statement >= 0 && s.Places[v.statement] != scriptsetup.BeforeComponent {
			locals[v.name] = v.statement
		}
	}
	for _, p := range s.props.destructured {
		locals[p.local] = -1
	}
	isLocal := func(name string) bool {
		_, ok := locals[name]
		return ok
	}
	for _, moved := range s.hoisted {
		for _, use := range s.Setup.TopLevelUses(moved.Range, isLocal) {
			if index := locals[use.Name]; index >= 0 && isLiteral(&s.Setup, &s.Setup.Body[index]) {
				s.Places[index] = scriptsetup.BeforeComponent // it can move too
				continue
			}
			s.RefuseLocal(moved.macro, use)
		}
	}
}
