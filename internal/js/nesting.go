package js

import (
	"errors"
	"fmt"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// maxChain bounds the operators of one expression, which nest without brackets, as in a=>b=>c and !!a.
const maxChain = 50 * source.MaxDepth

var tooDeep = fmt.Sprintf("the code is nested deeper than the limit of %d levels", source.MaxDepth)

// CheckNesting refuses code that could overflow esbuild's stack, which would end the process.
// It reports no other fault. Code too small to reach a limit is not scanned.
func CheckNesting(code string, dialect Dialect) *SyntaxError {
	if len(code) <= source.MaxDepth || len(code) <= maxChain && countOpeners(code, dialect) <= source.MaxDepth {
		return nil
	}
	const head = 256 << 10
	if len(code) > 8*head { // tokens take far more room than code, so look at the start first
		if fault := CheckNesting(code[:head], dialect); fault != nil {
			return fault
		}
	}
	t, err := ScanModule(code, dialect)
	if fault, ok := errors.AsType[*SyntaxError](err); ok && fault.Message == tooDeep {
		return fault
	}
	type level struct {
		end   int
		chain float64
	}
	levels := []level{{end: len(t.List)}} // each open bracket, with the length of the chain that leads into it
	chain := 0.0
	for i, token := range t.List {
		switch inner := levels[len(levels)-1]; {
		case i == inner.end:
			chain = inner.chain
			levels = levels[:len(levels)-1]
		case t.startsAfresh(i):
			chain = inner.chain
		case token.Type == syntax.AddToken && t.EndsOperand(i-1):
			chain += 1.0 / 8 // a term of a sum takes little stack, and generated strings have many
		case !t.EndsOperand(i):
			chain++
		}
		if chain > maxChain {
			return &SyntaxError{token.Start, fmt.Sprintf("the expression has more than the limit of %d operators", maxChain)}
		}
		if token.Match > i {
			levels = append(levels, level{token.Match, chain})
			if len(levels) > source.MaxDepth+1 {
				return &SyntaxError{token.Start, tooDeep}
			}
		}
	}
	return nil
}

func countOpeners(code string, dialect Dialect) int {
	count := strings.Count(code, "(") + strings.Count(code, "[") + strings.Count(code, "{")
	if dialect&TS != 0 {
		count += strings.Count(code, "<")
	}
	return count
}

// startsAfresh reports whether token i separates or starts a statement, an item of a list or a part of an element.
func (t *Tokens) startsAfresh(i int) bool {
	switch kind := t.Type(i); kind {
	case syntax.CommaToken, syntax.SemicolonToken:
		return t.Type(i+1) != syntax.ElseToken
	case JSXOpenToken, JSXNameToken, JSXTextToken, syntax.TemplateMiddleToken, syntax.CaseToken:
		return true
	case syntax.ElseToken, syntax.InToken, syntax.InstanceofToken:
		return false
	default:
		return t.EndsOperand(i-1) && (t.List[i].NewlineBefore || t.Type(i-1) == syntax.CloseBraceToken) &&
			(syntax.IsIdentifierName(kind) || kind == syntax.BitOrToken) // or the next member of a union type
	}
}
