package setup

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// An emitsDeclaration is what defineEmits was given.
type emitsDeclaration struct {
	script.Call
	names []string // found in its type argument
}

// macroAt reads the call of a macro that token i of the setup block starts, if it starts one.
func (s *Setup) macroAt(i int) (script.Call, bool) {
	b := &s.Setup
	name := b.Text(i)
	if !script.IsMacro(name) || !b.MayBeUse(i) {
		return script.Call{}, false
	}
	if own := s.binding(name); own != nil && (!own.isImport || name == "defineModel") {
		return script.Call{}, false
	}
	if b.Type(i+1) == syntax.LtToken && !b.IsTS {
		s.RefuseTypeArgument(i)
	}
	c, ok := b.CallAt(i)
	isMethod := b.SameLine(c.To) && b.Type(b.AnnotationEnd(c.To)) == syntax.OpenBraceToken
	return c, ok && !isMethod
}

// expand compiles a call in a statement, and returns the token from which to look for more.
func (s *Setup) expand(c script.Call, st *script.Statement) int {
	b := &s.Setup
	owner := declaratorOf(st, c.Range)
	if c.From != st.From && owner == nil && b.Scopes().InFunction(c.From) {
		if b.Scopes().LookUp(c.Name, c.From) == nil {
			s.Failf(script.At(c.From), "", "%s() works only at the top level of <script setup>, not inside a function", c.Name)
		}
		return c.From + 1
	}
	s.checkCall(c)
	switch c.Name {
	case "defineExpose":
		b.Change(script.At(c.From), "__context.expose")
		return c.From + 1
	case "defineSlots":
		b.Change(c.Range, "__context.slots")
	case "defineOptions":
		s.defineOptions(c)
	case "defineEmits":
		s.emits.Call = c
		s.yield(c, st, owner, "__context.emit")
	case "defineProps", "withDefaults":
		s.defineProps(c, owner)
		s.yield(c, st, owner, "__props")
	case "defineModel":
		s.Failf(script.At(c.From), `Declare a "value" prop with defineProps(), and emit "input" to change it.`, "defineModel() needs Vue 3")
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

func (s *Setup) checkCall(c script.Call) {
	s.NoteCall(c)
	if (c.Name == "defineProps" || c.Name == "defineEmits") && len(c.Arguments) > 0 {
		s.checkHoistable(c.Name, c.Arguments[0])
	}
}

// yield replaces a call with the value that it stands for. As in Vue, a name for that value
// may be used before its declaration.
func (s *Setup) yield(c script.Call, st *script.Statement, owner *script.Declarator, value string) {
	b := &s.Setup
	switch {
	case c.From == st.From && b.Skip(c.To, syntax.SemicolonToken) == st.To:
		b.Change(st.Range, ";")
	case owner != nil && b.IsName(owner.Target) && len(st.Declarators) == 1:
		s.prologue += " " + b.Text(st.Keyword) + " " + b.Text(owner.Target) + " = " + value + ";"
		b.Change(st.Range, ";")
	default:
		b.Change(c.Range, value)
	}
}

func (s *Setup) defineOptions(c script.Call) {
	b := &s.Setup
	b.Change(c.Range, "void 0")
	if len(c.Arguments) == 0 {
		return
	}
	s.options = c.Arguments[0]
	s.checkHoistable(c.Name, s.options)
	if !b.Is(s.options, syntax.OpenBraceToken) {
		return
	}
	for _, item := range b.Split(s.options.From) {
		key, _ := b.Key(item.From)
		instead := map[string]string{"props": "Use defineProps().", "emits": "Use defineEmits().", "setup": "Write its code in the block itself."}
		if hint, ok := instead[key]; ok {
			s.Failf(script.At(item.From), hint, "defineOptions() cannot declare %s", key)
		}
	}
}

// checkHoistable reports an argument that cannot move out of setup() into the component's options.
func (s *Setup) checkHoistable(macro string, argument js.Range) {
	if uses := s.Setup.TopLevelUses(argument, s.isLocal); len(uses) > 0 {
		s.RefuseLocal(macro, uses[0])
	}
}

// isLocal reports whether a name is that of a variable of setup().
func (s *Setup) isLocal(name string) bool {
	own := s.binding(name)
	return own != nil && own.local
}
