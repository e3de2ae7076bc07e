package setup

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/plugin/internal/script"
)

// macroForOption names the macro that declares each option which defineOptions must not.
var macroForOption = map[string]string{"props": "defineProps", "emits": "defineEmits", "expose": "defineExpose", "slots": "defineSlots"}

func (s *Script) defineOptions(call script.Call, target int) {
	b := &s.Setup
	if target >= 0 {
		s.Failf(call.Range, "", "defineOptions() has no result to assign")
	}
	if call.TypeArgument.Len() > 0 {
		s.Failf(call.TypeArgument, "", "defineOptions() takes no type argument")
	}
	if len(call.Arguments) == 0 {
		return
	}
	s.options = b.Unwrap(call.Arguments[0])
	s.hoist(call.Name, s.options)
	if !b.Is(s.options, syntax.OpenBraceToken) {
		return
	}
	s.hasPlainOptions = true
	for _, p := range b.Properties(s.options.From) {
		if macro := macroForOption[p.Key]; macro != "" && b.IsName(p.KeyToken) {
			s.Failf(script.At(p.KeyToken), "Use "+macro+"().", "defineOptions() cannot declare %s", p.Key)
		}
		if p.Key == "" || p.Key == "setup" || macroForOption[p.Key] != "" || strings.HasPrefix(p.Key, "__") {
			s.hasPlainOptions = false
		}
	}
}
