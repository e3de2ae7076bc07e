package style

import (
	"strings"

	"github.com/esvue/esvue/internal/source"
)

const tooDeep = "the styles are nested deeper than the limit of %d levels"

// CheckNesting refuses a sheet, in any language, whose brackets could overflow the stack of the tool that reads it.
func CheckNesting(text source.Text) error {
	code := text.Code
	if strings.Count(code, "{")+strings.Count(code, "(")+strings.Count(code, "[") <= source.MaxDepth {
		return nil
	}
	var quote byte
	for at, depth := 0, 0; at < len(code); at++ {
		switch c := code[at]; {
		case c == '\\':
			at++
		case quote != 0:
			if c == quote || c == '\n' {
				quote = 0
			}
		case isQuote(c):
			quote = c
		case c == '/' && strings.HasPrefix(code[at:], "/*"):
			comment, _, _ := strings.Cut(code[at+len("/*"):], "*/")
			at += len("/*") + len(comment) + 1
		case c == '}' || c == ')' || c == ']':
			depth = max(depth-1, 0)
		case c == '{' || c == '(' || c == '[':
			if depth++; depth > source.MaxDepth {
				return text.Errorf(at, at+1, tooDeep, source.MaxDepth)
			}
		}
	}
	return nil
}
