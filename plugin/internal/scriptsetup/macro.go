package scriptsetup

import (
	"github.com/esvue/esvue/plugin/internal/script"
)

// NoteCall checks the call of a macro against the rules that hold wherever it stands.
func (s *Scripts) NoteCall(call script.Call) {
	switch {
	case s.called[call.Name] && call.Name != "defineModel" && call.Name != "withDefaults":
		s.Failf(script.At(call.From), "Merge the two calls into one.", "%s() is called a second time", call.Name)
	case (call.Name == "defineProps" || call.Name == "defineEmits") && call.TypeArgument.Len() > 0 && len(call.Arguments) > 0:
		s.Failf(call.Arguments[0], "", "%s() takes a type or an argument, not both", call.Name)
	}
	if s.called == nil {
		s.called = map[string]bool{}
	}
	s.called[call.Name] = true
}

// Calls reports whether NoteCall has seen a macro.
func (s *Scripts) Calls(macro string) bool { return s.called[macro] }

// CheckDefaults checks a call of withDefaults. inner is the macro that its first argument is, or zero.
func (s *Scripts) CheckDefaults(call, inner script.Call) (ok bool) {
	switch {
	case inner.Name != "defineProps":
		s.Failf(call.Range, "", "the first argument of withDefaults() must be a call of defineProps()")
	case len(inner.Arguments) > 0:
		s.Failf(inner.Range, `Give each prop a "default" in the argument of defineProps().`, "withDefaults() works only with props declared by a type")
	case len(call.Arguments) < 2:
		s.Failf(call.Range, "", "withDefaults() needs the defaults as its second argument")
	default:
		return true
	}
	return false
}

// RefuseLocal reports a variable of setup() in the argument of a macro, which moves out of that function.
func (s *Scripts) RefuseLocal(macro string, use script.Use) {
	s.Failf(script.At(use.Token), "Import the value, or declare it in a plain <script> beside this block.",
		"%s() cannot use %s, because it runs once, before the rest of <script setup>", macro, use.Name)
}

// RefuseTypeArgument reports the < after the macro at token i, in a script that is not TypeScript.
func (s *Scripts) RefuseTypeArgument(i int) {
	s.Failf(script.At(i+1), "", `a type argument of %s() needs lang="ts" on the block`, s.Setup.Text(i))
}
