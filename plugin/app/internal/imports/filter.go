package imports

import (
	"iter"
	"strings"
)

const whiteSpace = " \t\r\n"

// mayApply dismisses nearly every file without scanning it. It errs only by saying yes.
func (c *Config) mayApply(code string, inPackage bool) bool {
	for before, after := range around(code, "require") {
		isRenamed := c.Rules.RenamedRequire && strings.HasSuffix(before, "=") && !strings.HasPrefix(after, "(")
		if isRenamed || isComputedCall(after, inPackage) || strings.HasPrefix(after, ".context") || !inPackage && strings.HasPrefix(after, ".") {
			return true
		}
	}
	for before, after := range around(code, "import") {
		property, isMeta := strings.CutPrefix(after, ".meta.")
		isBase := strings.HasPrefix(property, "url") && strings.HasSuffix(before, ",")
		if isMeta && (isBase || strings.HasPrefix(property, "glob") || strings.HasPrefix(property, "webpackContext")) {
			return true
		}
		// A formatter may break the line inside import.meta.glob.
		if isComputedCall(after, inPackage) || !inPackage && !isMeta && strings.HasPrefix(after, ".") {
			return true
		}
	}
	if inPackage {
		return false
	}
	if c.Rules.SheetsExportText && (strings.Contains(code, "ss'") || strings.Contains(code, `ss"`) || strings.Contains(code, ".styl")) {
		return true
	}
	for name := range c.OnDemand {
		if strings.Contains(code, name) {
			return true
		}
	}
	return strings.Contains(code, "_webpack_") || strings.Contains(code, "define(")
}

// around yields the code before and after each occurrence of a word, without the white space next to it.
func around(code, word string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for end := 0; ; {
			found := strings.Index(code[end:], word)
			if found < 0 {
				return
			}
			start := end + found
			end = start + len(word)
			if !yield(strings.TrimRight(code[:start], whiteSpace), strings.TrimLeft(code[end:], whiteSpace)) {
				return
			}
		}
	}
}

// isComputedCall reports whether code starts with arguments that are more than one plain string.
// In a package, only those that may start with a folder or a comment count.
func isComputedCall(code string, inPackage bool) bool {
	argument, isCall := strings.CutPrefix(code, "(")
	argument = strings.TrimLeft(argument, whiteSpace)
	if !isCall || argument == "" {
		return false
	}
	switch argument[0] {
	case '"', '\'':
		text, rest, _ := strings.Cut(argument[1:], argument[:1])
		return !strings.HasPrefix(rest, ")") && (!inPackage || strings.Contains(text, "/"))
	case '`', '/':
		return true
	}
	return !inPackage
}
