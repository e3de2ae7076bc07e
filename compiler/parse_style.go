package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

// parseStyle splits a style attribute. The result is never nil.
func parseStyle(style string) []Declaration {
	declarations := []Declaration{}
	positions := map[string]int{}
	nextParen := -1
	for start, at := 0, 0; at <= len(style); at++ {
		if at < len(style) {
			c := style[at]
			if (c == '"' || c == '\'') && (at == 0 || style[at-1] != '\\') {
				at = stringEnd(style, at)
			}
			if c != ';' {
				continue
			}
			if nextParen < at {
				if nextParen = at + strings.IndexAny(style[at:], "()"); nextParen < at {
					nextParen = len(style)
				}
			}
			if strings.HasPrefix(style[nextParen:], ")") {
				continue
			}
		}
		if property, value, _ := strings.Cut(style[start:at], ":"); strings.Trim(value, "\n") != "" {
			property, _ = html.Trim(property)
			value, _ = html.Trim(value)
			if i, ok := positions[property]; ok {
				declarations[i].Value = value
			} else {
				positions[property] = len(declarations)
				declarations = append(declarations, Declaration{property, value})
			}
		}
		start = at + 1
	}
	return declarations
}

// stringEnd returns the offset of the quote that closes the one at start, or start if none does.
func stringEnd(style string, start int) int {
	for at := start + 1; at < len(style); at++ {
		if style[at] == style[start] && (style[at-1] != '\\' || style[at-2] == '\\') {
			return at
		}
	}
	return start
}
