package old

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

type statementKind uint8

const (
	otherStatement statementKind = iota
	importStatement
	exportList // export { a }, export * from "b"
	variables
	functionDeclaration
	classDeclaration
	enumDeclaration
	namespaceDeclaration
	interfaceDeclaration
	typeAlias
)

// A statement is one at the top level of a module or namespace. One of no interest, such as
// an if with its else, may be cut into several.
type statement struct {
	js.Range
	kind        statementKind
	isDefault   bool // export default
	ambient     bool // declare
	typeOnly    bool // import type, export type { }
	export      int  // the token of "export", or -1
	keyword     int  // the first token after decorators and modifiers
	name        int  // the token of a declaration's name, or -1
	body        int  // the brace of a class, interface, enum or namespace
	declarators []declarator
	specifiers  []specifier
	from        string // the module that an import or export names
}

// A specifier is one "name as alias" of an import or export. The name of a default import is
// "default", and that of a namespace is "*".
type specifier struct {
	js.Range
	name, alias string
	typeOnly    bool
	inBraces    bool
}

// isType reports whether the statement leaves no code behind.
func (s *statement) isType() bool {
	return s.ambient || s.typeOnly || s.kind == interfaceDeclaration || s.kind == typeAlias
}

func (c *code) statements(r js.Range) []statement {
	list := make([]statement, 0, min(r.Len()/16+2, 64))
	for i := r.From; i < r.To; {
		s := c.statement(i)
		s.To = min(c.skip(max(s.To, i+1), syntax.SemicolonToken), r.To)
		list = append(list, s)
		i = s.To
	}
	return list
}

func (c *code) statement(i int) statement {
	s := statement{Range: js.Range{From: i}, export: -1, name: -1}
	if i = c.decoratorsEnd(i); c.Type(i) == syntax.ExportToken {
		s.export, s.isDefault = i, c.Type(i+1) == syntax.DefaultToken
		i = c.decoratorsEnd(c.skip(i+1, syntax.DefaultToken))
	}
	for ; c.isModifier(i); i++ {
		s.ambient = s.ambient || c.Text(i) == "declare"
	}
	s.keyword = i
	named := c.isName(i+1) && c.sameLine(i+1)
	switch word, next := c.Text(i), c.Text(i+1); {
	case word == "import" && next != "(" && next != ".":
		s.kind = importStatement
		c.clause(&s, i+1)
	case s.export >= 0 && !s.isDefault && (word == "{" || word == "*" || word == "type" && (next == "{" || next == "*")):
		s.kind = exportList
		c.clause(&s, i)
	case c.declaresVariables(i):
		s.kind = variables
		s.declarators, s.To = c.declarators(i)
	case word == "function":
		s.kind = functionDeclaration
		if i = c.skip(i+1, syntax.MulToken); c.isName(i) {
			s.name, i = i, i+1
		}
		s.To = c.skip(c.annotationEnd(c.skip(c.skip(i, syntax.LtToken), syntax.OpenParenToken)), syntax.OpenBraceToken)
	case word == "class":
		c.braced(&s, classDeclaration)
	case word == "enum":
		c.braced(&s, enumDeclaration)
	case c.isTS && word == "interface" && named:
		c.braced(&s, interfaceDeclaration)
	case c.isTS && (word == "namespace" || word == "module") && named || s.ambient && (word == "module" || word == "global"):
		c.braced(&s, namespaceDeclaration)
	case c.isTS && word == "type" && named && c.Type(c.skip(i+2, syntax.LtToken)) == syntax.EqToken:
		s.kind, s.name = typeAlias, i+1
		s.To = c.typeEnd(c.skip(i+2, syntax.LtToken) + 1)
	default:
		s.To = c.statementEnd(i)
	}
	return s
}

func (c *code) isModifier(i int) bool {
	switch next := c.Type(i + 1); c.Text(i) {
	case "declare":
		return c.isTS && syntax.IsIdentifierName(next) && c.sameLine(i+1)
	case "async":
		return next == syntax.FunctionToken
	case "abstract":
		return next == syntax.ClassToken
	case "const":
		return next == syntax.EnumToken
	}
	return false
}

func (c *code) braced(s *statement, kind statementKind) {
	if c.isName(s.keyword+1) && c.Type(s.keyword+1) != syntax.ImplementsToken {
		s.name = s.keyword + 1
	}
	s.body = c.bodyAfter(s.keyword)
	if s.To = c.skip(s.body, syntax.OpenBraceToken); s.To > s.body {
		s.kind = kind
	}
}

// statementEnd returns the index of the first token after i that may start a statement.
func (c *code) statementEnd(i int) int {
	for start := i; !c.closes(i) && c.Type(i) != syntax.SemicolonToken; i = c.Next(i) {
		afterBlock := c.Type(i-1) == syntax.CloseBraceToken && (syntax.IsIdentifierName(c.Type(i)) || c.Type(i) == js.AtToken)
		if i > start && (afterBlock || c.impliesSemicolon(i) || c.declaresVariables(i)) {
			break
		}
	}
	return i
}

// clause reads what follows "import" or "export" in a statement that lists names.
func (c *code) clause(s *statement, i int) {
	if next := c.Text(i + 1); c.Text(i) == "type" && next != "," && next != "=" && (next != "from" || c.Text(i+2) == "from") {
		s.typeOnly, i = true, i+1
	}
	if c.isName(i) {
		s.specifiers = append(s.specifiers, specifier{Range: token(i), name: "default", alias: c.Text(i)})
		if c.Type(i+1) == syntax.EqToken { // import a = b.c
			s.To = c.expressionEnd(i + 2)
			return
		}
		i = c.skip(i+1, syntax.CommaToken)
	}
	switch c.Type(i) {
	case syntax.MulToken:
		all := specifier{name: "*"}
		if i++; c.Type(i) == syntax.AsToken {
			all.Range = token(i + 1)
			all.alias, _ = c.key(i + 1)
			i += 2
		}
		s.specifiers = append(s.specifiers, all)
	case syntax.OpenBraceToken:
		items := c.Split(i)
		s.specifiers = slices.Grow(s.specifiers, len(items))
		for _, item := range items {
			one := specifier{Range: item, inBraces: true, typeOnly: item.Len()%2 == 0 && c.Text(item.From) == "type"}
			one.name, _ = c.key(item.From + 1 - item.Len()%2)
			one.alias, _ = c.key(item.To - 1)
			s.specifiers = append(s.specifiers, one)
		}
		i = c.Next(i)
	}
	if from := c.skip(i, syntax.FromToken); c.Type(from) == syntax.StringToken && (from > i || s.kind == importStatement) {
		s.from, _ = c.StringValue(from)
		if i = from + 1; (c.Text(i) == "with" || c.Text(i) == "assert") && c.Type(i+1) == syntax.OpenBraceToken {
			i = c.Next(i + 1)
		}
	}
	s.To = i
}

// declaredNames visits the token of each value that a statement other than an import declares.
func (c *code) declaredNames(s *statement, visit func(name int)) {
	if s.isType() {
		return
	}
	for _, d := range s.declarators {
		c.boundNames(d.target, visit)
	}
	if s.name >= 0 {
		visit(s.name)
	}
}
