package setup

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A call is a call of a macro.
type call struct {
	js.Range
	name         string
	typeArgument js.Range // empty if there is none
	arguments    []js.Range
}

// An emitsDeclaration is what defineEmits was given.
type emitsDeclaration struct {
	call
	names []string // found in its type argument
}

// macroAt reads the call of a macro that token i of the setup block starts, if it starts one.
func (s *Setup) macroAt(i int) (call, bool) {
	b := s.setup
	found := call{name: b.Text(i)}
	if !script.IsMacro(found.name) || !b.MayBeUse(i) {
		return found, false
	}
	if own := s.binding(found.name); own != nil && (own.imported == "" || found.name == "defineModel") {
		return found, false
	}
	open := i + 1
	if b.IsAngle(open) {
		found.typeArgument, open = b.Inside(open), b.Next(open)
	}
	if b.Type(open) != syntax.OpenParenToken {
		if b.Type(open) == syntax.LtToken && !b.IsTS {
			s.errors.Add(b.Errorf(script.At(open), "a type argument of %s() needs lang=\"ts\" on the block", found.name))
		}
		return found, false
	}
	if b.Type(b.AnnotationEnd(b.Next(open))) == syntax.OpenBraceToken && b.SameLine(b.Next(open)) {
		return found, false // a method of that name
	}
	found.Range, found.arguments = js.Range{From: i, To: b.Next(open)}, b.Split(open)
	return found, true
}

// expand compiles a call in a statement, and returns the token from which to look for more.
func (s *Setup) expand(c call, st *script.Statement) int {
	b := s.setup
	owner := declaratorOf(st, c.Range)
	if c.From != st.From && owner == nil && b.Scopes().InFunction(c.From) {
		if b.Scopes().LookUp(c.name, c.From) == nil {
			s.errors.Add(b.Errorf(script.At(c.From), "%s() works only at the top level of <script setup>, not inside a function", c.name))
		}
		return c.From + 1
	}
	s.checkCall(c)
	switch c.name {
	case "defineExpose":
		b.edit(script.At(c.From), "__context.expose")
		return c.From + 1
	case "defineSlots":
		b.edit(c.Range, "__context.slots")
	case "defineOptions":
		s.defineOptions(c)
	case "defineEmits":
		s.emits.call = c
		s.yield(c, st, owner, "__context.emit")
	case "defineProps", "withDefaults":
		s.defineProps(c, owner)
		s.yield(c, st, owner, "__props")
	case "defineModel":
		s.errors.Add(b.Errorf(script.At(c.From), "defineModel() needs Vue 3").
			WithHint("Declare a \"value\" prop with defineProps(), and emit \"input\" to change it."))
	}
	return c.To
}

// declaratorOf returns the declarator whose whole value is r, or nil.
func declaratorOf(s *script.Statement, r js.Range) *script.Declarator {
	// No valid statement has more macros than this, and the bound keeps one that has linear.
	for i := range s.Declarators[:min(len(s.Declarators), 64)] {
		if s.Declarators[i].Value == r {
			return &s.Declarators[i]
		}
	}
	return nil
}

func (s *Setup) checkCall(c call) {
	b := s.setup
	switch {
	case s.called[c.name] && c.name != "defineModel" && c.name != "withDefaults":
		s.errors.Add(b.Errorf(script.At(c.From), "%s() is called a second time", c.name).WithHint("Merge the two calls into one."))
	case c.name != "defineProps" && c.name != "defineEmits":
	case c.typeArgument.Len() > 0 && len(c.arguments) > 0:
		s.errors.Add(b.Errorf(c.arguments[0], "%s() takes a type or an argument, not both", c.name))
	case len(c.arguments) > 0:
		s.checkHoistable(c.name, c.arguments[0])
	}
	s.called[c.name] = true
}

// yield replaces a call with the value that it stands for. As in Vue, a name for that value
// may be used before its declaration.
func (s *Setup) yield(c call, st *script.Statement, owner *script.Declarator, value string) {
	b := s.setup
	switch {
	case c.From == st.From && b.Skip(c.To, syntax.SemicolonToken) == st.To:
		b.edit(st.Range, ";")
	case owner != nil && b.IsName(owner.Target) && len(st.Declarators) == 1:
		s.prologue += " " + b.Text(st.Keyword) + " " + b.Text(owner.Target) + " = " + value + ";"
		b.edit(st.Range, ";")
	default:
		b.edit(c.Range, value)
	}
}

func (s *Setup) defineOptions(c call) {
	b := s.setup
	b.edit(c.Range, "void 0")
	if len(c.arguments) == 0 {
		return
	}
	s.options = c.arguments[0]
	s.checkHoistable(c.name, s.options)
	if !b.Is(s.options, syntax.OpenBraceToken) {
		return
	}
	for _, item := range b.Split(s.options.From) {
		key, _ := b.Key(item.From)
		instead := map[string]string{"props": "Use defineProps().", "emits": "Use defineEmits().", "setup": "Write its code in the block itself."}
		if hint, ok := instead[key]; ok {
			s.errors.Add(b.Errorf(script.At(item.From), "defineOptions() cannot declare %s", key).WithHint(hint))
		}
	}
}

// checkHoistable reports an argument that cannot move out of setup() into the component's options.
func (s *Setup) checkHoistable(macro string, argument js.Range) {
	if i := s.localReference(argument); i >= 0 {
		s.errors.Add(s.setup.Errorf(script.At(i), "%s() cannot use %s, because it runs once, before the rest of <script setup>", macro, s.setup.Text(i)).
			WithHint("Import the value, or declare it in a plain <script> beside this block."))
	}
}

// localReference returns the first token of an expression that refers to a variable of setup(), or -1.
func (s *Setup) localReference(r js.Range) int {
	isLocal := func(name string) bool {
		own := s.binding(name)
		return own != nil && own.local
	}
	if uses := s.setup.TopLevelUses(r, isLocal); len(uses) > 0 {
		return uses[0].Token
	}
	return -1
}
