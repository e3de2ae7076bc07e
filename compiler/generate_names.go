package compiler

import "github.com/esvue/esvue/internal/js"

// owner returns what to write before a free name, or in place of "this".
func (g *generator) owner(name string) string {
	switch {
	case name == "this" && g.options.Module:
		return "_vm"
	case name == "this" && g.callbacks > 0 && !g.functional:
		return "_self" // a callback is not called on the instance
	case !g.options.Module, g.locals[name] > 0:
		return ""
	case g.setupBinding(name) != SetupNone:
		g.useName(name)
		return "_setup."
	case isGlobal(name):
		g.useName(name)
		return ""
	}
	return "_vm."
}

func (g *generator) setupBinding(name string) SetupBinding {
	if !g.hasSetup {
		return SetupNone
	}
	return g.options.Setup(name)
}

func (g *generator) useName(name string) {
	if !g.options.Module {
		return
	}
	if g.names == nil {
		g.names = map[string]bool{}
	}
	g.names[name] = true
}

// declare adds delta to the number of enclosing functions that have each name as a parameter.
func (g *generator) declare(delta int, names ...string) {
	if !g.options.Module {
		return
	}
	if g.locals == nil {
		g.locals = map[string]int{}
	}
	for _, name := range names {
		g.locals[name] += delta
	}
}

// openCallback writes "function(params){return " and brings the parameters into scope.
func (g *generator) openCallback(params *Expression) {
	g.write("function(")
	g.callbacks++
	if params != nil && params.Code != "" {
		g.code(g.read(params, js.Params), 0, len(params.script()))
		g.declare(1, params.parsed().Declared...)
		for _, name := range params.parsed().Declared {
			if g.options.Module && (name == "_c" || name == "_vm" || name == "_setup") {
				g.failWith("Give it another name.", params.Range, "the render function needs the name %s for itself", name)
			}
		}
	}
	g.write("){return ")
}

func (g *generator) closeCallback(params *Expression) {
	if params != nil {
		g.declare(-1, params.parsed().Declared...)
	}
	g.callbacks--
	g.write("}")
}
