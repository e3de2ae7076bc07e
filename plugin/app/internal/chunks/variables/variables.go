// Package variables finds every variable in a script that esbuild has printed, so that the script
// can be renamed and moved without being parsed into a tree.
//
// It goes by spelling and keeps no scopes. That is exact only for esbuild's output, where no inner
// variable is spelled like a top-level one or like a global that the bundle uses.
package variables

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"
)

// A Script lists the variables of some code.
type Script struct {
	Variables []Variable // in the order of their first use
	Uses      []Use      // in the order of the code, declarations included
	// LastTopLevel is the index of the last use that declares a top-level variable, or -1.
	LastTopLevel int
	// Awaits holds the offset of each await that is directly in an outermost function.
	Awaits []int
	// Notices holds the comments that esbuild counts as legal notices.
	Notices []Span
}

// A Kind says where a variable is declared.
type Kind uint8

// The kinds of variable. Labels and private names are not variables, but esbuild renames them too.
const (
	Free Kind = iota // not in this script
	Local
	TopLevel
	Label
	Private // its name is without the #
)

// A Variable is all the uses of one name.
type Variable struct {
	Name string
	Kind Kind
	// Pinned is set if eval or a with statement may depend on the name.
	Pinned bool
	// Changes is set unless the variable certainly keeps the value that it is declared with.
	Changes bool
}

// A Form is a place in the grammar where a name cannot simply be replaced by a call.
type Form uint8

// The forms of a use.
const (
	Plain       Form = iota
	Shorthand        // { name }
	Constructor      // new name
)

// A Use is one occurrence of a variable.
type Use struct {
	Start    int32
	Variable int32 // its index
	Form     Form
}

// A Span is a range of bytes.
type Span struct{ Start, End int }

// End returns the offset after a use.
func (s *Script) End(use Use) int { return int(use.Start) + len(s.Variables[use.Variable].Name) }

var walkers = sync.Pool{New: func() any { return new(walker) }}

// Read lists the variables of whole statements. It fails on what esbuild would not print.
func Read(code string) (*Script, error) {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.reset(code)
	w.next()
	for w.token != syntax.ErrorToken {
		w.statement()
	}
	if w.failedAt < 0 && w.start < len(code) {
		w.fail()
	}
	if w.failedAt >= 0 {
		return nil, fmt.Errorf("unexpected code at %q", code[max(w.failedAt-30, 0):min(w.failedAt+30, len(code))])
	}
	return w.result(), nil
}

// A walker steps through tokens. It knows just enough grammar to tell variables from property names.
type walker struct {
	code   string
	buffer []byte
	input  *parse.Input
	lexer  *syntax.Lexer

	token      syntax.TokenType
	start, end int
	failedAt   int

	Script
	indexes    map[name]int32
	shortNames [1 << 14]int32 // one more than the index of each variable with up to two ASCII letters
	// targets holds the variables that the expressions being read would bind, were they patterns.
	targets []int32
	// declared holds the variables of the functions being read.
	declared []int32

	functions, withs int // how many enclose the token
	evals            int // how many direct calls of eval have been seen
	inGenerator      bool
}

// A name has the kind Free, unless it is a label or private.
type name struct {
	text string
	kind Kind
}

func (w *walker) reset(code string) {
	for _, v := range w.Variables {
		if slot, ok := shortSlot(v.Name); ok {
			w.shortNames[slot] = 0
		}
	}
	w.code = code
	w.buffer = append(append(w.buffer[:0], code...), 0) // the lexer needs room for an end mark
	w.input = parse.NewInputBytes(w.buffer[:len(code)])
	w.lexer = syntax.NewLexer(w.input)
	w.failedAt = -1
	w.Script = Script{Variables: w.Variables[:0], Uses: w.Uses[:0], LastTopLevel: -1}
	w.indexes = map[name]int32{}
	w.targets, w.declared = w.targets[:0], w.declared[:0]
	w.functions, w.withs, w.evals = 0, 0, 0
}

func (w *walker) result() *Script {
	script := new(w.Script)
	script.Variables = slices.Clone(w.Variables)
	script.Uses = slices.Clone(w.Uses)
	for i := range script.Variables {
		if v := &script.Variables[i]; v.Kind == Private && w.evals > 0 {
			v.Pinned = true
		}
	}
	return script
}

func shortSlot(text string) (int, bool) {
	switch {
	case len(text) == 1:
		return int(text[0] & 0x7f), true
	case len(text) == 2 && text[0]|text[1] < 0x80:
		return int(text[0])<<7 | int(text[1]), true
	}
	return 0, false
}

// use records the name in a range of the code, and returns its variable's index.
func (w *walker) use(start, end int, kind Kind, form Form) int32 {
	index := w.indexOf(name{w.code[start:end], kind})
	w.Uses = append(w.Uses, Use{int32(start), index, form})
	if w.withs > 0 && kind == Free {
		w.Variables[index].Pinned = true
	}
	return index
}

func (w *walker) indexOf(n name) int32 {
	next := int32(len(w.Variables))
	if slot, ok := shortSlot(n.text); ok && n.kind == Free {
		if w.shortNames[slot] > 0 {
			return w.shortNames[slot] - 1
		}
		w.shortNames[slot] = next + 1
	} else if index, ok := w.indexes[n]; ok {
		return index
	} else {
		w.indexes[n] = next
	}
	w.Variables = append(w.Variables, Variable{Name: n.text, Kind: n.kind})
	return next
}

// declare declares the targets from a mark on, and drops them.
func (w *walker) declare(mark int) {
	for _, index := range w.targets[mark:] {
		if w.functions == 0 {
			w.Variables[index].Kind = TopLevel
			w.LastTopLevel = len(w.Uses) - 1
		} else {
			w.declared = append(w.declared, index)
		}
	}
	w.targets = w.targets[:mark]
}

// assign notes that the targets from a mark on are written to.
func (w *walker) assign(mark int) {
	for _, index := range w.targets[mark:] {
		w.Variables[index].Changes = true
	}
}

// A frame is the walker's state at the start of a function.
type frame struct{ declared, evals int }

func (w *walker) enter() frame {
	w.functions++
	return frame{len(w.declared), w.evals}
}

// leave ends a function. If it calls eval, its variables have kept the names that the author gave
// them, which may also be those of globals. They then stay free, so that nothing renames them.
func (w *walker) leave(f frame) {
	for _, index := range w.declared[f.declared:] {
		if v := &w.Variables[index]; w.evals == f.evals && v.Kind == Free {
			v.Kind = Local
		}
	}
	w.declared = w.declared[:f.declared]
	w.functions--
}
