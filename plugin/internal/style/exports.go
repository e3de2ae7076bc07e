package style

import (
	"maps"
	"slices"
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
	for _, name := range slices.Sorted(maps.Keys(e)) {
		joined := joinWords(name, separators)
		// Where two names meet, the one that is written so wins, and then the least.
		if _, taken := spelled[joined]; !taken || name == joined {
			spelled[joined] = e[name]
		}
		if !only && joined != name {
			spelled[name] = e[name]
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
