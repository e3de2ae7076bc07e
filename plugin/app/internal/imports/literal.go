package imports

import (
	"encoding/json"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A span is a range of tokens, with both ends included.
type span struct{ first, last int }

func (r *rewriter) slice(s span) string {
	return r.Source[r.List[s.first].Start:r.List[s.last].End]
}

// split cuts a span at each separator that is outside brackets, and drops empty pieces.
func (r *rewriter) split(s span, separator syntax.TokenType) []span {
	var pieces []span
	for i, start := s.first, s.first; i <= s.last+1; i++ {
		if i <= s.last && r.Type(i) != separator {
			i = max(i, r.List[i].Match)
			continue
		}
		if start < i {
			pieces = append(pieces, span{start, i - 1})
		}
		start = i + 1
	}
	return pieces
}

// items returns what lies between the commas of the brackets that open at a token.
func (r *rewriter) items(open int) []span {
	return r.split(span{open + 1, r.List[open].Match - 1}, syntax.CommaToken)
}

func (r *rewriter) stringAt(s span) (string, bool) {
	value, ok := r.StringValue(s.first)
	return value, ok && s.first == s.last
}

func (r *rewriter) boolAt(s span) (value, ok bool) {
	switch r.slice(s) {
	case "true", "!0":
		return true, true
	case "false", "!1":
		return false, true
	}
	return false, false
}

// pattern returns the fixed parts of a string that is built with + or a template literal.
// Something unknown lies between each part and the next.
func (r *rewriter) pattern(s span) []string {
	parts := []string{""}
	add := func(text string) { parts[len(parts)-1] += text }
	if len(r.split(s, syntax.QuestionToken)) > 1 {
		return []string{"", ""}
	}
	for _, operand := range r.split(s, syntax.AddToken) {
		if text, ok := r.stringAt(operand); ok {
			add(text)
			continue
		}
		if text, ok := r.constant(operand); ok {
			add(text)
			continue
		}
		if r.Type(operand.first) != syntax.TemplateStartToken || r.List[operand.first].Match != operand.last {
			parts = append(parts, "")
			continue
		}
		for i := operand.first; i <= operand.last; i++ {
			switch text := r.Text(i); {
			case i == operand.last:
				add(js.Unescape(text[1 : len(text)-1]))
			case i == operand.first || r.Type(i) == syntax.TemplateMiddleToken:
				add(js.Unescape(text[1 : len(text)-2]))
				parts = append(parts, "")
			default:
				i = max(i, r.List[i].Match)
			}
		}
	}
	return parts
}

// constant returns the string that the build puts in place of an expression.
func (r *rewriter) constant(s span) (text string, ok bool) {
	code, ok := r.Constants[r.slice(s)]
	return text, ok && json.Unmarshal([]byte(code), &text) == nil
}
