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
	depth := 0
	for r := NewReader(code, "css"); r.Next(); {
		switch r.Code() {
		case "}", ")", "]":
			depth = max(depth-1, 0)
		case "{", "(", "[":
			depth++
		}
		if depth > source.MaxDepth {
			return text.Errorf(r.Start, r.End, tooDeep, source.MaxDepth)
		}
	}
	return nil
}
