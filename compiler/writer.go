package compiler

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// This file holds the generator's lowest level: appending code, and mapping it to the template.

// A piece is generated code with its mappings.
type piece struct {
	code     string
	mappings []Mapping
}

func (g *generator) write(code string) { g.out = append(g.out, code...) }

func (g *generator) number(n int) { g.out = strconv.AppendInt(g.out, int64(n), 10) }

// quote writes a string. Vue escapes U+2028 and U+2029 in some places only; see generator.escapeSeparators.
func (g *generator) quote(text string) {
	if g.escapeSeparators {
		g.out = source.AppendQuote(g.out, text)
	} else {
		g.out = source.AppendStringified(g.out, text)
	}
}

// helper writes code that starts with a member of the instance, such as "_v(".
func (g *generator) helper(code string) {
	if g.options.Module {
		g.write("_vm.")
	}
	g.write(code)
}

// method is helper for the methods that a functional component's context lacks.
func (g *generator) method(code string) {
	if g.functional {
		g.helper("parent.")
		g.write(code)
	} else {
		g.helper(code)
	}
}

// closeList replaces the comma after the last item, if there is one, with closer.
func (g *generator) closeList(closer string) {
	if last := len(g.out) - 1; g.out[last] == ',' {
		g.out = g.out[:last]
	}
	g.write(closer)
}

// mark says that what comes next was generated for an offset in the template.
func (g *generator) mark(origin int) { g.mapRun(origin, 0) }

func (g *generator) mapRun(origin, length int) {
	if g.options.Module {
		g.mappings = append(g.mappings, Mapping{len(g.out), origin, length})
	}
}

// cut removes and returns what has been written since an offset.
func (g *generator) cut(start int) piece {
	first := len(g.mappings)
	for first > 0 && g.mappings[first-1].Generated >= start {
		first--
	}
	p := piece{string(g.out[start:]), slices.Clone(g.mappings[first:])}
	for i := range p.mappings {
		p.mappings[i].Generated -= start
	}
	g.out = g.out[:start]
	g.mappings = g.mappings[:first]
	return p
}

func (g *generator) paste(p piece) {
	for _, m := range p.mappings {
		m.Generated += len(g.out)
		g.mappings = append(g.mappings, m)
	}
	g.write(p.code)
}

// expression writes an expression where any may stand: between brackets, or as the only argument.
func (g *generator) expression(e *Expression) {
	if e.Literal {
		g.quote(e.Code)
		return
	}
	for _, filter := range slices.Backward(e.Filters) {
		g.mark(e.End)
		g.filter(filter.Name)
		g.write("(")
	}
	g.code(g.read(e, js.Value), 0, len(e.script()))
	for _, filter := range e.Filters {
		if filter.Arguments == nil {
			g.write(")")
			continue
		}
		if g.read(filter.Arguments, js.Arguments).script() != "()" {
			g.write(",")
		}
		g.code(filter.Arguments, 1, len(filter.Arguments.script()))
	}
}

// filter writes the function that a filter names. As in Vue, a registered filter comes first.
func (g *generator) filter(name string) {
	if g.setupBinding(name) != SetupNone {
		g.useName(name)
		g.write("(_vm.$options.filters." + name + "||_setup." + name + ")")
		return
	}
	g.helper("_f(")
	g.quote(name)
	g.write(")")
}

func (g *generator) grouped(e *Expression) {
	g.write("(")
	g.expression(e)
	g.write(")")
}

// item writes an expression as one item of a list.
func (g *generator) item(e *Expression) {
	if len(e.Filters) == 0 && g.read(e, js.Value).shape == js.Sequence {
		g.grouped(e)
	} else {
		g.expression(e)
	}
}

// field writes an expression as the value of a property. Vue pastes it there as it is, so that
// "a, b" works: the value is a, and b becomes another property.
func (g *generator) field(e *Expression) {
	if len(e.Filters) > 0 || g.read(e, js.Value).shape != js.Sequence {
		g.expression(e)
		return
	}
	code := e.script()
	end := len(code)
	for comma := strings.LastIndexByte(code, ','); comma >= 0 && js.IsName(strings.TrimSpace(code[comma+1:end])); {
		end, comma = comma, strings.LastIndexByte(code[:comma], ',')
	}
	switch first, err := g.reader.Read(code[:end], js.Value); {
	case err != nil || first.Shape == js.Sequence:
		g.grouped(e)
	case g.options.Module:
		g.code(e, 0, end)
		for name := range strings.SplitSeq(code[end+1:], ",") {
			name = strings.TrimSpace(name)
			g.write("," + name + ":" + g.owner(name) + name)
		}
	default:
		g.expression(e)
	}
}

// code writes a range of an expression's parsed code, with its free names resolved.
func (g *generator) code(e *Expression, start, end int) {
	code := e.script()
	trace := markup.Trace{Start: e.Start, End: e.End}
	if g.options.Module {
		trace = g.trace(e, code)
	} else if e.fragment == nil {
		g.write(code[start:end])
		return
	}
	for _, use := range e.parsed().Free {
		from := int(use.Start)
		if from < start || int(use.End) > end {
			continue
		}
		name := code[from:use.End]
		prefix := g.owner(name)
		if prefix == "" {
			continue
		}
		if g.hidden[name] > 0 && !g.warnings.Full() {
			g.warnings.Add(g.file.Errorf(e.Start, e.End, "inside a scoped slot, v-once cannot see the local %s, and reads the instance's", name).
				WithHint("Remove v-once."))
		}
		g.copy(e, trace.Origins, start, from)
		g.mark(trace.At(from))
		if use.Shorthand {
			g.write(name)
			g.write(": ")
		}
		g.write(prefix)
		start = from
		if name == "this" {
			start = int(use.End)
		}
	}
	g.copy(e, trace.Origins, start, end)
}

// copy writes a range of an expression's parsed code as it is.
func (g *generator) copy(e *Expression, origins []int32, start, end int) {
	for start < end {
		run := end
		if origins == nil {
			g.mapRun(e.Start+start, end-start)
		} else {
			for run = start + 1; run < end && origins[run] == origins[run-1]+1; {
				run++
			}
			origin := int(origins[start])
			if strings.HasPrefix(g.file.Content[origin:], e.script()[start:run]) {
				g.mapRun(origin, run-start)
			} else {
				g.mark(origin)
			}
		}
		g.write(e.script()[start:run])
		start = run
	}
}
