package compiler

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
)

// parseStyle splits a style attribute. The result is never nil.
func parseStyle(style string) []Declaration {
	declarations := []Declaration{}
	for _, d := range markup.Declarations(style, func(value string) bool { return strings.Trim(value, "\n") != "" }) {
		declarations = append(declarations, Declaration(d))
	}
	return declarations
}
