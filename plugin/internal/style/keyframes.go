package style

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// animations renames a style sheet's own keyframes, and their uses before or after them.
type animations struct {
	suffix   string
	declared map[string]bool
	uses     []animationUse
	count    int // of the animations seen, each being one item of a comma-separated value
}

// An animationUse is a word that may be the name of an animation.
type animationUse struct {
	name      string
	edit      source.Edit
	animation int
	gap       source.Edit // removes the space before a var()'s fallback, as Vue does where it renames; or is zero
}

func isKeyframes(atRule string) bool { return strings.HasSuffix(atRule, "keyframes") }

func isAnimation(property string) bool {
	property = unprefixed(property)
	return strings.EqualFold(property, "animation") || strings.EqualFold(property, "animation-name")
}

func (s *scanner) isName(i int) bool { return s.is(i, css.IdentToken) || s.is(i, css.StringToken) }

// addSuffix returns the edit that lengthens the identifier, hash or string at i.
func (s *scanner) addSuffix(i int, suffix string) source.Edit {
	at := int(s.tokens[i].end)
	if s.is(i, css.StringToken) {
		at--
	}
	return source.Edit{Start: at, End: at, Text: suffix}
}

// declare records the name at token i and returns the edit that renames it.
func (a *animations) declare(s *scanner, i int) source.Edit {
	if a.declared == nil {
		a.declared = map[string]bool{}
	}
	a.declared[decode(s.code(i))] = true
	return s.addSuffix(i, a.suffix)
}

// use records the words in the value of an animation property, which starts at token i.
func (a *animations) use(s *scanner, i int) {
	a.count++
	var gap source.Edit
	fallbackEnd := 0
	for i < len(s.tokens) {
		switch {
		case s.is(i, css.CommaToken):
			a.count++
			gap = source.Edit{}
			if i < fallbackEnd && s.is(i+1, css.WhitespaceToken) {
				gap = s.replace(run{i + 1, i + 2}, "")
			}
		case s.isName(i):
			a.uses = append(a.uses, animationUse{decode(s.code(i)), s.addSuffix(i, a.suffix), a.count, gap})
		case strings.EqualFold(s.code(i), "var("):
			fallbackEnd = max(fallbackEnd, s.after(i))
			i = s.skipSpace(i+1) + 1 // the fallback may hold a name
			continue
		}
		i = s.after(i)
	}
}

// appendEdits renames the first word of each animation that names declared keyframes.
func (a *animations) appendEdits(edits []source.Edit) []source.Edit {
	renamed := 0
	for _, use := range a.uses {
		if use.animation != renamed && a.declared[use.name] {
			edits = append(edits, use.gap, use.edit)
			renamed = use.animation
		}
	}
	return edits
}

// UseKeyframes points a sheet's animations at keyframes that another scoped block of the component declares.
func UseKeyframes(text source.Text, id string, names []string) source.Text {
	if len(names) == 0 {
		return text
	}
	a := animations{suffix: "-" + id, declared: map[string]bool{}}
	for _, name := range names {
		a.declared[name] = true
	}
	for s := newScanner(text); s.next(); {
		if property, value := s.declaration(); s.kind == simple && isAnimation(property) {
			a.use(s, value)
		}
	}
	return text.Edit(a.appendEdits(nil))
}
