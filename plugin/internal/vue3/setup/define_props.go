package setup

import (
	"slices"
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// props is what defineProps and withDefaults were given.
type props struct {
	argument     js.Range
	typeArgument js.Range
	typed        []typedProp

	defaults       js.Range                   // the second argument of withDefaults
	staticDefaults map[string]script.Property // set if all its keys are plain to see

	pattern      int // the brace of const { a } = defineProps(), or 0
	rest         int // the name after "..." in it, or 0
	destructured []destructuredProp
}

type typedProp struct {
	runtimeType
	name         string
	optional     bool
	destructured *destructuredProp
}

// A runtimeType is what Vue checks the value of a prop against.
type runtimeType struct {
	constructors []string
	skipCheck    bool // other values are allowed too, and the constructors only say how to treat some
}

func newRuntimeType(constructors []string) runtimeType {
	t := runtimeType{constructors: constructors}
	switch {
	case !t.has(tstype.Unknown):
	case t.has("Boolean") || t.has("Function"):
		t.constructors = slices.DeleteFunc(slices.Clone(constructors), func(one string) bool { return one == tstype.Unknown })
		t.skipCheck = true
	default:
		t.constructors = anyValue
	}
	return t
}

var anyValue = []string{tstype.Null}

func (t runtimeType) has(constructor string) bool {
	return slices.Contains(t.constructors, constructor)
}

// String returns the value of the option "type".
func (t runtimeType) String() string {
	switch len(t.constructors) {
	case 0:
		return "undefined"
	case 1:
		return t.constructors[0]
	}
	return "[" + strings.Join(t.constructors, ", ") + "]"
}

func (s *Script) defineProps(call script.Call, target int) {
	s.declareProps(call)
	if s.Setup.Type(target) == syntax.OpenBraceToken && !s.copiesProps {
		s.destructure(target)
		return
	}
	s.Setup.Change(call.Range, "__props")
}

func (s *Script) declareProps(call script.Call) {
	s.props.typeArgument = call.TypeArgument
	s.props.argument = s.takeArgument(call)
	for _, key := range keysOf(&s.Setup, s.props.argument) {
		s.bindProp(key, vue3.BindingProp)
	}
}

func (s *Script) withDefaults(call script.Call) {
	b := &s.Setup
	var inner script.Call
	if len(call.Arguments) > 0 {
		inner, _ = s.macroIn(call.Arguments[0])
	}
	if !s.CheckDefaults(call, inner) {
		return
	}
	s.declareProps(inner)
	s.props.defaults = call.Arguments[1]
	s.hoist(call.Name, s.props.defaults)
	b.Change(call.Range, "__props")

	object := b.WithoutParentheses(s.props.defaults)
	if !b.Is(object, syntax.OpenBraceToken) {
		return
	}
	entries := b.Properties(object.From)
	if slices.ContainsFunc(entries, func(p script.Property) bool { return p.IsSpread || p.IsComputed && p.Key == "" }) {
		return
	}
	s.props.staticDefaults = make(map[string]script.Property, len(entries))
	for _, p := range slices.Backward(entries) { // the first of a name counts
		s.props.staticDefaults[p.Key] = p
	}
}

func (s *Script) resolveProps() {
	if s.props.typeArgument.Len() == 0 {
		return
	}
	declared, err := s.types.Props(s.Setup.Expr(s.props.typeArgument))
	s.Errors.Add(err)
	destructured := make(map[string]*destructuredProp, len(s.props.destructured))
	for i, p := range s.props.destructured {
		destructured[p.key] = &s.props.destructured[i]
	}
	s.props.typed = make([]typedProp, len(declared))
	for i, one := range declared {
		s.props.typed[i] = typedProp{newRuntimeType(one.Constructors), one.Name, one.Optional, destructured[one.Name]}
		s.checkDefault(&s.props.typed[i])
		if s.Bindings[one.Name] == vue3.BindingNone {
			s.Bindings[one.Name] = vue3.BindingProp
		}
	}
}

func (p *props) isDeclared() bool { return p.argument.Len() > 0 || len(p.typed) > 0 }

// writeProps writes the props of defineProps.
func (s *Script) writeProps(out *source.Buffer) {
	b, p := &s.Setup, &s.props
	switch {
	case p.argument.Len() > 0:
		s.writeRuntimeProps(out)
	case p.defaults.Len() > 0 && p.staticDefaults == nil:
		out.Write(pure, s.helper("mergeDefaults"), "(")
		s.writeTypedProps(out)
		out.Write(", ")
		b.Copy(out, p.defaults)
		out.Write(")")
	default:
		s.writeTypedProps(out)
	}
}

func (s *Script) writeRuntimeProps(out *source.Buffer) {
	if !slices.ContainsFunc(s.props.destructured, destructuredProp.hasDefault) {
		s.Setup.Copy(out, s.props.argument)
		return
	}
	out.Write(pure, s.helper("mergeDefaults"), "(")
	s.Setup.Copy(out, s.props.argument)
	out.Write(", {")
	for _, p := range s.props.destructured {
		if !p.hasDefault() {
			continue
		}
		out.Write(" ", propertyKey(p.key), ": ")
		if isValue := s.writeDestructuredDefault(out, p.value, nil); isValue {
			out.Write(", ", propertyKey("__skip_"+p.key), ": true")
		}
		out.Write(",")
	}
	out.Write(" })")
}

func (s *Script) writeTypedProps(out *source.Buffer) {
	out.Write("{")
	for i := range s.props.typed {
		out.Write("\n    ", propertyKey(s.props.typed[i].name), ": {")
		s.writeTypedProp(out, &s.props.typed[i])
		out.Write("},")
	}
	out.Write("\n  }")
}

func (s *Script) writeTypedProp(out *source.Buffer, p *typedProp) {
	entry, hasEntry := s.props.staticDefaults[p.name]
	// Production checks nothing, but Boolean casts a value and Function keeps a default from being called.
	changesValue := p.has("Boolean") || p.has("Function") && (hasEntry || s.props.staticDefaults == nil)
	switch {
	case !s.input.Production:
		out.Write(" type: ", p.String(), ", required: ", strconv.FormatBool(!p.optional), ",")
		if p.skipCheck {
			out.Write(" skipCheck: true,")
		}
	case changesValue || s.input.CustomElement:
		out.Write(" type: ", p.String(), ",")
	}
	switch b := &s.Setup; {
	case p.destructured != nil && p.destructured.hasDefault():
		out.Write(" default: ")
		if isValue := s.writeDestructuredDefault(out, p.destructured.value, &p.runtimeType); isValue {
			out.Write(", skipFactory: true")
		}
	case hasEntry && entry.IsMethod:
		b.Copy(out, js.Range{From: entry.From, To: entry.KeyToken})
		out.Write(" default")
		b.Copy(out, entry.Value)
	case hasEntry:
		out.Write(" default: ")
		b.Copy(out, entry.Value)
	}
}

func propertyKey(key string) string {
	if js.IsWord(key) {
		return key
	}
	return source.Quote(key)
}
