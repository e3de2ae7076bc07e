package js

import syntax "github.com/tdewolff/parse/v2/js"

// This file holds the walker's part for assignments and updates.

// IsAssignment reports whether an operator is = or a compound one such as +=.
func IsAssignment(op syntax.TokenType) bool {
	switch op {
	case syntax.EqToken, syntax.AddEqToken, syntax.SubEqToken, syntax.MulEqToken, syntax.DivEqToken, syntax.ModEqToken,
		syntax.ExpEqToken, syntax.LtLtEqToken, syntax.GtGtEqToken, syntax.GtGtGtEqToken, syntax.BitAndEqToken,
		syntax.BitOrEqToken, syntax.BitXorEqToken, syntax.AndEqToken, syntax.OrEqToken, syntax.NullishEqToken:
		return true
	}
	return false
}

// target walks what is written to.
func (w *walker) target(e syntax.IExpr, access Access, mayBePattern bool) {
	valid := false
	switch e := e.(type) {
	case *syntax.Var:
		valid = true
		w.name(e.Name(), access, false)
	case *syntax.DotExpr, *syntax.IndexExpr:
		valid = !isOptionalChain(e)
		w.expr(e)
	case *syntax.GroupExpr:
		valid = true
		w.target(e.X, Store, false)
	case *syntax.ObjectExpr:
		valid = mayBePattern
		w.object(e, true)
	case *syntax.ArrayExpr:
		valid = mayBePattern
		w.array(e, w.element)
	}
	if !valid {
		w.fail("invalid assignment target")
	}
}

// element walks a part of an assignment pattern, which may have a default or be a hole.
func (w *walker) element(e syntax.IExpr) {
	if withDefault, ok := e.(*syntax.BinaryExpr); ok && withDefault.Op == syntax.EqToken {
		w.target(withDefault.X, Store, true)
		w.expr(withDefault.Y)
	} else if e != nil {
		w.target(e, Store, true)
	}
}

// loopTarget walks what stands before the "in" or "of" of a loop.
func (w *walker) loopTarget(e syntax.IExpr) {
	if _, ok := e.(*syntax.VarDecl); ok {
		w.expr(e)
	} else {
		w.element(e)
	}
}

// bound fills in the extent of the write to the name at token i.
func (w *walker) bound(use *Use, i int) {
	t := w.tokens
	switch {
	case use.Access == Assign:
		use.To = int32(t.List[t.assignmentEnd(i+2)-1].End)
	case use.Access != Update:
	case w.isPrefix:
		use.From, use.To = int32(t.List[max(i-1, 0)].Start), use.End
	default:
		use.From, use.To = use.Start, int32(t.List[min(i+1, len(t.List)-1)].End)
	}
	use.StandsAlone = use.Access == Update && w.standsAlone
}

// assignmentEnd returns the index after the value of an assignment that starts at index start.
func (t *Tokens) assignmentEnd(start int) int {
	conditions := 0
	for i := start; i < len(t.List); i = t.Next(i) {
		switch kind := t.Type(i); {
		case kind == syntax.QuestionToken:
			conditions++
		case kind == syntax.ColonToken && conditions > 0:
			conditions--
		case t.List[i].Match < i, kind == syntax.ColonToken, kind == syntax.CommaToken, kind == syntax.SemicolonToken,
			kind == syntax.TemplateMiddleToken, i > start && t.startsLine(i):
			return i
		}
	}
	return len(t.List)
}

// startsLine reports whether a line break before token i ends a statement.
func (t *Tokens) startsLine(i int) bool {
	if !t.List[i].NewlineBefore || !t.EndsOperand(i-1) {
		return false
	}
	switch kind := t.Type(i); kind {
	case syntax.InToken, syntax.InstanceofToken:
		return false
	case syntax.IncrToken, syntax.DecrToken, syntax.NotToken, syntax.BitNotToken, syntax.StringToken:
		return true
	default:
		return syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind)
	}
}
