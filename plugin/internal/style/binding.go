package style

import (
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// A Binding is an expression whose value the component keeps in a custom property.
type Binding struct {
	Property   string // without "--"
	Expression source.Text
}

const bindFunction = "v-bind"

// ReplaceBindings replaces each v-bind(expression) by var(--property), in CSS or in the source of
// the preprocessor that lang names. It returns each distinct expression once, in order.
//
// The names that property returns must start with a letter and hold only ASCII letters, digits,
// "-" and "_", as Stylus reads anything else as arithmetic.
func ReplaceBindings(text source.Text, lang string, property func(expression string) string) (source.Text, []Binding, error) {
	if !strings.Contains(text.Code, bindFunction) {
		return text, nil, nil
	}
	var edits []source.Edit
	var bindings []Binding
	properties := map[string]string{}
	r := NewReader(text.Code, lang)
	for {
		start, open := nextBinding(r)
		if start < 0 {
			return text.Edit(edits), bindings, nil
		}
		end := closingParenthesis(text.Code, open)
		if end < 0 {
			return source.Text{}, nil, text.Errorf(start, open, `this v-bind( has no closing ")"`)
		}
		expression := bindingExpression(text.Slice(open, end))
		if expression.Code == "" {
			return source.Text{}, nil, text.Errorf(start, end+1, "v-bind() needs an expression")
		}
		name, seen := properties[expression.Code]
		if !seen {
			name = property(expression.Code)
			properties[expression.Code] = name
			bindings = append(bindings, Binding{name, expression})
		}
		edits = append(edits, source.Edit{Start: start, End: end + 1, Text: "var(--" + name + ")"})
		r.End = end + 1
	}
}

// nextBinding returns where the next "v-bind(" starts and ends, or -1.
func nextBinding(r *Reader) (start, open int) {
	for r.Next() {
		if r.Kind == String && r.preprocessed() && losesQuotes(r.code[:r.Start]) {
			r.enter()
		} else if r.Code() == bindFunction {
			if after := strings.TrimLeft(r.code[r.End:], whitespace); strings.HasPrefix(after, "(") {
				return r.Start, len(r.code) - len(after) + 1
			}
		}
	}
	return -1, -1
}

// losesQuotes reports whether the preprocessor writes the string that follows before as plain CSS.
func losesQuotes(before string) bool {
	before = strings.TrimRight(before, whitespace)
	for _, opener := range [...]string{"~", "#{", "unquote(", "e(", "s("} {
		rest, ok := strings.CutSuffix(before, opener)
		if ok && (!isNameByte(opener[0]) || rest == "" || !isNameByte(rest[len(rest)-1])) {
			return true
		}
	}
	return false
}

// closingParenthesis returns the offset of the ")" that ends the JavaScript at from, or -1.
func closingParenthesis(code string, from int) int {
	depth := 0
	var quote byte
	for i := from; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case isQuote(c) || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')' && depth == 0:
			return i
		case c == ')':
			depth--
		}
	}
	return -1
}

// bindingExpression returns text without the quotes that may enclose all of it.
func bindingExpression(text source.Text) source.Text {
	whole := trimmed(text)
	code := whole.Code
	if len(code) < 2 || !isQuote(code[0]) || code[len(code)-1] != code[0] {
		return whole
	}
	quote := code[:1]
	inner := trimmed(whole.Slice(1, len(code)-1))
	var unescape []source.Edit
	for i := 0; i < len(inner.Code); i++ {
		switch rest := inner.Code[i:]; {
		case strings.HasPrefix(rest, quote):
			return whole // as in v-bind('a' + b + 'c')
		case strings.HasPrefix(rest, `\`+quote):
			unescape = append(unescape, source.Edit{Start: i, End: i + 1})
			i++
		case rest[0] == '\\':
			i++
		}
	}
	return inner.Edit(unescape)
}

func trimmed(text source.Text) source.Text {
	rest := strings.TrimLeft(text.Code, whitespace)
	start := len(text.Code) - len(rest)
	return text.Slice(start, start+len(strings.TrimRight(rest, whitespace)))
}
