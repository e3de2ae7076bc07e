package markup

import (
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
)

// LoopKeyword returns the offset of the "in" or "of" that splits a v-for, or -1.
func LoopKeyword(code string) int {
	for at := 1; at+2 < len(code); at++ {
		switch code[at] {
		case '=', '\'', '"', '`', '/':
			return scannedLoopKeyword(code) // a default value can hold the keyword
		case 'i', 'o':
			before, _ := utf8.DecodeLastRuneInString(code[:at])
			after, _ := utf8.DecodeRuneInString(code[at+2:])
			if word := code[at : at+2]; (word == "in" || word == "of") && html.IsSpace(before) && html.IsSpace(after) {
				return at
			}
		}
	}
	return -1
}

func scannedLoopKeyword(code string) int {
	tokens, _ := js.Scan(code, 0)
	for i := 0; i < len(tokens.List); i = max(i, tokens.List[i].Match) + 1 {
		if token := tokens.List[i]; i > 0 && (token.Type == syntax.InToken || token.Type == syntax.OfToken) && !tokens.IsMember(i) {
			return token.Start
		}
	}
	return -1
}
