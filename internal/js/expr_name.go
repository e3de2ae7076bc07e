package js

import (
	"strings"
	"unicode"
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"
)

// IsName reports whether s can name a variable.
func IsName(s string) bool { return IsWord(s) && !isReserved(s) }

// IsWord reports whether s can name a member, as a keyword can too.
func IsWord(s string) bool { return s != "" && identifierEnd(s, 0) == len(s) }

// pathEnd returns the end of the plain path that code starts with: a name followed, with no
// spaces, by members whose keys are names, digits or simple strings.
func pathEnd(code string) int {
	at := variableEnd(code, 0)
	for at > 0 && at < len(code) {
		next := at
		if strings.HasPrefix(code[at:], "?.[") {
			next += 2
		} else if strings.HasPrefix(code[at:], "?.") {
			next++
		}
		switch start := next + 1; code[next] {
		case '.':
			next = identifierEnd(code, start)
			if next == start {
				return at
			}
		case '[':
			next = keyEnd(code, start)
			if next == start || next == len(code) || code[next] != ']' {
				return at
			}
			next++
		default:
			return at
		}
		at = next
	}
	return at
}

func keyEnd(code string, start int) int {
	rest := code[start:]
	if strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`) {
		for i := 1; i < len(rest) && rest[i] >= ' ' && rest[i] != '\\'; i++ {
			if rest[i] == rest[0] {
				return start + i + 1
			}
		}
		return start
	}
	digits := 0
	for digits < len(rest) && rest[digits]-'0' < 10 {
		digits++
	}
	if digits == 1 || digits > 1 && rest[0] != '0' {
		return start + digits
	}
	return variableEnd(code, start)
}

// variableEnd returns the end of a variable's name, or of a keyword that is a value.
func variableEnd(code string, start int) int {
	end := identifierEnd(code, start)
	if name := code[start:end]; isReserved(name) && !isValueKeyword(name) {
		return start
	}
	return end
}

// keywordLengths has, for each first letter, a bit for the length of each keyword.
var keywordLengths = func() (lengths [256]uint16) {
	for word := range syntax.Keywords {
		lengths[word[0]] |= 1 << len(word)
	}
	return lengths
}()

func kindOfWord(word string) syntax.TokenType {
	if word != "" && keywordLengths[word[0]]>>len(word)&1 != 0 {
		if kind, ok := syntax.Keywords[word]; ok {
			return kind
		}
	}
	return syntax.IdentifierToken
}

func isReserved(name string) bool { return syntax.IsReservedWord(kindOfWord(name)) }

func isValueKeyword(name string) bool {
	return name == "true" || name == "false" || name == "null" || name == "this"
}

var inName = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$'
	}
	return table
}()

func identifierEnd(code string, start int) int {
	at := start
	if at < len(code) && code[at]-'0' < 10 {
		return at
	}
	for at < len(code) {
		if c := code[at]; inName[c] {
			at++
		} else if c < utf8.RuneSelf {
			break
		} else if r, size := utf8.DecodeRuneInString(code[at:]); unicode.IsLetter(r) {
			at += size
		} else {
			break
		}
	}
	return at
}
