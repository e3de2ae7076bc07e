package script

import (
	"sync"

	"github.com/esvue/esvue/internal/js"
)

// Mentions lists each name that some code spells, for a caller that renames by spelling.
// No name is resolved, which takes half the time that Scopes does.
type Mentions struct {
	*js.Tokens
	// Names also holds declarations and labels. The Scope of a declaration is the one that gets
	// the name, and that of any other is the one that it lies in.
	Names  []Use
	Withs  []js.Range // the bodies of the outermost with statements, in order
	RunsOn bool       // a statement lacks the semicolon before the next, as in "return a b"
}

var spareUses = sync.Pool{New: func() any { return new([]Use) }}

// PeekMentions lends read the mentions in JavaScript that esbuild has printed.
func PeekMentions(code string, read func(Mentions)) error {
	tokens, err := js.BorrowPrinted(code)
	defer tokens.Release()
	if err != nil {
		return err
	}
	uses := spareUses.Get().(*[]Use)
	defer spareUses.Put(uses)
	if cap(*uses) < len(tokens.List)/3 {
		*uses = make([]Use, 0, len(tokens.List)/2) // few names stand side by side
	}
	w := newWalker(&Code{Tokens: tokens}, *uses)
	w.onlyLists = true
	w.statements(w.Root.Range)
	read(Mentions{Tokens: tokens, Names: w.Uses, Withs: w.withs, RunsOn: w.runsOn})
	return nil
}
