package compiler

import (
	"errors"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A reporter reads expressions and collects faults, for both the parser and the generator.
type reporter struct {
	file   source.File
	faults Diagnostics
	reader js.Reader
	*arena // nil for the generator, which reads only what hooks have added
}

func (r *reporter) init(template string, options *Options) {
	r.file, r.faults = source.File{Content: template}, nil
	r.reader.TypeScript, r.reader.SkipFree = options.TypeScript, !options.Module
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
	e.read, e.shape = true, fragment.Shape
	if len(fragment.Free)+len(fragment.Declared) > 0 || fragment.Code != e.Code {
		if r.arena != nil {
			e.fragment = r.fragments.one()
		} else {
			e.fragment = new(js.Fragment)
		}
		*e.fragment = fragment
	}
	if err == nil {
		return e
	}
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		at := e.End
		if origins := r.origins(e, e.Code); origins == nil {
			at = min(e.Start+fault.Offset, at)
		} else if fault.Offset < len(origins) {
			at = int(origins[fault.Offset])
		}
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

// origins returns the place in the template of each byte of an expression's code, or nil if the
// code stands there as it is. It differs by decoded entities, dropped white space and erased types.
func (r *reporter) origins(e *Expression, code string) []int32 {
	end := min(max(e.End, 0), len(r.file.Content))
	at := min(max(e.Start, 0), end)
	text := r.file.Content[:end]
	if text[at:] == code {
		return nil
	}
	const reach = 80 // how far to look for a byte before taking it for an addition
	origins := make([]int32, len(code))
	isWritten := len(e.Code) <= end-at // what is longer than its range came from a hook
	for i := range len(code) {
		if origins[i] = int32(at); !isWritten {
			continue
		}
		near := text[at:min(at+reach, end)]
		if entity := entityLength(near); entity > 0 && !strings.HasPrefix(code[i:], near[:entity]) {
			at += entity
		} else if next := strings.IndexByte(near, code[i]); next == 0 || next > 0 && code[i] > ' ' {
			origins[i], at = int32(at+next), at+next+1
		}
	}
	return origins
}

// entityLength returns the length of the "&name;" that text starts with, or 0.
func entityLength(text string) int {
	if !strings.HasPrefix(text, "&") {
		return 0
	}
	at := 1
	for at < len(text) && (isWordByte(text[at]) || text[at] == '#') {
		at++
	}
	if at == 1 || at == len(text) || text[at] != ';' {
		return 0
	}
	return at + 1
}
