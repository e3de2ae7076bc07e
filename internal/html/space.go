package html

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsSpace reports whether r is white space to JavaScript, and so to Vue.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r >= '\t' && r <= '\r'
	}
	return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r)
}

// Trim returns s without the white space around it, and how many bytes it cut from the start.
func Trim(s string) (trimmed string, cut int) {
	cut = skipSpace(s, 0)
	s = s[cut:]
	if s != "" && (s[len(s)-1] <= ' ' || s[len(s)-1] >= utf8.RuneSelf) {
		s = strings.TrimRightFunc(s, IsSpace)
	}
	return s, cut
}

func skipSpace(s string, at int) int {
	if at < len(s) && int8(s[at]) > ' ' { // most often there is none, and this much is inlined
		return at
	}
	return spaceEnd(s, at)
}

func spaceEnd(s string, at int) int {
	for at < len(s) {
		if c := s[at]; c == ' ' || c >= '\t' && c <= '\r' {
			at++
		} else if c < utf8.RuneSelf {
			break
		} else if r, size := utf8.DecodeRuneInString(s[at:]); IsSpace(r) {
			at += size
		} else {
			break
		}
	}
	return at
}
