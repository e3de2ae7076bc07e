package source

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Quote returns s as a string literal that is valid in both JavaScript and JSON.
func Quote(s string) string {
	return string(AppendQuote(make([]byte, 0, len(s)+2), s))
}

// EscapeNonASCII keeps JSON intact in a script of any encoding.
func EscapeNonASCII(json string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(json)) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04X`, unit)
		}
	}
	return b.String()
}

// AppendQuote appends s as JSON.stringify writes it, but with U+2028 and U+2029 escaped.
func AppendQuote(out []byte, s string) []byte {
	return appendQuoted(out, s, true)
}

// AppendStringified appends s exactly as JSON.stringify writes it, which JavaScript reads since ES2019.
func AppendStringified(out []byte, s string) []byte {
	return appendQuoted(out, s, false)
}

// IsPlain reports whether s is ASCII that a string literal can hold as it is.
func IsPlain(s string) bool { return plainLength(s) == len(s) }

// plainLength returns the length of the ASCII text at the start of s that needs no escape.
func plainLength(s string) int {
	for i := range len(s) {
		if !isPlain[s[i]] {
			return i
		}
	}
	return len(s)
}

var isPlain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

func appendQuoted(out []byte, s string, separators bool) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	plain := 0
	for i := 0; i < len(s); {
		i += plainLength(s[i:])
		if i == len(s) {
			break
		}
		c := s[i]
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
			if size > 1 && (!separators || r != '\u2028' && r != '\u2029') {
				i += size
				continue
			}
		}
		out = append(append(out, s[plain:i]...), '\\')
		if short := strings.IndexRune("\"\\\b\f\n\r\t", r); short >= 0 {
			out = append(out, `"\bfnrt`[short])
		} else {
			out = append(out, 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		plain = i
	}
	return append(append(out, s[plain:]...), '"')
}
