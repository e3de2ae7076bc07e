package markup

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

// A Declaration is one property of a style attribute.
type Declaration struct{ Property, Value string }

// Declarations splits a style attribute, and drops its comments. A property that comes again keeps its first place.
func Declarations(style string) []Declaration {
	style = withoutComments(style)
	var list []Declaration
	places := map[string]int{}
	for start := 0; start < len(style); {
		end := declarationEnd(style, start)
		property, value, _ := strings.Cut(style[start:end], ":")
		start = end + 1
		if strings.Trim(value, "\n") == "" {
			continue
		}
		property, _ = html.Trim(property)
		value, _ = html.Trim(value)
		if i, ok := places[property]; ok {
			list[i].Value = value
		} else {
			places[property] = len(list)
			list = append(list, Declaration{property, value})
		}
	}
	return list
}

// declarationEnd returns the offset of the first semicolon from start on that is in no string or parentheses.
func declarationEnd(style string, start int) int {
	for at := start; at < len(style); at = unitEnd(style, at) {
		if style[at] == ';' {
			return at
		}
	}
	return len(style)
}

func withoutComments(style string) string {
	if !strings.Contains(style, "/*") {
		return style
	}
	var out strings.Builder
	for at := 0; at < len(style); {
		end := unitEnd(style, at)
		if strings.HasPrefix(style[at:], "/*") {
			_, after, _ := strings.Cut(style[at+2:], "*/")
			end = len(style) - len(after)
		} else if style[at] == '(' && !strings.HasSuffix(style[:at], "url") {
			end = at + 1 // only the parentheses of url() hide a comment
			out.WriteByte('(')
		} else {
			out.WriteString(style[at:end])
		}
		at = end
	}
	return out.String()
}

// unitEnd returns the end of the escape, string, innermost parentheses or single byte that starts at start.
func unitEnd(style string, start int) int {
	switch c := style[start]; c {
	case '\\':
		return min(start+2, len(style))
	case '(':
		if next := start + 1 + strings.IndexAny(style[start+1:], "()"); style[next] == ')' {
			return next + 1
		}
	case '"', '\'':
		for at := start + 1; at < len(style); at++ {
			if style[at] == c {
				return at + 1
			}
			if style[at] == '\\' {
				at++
			}
		}
	}
	return start + 1
}
