package vue3

import (
	"math"
	"slices"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
)

// What else a name can be, beside the kinds of [Binding].
const (
	bindingLocal  = BindingLiteral + 1 + iota // a variable of v-for or v-slot, or $event
	bindingGlobal                             // Math, undefined and the like
	bindingThis
)

// A scope is the variables that the v-for and v-slot around some node declare, from the outermost.
type scope struct {
	variables []string
	places    map[string]int // the first index of each in variables
}

// nowhere is the reach of code that mentions no variable of the scope.
const nowhere = math.MaxInt

func (s *scope) declare(variables []string) {
	for _, name := range variables {
		if _, ok := s.places[name]; !ok {
			s.places[name] = len(s.variables)
		}
		s.variables = append(s.variables, name)
	}
}

// leave forgets the variables from an index on.
func (s *scope) leave(size int) {
	for _, name := range s.variables[size:] {
		if s.places[name] >= size {
			delete(s.places, name)
		}
	}
	s.variables = s.variables[:size]
}

func (s *scope) place(name string) int {
	if i, ok := s.places[name]; ok {
		return i
	}
	return nowhere
}

// resolve settles the names in a node. It returns their reach: the place in the scope of the outermost one.
// Slots that reach outside their component must be rendered again whenever their parent is.
func (s *session) resolve(n *node) int {
	outer := len(s.scope.variables)
	own, inner := nowhere, nowhere
	switch n.kind {
	case nodeText:
		for _, part := range n.parts {
			own = min(own, s.resolveExpression(part.expr))
		}
	case nodeBranch:
		inner = s.resolveExpression(n.head.expr)
	case nodeFor:
		inner = s.resolveLoop(n.head)
		if !slices.Contains(n.children, n.element) { // a <template>, or a dropped <style>
			s.resolveAttributes(n.element)
		}
	default:
		if n.isSlotContent() && n.has(vFor) {
			own = s.resolveLoop(n.find(vFor))
		}
		own = min(own, s.resolveAttributes(n))
		if slot := n.find(vSlot); slot != nil {
			inner = min(s.resolveExpression(slot.dynamicArg), s.resolveExpression(slot.expr))
			s.declare(slot.expr)
		}
	}
	for _, child := range n.children {
		inner = min(inner, s.resolve(child))
		n.hasOutlet = n.hasOutlet || child.hasOutlet || child.kind == nodeOutlet
	}
	s.scope.leave(outer)
	n.usesScope = min(own, inner) < outer
	n.slotsUseScope = inner < outer
	return min(own, inner)
}

// resolveLoop settles a v-for, and brings its aliases into scope.
func (s *session) resolveLoop(a *attribute) int {
	reach := s.resolveExpression(a.expr)
	for _, alias := range a.aliases {
		if alias != nil {
			reach = min(reach, s.resolveNames(alias, false))
			s.declare(alias)
		}
	}
	return reach
}

func (s *session) declare(params *expression) {
	if params == nil {
		return
	}
	for _, name := range params.Declared {
		if name == "_ctx" || name == "_cache" || name == "_push" {
			s.failWith("Give it another name.", params.span, "the render function needs the name %s for itself", name)
		}
	}
	s.scope.declare(params.Declared)
}

func (s *session) resolveAttributes(el *node) int {
	reach := nowhere
	for i := range el.attrs {
		switch a := &el.attrs[i]; a.directive {
		case plain:
			s.resolveAssets(el, a)
		case vFor, vSlot:
		case vIf, vElseIf, vElse:
			if el.isSlotContent() {
				reach = min(reach, s.resolveExpression(a.expr))
			}
		default:
			takesEvent := a.directive == vOn && a.hasArg() && a.hasExpression() && isInlineHandler(a)
			reach = min(reach, s.resolveExpression(a.dynamicArg), s.resolveWith(a.expr, takesEvent))
		}
	}
	return reach
}

func (s *session) resolveExpression(e *expression) int { return s.resolveWith(e, false) }

func (s *session) resolveWith(e *expression, takesEvent bool) int {
	if e == nil || e.isBlank || e.isBroken {
		return nowhere
	}
	reach := s.resolveNames(e, takesEvent)
	// Vue takes any name for a use, even the "item" of "a.item". That costs only some caching.
	for _, name := range e.Inner {
		reach = min(reach, s.scope.place(name))
		if s.options.Server && isOnEveryObject(name) { // there it keeps its scope in a plain object
			reach = -1
		}
	}
	e.usesScope = reach != nowhere
	e.constant = constancyOf(e)
	return reach
}

func (s *session) resolveNames(e *expression, takesEvent bool) int {
	reach := nowhere
	e.bindings = s.bindings.Take(len(e.Free))
	for i, use := range e.Free {
		name := e.Code[use.Start:use.End]
		place := s.scope.place(name)
		reach = min(reach, place)
		if place != nowhere || takesEvent && name == "$event" {
			e.bindings[i] = bindingLocal
			continue
		}
		switch binding := s.options.Bindings[name]; {
		case binding != BindingNone:
			e.bindings[i] = binding
		case name == "this":
			e.bindings[i] = bindingThis
		case isGlobal(name), !e.isWord && (name == "require" || name == "arguments"):
			e.bindings[i] = bindingGlobal
		}
	}
	return reach
}

func constancyOf(e *expression) constancy {
	if e.isWord && len(e.Free) == 1 {
		switch e.bindings[0] {
		case BindingConst, BindingLiteral:
			return unchanged
		case bindingGlobal:
			return cacheable
		}
		return varies
	}
	if e.ReadsInner {
		return varies
	}
	for i, use := range e.Free {
		after, _ := html.Trim(e.Code[use.End:])
		isOperand := use.Access == js.Read && (after == "" || after[0] != '(' && after[0] != '[')
		if e.bindings[i] != bindingGlobal || !isOperand {
			return varies
		}
	}
	return literal
}
