package setup

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// emits is what defineEmits was given.
type emits struct {
	argument     js.Range
	typeArgument js.Range
	names        []string // found in the type argument
}

func (s *Script) defineEmits(call script.Call, target int) {
	s.emits = emits{argument: s.takeArgument(call), typeArgument: call.TypeArgument}
	s.usesEmit = target >= 0
	s.Setup.Change(call.Range, "__emit")
}

func (s *Script) resolveEmits() {
	if s.emits.typeArgument.Len() > 0 {
		names, err := s.types.Events(s.Setup.Expr(s.emits.typeArgument))
		s.Errors.Add(err)
		s.emits.names = names
	}
}

func (e *emits) isDeclared() bool { return e.argument.Len() > 0 || len(e.names) > 0 }

func (s *Script) writeEmits(out *source.Buffer) {
	if s.emits.argument.Len() > 0 {
		s.Setup.Copy(out, s.emits.argument)
		return
	}
	out.Write(script.ArrayOf(s.emits.names))
}
