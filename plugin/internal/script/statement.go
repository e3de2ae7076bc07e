package script

import (
	"iter"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A StatementKind says what a statement declares.
type StatementKind uint8

// The kinds of statement.
const (
	OtherStatement StatementKind = iota
	ImportStatement
	ExportList // export { a }, export * from "b"
	Variables
	FunctionDeclaration
	ClassDeclaration
	EnumDeclaration
	NamespaceDeclaration
	InterfaceDeclaration
	TypeAlias
)

// A Statement is one at the top level of a module or namespace. One of no interest, such as
// an if with its else, may be cut into several.
type Statement struct {
	js.Range
	Kind        StatementKind
	IsDefault   bool // export default
	Ambient     bool // declare
	TypeOnly    bool // import type, export type { }
	Export      int  // the token of "export", or -1
	Keyword     int  // the first token after decorators and modifiers
	Name        int  // the token of a declaration's name, or -1
	Body        int  // the brace of a function, class, interface, enum or namespace; 0 if there is none
	Declarators []Declarator
	Specifiers  []js.Specifier
	Module      string // the module that an import or export names
}

// IsType reports whether the statement leaves no code behind.
func (s *Statement) IsType() bool {
	return s.Ambient || s.TypeOnly || s.Kind == InterfaceDeclaration || s.Kind == TypeAlias
}

// ExportsDefault reports whether the statement gives the module a default export that is a value.
func (s *Statement) ExportsDefault() bool {
	return s.IsDefault && !s.IsType() || s.DefaultSpecifier() != nil
}

// DefaultSpecifier returns the "x as default" of an export, or nil.
func (s *Statement) DefaultSpecifier() *js.Specifier {
	for i, one := range s.Specifiers {
		if s.Kind == ExportList && one.Alias == "default" && !one.TypeOnly && !s.TypeOnly {
			return &s.Specifiers[i]
		}
	}
	return nil
}

// ExportsValue reports whether the statement is an export of more than types.
func (s *Statement) ExportsValue() bool {
	if s.Export < 0 || s.IsType() {
		return false
	}
	return s.Kind != ExportList || slices.ContainsFunc(s.Specifiers, func(one js.Specifier) bool { return !one.TypeOnly })
}

// Statements returns the statements of a module, or of the body of a namespace.
func (c *Code) Statements(r js.Range) []Statement {
	return slices.AppendSeq(make([]Statement, 0, min(r.Len()/16+2, 64)), c.eachStatement(r))
}

func (c *Code) eachStatement(r js.Range) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for i := r.From; i < r.To; {
			s := c.statementAt(i)
			s.To = min(c.Skip(max(s.To, i+1), syntax.SemicolonToken), r.To)
			if !yield(s) {
				return
			}
			i = s.To
		}
	}
}

func (c *Code) statementAt(start int) Statement {
	if clause, ok := c.ImportAt(start); ok {
		return c.importStatement(clause)
	}
	export := c.DecoratorsEnd(start)
	i := export
	if c.Type(export) == syntax.ExportToken {
		i = c.DecoratorsEnd(c.Skip(export+1, syntax.DefaultToken))
	}
	s := c.declarationAt(i)
	s.From = start
	if i > export {
		s.Export = export
		s.IsDefault = c.Type(export+1) == syntax.DefaultToken
	}
	if s.Kind == OtherStatement {
		s.To = c.statementEnd(s.Keyword)
	}
	return s
}

func (c *Code) importStatement(clause js.Import) Statement {
	s := Statement{
		Range: clause.Range, Kind: ImportStatement, TypeOnly: clause.TypeOnly, Export: -1, Keyword: clause.From, Name: -1,
		Specifiers: clause.Specifiers, Module: clause.Module,
	}
	if c.Type(clause.From) == syntax.ExportToken {
		s.Export = clause.From
	}
	if clause.IsExport {
		s.Kind = ExportList
	}
	return s
}

// declarationAt reads the declaration at token i, which follows any decorators and "export".
// If there is none, it returns an OtherStatement that ends at its keyword.
func (c *Code) declarationAt(i int) Statement {
	s := Statement{Range: js.Range{From: i}, Export: -1, Name: -1}
	for ; c.isModifier(i); i++ {
		s.Ambient = s.Ambient || c.Text(i) == "declare"
	}
	s.Keyword = i
	s.To = i
	named := c.IsTS && c.IsName(i+1) && c.SameLine(i+1)
	switch word := c.Text(i); {
	case c.DeclaresVariables(i) || c.declaresResources(i):
		s.Kind = Variables
		s.Declarators, s.To = c.Declarators(i)
	case word == "function":
		c.functionDeclaration(&s)
	case word == "class":
		c.braced(&s, ClassDeclaration)
	case word == "enum":
		c.braced(&s, EnumDeclaration)
	case named && word == "interface":
		c.braced(&s, InterfaceDeclaration)
	case named && word == "namespace", (named || s.Ambient) && word == "module", s.Ambient && word == "global":
		c.braced(&s, NamespaceDeclaration)
	case named && word == "type" && c.Type(c.Skip(i+2, syntax.LtToken)) == syntax.EqToken:
		s.Kind = TypeAlias
		s.Name = i + 1
		s.To = c.TypeEnd(c.Skip(i+2, syntax.LtToken) + 1)
	}
	return s
}

func (c *Code) isModifier(i int) bool {
	switch next := c.Type(i + 1); c.Text(i) {
	case "declare":
		return c.IsTS && syntax.IsIdentifierName(next) && c.SameLine(i+1)
	case "async":
		return next == syntax.FunctionToken && c.SameLine(i+1)
	case "abstract":
		return next == syntax.ClassToken && c.SameLine(i+1)
	case "const":
		return next == syntax.EnumToken
	}
	return false
}

func (c *Code) functionDeclaration(s *Statement) {
	s.Kind = FunctionDeclaration
	i := c.Skip(s.Keyword+1, syntax.MulToken)
	if c.IsName(i) {
		s.Name = i
		i++
	}
	s.To = c.AnnotationEnd(c.Skip(c.Skip(i, syntax.LtToken), syntax.OpenParenToken))
	if c.Type(s.To) == syntax.OpenBraceToken {
		s.Body = s.To
		s.To = c.Next(s.Body)
	}
}

func (c *Code) braced(s *Statement, kind StatementKind) {
	body := c.BodyAfter(s.Keyword)
	if c.Type(body) != syntax.OpenBraceToken {
		return
	}
	if c.IsName(s.Keyword+1) && c.Type(s.Keyword+1) != syntax.ImplementsToken {
		s.Name = s.Keyword + 1
	}
	s.Kind = kind
	s.Body = body
	s.To = c.Next(body)
}

// statementEnd returns the index of the first token after i that may start a statement.
func (c *Code) statementEnd(i int) int {
	for start := i; !c.Closes(i) && c.Type(i) != syntax.SemicolonToken; {
		if i > start && c.IsCast(i) {
			i = c.TypeEnd(i + 1)
			continue
		}
		if i > start && (c.followsBlock(i) || c.impliesSemicolon(i) || c.DeclaresVariables(i)) {
			break
		}
		i = c.Next(i)
	}
	return i
}

// followsBlock reports whether token i is a word after a brace that cannot go on with an expression.
func (c *Code) followsBlock(i int) bool {
	kind := c.Type(i)
	return c.Type(i-1) == syntax.CloseBraceToken && (syntax.IsIdentifierName(kind) && !isBinary(kind) || kind == js.AtToken)
}

// DeclaredNames visits the token of each value that a statement other than an import declares.
func (c *Code) DeclaredNames(s *Statement, visit func(name int)) {
	if s.IsType() {
		return
	}
	for _, d := range s.Declarators {
		c.BoundNames(d.Target, visit)
	}
	if s.Name >= 0 && (s.Kind != NamespaceDeclaration || c.holdsValues(s)) {
		visit(s.Name)
	}
}

// holdsValues reports whether a namespace has more than types in it. esbuild drops one that has not.
func (c *Code) holdsValues(namespace *Statement) bool {
	for s := range c.eachStatement(c.Inside(namespace.Body)) {
		if !s.IsType() && (s.Kind != NamespaceDeclaration || c.holdsValues(&s)) {
			return true
		}
	}
	return false
}
