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
	if s = s[cut:]; s != "" && (s[len(s)-1] <= ' ' || s[len(s)-1] >= utf8.RuneSelf) {
		s = strings.TrimRightFunc(s, IsSpace)
	}
	return s, cut
}

func skipSpace(s string, at int) int {
	for at < len(s) {
		r, size := rune(s[at]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[at:])
		}
		if !IsSpace(r) {
			break
		}
		at += size
	}
	return at
}
