package imports

import (
	"encoding/json"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A pattern holds the fixed parts of a computed string. A variable lies between each part and the next.
type pattern []string

// maxPatternDepth bounds the work on nested expressions. What lies deeper counts as a variable.
const maxPatternDepth = 32

func (p pattern) isFixed() bool { return len(p) == 1 }

func (p pattern) ending() string { return p[len(p)-1] }

// then appends another pattern.
func (p pattern) then(next pattern) pattern {
	p[len(p)-1] += next[0]
	return append(p, next[1:]...)
}

// matches reports whether the variables can be given values that spell name.
func (p pattern) matches(name string) bool {
	if p.isFixed() {
		return name == p[0]
	}
	name, ok := strings.CutPrefix(name, p[0])
	for _, part := range p[1 : len(p)-1] {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, p.ending())
}

// cutQuery splits the pattern at its first question mark. The query is nil if there is none.
func (p pattern) cutQuery() (path, query pattern) {
	for i, part := range p {
		if mark := strings.IndexByte(part, '?'); mark >= 0 {
			return append(p[:i:i], part[:mark]), append(pattern{part[mark:]}, p[i+1:]...)
		}
	}
	return p, nil
}

// hasOpenSegment reports whether some variable is all that stands between two slashes, or after the last.
func (p pattern) hasOpenSegment() bool {
	for i := 1; i < len(p); i++ {
		if strings.HasSuffix(p[i-1], "/") && (strings.HasPrefix(p[i], "/") || p[i] == "" && i == len(p)-1) {
			return true
		}
	}
	return false
}

// choices returns a pattern for each branch of a ? b : c that the build's constants leave open.
func (r *rewriter) choices(expression js.Range, depth int) []pattern {
	condition, branches, isChoice := r.cut(r.Unwrap(expression), syntax.QuestionToken)
	if !isChoice || depth > maxPatternDepth {
		return []pattern{r.pattern(expression, depth)}
	}
	yes, no := r.splitBranches(branches)
	switch chosen, _ := r.constant(condition, `?"yes":"no"`); chosen {
	case "yes":
		return r.choices(yes, depth+1)
	case "no":
		return r.choices(no, depth+1)
	}
	return append(r.choices(yes, depth+1), r.choices(no, depth+1)...)
}

// splitBranches splits what follows the question mark of a choice at the colon that belongs to it.
func (t tokens) splitBranches(r js.Range) (yes, no js.Range) {
	open := 1
	for i := r.From; i < r.To; i = t.Next(i) {
		switch t.Text(i) {
		case "?":
			open++
		case ":":
			open--
		}
		if open == 0 {
			return js.Range{From: r.From, To: i}, js.Range{From: i + 1, To: r.To}
		}
	}
	return r, js.Range{From: r.To, To: r.To}
}

// pattern reads a string that is built with +, concat or a template literal.
func (r *rewriter) pattern(expression js.Range, depth int) pattern {
	expression = r.Unwrap(expression)
	if text, ok := r.stringAt(expression); ok {
		return pattern{text}
	}
	if expression.Len() <= 0 || depth > maxPatternDepth {
		return pattern{"", ""}
	}
	if operands := r.operands(expression); operands != nil {
		joined := pattern{""}
		for _, operand := range operands {
			joined = joined.then(r.pattern(operand, depth+1))
		}
		return joined
	}
	if r.Is(expression, syntax.TemplateStartToken) {
		return r.templatePattern(expression, depth)
	}
	if text, ok := r.constant(expression, `+""`); ok {
		return pattern{text}
	}
	return pattern{"", ""}
}

// operands returns what a + b or a.concat(b) joins, or nil for any other expression.
func (t tokens) operands(expression js.Range) []js.Range {
	for _, looser := range []syntax.TokenType{syntax.QuestionToken, syntax.OrToken, syntax.AndToken, syntax.NullishToken} {
		if _, _, found := t.cut(expression, looser); found {
			return nil
		}
	}
	var operands []js.Range
	for rest, more := expression, true; more; {
		var operand js.Range
		operand, rest, more = t.cut(rest, syntax.AddToken)
		operands = append(operands, operand)
	}
	if len(operands) > 1 {
		return operands
	}
	if open := t.List[expression.To-1].Match; open-2 > expression.From && t.spells(open-2, ".", "concat", "(") {
		return append([]js.Range{{From: expression.From, To: open - 2}}, t.Split(open)...)
	}
	return nil
}

func (r *rewriter) templatePattern(literal js.Range, depth int) pattern {
	joined := pattern{""}
	for at := literal.From; at < literal.To-1; {
		text := r.Text(at)
		joined = joined.then(pattern{js.Unescape(text[len("`") : len(text)-len("${")])})
		substitution, _, found := r.cut(js.Range{From: at + 1, To: literal.To - 1}, syntax.TemplateMiddleToken)
		joined = joined.then(r.pattern(substitution, depth+1))
		if !found {
			break
		}
		at = substitution.To
	}
	last := r.Text(literal.To - 1)
	return joined.then(pattern{js.Unescape(last[1 : len(last)-1])})
}

// constant works out the string that an expression followed by some code gives, if the build's constants decide it.
// Taking process.env.BRAND for a variable would ship the files of every brand.
func (r *rewriter) constant(expression js.Range, then string) (string, bool) {
	mentioned := map[string]bool{}
	for i := expression.From; i < expression.To; i++ {
		mentioned[r.Text(i)] = true
	}
	define := r.constantsUnder(mentioned)
	if len(define) == 0 && !mentioned["undefined"] { // which takes the place of a variable that is not set
		return "", false
	}
	folded := api.Transform("x=("+r.slice(expression)+")"+then, api.TransformOptions{Loader: api.LoaderTS, MinifySyntax: true, Define: define})
	result, err := js.ScanModule(string(folded.Code), 0)
	if err != nil || len(result.List) != len(`x=_;`) {
		return "", false
	}
	return result.StringValue(2)
}

// constantsUnder returns the constants that start with one of some names. It adds the properties
// of objects, as esbuild does not look inside those.
func (c *Config) constantsUnder(roots map[string]bool) map[string]string {
	define := map[string]string{}
	for name, code := range c.Constants {
		if root, _, _ := strings.Cut(name, "."); !roots[root] {
			continue
		}
		var properties map[string]json.RawMessage
		if json.Unmarshal([]byte(code), &properties) != nil || properties == nil {
			define[name] = code
		}
		for key, value := range properties {
			if _, isOwn := c.Constants[name+"."+key]; !isOwn && syntax.AsIdentifierName([]byte(key)) {
				define[name+"."+key] = string(value)
			}
		}
	}
	return define
}
