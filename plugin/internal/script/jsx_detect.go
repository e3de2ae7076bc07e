package script

import (
	"strings"
)

// MayHoldJSX is a test far cheaper than scanning. It is never false for code that uses an element.
func MayHoldJSX(script string) bool {
	return (strings.Contains(script, "</") || strings.Contains(script, "/>")) && mayOpenElement(script)
}

// mayOpenElement reports whether some < stands where an expression could start.
func mayOpenElement(script string) bool {
	for {
		before, after, found := strings.Cut(script, "<")
		if !found {
			return false
		}
		script = after
		if strings.HasPrefix(after, "/") {
			continue
		}
		before = strings.TrimRight(before, " \t")
		if before == "" || strings.HasSuffix(before, "=>") || strings.IndexByte("\n\r([{},;=?:&|!+/.", before[len(before)-1]) >= 0 || before[len(before)-1] >= 0x80 {
			return true
		}
		for _, keyword := range [...]string{"return", "default", "yield", "await", "else", "void", "throw"} {
			if strings.HasSuffix(before, keyword) {
				return true
			}
		}
	}
}
