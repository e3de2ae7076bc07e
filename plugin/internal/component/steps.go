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
	if len(steps) == 0 {
		return
	}
	out.Write("import {")
	for i, s := range steps {
		if !slices.ContainsFunc(steps[:i], func(earlier Step) bool { return earlier.Function == s.Function }) {
			out.Write(s.Function, " as __", s.Function, ",")
		}
	}
	out.Write(`} from "`, RuntimeImport, "\";\n")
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
