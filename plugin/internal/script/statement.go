package script

import (
	"iter"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

type StatementKind uint8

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
	Body        int  // the brace of a class, interface, enum or namespace
	Declarators []Declarator
	Specifiers  []js.Specifier
	Module      string // the module that an import or export names
}

// IsType reports whether the statement leaves no code behind.
func (s *Statement) IsType() bool {
	return s.Ambient || s.TypeOnly || s.Kind == InterfaceDeclaration || s.Kind == TypeAlias
}

// Statements returns the statements of a module, or of the body of a namespace.
func (c *Code) Statements(r js.Range) []Statement {
	return slices.AppendSeq(make([]Statement, 0, min(r.Len()/16+2, 64)), c.eachStatement(r))
}

func (c *Code) eachStatement(r js.Range) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for i := r.From; i < r.To; {
			s := c.statement(i)
			s.To = min(c.Skip(max(s.To, i+1), syntax.SemicolonToken), r.To)
			if !yield(s) {
				return
			}
			i = s.To
		}
	}
}

func (c *Code) statement(i int) Statement {
	s := Statement{Range: js.Range{From: i}, Export: -1, Name: -1}
	if clause, ok := c.ImportAt(i); ok {
		return c.importStatement(clause)
	}
	i = c.DecoratorsEnd(i)
	if c.Type(i) == syntax.ExportToken {
		s.Export = i
		s.IsDefault = c.Type(i+1) == syntax.DefaultToken
		i = c.DecoratorsEnd(c.Skip(i+1, syntax.DefaultToken))
	}
	for ; c.isModifier(i); i++ {
		s.Ambient = s.Ambient || c.Text(i) == "declare"
	}
	s.Keyword = i
	named := c.IsName(i+1) && c.SameLine(i+1)
	switch word := c.Text(i); {
	case c.DeclaresVariables(i):
		s.Kind = Variables
		s.Declarators, s.To = c.Declarators(i)
	case word == "function":
		s.Kind = FunctionDeclaration
		if i = c.Skip(i+1, syntax.MulToken); c.IsName(i) {
			s.Name, i = i, i+1
		}
		s.To = c.Skip(c.AnnotationEnd(c.Skip(c.Skip(i, syntax.LtToken), syntax.OpenParenToken)), syntax.OpenBraceToken)
	case word == "class":
		c.braced(&s, ClassDeclaration)
	case word == "enum":
		c.braced(&s, EnumDeclaration)
	case c.IsTS && word == "interface" && named:
		c.braced(&s, InterfaceDeclaration)
	case c.IsTS && (word == "namespace" || word == "module") && named || s.Ambient && (word == "module" || word == "global"):
		c.braced(&s, NamespaceDeclaration)
	case c.IsTS && word == "type" && named && c.Type(c.Skip(i+2, syntax.LtToken)) == syntax.EqToken:
		s.Kind, s.Name = TypeAlias, i+1
		s.To = c.TypeEnd(c.Skip(i+2, syntax.LtToken) + 1)
	default:
		s.To = c.statementEnd(i)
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

func (c *Code) isModifier(i int) bool {
	switch next := c.Type(i + 1); c.Text(i) {
	case "declare":
		return c.IsTS && syntax.IsIdentifierName(next) && c.SameLine(i+1)
	case "async":
		return next == syntax.FunctionToken
	case "abstract":
		return next == syntax.ClassToken
	case "const":
		return next == syntax.EnumToken
	}
	return false
}

func (c *Code) braced(s *Statement, kind StatementKind) {
	if c.IsName(s.Keyword+1) && c.Type(s.Keyword+1) != syntax.ImplementsToken {
		s.Name = s.Keyword + 1
	}
	s.Body = c.BodyAfter(s.Keyword)
	if s.To = c.Skip(s.Body, syntax.OpenBraceToken); s.To > s.Body {
		s.Kind = kind
	}
}

// statementEnd returns the index of the first token after i that may start a statement.
func (c *Code) statementEnd(i int) int {
	for start := i; !c.Closes(i) && c.Type(i) != syntax.SemicolonToken; i = c.Next(i) {
		afterBlock := c.Type(i-1) == syntax.CloseBraceToken && (syntax.IsIdentifierName(c.Type(i)) || c.Type(i) == js.AtToken)
		if i > start && (afterBlock || c.impliesSemicolon(i) || c.DeclaresVariables(i)) {
			break
		}
	}
	return i
}

// DeclaredNames visits the token of each value that a statement other than an import declares.
func (c *Code) DeclaredNames(s *Statement, visit func(name int)) {
	if s.IsType() {
		return
	}
	for _, d := range s.Declarators {
		c.BoundNames(d.Target, visit)
	}
	if s.Name >= 0 {
		visit(s.Name)
	}
}
