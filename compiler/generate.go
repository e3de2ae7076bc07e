package compiler

import (
	"strings"
	"sync"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/source"
)

// Generate writes the render functions of a tree. If the error is not nil it is a [Diagnostics].
func Generate(template *Template, options Options) (Result, error) {
	g := newGenerator(template, &options)
	defer g.release()
	if root := template.Root(); options.Server && root != nil {
		markRoots(root, false) // v-once needs StaticInFor
		markServer(root, true)
		g.function(root, (*generator).serverElement, 0)
	} else {
		g.function(root, (*generator).root, 0)
	}
	return g.result()
}

type generator struct {
	reporter
	renderState
	options  Options
	template *Template

	out       []byte
	mappings  []Mapping
	names     map[string]bool
	locals    map[string]int
	hidden    map[string]int // the locals around the hoisted tree being written
	callbacks int            // how many functions of v-for and slots enclose the code, within this render function

	// escapeSeparators is set where Vue escapes U+2028 and U+2029: in static text and attributes.
	escapeSeparators bool
}

// renderState belongs to one component. An inline template has its own.
type renderState struct {
	hoisted    []piece
	onceCount  int
	functional bool
	hasSetup   bool
	verbatim   bool // inside a hoisted v-pre tree, where <template> is an element
	noHoisting bool // the server form hoists only for v-once
}

var generators = sync.Pool{New: func() any { return new(generator) }}

func newGenerator(template *Template, options *Options) *generator {
	g := generators.Get().(*generator)
	g.init(template.Source, options)
	g.options = *options
	g.template = template
	g.functional = options.Functional
	g.hasSetup = options.Module && options.Setup != nil
	g.noHoisting = options.Server
	return g
}

func (g *generator) release() {
	*g = generator{out: g.out[:0], mappings: g.mappings[:0]}
	generators.Put(g)
}

func (g *generator) result() (Result, error) {
	render := g.cut(0)
	result := Result{Render: render.code, AST: g.template, Warnings: g.template.Warnings, Names: g.names}
	if len(g.warnings) > 0 {
		result.Warnings = published(append(g.warnings, source.Convert[source.Diagnostic](result.Warnings)...))
	}
	if g.options.Module {
		result.Mappings = append(result.Mappings, render.mappings)
	}
	for _, p := range g.hoisted {
		result.StaticRenderFns = append(result.StaticRenderFns, p.code)
		if g.options.Module {
			result.Mappings = append(result.Mappings, p.mappings)
		}
	}
	return result, published(g.faults).Err()
}

// wrappers is a set of the things that can surround an element's code. Each function
// that writes an element is told which of them its callers have written.
type wrappers uint8

const (
	wroteHoist wrappers = 1 << iota
	wroteOnce
	wroteFor
	wroteIf
)

// An emitter writes an element in one way: as a node, as a scoped slot or as a string.
type emitter func(g *generator, el *Element, wrote wrappers)

func (el *Element) needsFor(wrote wrappers) bool { return el.For != nil && wrote&wroteFor == 0 }
func (el *Element) needsIf(wrote wrappers) bool  { return len(el.Branches) > 0 && wrote&wroteIf == 0 }

// function writes the body of a render function.
func (g *generator) function(el *Element, emit emitter, wrote wrappers) {
	switch {
	case !g.options.Module:
		g.write("with(this){return ")
	case g.functional:
		g.write("return ")
	case g.hasSetup:
		g.write("var _vm=this,_c=_vm._self._c,_setup=_vm._self._setupProxy;return ")
	default:
		g.write("var _vm=this,_c=_vm._self._c;return ")
	}
	outer := g.callbacks
	g.callbacks = 0
	emit(g, el, wrote)
	g.callbacks = outer
	if !g.options.Module {
		g.write("}")
	}
}

func (g *generator) root(el *Element, wrote wrappers) {
	switch {
	case el == nil:
		g.write(`_c("div")`)
	case el.Tag == "script":
		g.write("null")
	default:
		g.element(el, wrote)
	}
}

func (g *generator) element(el *Element, wrote wrappers) {
	once := el.Once && wrote&wroteOnce == 0
	switch {
	case el.StaticRoot && wrote&wroteHoist == 0 && !g.noHoisting:
		g.hoist(el, wrote)
	case once && !el.needsIf(wrote):
		g.once(el, wrote|wroteOnce)
	case el.needsFor(wrote) && !once:
		g.loop("_l((", el, wrote, (*generator).element)
	case el.needsIf(wrote):
		g.chain(el, wrote, (*generator).element, "")
	case el.Tag == "template" && el.SlotTarget == nil && !g.verbatim:
		g.childrenOr("void 0", el.Children, (*generator).element)
	case el.Tag == "slot":
		g.slotOutlet(el)
	default:
		g.create(el)
	}
}

// hoist moves an element to a static render function, where no local is in scope.
func (g *generator) hoist(el *Element, wrote wrappers) {
	locals, hidden, verbatim := g.locals, g.hidden, g.verbatim
	start := len(g.out)
	g.locals = nil
	g.hidden = locals
	g.verbatim = verbatim || el.verbatim
	g.function(el, (*generator).element, wrote|wroteHoist)
	g.locals, g.hidden, g.verbatim = locals, hidden, verbatim
	g.hoisted = append(g.hoisted, g.cut(start))
	g.helper("_m(")
	g.number(len(g.hoisted) - 1)
	if el.StaticInFor {
		g.write(",true")
	}
	g.write(")")
}

func (g *generator) once(el *Element, wrote wrappers) {
	if !el.StaticInFor {
		g.hoist(el, wrote)
		return
	}
	loop := el.Parent
	for loop != nil && loop.For == nil {
		loop = loop.Parent
	}
	if loop == nil || loop.Key == nil {
		at := el.Range
		if attr := el.attr("v-once"); attr != nil {
			at = attr.Range
		}
		g.fail(at, "inside v-for, v-once needs a key on the element that has v-for")
		return
	}
	g.helper("_o(")
	g.element(el, wrote)
	g.write(",")
	g.number(g.onceCount)
	g.onceCount++
	g.write(",")
	g.item(loop.Key)
	g.write(")")
}

func (g *generator) loop(helper string, el *Element, wrote wrappers, emit emitter) {
	g.mark(el.For.Source.Start)
	g.helper(helper)
	g.expression(el.For.Source)
	g.write("),")
	g.openCallback(el.For.Params)
	emit(g, el, wrote|wroteFor)
	g.closeCallback(el.For.Params)
	g.write(")")
}

// chain writes a v-if chain. Without v-else it ends in otherwise or, if that is "", in an empty node.
func (g *generator) chain(el *Element, wrote wrappers, emit emitter, otherwise string) {
	// esbuild's minifier takes quadratic time to merge equal branches, but does not look inside [...][0].
	const run = 256
	runs := 0
	defer func() { g.write(strings.Repeat("][0]", runs)) }()
	wrote |= wroteIf
	for i, branch := range el.Branches {
		if g.options.Module && i > 0 && i%run == 0 {
			g.write("[")
			runs++
		}
		if branch.inputType != nil {
			g.write("(")
			g.grouped(branch.inputType)
			g.write("==='" + branch.typeName + "'")
			if branch.Condition != nil {
				g.write("&&")
				g.grouped(branch.Condition)
			}
			g.write(")")
		} else if branch.Condition != nil {
			g.grouped(branch.Condition)
		} else {
			emit(g, branch.Element, wrote)
			return
		}
		g.write("?")
		emit(g, branch.Element, wrote)
		g.write(":")
		wrote = 0 // what the callers wrote surrounds only the first branch
	}
	g.write(otherwise)
	if otherwise == "" {
		g.helper("_e()")
	}
}

// create writes the call that makes the element's virtual node.
func (g *generator) create(el *Element) {
	children := el.Children
	if el.InlineTemplate {
		children = nil
	}
	// For a dynamic component Vue numbers the hoisted trees of the children before those of the slots.
	var early piece
	if el.Is != nil && len(el.ScopedSlots) > 0 {
		start := len(g.out)
		g.childArguments(children, (*generator).element)
		early = g.cut(start)
		children = nil
	}
	g.openCreate(el)
	g.childArguments(children, (*generator).element)
	g.paste(early)
	g.write(")")
}

func (g *generator) openCreate(el *Element) {
	g.mark(el.Start)
	g.write("_c(")
	if el.Is != nil {
		g.item(el.Is)
	} else if name := g.setupComponent(el); name != "" {
		g.setupTag(name, el.Tag)
	} else {
		g.tagName(el)
	}
	if el.needsData() {
		g.write(",")
		g.data(el)
	}
}

func (g *generator) tagName(el *Element) {
	tag := el.Tag
	if !el.native && strings.ContainsAny(tag, "'\\\r\n") { // only a hook can make such a tag
		g.quote(tag)
		return
	}
	g.write("'")
	g.write(tag)
	g.write("'")
}

// setupComponent returns the <script setup> binding that a tag names or starts with, or "".
func (g *generator) setupComponent(el *Element) string {
	if el.native || !g.hasSetup {
		return ""
	}
	head, _, _ := strings.Cut(el.Tag, ".")
	for _, wanted := range []SetupBinding{SetupImport, SetupLocal} {
		for _, name := range []string{head, names.Pascalize(head), names.Camelize(head)} {
			// A variable called "transition" is not meant as a component.
			isBuiltin := name == "transition" || name == "transitionGroup" || name == "keepAlive"
			if g.setupBinding(name) == wanted && (!isBuiltin || wanted == SetupImport) {
				return name
			}
		}
	}
	return ""
}

// setupTag writes a binding of <script setup>, and the members that follow it in a tag.
func (g *generator) setupTag(name, tag string) {
	g.useName(name)
	g.write("_setup." + name)
	for _, member := range strings.Split(tag, ".")[1:] {
		g.write("[")
		g.quote(member)
		g.write("]")
	}
}
