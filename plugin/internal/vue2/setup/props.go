package setup

import (
	"slices"
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// A propsDeclaration is what defineProps and withDefaults were given.
type propsDeclaration struct {
	script.Call
	typed    []prop        // found in the type argument
	defaults []propDefault // those known by name
	dynamic  js.Range      // the argument of withDefaults, if its keys are known only when it runs
}

type prop struct {
	name         string
	required     bool
	constructors []string // in the order written, which decides how Vue casts to Boolean
}

type propDefault struct {
	name          string
	before, after string // what makes value into the rest of an object's entry, after its key
	value         js.Range
}

func (s *Setup) defineProps(c script.Call, owner *script.Declarator) {
	b := &s.Setup
	if c.Name == "defineProps" {
		s.props.Call = c
		if owner != nil && b.Type(owner.Target) == syntax.OpenBraceToken {
			s.destructureProps(owner.Target)
		}
		return
	}
	var inner script.Call
	if len(c.Arguments) > 0 {
		if first, _ := s.macroAt(c.Arguments[0].From); first.Range == c.Arguments[0] {
			inner = first
		}
	}
	if !s.CheckDefaults(c, inner) {
		return
	}
	s.checkCall(inner)
	s.checkHoistable(c.Name, c.Arguments[1])
	s.props.Call = inner
	if defaults, ok := staticDefaults(b.Code, c.Arguments[1]); ok {
		s.props.defaults = defaults
	} else {
		s.props.dynamic = c.Arguments[1]
	}
}

// staticDefaults reads an object literal that has only plain keys.
func staticDefaults(c *script.Code, object js.Range) (defaults []propDefault, ok bool) {
	if !c.Is(object, syntax.OpenBraceToken) {
		return nil, false
	}
	for _, p := range c.Properties(object.From) {
		if p.IsSpread || p.IsComputed || p.KeyToken > p.From {
			return nil, false
		}
		one := propDefault{name: p.Key, before: ": ", value: p.Value}
		if p.IsMethod {
			one.before = ""
		}
		defaults = append(defaults, one)
	}
	return defaults, true
}

// destructureProps handles const { a, b = 1 } = defineProps(). The constants are read once, so
// the template goes on reading the props themselves, which therefore need the defaults too.
func (s *Setup) destructureProps(pattern int) {
	b := &s.Setup
	for _, item := range b.Split(pattern) {
		name, ok := b.Key(item.From)
		if !ok || item.Len() > 1 && b.Type(item.From+1) != syntax.EqToken {
			continue
		}
		value := js.Range{From: item.From + 2, To: item.To}
		if len(b.TopLevelUses(value, s.isLocal)) > 0 {
			continue // only the constant can have this default
		}
		if first := b.Type(value.From); value.Len() > 0 && (first == syntax.OpenBraceToken || first == syntax.OpenBracketToken) {
			s.props.defaults = append(s.props.defaults, propDefault{name, ": () => (", ")", value})
		} else if value.Len() > 0 {
			s.props.defaults = append(s.props.defaults, propDefault{name, ": ", "", value})
		}
		if own := s.binding(name); own != nil {
			own.hidden = true
		}
	}
}

// resolveTypes works out the props and events that type arguments declare.
func (s *Setup) resolveTypes() {
	types := tstype.NewEvaluator(s.input.Types, s.Scope)
	if argument := s.props.TypeArgument; argument.Len() > 0 {
		declared, err := types.Props(s.Setup.Expr(argument))
		s.Errors.Add(err)
		s.Warnings = types.Warnings.Sorted()
		for _, one := range declared {
			s.props.typed = append(s.props.typed, newProp(one))
		}
	}
	if argument := s.emits.TypeArgument; argument.Len() > 0 {
		s.emits.names = types.Events(s.Setup.Expr(argument))
	}
}

// Vue tests a value that is no primitive, plain object or array with instanceof. These stand in
// a list of constructors for what no constructor describes.
const (
	acceptAnything = "{ [Symbol.hasInstance]: () => true }"
	acceptNull     = "{ [Symbol.hasInstance]: value => value == null }"
)

func newProp(m tstype.Prop) prop {
	p := prop{name: m.Name, required: !m.Optional}
	var last string
	for _, constructor := range m.Constructors {
		switch constructor {
		case tstype.Unknown:
			last = acceptAnything
		case tstype.Null:
			if p.required && last == "" {
				last = acceptNull
			}
		default:
			p.constructors = append(p.constructors, constructor)
		}
	}
	switch {
	case last == acceptAnything && !slices.Contains(p.constructors, "Boolean") && !slices.Contains(p.constructors, "Function"):
		p.constructors = nil
	case last != "" && len(p.constructors) > 0:
		p.constructors = append(p.constructors, last)
	}
	return p
}

// writeProps writes the value of the props option.
func (s *Setup) writeProps(out *source.Buffer) {
	b, p := &s.Setup, &s.props
	merge := p.needsMerge()
	if merge {
		out.Write("/* @__PURE__ */ __mergeDefaults(")
	}
	if len(p.Arguments) > 0 {
		b.Copy(out, p.Arguments[0])
	} else {
		s.writeTypedProps(out)
	}
	switch {
	case p.dynamic.Len() > 0:
		out.Write(", ")
		b.Copy(out, p.dynamic)
		out.Write(")")
	case merge:
		out.Write(", {")
		for _, one := range p.defaults {
			s.writeDefault(out, source.Quote(one.name), one)
		}
		out.Write(" })")
	}
}

// needsMerge reports whether props and their defaults can be joined only when the module runs.
func (p *propsDeclaration) needsMerge() bool {
	return p.dynamic.Len() > 0 || len(p.Arguments) > 0 && len(p.defaults) > 0
}

func (s *Setup) writeDefault(out *source.Buffer, key string, one propDefault) {
	out.Write(" ", key, one.before)
	s.Setup.Copy(out, one.value)
	out.Write(one.after, ",")
}

func (s *Setup) writeTypedProps(out *source.Buffer) {
	defaults := make(map[string]propDefault, len(s.props.defaults))
	for _, one := range s.props.defaults {
		defaults[one.name] = one
	}
	out.Write("{")
	for _, p := range s.props.typed {
		fallback, hasDefault := defaults[p.name]
		constructors := p.constructors
		if s.input.Production && !p.changesValue(hasDefault || s.props.dynamic.Len() > 0) {
			constructors = nil
		}
		out.Write("\n    ", source.Quote(p.name), ": {")
		if len(constructors) == 1 {
			out.Write(" type: ", constructors[0], ",")
		} else if len(constructors) > 1 {
			out.Write(" type: [", strings.Join(constructors, ", "), "],")
		}
		if !s.input.Production {
			out.Write(" required: ", strconv.FormatBool(p.required), ",")
		}
		if hasDefault {
			s.writeDefault(out, "default", fallback)
		}
		out.Write(" },")
	}
	out.Write("\n  }")
}

// changesValue reports whether a prop's type matters in production, where Vue checks nothing:
// Boolean casts the value, and Function keeps a default from being called.
func (p prop) changesValue(hasDefault bool) bool {
	return slices.Contains(p.constructors, "Boolean") || hasDefault && slices.Contains(p.constructors, "Function")
}
