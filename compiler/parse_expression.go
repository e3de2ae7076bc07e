package compiler

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

func (p *parser) expression(code string, at Range, form js.Form) *Expression {
	e := p.expressions.One()
	e.Range = at
	e.Code = code
	return p.read(e, form)
}

func (p *parser) literalAt(text string, at Range) *Expression {
	e := p.expressions.One()
	e.Range = at
	e.Code = text
	e.Literal = true
	return e
}

// cutter returns a function that finds the range of a part of some code, given that of the whole.
func (p *parser) cutter(code string, at Range) func(start, end int) Range {
	trace := p.trace(&Expression{Range: at}, code)
	return func(start, end int) Range { return Range{trace.At(start), trace.At(end)} }
}

// filtered reads an expression that may be followed by filters.
func (p *parser) filtered(code string, at Range) *Expression {
	code, at = trimmed(code, at)
	pipes := p.filterPipes(code)
	if len(pipes) == 0 {
		return p.expression(code, at, js.Value)
	}
	if len(pipes) > source.MaxDepth {
		p.fail(at, "the expression has more than %d filters", source.MaxDepth)
		return &Expression{Range: at, read: true}
	}
	cut := p.cutter(code, at)
	value, valueAt := trimmed(code[:pipes[0]], cut(0, pipes[0]))
	e := p.expression(value, valueAt, js.Value)
	for i, pipe := range pipes {
		end := len(code)
		if i+1 < len(pipes) {
			end = pipes[i+1]
		}
		from, to := js.WithoutComments(code[pipe+1 : end])
		text, textAt := trimmed(code[pipe+1+from:pipe+1+to], cut(pipe+1+from, pipe+1+to))
		filter := Filter{Name: text}
		if open := strings.IndexByte(text, '('); open >= 0 {
			filter.Name = strings.TrimSpace(text[:open])
			filter.Arguments = p.expression(text[open:], Range{min(textAt.Start+open, textAt.End), textAt.End}, js.Arguments)
		}
		if filter.Name == "" {
			p.fail(cut(pipe, end), "expected the name of a filter after |")
		}
		e.Filters = append(e.Filters, filter)
	}
	return e
}

// filterPipes returns the offset of each "|" that is outside all brackets.
func (p *parser) filterPipes(code string) (pipes []int) {
	if strings.IndexByte(code, '|') < 0 || strings.Count(code, "|") == 2*strings.Count(code, "||") {
		return nil
	}
	var dialect js.Dialect
	if p.options.TypeScript {
		dialect = js.TS
	}
	if js.CheckNesting(code, js.TS) != nil {
		return nil // the parser reports it
	}
	tokens, _ := js.Scan(code, dialect) // the parser reports what does not scan
	inType := false
	for i := 0; i < len(tokens.List); i = max(i, tokens.List[i].Match) + 1 {
		token := tokens.List[i]
		if token.Type == syntax.BitOrToken && (!inType || namesFilter(tokens, i+1)) {
			pipes = append(pipes, token.Start)
			inType = false
		} else if token.Type == syntax.AsToken && p.options.TypeScript && i > 0 && !tokens.IsMember(i) && len(pipes) == 0 {
			inType = true
		}
	}
	return pipes
}

// namesFilter tells the filter in "a as T | upper" from the next member of a union, as in "a as T | null".
func namesFilter(tokens *js.Tokens, i int) bool {
	name := tokens.Text(i)
	if !js.IsName(name) {
		return false
	}
	switch name {
	case "any", "bigint", "boolean", "keyof", "never", "number", "object", "readonly", "string", "symbol", "undefined", "unknown":
		return tokens.Type(i+1) == syntax.OpenParenToken
	}
	return name[0] < 'A' || name[0] > 'Z' || tokens.Type(i+1) == syntax.OpenParenToken
}

// A target is what v-model or .sync assigns to. A member is set through $set, so that it
// becomes reactive; the offsets are then in the expression's parsed code.
type target struct {
	*Expression
	isMember, computed          bool
	objectEnd, keyStart, keyEnd int
}

// target splits off the last member of an expression, whatever comes before it, as Vue does.
func (p *parser) target(e *Expression, directive string) *target {
	t := &target{Expression: e}
	code := e.script()
	dot := strings.LastIndexByte(code, '.')
	afterDot := target{Expression: e, isMember: dot >= 0, objectEnd: dot, keyStart: dot + 1, keyEnd: len(code)}
	if len(e.Filters) == 0 && js.IsName(code[dot+1:]) && e.shape == js.Path && !strings.ContainsAny(code, "?/") {
		*t = afterDot
		return t
	}
	tokens, err := js.Scan(code, 0)
	if err != nil || len(tokens.List) == 0 {
		return t // already reported
	}
	t.findMember(tokens)
	probe := code + "=0"
	if t.isMember {
		probe = code[:t.objectEnd]
	}
	switch {
	case len(e.Filters) == 0 && p.isValid(probe) && (!t.isMember || t.keyStart < t.keyEnd):
	case dot > 0 && p.isValid(code[:dot]):
		// Vue takes all after the last dot for a key, so a disabled field can show "price.toFixed(2)".
		*t = afterDot
		p.warn(e.Range, "%s cannot assign to this expression, so it only shows its value", directive)
	default:
		p.fail(e.Range, "%s needs a name or a member that it can assign to", directive)
	}
	return t
}

func (p *parser) isValid(code string) bool {
	_, err := p.reader.Read(code, js.Value)
	return err == nil
}

// findMember notes the ".key" or "[key]" that the tokens end in, if they do.
func (t *target) findMember(tokens *js.Tokens) {
	last := len(tokens.List) - 1
	switch open := tokens.List[last].Match; {
	case tokens.IsMember(last) && syntax.IsIdentifierName(tokens.Type(last)):
		t.isMember = true
		t.objectEnd = tokens.List[last-1].Start
		t.keyStart, t.keyEnd = tokens.List[last].Start, tokens.List[last].End
	case tokens.Type(last) == syntax.CloseBracketToken && open > 0:
		t.isMember = true
		t.computed = true
		t.objectEnd = tokens.List[open].Start
		t.keyStart, t.keyEnd = tokens.List[open].End, tokens.List[last].Start
		if tokens.IsMember(open) {
			t.objectEnd = tokens.List[open-1].Start
		}
	}
}
