package script

import (
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A walker follows the grammar over the tokens, and builds no tree: it only notes scopes, uses and
// awaits. Each of its methods takes the index of a construct's first token and returns the index
// after its last.
type walker struct {
	*Scopes
	scope      *Scope
	unresolved []int // indexes into Uses
	functions  int   // how many are open
	depth      int   // of recursion

	statementStart int // the first token of the last expression statement that needs a semicolon before it

	onlyLists bool // it is walking for Mentions
	withs     []js.Range
	runsOn    bool
}

func newWalker(c *Code, uses []Use) *walker {
	root := &Scope{Range: js.Range{To: len(c.List)}, Body: -1, holdsVars: true}
	return &walker{Scopes: &Scopes{Code: c, Root: root, Uses: uses, FirstAwait: -1}, scope: root, statementStart: -1}
}

// maxWalkDepth bounds what nests without brackets, such as a => b => c. Deeper code is passed over.
const maxWalkDepth = 8 * source.MaxDepth

// isTooDeep is never true of what esbuild has printed, which it has walked with larger frames than ours.
func (w *walker) isTooDeep() bool { return w.depth >= maxWalkDepth && !w.onlyLists }

// open starts a scope at token i.
func (w *walker) open(kind ScopeKind, i int) *Scope {
	w.cover(i)
	w.scope = &Scope{Range: js.Range{From: i}, Kind: kind, Parent: w.scope, Body: -1, firstUse: len(w.unresolved)}
	return w.scope
}

// close ends the current scope before token end, which it returns.
func (w *walker) close(end int) int {
	w.cover(end)
	w.resolve()
	w.scope.To = min(end, len(w.List))
	w.scope = w.scope.Parent
	return end
}

// cover gives the current scope to the tokens before end that have none yet.
func (w *walker) cover(end int) {
	for !w.onlyLists && len(w.Around) < min(end, len(w.List)) {
		w.Around = append(w.Around, w.scope)
	}
}

// resolve binds the uses in the current scope to the names that it has declared so far, and leaves
// the others to the scopes around it.
func (w *walker) resolve() {
	s := w.scope
	if s.Names != nil {
		kept := w.unresolved[:s.firstUse]
		for _, index := range w.unresolved[s.firstUse:] {
			if use := &w.Uses[index]; s.Names[use.Name] {
				use.Scope = s
			} else {
				kept = append(kept, index)
			}
		}
		w.unresolved = kept
	}
	s.firstUse = len(w.unresolved)
}

func (w *walker) use(use Use) {
	if w.onlyLists {
		use.Scope = w.scope
	} else {
		w.unresolved = append(w.unresolved, len(w.Uses))
	}
	w.Uses = append(w.Uses, use)
}

// declare gives a scope the name at token i.
func (w *walker) declare(owner *Scope, i int, isShorthand bool) {
	if w.onlyLists {
		w.Uses = append(w.Uses, Use{Name: w.Text(i), Token: i, Access: Declaration, IsShorthand: isShorthand, Scope: owner})
	} else {
		owner.Declare(w.Text(i))
	}
}

func (w *walker) label(i int) {
	if w.onlyLists {
		w.use(Use{Name: w.Text(i), Token: i, Access: Label})
	}
}

func (w *walker) noteAwait(i int) {
	if w.functions == 0 && (w.FirstAwait < 0 || i < w.FirstAwait) {
		w.FirstAwait = i
	}
}

func (w *walker) statements(r js.Range) {
	for i := r.From; i < r.To; {
		if i > r.From || w.scope == w.Root {
			w.statementStart = i
		}
		i = max(w.statement(i), i+1)
	}
}

func (w *walker) block(i int) int {
	if w.Type(i) != syntax.OpenBraceToken {
		return i
	}
	w.open(BlockScope, i)
	w.statements(w.Inside(i))
	return w.close(w.Next(i))
}

func (w *walker) statement(i int) int {
	if w.isTooDeep() {
		return w.statementEnd(i)
	}
	w.depth++
	i = w.bareStatement(i)
	w.depth--
	return w.Skip(i, syntax.SemicolonToken)
}

// bareStatement reads a statement up to its semicolon.
func (w *walker) bareStatement(start int) int {
	i := start
	for w.IsName(i) && w.Type(i+1) == syntax.ColonToken {
		w.label(i)
		i += 2
	}
	switch w.Type(i) {
	case syntax.SemicolonToken:
		return i
	case syntax.OpenBraceToken:
		return w.block(i)
	case syntax.IfToken:
		return w.ifStatement(i)
	case syntax.WhileToken:
		return w.statement(w.list(i + 1))
	case syntax.WithToken:
		body := w.list(i + 1)
		earlier := len(w.withs)
		end := w.statement(body)
		w.withs = append(w.withs[:earlier], js.Range{From: body, To: end})
		return end
	case syntax.DoToken:
		return w.list(w.Skip(w.statement(i+1), syntax.WhileToken))
	case syntax.SwitchToken:
		return w.block(w.list(i + 1))
	case syntax.CaseToken:
		return w.Skip(w.expression(i+1, beforeColon), syntax.ColonToken)
	case syntax.DefaultToken:
		return w.Skip(i+1, syntax.ColonToken)
	case syntax.ForToken:
		return w.forStatement(start, i)
	case syntax.TryToken:
		return w.tryStatement(i)
	case syntax.ReturnToken, syntax.ThrowToken:
		if !w.SameLine(i + 1) {
			return i + 1
		}
		return w.checkEnd(w.expression(i+1, anywhere))
	case syntax.BreakToken, syntax.ContinueToken:
		if w.IsName(i+1) && w.SameLine(i+1) {
			w.label(i + 1)
			return i + 2
		}
		return i + 1
	}
	if end, ok := w.declaration(i); ok {
		return end
	}
	end := w.expression(i, anywhere)
	if n := len(w.Awaits); n > 0 && w.Awaits[n-1].From >= i && w.Awaits[n-1].Range == w.WithoutParentheses(js.Range{From: i, To: end}) {
		w.Awaits[n-1].IsStatement = true
	}
	return w.checkEnd(end)
}

// checkEnd notes whether a semicolon is missing before token i, which it returns.
func (w *walker) checkEnd(i int) int {
	w.runsOn = w.runsOn || w.Type(i) != syntax.SemicolonToken && w.SameLine(i) && !w.Closes(i)
	return i
}

// ifStatement reads a chain of else-ifs in a loop, as it can be very long.
func (w *walker) ifStatement(i int) int {
	for w.Type(i) == syntax.IfToken {
		i = w.statement(w.list(i + 1))
		if w.Type(i) != syntax.ElseToken {
			return i
		}
		i++
	}
	return w.statement(i)
}

func (w *walker) tryStatement(i int) int {
	i = w.block(i + 1)
	if w.Type(i) == syntax.CatchToken {
		w.open(BlockScope, i)
		i = w.close(w.block(w.parameters(i + 1)))
	}
	if w.Type(i) == syntax.FinallyToken {
		i = w.block(i + 1)
	}
	return i
}

// forStatement reads the loop whose keyword is token i. Its labels start at token start.
func (w *walker) forStatement(start, i int) int {
	open := w.Skip(i+1, syntax.AwaitToken)
	if w.Type(open) != syntax.OpenParenToken {
		return open
	}
	w.open(BlockScope, open)
	head := w.Inside(open)
	if end, ok := w.variables(head.From); ok {
		head.From = end
	} else if w.Find(head, syntax.SemicolonToken) == head.To {
		head.From = w.target(head.From, Write)
	}
	head.From = w.Skip(w.Skip(head.From, syntax.OfToken), syntax.InToken)
	loops := len(w.AwaitLoops)
	w.expressions(head)
	end := w.close(w.statement(w.Next(open)))
	if open > i+1 && w.functions == 0 && head.Len() > 0 {
		w.noteAwait(i + 1)
		w.AwaitLoops = append(w.AwaitLoops[:loops], AwaitLoop{js.Range{From: start, To: min(end, len(w.List))}, head})
	}
	return end
}

// declaration reads a declaration, an import or an export, if token i starts one.
func (w *walker) declaration(i int) (end int, ok bool) {
	if clause, ok := w.ImportAt(i); ok {
		w.importStatement(clause)
		return clause.To, true
	}
	start := i
	i = w.decorators(i)
	if w.Type(i) == syntax.ExportToken {
		i = w.decorators(w.Skip(i+1, syntax.DefaultToken))
	}
	if end, ok := w.variables(i); ok {
		return w.checkEnd(end), true
	}
	s := w.declarationAt(i)
	if s.IsType() {
		return s.To, true
	}
	if s.Name >= 0 {
		w.declare(w.scope, s.Name, false)
	}
	switch s.Kind {
	case FunctionDeclaration:
		return w.function(FunctionScope, max(s.Name, w.Skip(s.Keyword+1, syntax.MulToken)-1)), true
	case ClassDeclaration:
		return w.class(s.Keyword, false), true
	case EnumDeclaration:
		return w.enum(s.Body), true
	case NamespaceDeclaration:
		return w.ownBlock(s.Body), true
	}
	if i > start { // export default a, export = a
		return w.expression(w.Skip(i, syntax.EqToken), anywhere), true
	}
	return start, false
}

func (w *walker) importStatement(clause js.Import) {
	for _, one := range clause.Specifiers {
		switch {
		case clause.TypeOnly || one.TypeOnly:
		case !clause.IsExport:
			w.scope.Declare(one.Alias)
		case clause.ModuleToken < 0:
			w.use(Use{Name: one.Name, Token: one.From})
		}
	}
}

// variables reads a variable declaration, if token i starts one.
func (w *walker) variables(i int) (end int, ok bool) {
	keyword := w.Skip(i, syntax.AwaitToken)
	if !w.DeclaresVariables(i) && !w.declaresResources(keyword) {
		return i, false
	}
	if keyword > i {
		w.noteAwait(i)
	}
	owner := w.scope
	for w.Type(keyword) == syntax.VarToken && !owner.holdsVars {
		owner = owner.Parent
	}
	i = w.binding(keyword+1, owner, false)
	for w.Type(i) == syntax.CommaToken {
		i = w.binding(i+1, owner, false)
	}
	return i, true
}

// binding reads a variable, a parameter or an item of their patterns, with its type and its value.
func (w *walker) binding(i int, owner *Scope, isShorthand bool) int {
	switch {
	case w.IsName(i):
		w.declare(owner, i, isShorthand)
	case w.Type(i) == syntax.OpenBraceToken || w.Type(i) == syntax.OpenBracketToken:
		w.pattern(i, func(item int, isShorthand bool) int { return w.binding(item, owner, isShorthand) })
	case w.Type(i) != syntax.ThisToken:
		return i
	}
	return w.initializer(w.AnnotationEnd(w.ModifierEnd(w.Next(i))))
}

// initializer reads "= value" if token i starts that.
func (w *walker) initializer(i int) int {
	if w.Type(i) == syntax.EqToken {
		return w.assignment(i+1, anywhere)
	}
	return i
}

// ModifierEnd passes over TypeScript's ? or ! after the name of a variable or a member.
func (c *Code) ModifierEnd(i int) int {
	if kind := c.Type(i); c.IsTS && c.SameLine(i) && (kind == syntax.QuestionToken || kind == syntax.NotToken) {
		return i + 1
	}
	return i
}

// pattern reads the keys of the destructuring pattern at token open, and calls item for each of its targets.
func (w *walker) pattern(open int, item func(i int, isShorthand bool) int) {
	isObject := w.Type(open) == syntax.OpenBraceToken
	w.items(w.Inside(open), func(i int) int {
		switch {
		case w.Type(i) == syntax.EllipsisToken:
			return item(i+1, false)
		case isObject && w.Type(w.Next(i)) == syntax.ColonToken:
			return item(w.key(i)+1, false)
		}
		return item(i, isObject)
	})
}

// items calls read for each item of a list. Unlike [js.Tokens.Items] it follows the grammar, so it
// also finds the comma in f(a < b, c > -d).
func (w *walker) items(r js.Range, read func(i int) int) {
	for i := r.From; i < r.To; {
		if kind := w.Type(i); kind == syntax.CommaToken || kind == syntax.SemicolonToken {
			i++
			continue
		}
		i = max(read(i), i+1)
	}
}

func (w *walker) enum(open int) int {
	members := w.open(BlockScope, open)
	w.items(w.Inside(open), func(i int) int {
		name, _ := w.Key(i)
		members.Declare(name)
		return w.initializer(i + 1)
	})
	return w.close(w.Next(open))
}

// ownBlock reads the block of a namespace or of "static", which "var" does not leave.
func (w *walker) ownBlock(open int) int {
	w.open(BlockScope, open).holdsVars = true
	w.statements(w.Inside(open))
	return w.close(w.Next(open))
}
