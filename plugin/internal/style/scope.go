package style

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// Scoping holds the ways in which versions of Vue differ over <style scoped>.
type Scoping struct {
	// SlotSuffix is what the attribute on slot content has after the component's id.
	// If it is empty, slot content has the component's own attribute.
	SlotSuffix string
	// Innermost puts the attribute as far in as it can go: on the leaves of nested rules and
	// inside a leading :is() or :where(). It also takes the place of a leading "*".
	Innermost bool
	// Imports says that the rules which a block takes in with @import are scoped too.
	Imports bool
}

// UsesSlotted reports whether a scoped block, in any language, may style the content of slots.
func UsesSlotted(code string) bool {
	return strings.Contains(code, ":slotted(") || strings.Contains(code, "::v-slotted(")
}

// Scope limits a style sheet to the elements of one component, which carry the attribute
// "data-v-" + id, and gives its keyframes names of their own. It also returns the names that those had.
func (rules Scoping) Scope(text source.Text, id string) (scoped source.Text, keyframes []string, err error) {
	s := rules.scan(text, id, nil)
	if s.err == nil && s.sawNesting && rules.Innermost {
		wrapped, parents := wrapDeclarations(text)
		s = rules.scan(wrapped, id, parents)
	}
	if s.err != nil {
		return source.Text{}, nil, s.err
	}
	return s.text.Edit(s.animations.appendEdits(s.edits)), slices.Collect(maps.Keys(s.animations.declared)), nil
}

type scoper struct {
	*scanner
	Scoping
	attribute  string
	parents    map[int]bool // the offsets of the rules that leave the attribute to those nested in them
	animations animations
	edits      []source.Edit
	selectors  []run // reused between rules
	sawNesting bool
}

// A scopeContext is what the enclosing blocks mean for a rule.
type scopeContext struct {
	nested    bool // in a style rule
	unscoped  bool // past a deep marker
	keyframes bool
}

// scan collects the edits that scope a sheet.
func (rules Scoping) scan(text source.Text, id string, parents map[int]bool) *scoper {
	s := &scoper{
		scanner: newScanner(text), Scoping: rules, attribute: "[data-v-" + id + "]", parents: parents,
		animations: animations{suffix: "-" + id},
		edits:      make([]source.Edit, 0, strings.Count(text.Code, "{")*3/2),
	}
	contexts := make([]scopeContext, 1, 8)
	for s.next() {
		switch s.kind {
		case blockStart:
			contexts = append(contexts, s.enter(contexts[len(contexts)-1]))
		case blockEnd:
			contexts = contexts[:len(contexts)-1]
		case simple:
			if property, value := s.declaration(); isAnimation(property) {
				s.animations.use(s.scanner, value)
			}
		}
	}
	return s
}

// enter handles the start of a block and returns the context of its content.
func (s *scoper) enter(outer scopeContext) scopeContext {
	inner := outer
	if atRule := s.atRule(); atRule != "" {
		inner.keyframes = isKeyframes(atRule)
		name := s.skipSpace(1)
		if inner.keyframes && s.isName(name) && !strings.HasSuffix(decode(s.code(name)), s.animations.suffix) {
			s.edits = append(s.edits, s.animations.declare(s.scanner, name))
		}
		return inner
	}
	if outer.keyframes {
		return inner
	}
	inner.nested = true
	s.sawNesting = s.sawNesting || outer.nested
	attribute := s.attribute
	if outer.unscoped || s.parents[s.start] {
		attribute = ""
	}
	s.selectors = s.split(s.selectors[:0], s.all())
	for _, selector := range s.selectors {
		anchor, list := s.anchor(selector)
		if list > 0 || s.skipUniversal(selector) > selector.from || s.holdsMarker(selector, anyMarker) {
			w := selectorWriter{scoper: s, attribute: attribute, nested: outer.nested}
			s.edits = append(s.edits, s.replace(selector, w.rule(selector, outer.unscoped)))
			inner.unscoped = inner.unscoped || w.wentDeep
		} else if attribute != "" {
			s.edits = append(s.edits, s.insertAttribute(selector, anchor, outer.nested))
		}
	}
	return inner
}

func (s *scoper) insertAttribute(selector run, anchor int, nested bool) source.Edit {
	if anchor > selector.from {
		at := int(s.tokens[anchor-1].end)
		return source.Edit{Start: at, End: at, Text: s.attribute}
	}
	at := int(s.tokens[selector.from].start)
	return source.Edit{Start: at, End: at, Text: s.parentFor(selector, nested) + s.attribute}
}

// anchor returns the index before which the attribute goes. As in Vue, that is after the last
// part that is neither a pseudo-class, a pseudo-element nor a combinator, or else at the start.
// If the attribute goes into the arguments of an :is() instead, list is the index of that name.
func (s *scoper) anchor(r run) (anchor, list int) {
	anchor = r.from
	for i := r.from; i < r.to; i = s.after(i) {
		switch {
		case s.tokens[i].kind == css.ColonToken:
			name, at := s.pseudo(i)
			if s.Innermost && anchor == r.from && (name == ":is" || name == ":where") && !s.inside(at).empty() {
				anchor = s.after(at)
				list = at
			}
			i = at
		case s.isCombinator(i):
		case s.Innermost && anchor > r.from && s.isUniversal(i):
		default:
			anchor = s.after(i)
			list = 0
		}
	}
	return anchor, list
}

// skipUniversal returns the index that follows the leading "*" parts which the attribute replaces.
func (s *scoper) skipUniversal(r run) int {
	i := r.from
	for s.Innermost && i < r.to && s.isUniversal(i) {
		i = s.skipSpace(i + 1)
	}
	return min(i, r.to)
}

// parentFor returns the "&" that must precede the attribute in a nested selector such as "> :first-child".
func (s *scoper) parentFor(r run, nested bool) string {
	if nested && !s.Innermost && s.startsWithCombinator(r) {
		return "&"
	}
	return ""
}

// isUniversal reports whether token i is a "*" for any element, and not part of a name such as "*|a".
func (s *scanner) isUniversal(i int) bool { return s.isDelimiter(i, '*') && !s.isDelimiter(i+1, '|') }

func (s *scanner) startsWithCombinator(r run) bool { return !r.empty() && s.isCombinator(r.from) }

func (s *scanner) isCombinator(i int) bool {
	switch t := s.tokens[i]; t.kind {
	case css.DelimToken:
		c := s.text.Code[t.start]
		return c == '>' || c == '+' || c == '~'
	case css.WhitespaceToken, css.ColumnToken:
		return true
	}
	return false
}
