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
	f := bindingFinder{code: text.Code, lang: lang}
	for {
		start, open := f.next()
		if start < 0 {
			return text.Edit(edits), bindings, nil
		}
		end := closingParenthesis(text.Code, open)
		if end < 0 {
			return source.Text{}, nil, text.Errorf(start, open, `this v-bind( has no closing ")"`)
		}
		expression := bindingExpression(text, open, end)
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
		f.at = end + 1
	}
}

// A bindingFinder reads bytes, because the preprocessors' languages do not lex as CSS.
type bindingFinder struct {
	code, lang string
	at         int
	literalEnd int // where the url() or unquoted string that holds at ends; comments do not start there
}

func (f *bindingFinder) preprocessed() bool {
	return f.lang != "" && f.lang != "css" && f.lang != "postcss" && f.lang != "pcss"
}

// next returns where the next v-bind( starts and ends, or -1.
func (f *bindingFinder) next() (start, open int) {
	for f.at < len(f.code) {
		start, rest := f.at, f.code[f.at:]
		f.at++
		switch c := rest[0]; {
		case c == '\\':
			f.at++
		case isNameByte(c):
			for f.at < len(f.code) && isNameByte(f.code[f.at]) {
				f.at++
			}
			word := f.code[start:f.at]
			after := strings.TrimLeft(f.code[f.at:], whitespace)
			if !strings.HasPrefix(after, "(") {
				continue
			}
			if open = len(f.code) - len(after) + 1; word == bindFunction {
				return start, open
			}
			if strings.EqualFold(word, "url") && start >= f.literalEnd {
				f.literalEnd = f.find(open, `)"'`+"\n")
			}
		case start < f.literalEnd:
		case isQuote(c):
			if end, _ := stringEnd(f.code, start); f.preprocessed() && losesQuotes(f.code[:start]) {
				f.literalEnd = end
			} else {
				f.at = end
			}
		case c == '/' && (strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "//") && f.preprocessed()):
			f.at = f.commentEnd(start)
		}
	}
	return -1, -1
}

// find returns the offset of the first of chars at or after from, or the end of the code.
func (f *bindingFinder) find(from int, chars string) int {
	if i := strings.IndexAny(f.code[from:], chars); i >= 0 {
		return from + i
	}
	return len(f.code)
}

func (f *bindingFinder) commentEnd(start int) int {
	before := strings.TrimRight(f.code[:start], " \t")
	if f.lang == "sass" && (before == "" || strings.HasSuffix(before, "\n")) {
		// In the indented syntax, such a comment takes in the lines indented below it.
		end := f.find(start, "\n")
		for end < len(f.code) {
			next := f.find(end+1, "\n")
			line := f.code[end+1 : next]
			if text := strings.TrimLeft(line, whitespace); text != "" && len(line)-len(text) <= start-len(before) {
				break
			}
			end = next
		}
		return end
	}
	if f.code[start+1] == '/' {
		return f.find(start, "\n")
	}
	if i := strings.Index(f.code[start+2:], "*/"); i >= 0 {
		return start + i + len("/**/")
	}
	return len(f.code)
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

// stringEnd returns the offset after the string that starts at start, or after its line.
func stringEnd(code string, start int) (end int, closed bool) {
	for i := start + 1; i < len(code); i++ {
		switch code[i] {
		case '\\':
			if i++; strings.HasPrefix(code[i:], "\r\n") {
				i++
			}
		case code[start]:
			return i + 1, true
		case '\n':
			return i, false
		}
	}
	return len(code), false
}

// closingParenthesis returns the offset of the ")" that ends the JavaScript at from, or -1.
func closingParenthesis(code string, from int) int {
	depth, quote := 0, byte(0)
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
		case c == ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// bindingExpression returns a range of text, without the quotes that may enclose all of it.
func bindingExpression(text source.Text, start, end int) source.Text {
	trim := func() string {
		code := strings.TrimLeft(text.Code[start:end], whitespace)
		start = end - len(code)
		code = strings.TrimRight(code, whitespace)
		end = start + len(code)
		return code
	}
	code := trim()
	if len(code) < 2 || !isQuote(code[0]) || code[len(code)-1] != code[0] {
		return text.Slice(start, end)
	}
	quote := code[0]
	var unescape []source.Edit
	whole := text.Slice(start, end)
	start, end = start+1, end-1
	code = trim()
	for i := 0; i < len(code); i++ {
		if code[i] == quote {
			return whole // as in v-bind('a' + b + 'c')
		}
		if code[i] == '\\' {
			if i++; i < len(code) && code[i] == quote {
				unescape = append(unescape, source.Edit{Start: i - 1, End: i})
			}
		}
	}
	return text.Slice(start, end).Edit(unescape)
}
