package tstype

import (
	"iter"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// An Expr is a type as written, with the type parameters that it sees.
type Expr struct {
	*Module
	js.Range
	parameters *parameter
}

// A parameter stands for a type argument, or for one key of a mapped type.
type parameter struct {
	name     string
	argument Expr
	key      string
	isKey    bool
	value    func() union // the argument, once an Evaluator has come to it
	outer    *parameter
}

// part returns another range of the same code.
func (t Expr) part(r js.Range) Expr {
	t.Range = r
	return t
}

func (t Expr) between(from, to int) Expr { return t.part(js.Range{From: from, To: to}) }

// split cuts the type at an operator, which may also lead it.
func (t Expr) split(operator syntax.TokenType) iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		for rest := t.Range; rest.Len() > 0; {
			end := t.Find(rest, operator)
			if end > rest.From && !yield(t.between(rest.From, end)) {
				return
			}
			rest.From = end + 1
		}
	}
}

// isIgnored reports whether a comment before the type says @vue-ignore.
func (t Expr) isIgnored() bool {
	return t.Len() > 0 && t.From < len(t.List) && strings.Contains(t.Before(t.From), "@vue-ignore")
}

// A form is the outermost syntax of a type.
type form uint8

const (
	otherForm form = iota // nothing at all, or a conditional type
	functionForm
	unionForm
	intersectionForm
	operatorForm // keyof T, readonly T[]
	arrayForm
	indexedForm
	parenthesesForm
	objectForm
	tupleForm
	literalForm
	referenceForm // string, A.B<C>, typeof a, import("a").B
)

// form returns the form of the type, and how many tokens it looked at.
func (t Expr) form() (_ form, size int) {
	if t.Len() <= 0 || t.To > len(t.List) {
		return otherForm, 1
	}
	found := otherForm
	for i := t.From; i < t.To; i = t.Next(i) {
		size++
		switch t.List[i].Type {
		case syntax.ArrowToken: // all that follows is its result
			return functionForm, size
		case syntax.ExtendsToken:
			return otherForm, size
		case syntax.BitOrToken:
			found = unionForm
		case syntax.BitAndToken:
			if found != unionForm {
				found = intersectionForm
			}
		}
	}
	if found == otherForm {
		found = t.operandForm()
	}
	return found, size
}

func (t Expr) operandForm() form {
	if word := t.Text(t.From); t.Len() > 1 && (word == "keyof" || word == "readonly" || word == "unique") {
		return operatorForm
	}
	if last := t.List[t.To-1]; last.Type == syntax.CloseBracketToken && last.Match > t.From {
		if last.Match == t.To-2 {
			return arrayForm
		}
		return indexedForm
	}
	switch kind := t.Type(t.From); kind {
	case syntax.OpenParenToken:
		return parenthesesForm
	case syntax.OpenBraceToken:
		return objectForm
	case syntax.OpenBracketToken:
		return tupleForm
	case syntax.StringToken, syntax.TemplateToken, syntax.TemplateStartToken, syntax.TrueToken, syntax.FalseToken, syntax.SubToken:
		return literalForm
	default:
		if syntax.IsNumeric(kind) {
			return literalForm
		}
		return referenceForm
	}
}

// operand returns the T of keyof T.
func (t Expr) operand() Expr { return t.between(t.From+1, t.To) }

// inside returns what lies in the brackets that t starts with.
func (t Expr) inside() Expr { return t.part(t.Inside(t.From)) }

// subscript splits T[K] and T[].
func (t Expr) subscript() (object, index Expr) {
	open := t.List[t.To-1].Match
	return t.between(t.From, open), t.between(open+1, t.To-1)
}

// arguments returns the type arguments that a reference ends in.
func (t Expr) arguments() (list []Expr) {
	if last := t.List[t.To-1]; last.Type == syntax.GtToken && last.Match < t.To-1 {
		for item := range t.Items(last.Match) {
			list = append(list, t.part(item))
		}
	}
	return list
}

// firstParameter returns the type of the first of the parameters that open at token open. It may be empty.
func (t Expr) firstParameter(open int) Expr {
	colon := t.Skip(open+2, syntax.QuestionToken)
	if t.Type(open) != syntax.OpenParenToken || t.Type(open+1) == syntax.CloseParenToken {
		return t.between(open, open)
	}
	return t.between(colon+1, t.AnnotationEnd(colon))
}

// interfaceParts splits what follows the name of an interface.
func (t Expr) interfaceParts() (bases iter.Seq[Expr], body Expr) {
	open := t.List[t.To-1].Match
	return t.between(t.From+1, open).split(syntax.CommaToken), t.between(open, t.To)
}

type entryKind uint8

const (
	propertyEntry entryKind = iota
	methodEntry
	accessorEntry
	callEntry
	constructEntry
	indexEntry    // [key: string]: T
	computedEntry // [Symbol.iterator]: T
)

// An entry is one member of an object type, as written.
type entry struct {
	kind     entryKind
	name     string
	optional bool
	start    int  // its first token
	key      int  // the token of its name or its square bracket
	open     int  // the parenthesis of its parameters
	value    Expr // its type or its result; may be empty
}

// entries yields the members of the object type that t starts with.
func (t Expr) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for body := t.Inside(t.From); body.Len() > 0; {
			if kind := t.Type(body.From); kind == syntax.SemicolonToken || kind == syntax.CommaToken {
				body.From++
				continue
			}
			one, end := t.entryAt(body.From)
			if !yield(one) {
				return
			}
			body.From = max(end, body.From+1)
		}
	}
}

func (t Expr) entryAt(start int) (one entry, end int) {
	one.start = start
	one.key = start
	word := t.Text(start)
	if word == "readonly" || word == "get" || word == "set" {
		if _, named := t.Key(start + 1); named && t.SameLine(start+1) || t.Type(start+1) == syntax.OpenBracketToken {
			one.key++
		}
	}
	name, named := t.Key(one.key)
	one.name = name
	isBracket := t.Type(one.key) == syntax.OpenBracketToken
	i := one.key
	if named || isBracket {
		i = t.Next(i)
	}
	one.optional = t.Type(i) == syntax.QuestionToken
	one.open = t.Skip(t.Skip(i, syntax.QuestionToken), syntax.LtToken)
	colon := t.Skip(one.open, syntax.OpenParenToken)
	end = t.AnnotationEnd(colon)
	one.value = t.between(colon+1, end)
	switch hasParameters := colon > one.open; {
	case isBracket && t.Type(one.key+2) == syntax.ColonToken:
		one.kind = indexEntry
	case isBracket || !named && !hasParameters:
		one.kind = computedEntry
	case !hasParameters:
		one.kind = propertyEntry
	case !named:
		one.kind = callEntry
	case word == "new":
		one.kind = constructEntry
	case one.key > start && word != "readonly":
		one.kind = accessorEntry
	default:
		one.kind = methodEntry
	}
	return one, end
}

// A mappedType is { [name in keys as rename]?: value }.
type mappedType struct {
	name                                 string
	keys, rename, value                  Expr
	hasQuestionMark, removesQuestionMark bool
}

// mapped reads the object type that t starts with, if it is a mapped one.
func (t Expr) mapped() (m mappedType, ok bool) {
	body := t.Inside(t.From)
	open := t.Find(js.Range{From: body.From, To: min(body.From+3, body.To)}, syntax.OpenBracketToken) // after any -readonly
	if t.Type(open) != syntax.OpenBracketToken || t.Type(open+2) != syntax.InToken {
		return m, false
	}
	inside := js.Range{From: open + 3, To: t.List[open].Match}
	as := t.Find(inside, syntax.AsToken)
	colon := t.Find(js.Range{From: open, To: body.To}, syntax.ColonToken)
	return mappedType{
		name: t.Text(open + 1), keys: t.between(inside.From, as), rename: t.between(as+1, inside.To),
		value:           t.between(colon+1, t.AnnotationEnd(colon)),
		hasQuestionMark: t.Type(colon-1) == syntax.QuestionToken, removesQuestionMark: t.Type(colon-2) == syntax.SubToken,
	}, true
}

// valueFor returns the type of the member with a key.
func (m mappedType) valueFor(key string) Expr {
	value := m.value
	value.parameters = &parameter{name: m.name, key: key, isKey: true, outer: value.parameters}
	return value
}
