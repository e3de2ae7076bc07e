package style

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

const whitespace = " \t\r\n\f"

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c >= utf8.RuneSelf
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// escape matches a CSS escape: a code point, a line break to skip, or one character.
var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(?:[[:xdigit:]]{1,6}(?:\r\n|\s)?|\r\n|(?s:.?))`) })

// decode returns the value of an identifier or of a quoted string.
func decode(code string) string {
	if code != "" && isQuote(code[0]) {
		code = strings.TrimSuffix(code[1:], code[:1])
	}
	if !strings.Contains(code, `\`) {
		return code
	}
	return escape().ReplaceAllStringFunc(code, func(escaped string) string {
		if r, err := strconv.ParseInt(strings.TrimRight(escaped[1:], whitespace), 16, 32); err == nil {
			return string(rune(r))
		}
		return strings.Trim(escaped[1:], "\r\n\f")
	})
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
