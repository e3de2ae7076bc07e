package compiler

// childArguments writes the children and the normalization level as further arguments of a call.
func (g *generator) childArguments(children []Node, emit emitter) {
	if len(children) == 0 {
		return
	}
	g.write(",")
	g.children(children, emit)
	if only := loneLoop(children); only != nil && only.mayBeComponent() {
		g.write(",1")
	} else if only != nil {
		g.write(",0")
	} else if level := normalization(children); level > 0 {
		g.write(",")
		g.number(level)
	}
}

func (g *generator) childrenOr(empty string, children []Node, emit emitter) {
	if len(children) == 0 {
		g.write(empty)
	} else {
		g.children(children, emit)
	}
}

func (g *generator) children(children []Node, emit emitter) {
	if only := loneLoop(children); only != nil {
		emit(g, only, 0)
		return
	}
	g.write("[")
	for _, child := range children {
		switch child := child.(type) {
		case *Element:
			emit(g, child, 0)
		case *Text:
			g.helper("_v(")
			g.escapeSeparators = true
			g.quote(child.Value)
			g.escapeSeparators = false
			g.write(")")
		case *Interpolation:
			g.helper("_v(")
			g.interpolation(child)
			g.write(")")
		case *Comment:
			g.helper("_e(")
			g.quote(child.Value)
			g.write(")")
		}
		g.write(",")
	}
	g.closeList("]")
}

func (g *generator) interpolation(node *Interpolation) {
	for i, part := range node.Parts {
		if i > 0 {
			g.write("+")
		}
		if part.Literal {
			g.quote(part.Code)
		} else {
			g.stringOf(part)
		}
	}
}

func (g *generator) stringOf(e *Expression) {
	g.mark(e.Start)
	g.helper("_s(")
	g.expression(e)
	g.write(")")
}

// loneLoop returns the only child if it is a v-for whose result is already a flat list of nodes.
func loneLoop(children []Node) *Element {
	if el, ok := children[0].(*Element); ok && len(children) == 1 && el.For != nil && el.Tag != "template" && el.Tag != "slot" {
		return el
	}
	return nil
}

// normalization returns how much Vue must flatten children: not at all (0), by one level,
// as a functional component can return a list (1), or fully (2).
func normalization(children []Node) int {
	level := 0
	for _, child := range children {
		if el, ok := child.(*Element); ok {
			level = max(level, ownNormalization(el))
			for _, branch := range el.alternatives() {
				level = max(level, ownNormalization(branch.Element))
			}
		}
	}
	return level
}

func ownNormalization(el *Element) int {
	switch {
	case el.For != nil || el.Tag == "template" || el.Tag == "slot":
		return 2
	case el.mayBeComponent():
		return 1
	}
	return 0
}
