package style

import (
	"strings"
	"unicode"
)

// Exports are the names that a style sheet offers to JavaScript and to other style sheets.
type Exports map[string]string

// Spelled returns the exports with their names in a convention of css-loader and postcss-modules:
// "camelCase", "camelCaseOnly", "dashes" or "dashesOnly". Any other leaves them as they are.
func (e Exports) Spelled(convention string) Exports {
	spelling, only := strings.CutSuffix(convention, "Only")
	separators := map[string]string{"camelCase": "-_", "dashes": "-"}[spelling]
	if separators == "" {
		return e
	}
	spelled := Exports{}
	origins := map[string]string{} // where two names meet, the one that is written so wins, and then the least
	for name, value := range e {
		joined := joinWords(name, separators)
		if rival, taken := origins[joined]; !taken || name == joined || rival != joined && name < rival {
			origins[joined] = name
			spelled[joined] = value
		}
		if !only && joined != name {
			spelled[name] = value
		}
	}
	return spelled
}

// joinWords drops separators and raises the letter after each. Full camel case also starts in lower case.
func joinWords(name, separators string) string {
	var out []rune
	raise := false
	for _, c := range name {
		switch {
		case strings.ContainsRune(separators, c):
			raise = true
			continue
		case len(out) == 0 && separators != "-":
			c = unicode.ToLower(c)
		case raise:
			c = unicode.ToUpper(c)
		}
		out = append(out, c)
		raise = false
	}
	return string(out)
}
