package compiler

import (
	"errors"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A reporter reads expressions and collects faults, for both the parser and the generator.
type reporter struct {
	file     source.File
	faults   source.Diagnostics
	warnings source.Diagnostics
	reader   js.Reader
	*arena   // nil for the generator, which reads only what hooks have added
}

func (r *reporter) init(template string, options *Options) {
	r.file = source.File{Content: template}
	r.reader.TypeScript = options.TypeScript
	r.reader.SkipFree = !options.Module
}

func (r *reporter) fail(at Range, format string, args ...any) { r.failWith("", at, format, args...) }

func (r *reporter) failWith(hint string, at Range, format string, args ...any) {
	if !r.faults.Full() {
		r.faults.Add(r.file.Errorf(at.Start, at.End, format, args...).WithHint(hint))
	}
}

// read parses an expression, unless that has been done.
func (r *reporter) read(e *Expression, form js.Form) *Expression {
	if e.read || e.Literal {
		return e
	}
	fragment, err := r.reader.Read(e.Code, form)
	e.read = true
	e.shape = fragment.Shape
	if len(fragment.Free)+len(fragment.Declared) > 0 || fragment.Code != e.Code {
		if r.arena != nil {
			e.fragment = r.fragments.One()
		} else {
			e.fragment = new(js.Fragment)
		}
		*e.fragment = fragment
	}
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		at := min(r.trace(e, e.Code).At(fault.Offset), e.End)
		if at == e.End { // the expression stops short, so show it whole
			at = e.Start
		}
		what := "expression"
		if form == js.Params {
			what = "parameter list"
		}
		r.fail(Range{at, e.End}, "invalid %s: %s", what, fault.Message)
	}
	return e
}

// trace leads from an expression's code to the template, from which it can differ
// by decoded entities, dropped white space and erased types.
func (r *reporter) trace(e *Expression, code string) markup.Trace {
	end := e.End
	if len(e.Code) > e.End-e.Start { // it came from a hook, so all of it stands for the start of its range
		end = e.Start
	}
	return markup.Trace{Start: e.Start, End: e.End, Origins: markup.Origins(code, r.file.Content, e.Start, end)}
}
