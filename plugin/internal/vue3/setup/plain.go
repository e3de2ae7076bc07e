package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// readPlainExport finds the default export of the plain script, and binds what its options declare.
func (s *Script) readPlainExport() {
	b := &s.Plain
	s.IsPrivate = true
	for i := range b.Body {
		st := &b.Body[i]
		if !st.ExportsDefault() || st.Kind == script.FunctionDeclaration && st.Body == 0 {
			continue
		}
		if s.base != nil {
			s.Errors.Add(b.Errorf(script.At(st.Export), "the script has a second default export"))
		}
		if one := st.DefaultSpecifier(); one != nil && one.Name == "*" {
			s.Errors.Add(b.Errorf(st.Range, "a whole module cannot be the options of a component"))
		}
		s.base = st
		object, isFresh := b.FreshOptions(st)
		s.IsPrivate = isFresh
		if isFresh && object.From == st.Keyword && !b.IsCast(object.To) {
			s.bindOptions(object.From)
		}
	}
}

// bindOptions binds the names that the Options API gives the instance, as far as they are plain to see.
func (s *Script) bindOptions(open int) {
	b := &s.Plain
	bind := func(keys []string, kind vue3.Binding) {
		for _, key := range keys {
			s.Bindings[key] = kind
		}
	}
	for _, p := range b.Properties(open) {
		if p.IsComputed || !b.IsName(p.KeyToken) {
			continue
		}
		switch key := p.Key; {
		case key == "props":
			bind(keysOf(b, p.Value), vue3.BindingProp)
		case key == "inject", (key == "computed" || key == "methods") && b.Type(p.Value.From) == syntax.OpenBraceToken:
			bind(keysOf(b, p.Value), vue3.BindingOption)
		case key == "data" && p.IsMethod:
			bind(returnedKeys(b, p.To-1), vue3.BindingData)
		case key == "setup" && p.IsMethod:
			bind(returnedKeys(b, p.To-1), vue3.BindingMaybeRef)
		}
	}
}

// keysOf returns the keys of an object literal, or the strings of an array literal.
func keysOf(b *scriptsetup.Block, r js.Range) (keys []string) {
	r = b.WithoutParentheses(r)
	switch {
	case b.Is(r, syntax.OpenBracketToken):
		for item := range b.Items(r.From) {
			if key, _ := b.StringValue(item.From); b.Is(item, syntax.StringToken) {
				keys = append(keys, key)
			}
		}
	case b.Is(r, syntax.OpenBraceToken):
		for _, p := range b.Properties(r.From) {
			if p.Key != "" {
				keys = append(keys, p.Key)
			}
		}
	}
	return keys
}

// returnedKeys returns the keys of the objects that the function which ends at token last returns without a condition.
func returnedKeys(b *scriptsetup.Block, last int) (keys []string) {
	if b.Type(last) != syntax.CloseBraceToken {
		return nil
	}
	for i := b.List[last].Match + 1; i < last; i = b.Next(i) {
		if b.Type(i) != syntax.ReturnToken || b.IsMember(i) || b.Type(i-1) == syntax.ElseToken {
			continue
		}
		if before := b.List[i-1]; before.Type == syntax.CloseParenToken && b.IsCondition(before.Match) {
			continue
		}
		value := b.WithoutParentheses(js.Range{From: i + 1, To: b.ExpressionEnd(i + 1)})
		if b.Is(value, syntax.OpenBraceToken) {
			keys = append(keys, keysOf(b, value)...)
		}
	}
	return keys
}

// baseHas reports whether the plain script's default export shows an option.
func (s *Script) baseHas(option string) bool {
	if s.base == nil || !s.base.IsDefault {
		return false
	}
	b, open := &s.Plain, s.base.Keyword
	if call, ok := b.CallAt(open); ok && len(call.Arguments) > 0 {
		open = call.Arguments[0].From
	}
	return b.Type(open) == syntax.OpenBraceToken &&
		slices.ContainsFunc(b.Properties(open), func(p script.Property) bool { return p.Key == option })
}

// writePlain writes the plain script with its default export, if it has one, in a constant.
func (s *Script) writePlain(out *source.Buffer, constant string) {
	b := &s.Plain
	after := ""
	if s.base != nil {
		after, _ = b.CaptureDefault(s.base, constant) // readPlainExport has reported its one fault
		if s.IsPrivate && b.Text(s.base.Keyword) == "defineComponent" {
			b.Change(script.At(s.base.Keyword), pure+"defineComponent")
		}
	}
	b.Write(out, 0, len(b.Source))
	if len(b.Source) > 0 {
		out.Write("\n;", after)
	}
}
