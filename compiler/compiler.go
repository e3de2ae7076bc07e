// Package compiler turns Vue 2.7 templates into render functions, in three stages:
// [Parse], [Optimize] and [Generate]. [Compile] runs them all.
//
// The code is what vue-template-compiler 2.7.16 generates, except where that would not work;
// docs/differences.md lists those cases. Every function is safe for concurrent use.
package compiler

import (
	"slices"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// A Result holds the bodies of a template's functions.
type Result struct {
	Render          string
	StaticRenderFns []string

	AST      *Template
	Warnings Diagnostics // what Vue calls tips

	// Mappings ties the module form to the template: one list for Render, then one for each of StaticRenderFns.
	Mappings [][]Mapping
	// Names holds what the module form reads from outside the instance: globals, and names of Options.Setup.
	Names map[string]bool
}

// A Mapping says that Length bytes at Generated were copied from Original in the template.
// If Length is 0, the code from Generated to the next mapping was generated for what is at Original.
type Mapping struct{ Generated, Original, Length int }

// A Diagnostic is a fault with its place in the template.
type Diagnostic = sfc.Diagnostic

// Diagnostics is the type of this package's errors: up to 100 faults, sorted by position.
type Diagnostics = sfc.Diagnostics

func published(list source.Diagnostics) Diagnostics { return source.Convert[Diagnostic](list.Sorted()) }

// Compile parses, optimizes and generates a template. If the error is not nil it is a
// [Diagnostics], and the result holds only the AST and the warnings.
func Compile(template string, options Options) (Result, error) {
	var faults source.Diagnostics
	memory, recycles := newArena(template, &options)
	ast, err := parse(template, &options, memory)
	faults.Add(err)
	if !options.NoOptimize {
		Optimize(ast)
	}
	result, err := Generate(ast, options)
	if recycles {
		ast.root = nil
		ast.recycled = true
		memory.recycle()
	}
	faults.Add(err)
	if len(faults) > 0 {
		return Result{AST: ast, Warnings: slices.Clone(ast.Warnings)}, published(faults).Err()
	}
	return result, nil
}

// CompileExpression compiles one expression as a binding in a template would be. The result's Render
// is an expression; in the module form it expects _vm, and _setup if there are setup bindings.
func CompileExpression(code string, options Options) (Result, error) {
	g := newGenerator(&Template{Source: code}, &options)
	defer g.release()
	g.grouped(&Expression{Range: Range{0, len(code)}, Code: code})
	return g.result()
}
