package component

import (
	"slices"
	"strconv"

	"github.com/esvue/esvue/internal/source"
)

// A Step is a call of a function in the target's [RuntimeImport], which takes the component and returns it.
type Step struct {
	Function  string
	Arguments func(out *source.Buffer) // writes those after the component; may be nil
}

// StepWith returns a step whose arguments are generated code.
func StepWith(function, arguments string) Step {
	return Step{function, func(out *source.Buffer) { out.Write(arguments) }}
}

// BlockSteps imports the custom blocks, and returns the steps that pass the component to them.
func (b *Builder) BlockSteps(out *source.Buffer) (steps []Step) {
	for i := range b.Blocks {
		local := "__block" + strconv.Itoa(i)
		out.Write("import * as ", local, " from ", b.Import(Part{Kind: BlockPart, Index: i}), ";\n")
		steps = append(steps, StepWith("withBlock", local))
	}
	return steps
}

// ImportSteps imports each function by name, which esbuild links faster than the members of a namespace.
func ImportSteps(out *source.Buffer, steps []Step) {
	names := make([]string, 0, 8)
	for _, s := range steps {
		names = append(names, s.Function)
	}
	ImportNames(out, names, "__", RuntimeImport)
}

// ImportNames imports each name once, with a prefix before it.
func ImportNames(out *source.Buffer, names []string, prefix, from string) {
	if len(names) == 0 {
		return
	}
	out.Write("import {")
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			out.Write(name, " as ", prefix, name, ",")
		}
	}
	out.Write(`} from "`, from, "\";\n")
}

// WriteSteps writes the expression that passes value through steps. If it is pure, an unused component is dropped.
func WriteSteps(out *source.Buffer, value string, steps []Step, pure bool) {
	for _, s := range slices.Backward(steps) {
		if pure {
			out.Write("/* @__PURE__ */ ")
		}
		out.Write("__", s.Function, "(")
	}
	out.Write(value)
	for _, s := range steps {
		if s.Arguments != nil {
			out.Write(",\n")
			s.Arguments(out)
		}
		out.Write(")")
	}
}
