package compiler

import "slices"

// Optimize marks the trees that never change, so that [Generate] hoists them
// and Vue skips them when it patches.
func Optimize(template *Template) {
	if root := template.Root(); root != nil {
		markStatic(root, false)
		markRoots(root, false)
	}
}

// markStatic sets Static. repeated says that el is a child of a <template v-for>, perhaps through other templates.
func markStatic(el *Element, repeated bool) {
	el.Static = el.Pre || !repeated && isStaticTag(el)
	// What a component gets for its slots is left alone, as the component may change those nodes.
	if !el.native && el.Tag != "slot" && !el.InlineTemplate {
		return
	}
	for _, child := range el.Children {
		switch child := child.(type) {
		case *Interpolation:
			el.Static = false
		case *Element:
			markStatic(child, el.Tag == "template" && (repeated || el.For != nil))
			el.Static = el.Static && child.Static
		}
	}
	for _, branch := range el.alternatives() {
		markStatic(branch.Element, repeated)
	}
}

// isStaticTag reports whether el, leaving its children aside, is the same on each render.
func isStaticTag(el *Element) bool {
	return el.native && !el.foreign && (el.Tag != "template" || el.verbatim) &&
		el.For == nil && len(el.Branches) == 0 && !el.alternate && !el.Once && !el.InlineTemplate &&
		el.Key == nil && el.Ref == nil && el.Is == nil && el.Class == nil && el.Style == nil &&
		el.SlotTarget == nil && el.SlotScope == nil &&
		len(el.ScopedSlots)+len(el.Props)+len(el.Listeners)+len(el.Directives) == 0 &&
		!slices.ContainsFunc(el.Bindings, isVariable) && !slices.ContainsFunc(el.Data, isVariable)
}

func isVariable(b Binding) bool { return !b.Constant }

func markRoots(el *Element, inFor bool) {
	el.StaticInFor = inFor && (el.Static || el.Once)
	// Hoisting an element that holds only text costs more than it saves.
	el.StaticRoot = el.Static && (len(el.Children) > 1 || len(el.Children) == 1 && isElement(el.Children[0]))
	if el.StaticRoot {
		return
	}
	for _, child := range el.Children {
		if child, ok := child.(*Element); ok {
			markRoots(child, inFor || el.For != nil)
		}
	}
	for _, branch := range el.alternatives() {
		markRoots(branch.Element, inFor)
	}
}

// A serverMode says how much of an element the server form writes as a string.
type serverMode uint8

const (
	serverNodes        serverMode = iota // none of it: components and what they hold
	serverString                         // all of it
	serverStringTag                      // its tags, around virtual nodes
	serverStringInside                   // its children
	serverMixed                          // some of its children
)

// markServer sets the server mode of a tree.
func markServer(el *Element, isRoot bool) {
	el.server = serverNodes
	isSelectModel := el.Tag == "select" && el.directive("model") != nil // needs its options' nodes
	if el.mayBeComponent() || isSelectModel {
		return
	}
	stringsOnly := true
	for _, child := range el.Children {
		if child, ok := child.(*Element); ok {
			markServer(child, false)
			stringsOnly = stringsOnly && child.server == serverString
		}
	}
	needsNode := isRoot || needsServerNode(el)
	if !needsNode && serverContent(el) != nil {
		stringsOnly = true
	}
	for _, branch := range el.alternatives() {
		markServer(branch.Element, isRoot)
		stringsOnly = stringsOnly && branch.Element.server == serverString
	}
	switch {
	case needsNode && stringsOnly:
		el.server = serverStringInside
	case needsNode, !stringsOnly && serverContent(el) != nil:
		el.server = serverMixed
	case stringsOnly:
		el.server = serverString
	default:
		el.server = serverStringTag
	}
}

// needsServerNode reports whether only the renderer can work out el's start tag.
func needsServerNode(el *Element) bool {
	isCustom := func(d Directive) bool {
		return !slices.Contains([]string{"text", "html", "show", "on", "bind", "model", "pre", "cloak", "once"}, d.Name)
	}
	return len(el.Data) > 0 || slices.ContainsFunc(el.Directives, isCustom) ||
		slices.ContainsFunc(el.Bindings, isDynamic) || slices.ContainsFunc(el.Props, isDynamic) ||
		slices.ContainsFunc(el.Props, func(b Binding) bool {
			return b.Name == "innerHTML" || b.Name == "textContent" || b.Name == "value" && el.Tag == "textarea"
		})
}

// serverContent returns the directive that supplies el's content, or nil.
func serverContent(el *Element) *Directive {
	for _, name := range []string{"html", "text", "model"} {
		if d := el.directive(name); d != nil && d.Value != nil && (name != "model" || el.Tag == "textarea") {
			return d
		}
	}
	return nil
}
