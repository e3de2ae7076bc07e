package style

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const whitespace = " \t\r\n\f"

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c >= utf8.RuneSelf
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// decode returns the value of an identifier or of a quoted string.
func decode(code string) string {
	if code != "" && isQuote(code[0]) {
		code = strings.TrimSuffix(code[1:], code[:1])
	}
	if !strings.Contains(code, `\`) {
		return code
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(code, `\`)
		out.WriteString(before)
		if rest == "" {
			return out.String()
		}
		head := rest[:min(len(rest), 6)]
		digits := len(head) - len(strings.TrimLeft(head, "0123456789abcdefABCDEF"))
		if digits > 0 {
			r, _ := strconv.ParseInt(rest[:digits], 16, 32) // at most six digits
			out.WriteRune(rune(r))
		}
		code = rest[digits:]
		switch {
		case strings.HasPrefix(code, "\r\n"):
			code = code[2:]
		case digits == 0 && !strings.ContainsAny(code[:1], "\r\n\f"):
			out.WriteByte(code[0])
			code = code[1:]
		case code != "" && strings.ContainsAny(code[:1], whitespace):
			code = code[1:]
		}
	}
}

// quote returns s as a CSS string.
func quote(s string) string {
	out := append(make([]byte, 0, len(s)+2), '"')
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\%x `, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
