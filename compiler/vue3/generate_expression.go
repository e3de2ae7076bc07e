package vue3

import (
	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/js"
)

// An expressionPrinter copies an expression, and rewrites its free names by their bindings.
type expressionPrinter struct {
	*printer
	*expression
	trace markup.Trace
}

func (p *printer) expression(e *expression) {
	w := expressionPrinter{p, e, markup.Trace{Start: int(e.start), End: int(e.end)}}
	if len(e.Code) != int(e.end-e.start) { // blanked types keep their length
		w.trace.Origins = markup.Origins(e.Code, p.file.Content, int(e.start), int(e.end))
	}
	w.rewrite(0, int32(len(e.Code)), 0)
}

func (w *expressionPrinter) copy(start, end int32) {
	if start == end {
		return
	}
	length := 0
	if w.trace.Origins == nil && w.written(span{w.start + start, w.start + end}) == w.Code[start:end] {
		length = int(end - start)
	}
	w.mark(w.trace.At(int(start)), length)
	w.write(w.Code[start:end])
}

// rewrite writes Code[start:end], whose uses start at index first.
func (w *expressionPrinter) rewrite(start, end int32, first int) {
	for i := first; i < len(w.Free) && w.Free[i].Start < end; i++ {
		use, kind := &w.Free[i], w.bindings[i]
		if w.staysAsWritten(kind) {
			continue
		}
		from, to := use.Start, use.End
		if use.Access == js.Update && kind == BindingLet && w.options.Inline {
			from, to = use.From, use.To
		}
		w.copy(start, from)
		start = to
		w.mark(w.trace.At(int(use.Start)), 0)
		name := w.Code[use.Start:use.End]
		if use.Shorthand {
			w.write(name)
			w.write(": ")
		}
		if w.options.Inline {
			w.inlineName(name, i)
		} else {
			w.instanceName(name, kind)
		}
	}
	w.copy(start, end)
}

func (s *session) staysAsWritten(kind Binding) bool {
	switch kind {
	case bindingLocal, bindingGlobal:
		return true
	case BindingConst, BindingReactive, BindingLiteral:
		return s.options.Inline
	}
	return false
}

// instanceName writes a name for a render function of its own.
func (w *expressionPrinter) instanceName(name string, kind Binding) {
	switch kind {
	case bindingThis:
		w.write("this")
		return
	case BindingPropAlias:
		w.write("$props[")
		w.quote(w.options.PropKeys[name])
		w.write("]")
		return
	case BindingNone:
		w.write("_ctx.")
	case BindingData:
		w.write("$data.")
	case BindingProp:
		w.write("$props.")
	case BindingOption:
		w.write("$options.")
	default:
		w.write("$setup.")
	}
	w.write(name)
}

// inlineName writes the use at an index for a render function inside setup().
func (w *expressionPrinter) inlineName(name string, index int) {
	access := w.Free[index].Access
	switch kind := w.bindings[index]; {
	case kind == bindingThis:
		w.write("_ctx")
	case kind == BindingProp:
		w.prop(name)
	case kind == BindingPropAlias:
		w.prop(w.options.PropKeys[name])
	case kind == BindingRef, kind == BindingMaybeRef && access >= js.Assign: // a constant that is written to must be a ref
		w.write(name)
		w.write(".value")
	case kind != BindingMaybeRef && kind != BindingLet:
		w.write("_ctx.")
		w.write(name)
	case access >= js.Assign:
		w.writeToLet(name, index)
	case access == js.Construct:
		w.write("(")
		w.callOn(unref, name)
		w.write(")")
	default:
		w.callOn(unref, name)
	}
}

func (w *expressionPrinter) callOn(h helper, name string) {
	w.open(h)
	w.write(name)
	w.write(")")
}

func (w *expressionPrinter) prop(key string) {
	if js.IsWord(key) {
		w.write("__props.")
		w.write(key)
		return
	}
	w.write("__props[")
	w.quote(key)
	w.write("]")
}

// writeToLet writes to a variable, or to the ref that it holds.
func (w *expressionPrinter) writeToLet(name string, index int) {
	use := &w.Free[index]
	isBare := use.Access == js.Assign && !w.nestsAssignments(index) || use.StandsAlone
	if !isBare {
		w.write("(")
	}
	w.callOn(isRef, name)
	switch {
	case use.Access == js.Update:
		before, after := w.Code[use.From:use.Start], w.Code[use.End:use.To]
		w.write(" ? " + before + name + ".value" + after + " : " + before + name + after)
		if !isBare {
			w.write(")")
		}
	case isBare: // the rest of the assignment follows
		w.write(" ? " + name + ".value")
		w.rewrite(use.End, use.To, index+1)
		w.write(" : " + name)
	default:
		w.write(" ? " + name + " : { get value() { return " + name + " }, set value(_value) { " + name + " = _value } }).value")
	}
}

// nestsAssignments reports whether the value of an assignment holds several more. As each
// writes its value twice, a long chain of them would make the code grow exponentially.
func (w *expressionPrinter) nestsAssignments(index int) bool {
	const most = 3
	count := 0
	for i := index + 1; i < len(w.Free) && w.Free[i].Start < w.Free[index].To && count <= most; i++ {
		if w.Free[i].Access == js.Assign && w.bindings[i] == BindingLet {
			count++
		}
	}
	return count > most
}
