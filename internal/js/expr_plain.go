package js

import (
	"strings"
	"unicode"
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"
)

// readPlain reads, without the parser, the half of all template code that is
// a plain path such as a.b[0], its negation, or a list of names.
func (r *Reader) readPlain(code string, form Form) (Fragment, bool) {
	r.uses = r.uses[:0]
	switch form {
	case Params:
		names := strings.Split(code, ",")
		for _, name := range names {
			if !IsName(name) {
				return Fragment{}, false
			}
		}
		return Fragment{Code: code, Declared: names}, true
	case Arguments:
		return Fragment{}, false
	}
	if strings.HasSuffix(code, ")") { // the commonest way not to be a path
		return Fragment{}, false
	}
	path := strings.TrimPrefix(code, "!")
	offset := len(code) - len(path)
	use := func(start, end int) {
		if !r.SkipFree || path[start:end] == "this" {
			r.addUse(offset+start, offset+end, false)
		}
	}
	if path == "" || pathEnd(path, use) < len(path) {
		return Fragment{}, false
	}
	fragment := Fragment{Code: code, Free: r.cutUses()}
	if offset == 0 {
		fragment.Shape = Path
	}
	return fragment, true
}

// IsName reports whether s can name a variable.
func IsName(s string) bool {
	return s != "" && identifierEnd(s, 0) == len(s) && !syntax.IsReservedWord(syntax.Keywords[s])
}

// pathEnd returns the end of the plain path that code starts with: a name followed, with no
// spaces, by members whose keys are names, digits or simple strings. It calls use for each variable.
func pathEnd(code string, use func(start, end int)) int {
	at := variableEnd(code, 0, use)
	for at > 0 && at < len(code) {
		next := at
		if strings.HasPrefix(code[at:], "?.[") {
			next += 2
		} else if strings.HasPrefix(code[at:], "?.") {
			next++
		}
		switch start := next + 1; code[next] {
		case '.':
			if next = identifierEnd(code, start); next == start {
				return at
			}
		case '[':
			if next = keyEnd(code, start, use); next == start || next == len(code) || code[next] != ']' {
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

func keyEnd(code string, start int, use func(start, end int)) int {
	rest := code[start:]
	if strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`) {
		if length := strings.IndexAny(rest[1:], rest[:1]+"\\\r\n"); length >= 0 && rest[1+length] == rest[0] {
			return start + length + 2
		}
		return start
	}
	if digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); digits == 1 || digits > 1 && rest[0] != '0' {
		return start + digits
	}
	return variableEnd(code, start, use)
}

func variableEnd(code string, start int, use func(start, end int)) int {
	end := identifierEnd(code, start)
	switch name := code[start:end]; name {
	case "", "true", "false", "null":
		return end
	case "this":
	default:
		if name[0] >= 'a' && len(name) <= len("instanceof") && syntax.IsReservedWord(syntax.Keywords[name]) {
			return start
		}
	}
	if use != nil {
		use(start, end)
	}
	return end
}

func identifierEnd(code string, start int) int {
	at := start
	for at < len(code) {
		if c := code[at]; c|0x20-'a' < 26 || c == '_' || c == '$' || c-'0' < 10 && at > start {
			at++
		} else if r, size := utf8.DecodeRuneInString(code[at:]); c >= utf8.RuneSelf && unicode.IsLetter(r) {
			at += size
		} else {
			break
		}
	}
	return at
}
