package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A model is one call of defineModel, which declares a prop, its modifiers and an event.
type model struct {
	runtimeType
	name         string
	typeArgument js.Range
	options      js.Range
	// If the options are an object with plain keys, get and set stay in setup() and only the others go to the prop.
	isSplit     bool
	propOptions []js.Range
}

func (s *Script) defineModel(call script.Call) {
	b := &s.Setup
	if s.isOlderThan(4) {
		s.Failf(script.At(call.From), `Upgrade Vue, or declare a "modelValue" prop and emit "update:modelValue".`,
			"defineModel() needs Vue 3.4 or later, but the project has 3.%d", s.input.Version.Minor)
	}
	m := model{name: "modelValue", typeArgument: call.TypeArgument}
	if len(call.Arguments) > 0 {
		first := b.Unwrap(call.Arguments[0])
		m.options = first
		if name, ok := b.StringValue(first.From); ok && first.Len() == 1 {
			m.name = name
			m.options = js.Range{}
			if len(call.Arguments) > 1 {
				m.options = b.WithoutParentheses(call.Arguments[1])
			}
		}
	}
	if s.modelNames[m.name] {
		s.Failf(call.Range, "Give each model its own name as the first argument.", "the model %q is declared a second time", m.name)
	}
	if s.modelNames == nil {
		s.modelNames = map[string]bool{}
	}
	s.modelNames[m.name] = true
	s.bindProp(m.name, vue3.BindingProp)

	use := s.helper("useModel") + "(__props, " + source.Quote(m.name)
	if s.splitModelOptions(&m) {
		b.Change(js.Range{From: call.From, To: m.options.From}, use+", ")
		b.Change(js.Range{From: m.options.To, To: call.To}, ")")
	} else {
		b.Change(call.Range, use+")")
	}
	s.models = append(s.models, m)
}

// splitModelOptions moves the options of the prop out of the call, and reports whether any are left.
func (s *Script) splitModelOptions(m *model) (anyLeft bool) {
	b := &s.Setup
	if !b.Is(m.options, syntax.OpenBraceToken) {
		s.hoist("defineModel", m.options)
		return m.options.Len() > 0
	}
	entries := b.Properties(m.options.From)
	m.isSplit = !slices.ContainsFunc(entries, func(p script.Property) bool { return p.IsSpread || p.IsComputed })
	for _, p := range entries {
		if p.Key == "get" || p.Key == "set" {
			continue
		}
		s.hoist("defineModel", p.Range)
		m.propOptions = append(m.propOptions, p.Range)
	}
	if !m.isSplit {
		return true
	}
	if len(m.propOptions) == len(entries) {
		return false
	}
	for _, option := range m.propOptions {
		b.Change(js.Range{From: option.From, To: b.Skip(option.To, syntax.CommaToken)}, "")
	}
	return true
}

func (s *Script) resolveModels() {
	for i := range s.models {
		if m := &s.models[i]; m.typeArgument.Len() > 0 {
			constructors, err := s.types.Constructors(s.Setup.Expr(m.typeArgument))
			s.Errors.Add(err)
			m.runtimeType = newRuntimeType(constructors)
		}
	}
}

func (s *Script) writeModelProps(out *source.Buffer) {
	out.Write("{")
	for i := range s.models {
		m := &s.models[i]
		out.Write("\n    ", source.Quote(m.name), ": ")
		s.writeModelProp(out, m)
		modifiers := m.name + "Modifiers"
		if m.name == "modelValue" {
			modifiers = "modelModifiers"
		}
		out.Write(", ", source.Quote(modifiers), ": {},")
	}
	out.Write("\n  }")
}

func (s *Script) writeModelProp(out *source.Buffer, m *model) {
	hasOptions := m.options.Len() > 0
	changesValue := m.has("Boolean") || hasOptions && m.has("Function") || s.input.CustomElement
	if m.typeArgument.Len() == 0 || s.input.Production && !changesValue {
		s.writeModelOptions(out, m)
		return
	}
	out.Write("{ type: ", m.String())
	if m.skipCheck && !s.input.Production {
		out.Write(", skipCheck: true")
	}
	if hasOptions {
		out.Write(", ...")
		s.writeModelOptions(out, m)
	}
	out.Write(" }")
}

func (s *Script) writeModelOptions(out *source.Buffer, m *model) {
	if m.options.Len() > 0 && !m.isSplit {
		s.Setup.Copy(out, m.options)
		return
	}
	out.Write("{")
	for _, option := range m.propOptions {
		s.Setup.Copy(out, option)
		out.Write(", ")
	}
	out.Write("}")
}

func (s *Script) writeModelEmits(out *source.Buffer) {
	events := make([]string, len(s.models))
	for i, m := range s.models {
		events[i] = "update:" + m.name
	}
	out.Write(script.ArrayOf(events))
}
