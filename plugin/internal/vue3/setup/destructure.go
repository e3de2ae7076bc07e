package setup

import (
	"cmp"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// A destructuredProp is one "key: local = value" of const { ... } = defineProps(). The variable is
// never declared: each use of it reads the prop, and so stays reactive.
type destructuredProp struct {
	key, local string
	value      js.Range // its default; may be empty
}

func (p destructuredProp) hasDefault() bool { return p.value.Len() > 0 }

func (s *Script) destructure(pattern int) {
	b := &s.Setup
	s.props.pattern = pattern
	for _, p := range b.Properties(pattern) {
		local := p.Value.From
		switch {
		case p.IsSpread:
			s.props.rest = local
			continue
		case p.Key == "":
			s.Failf(script.At(p.KeyToken), "", "the props of defineProps() cannot be destructured by a computed key")
			continue
		case !b.IsName(local):
			s.Failf(script.At(local), "Destructure the prop itself, and read its members where they are needed.",
				"the props of defineProps() cannot be destructured by a nested pattern")
			continue
		}
		one := destructuredProp{p.Key, b.Text(local), js.Range{From: local + 2, To: p.To}}
		s.props.destructured = append(s.props.destructured, one)
		if one.hasDefault() {
			s.hoist("defineProps", one.value)
		}
		if one.local != one.key {
			if s.PropKeys == nil {
				s.PropKeys = map[string]string{}
			}
			s.PropKeys[one.local] = one.key
			s.bindProp(one.local, vue3.BindingPropAlias)
		}
	}
}

// removePattern takes declarator n out of a statement, or leaves only its rest element.
func (s *Script) removePattern(index, n int, call script.Call) {
	b := &s.Setup
	list := b.Body[index].Declarators
	switch d := list[n]; {
	case s.props.rest > 0:
		keys := make([]string, len(s.props.destructured))
		for i, p := range s.props.destructured {
			keys[i] = p.key
		}
		b.Change(js.Range{From: d.Target, To: b.Next(d.Target)}, b.Text(s.props.rest))
		b.Change(call.Range, s.helper("createPropsRestProxy")+"(__props, "+script.ArrayOf(keys)+")")
	case len(list) == 1:
		s.Places[index] = scriptsetup.Nowhere
	case n == len(list)-1:
		b.Change(js.Range{From: d.Target - 1, To: d.Value.To}, "")
	default:
		b.Change(js.Range{From: d.Target, To: d.Value.To + 1}, "")
	}
}

// rewriteDestructuredProps makes each use of a destructured prop read it from __props.
func (s *Script) rewriteDestructuredProps() {
	if len(s.props.destructured) == 0 {
		return
	}
	b := &s.Setup
	keys := make(map[string]string, len(s.props.destructured))
	for _, p := range s.props.destructured {
		keys[p.local] = p.key
	}
	for _, use := range b.TopLevelUses(js.Range{To: len(b.List)}, func(name string) bool { return keys[name] != "" }) {
		at, key := script.At(use.Token), keys[use.Name]
		read := "__props." + key
		if !js.IsWord(key) {
			read = "__props[" + source.Quote(key) + "]"
		}
		switch function := s.watcherOf(use.Token); {
		case use.Access != script.Read:
			s.Failf(at, "Emit an event for the parent to change it, or copy it into a ref.", "%s is a prop, and cannot be assigned to", use.Name)
		case function != "":
			s.Failf(at, "Pass a getter: () => "+use.Name+".", "%s is a destructured prop, so %s() would get only its present value", use.Name, function)
		case b.Type(use.Token) == js.JSXNameToken:
			s.rewriteTag(use, key)
		case use.IsShorthand:
			b.Change(at, use.Name+": "+read)
		default:
			b.Change(at, read)
		}
	}
	// In Vue's JSX a tag in lower case is a variable too, unless it names an element.
	for i, t := range b.List {
		if t.Type != js.JSXOpenToken {
			continue
		}
		tag := b.Text(i + 1)
		if keys[tag] != "" && tag[0] >= 'a' && tag[0] <= 'z' && !html.IsTag(tag) && !html.IsSVGTag(tag) && b.Scopes().LookUp(tag, i) == b.Scopes().Root {
			s.rewriteTag(script.Use{Name: tag, Token: i + 1}, keys[tag])
		}
	}
}

// watcherOf returns "watch" or "toRef" if token i is the whole first argument of that function, and otherwise "".
func (s *Script) watcherOf(i int) string {
	b := &s.Setup
	if b.Type(i-1) != syntax.OpenParenToken || b.IsMember(i-2) {
		return ""
	}
	function := cmp.Or(s.fromVue(b.Text(i-2)), b.Text(i-2))
	if function != "watch" && function != "toRef" {
		return ""
	}
	inside := b.Inside(i - 1)
	if b.Unwrap(js.Range{From: i, To: b.Find(inside, syntax.CommaToken)}).Len() != 1 {
		return ""
	}
	return function
}

func (s *Script) rewriteTag(use script.Use, key string) {
	b := &s.Setup
	if !js.IsWord(key) {
		s.Failf(script.At(use.Token), "Assign it to a constant inside the function first.", "the prop %q cannot be a tag, as its name is no identifier", key)
		return
	}
	tag := "__props." + key + strings.TrimPrefix(b.Text(use.Token), use.Name)
	b.Change(script.At(use.Token), tag)
	if closing := b.List[use.Token-1].Match; b.Text(closing)[0] == '<' {
		b.Change(script.At(closing), "</"+tag+">")
	}
}

var constructorOfShape = map[script.Shape]string{
	script.StringShape: "String", script.NumberShape: "Number", script.BooleanShape: "Boolean",
	script.ObjectShape: "Object", script.ArrayShape: "Array", script.FunctionShape: "Function",
}

// checkDefault reports a destructured default that the prop's type does not allow.
func (s *Script) checkDefault(p *typedProp) {
	if p.destructured == nil || !p.destructured.hasDefault() || len(p.constructors) == 0 || p.has(tstype.Null) || p.skipCheck {
		return
	}
	value := s.Setup.Unwrap(p.destructured.value)
	if constructor := constructorOfShape[s.Setup.ShapeOf(value)]; constructor != "" && !p.has(constructor) {
		s.Failf(value, "", "the default of %s has the type %s, but the prop has the type %s", p.name, constructor, p.String())
	}
}

// writeDestructuredDefault writes a default as a value or as a function that makes one. It reports
// whether Vue has to be told that a function is the value itself. declared is nil if the type is not known.
func (s *Script) writeDestructuredDefault(out *source.Buffer, value js.Range, declared *runtimeType) (isValue bool) {
	b := &s.Setup
	shape := b.ShapeOf(b.Unwrap(value))
	isOnlyFunction := declared != nil && slices.Equal(declared.constructors, []string{"Function"})
	mayBeFunction := declared == nil || !isOnlyFunction && declared.has("Function")
	isValue = mayBeFunction && (shape == script.FunctionShape || shape == script.NameShape)
	if isValue || isOnlyFunction || shape.IsLiteral() {
		b.Copy(out, value)
		return isValue
	}
	out.Write("() => (")
	b.Copy(out, value)
	out.Write(")")
	return false
}
