package style

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// Scope limits a style sheet to the elements of one component, which carry the attribute
// "data-v-" + id, and gives its keyframes names of their own.
func Scope(text source.Text, id string) (source.Text, error) {
	s := scoper{scanner: newScanner(text), attribute: "[data-v-" + id + "]", animations: animations{suffix: "-" + id}}
	s.edits = make([]source.Edit, 0, strings.Count(text.Code, "{")*3/2)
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
	if s.err != nil {
		return source.Text{}, s.err
	}
	return text.Edit(s.animations.appendEdits(s.edits)), nil
}

type scoper struct {
	*scanner
	attribute  string
	animations animations
	edits      []source.Edit
	selectors  []run // reused between rules
}

// A scopeContext is what the enclosing blocks mean for a rule.
type scopeContext struct {
	nested    bool // in a style rule
	unscoped  bool // past a deep marker
	keyframes bool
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
	s.selectors = s.split(s.selectors[:0], s.all())
	for _, selector := range s.selectors {
		if s.holdsMarker(selector, anyMarker) {
			w := selectorWriter{scoper: s, nested: outer.nested}
			w.rule(selector, outer.unscoped)
			s.edits = append(s.edits, s.replace(selector, w.String()))
			inner.unscoped = inner.unscoped || w.wentDeep
		} else if !outer.unscoped {
			s.edits = append(s.edits, s.insertAttribute(selector, outer.nested))
		}
	}
	return inner
}

func (s *scoper) insertAttribute(selector run, nested bool) source.Edit {
	if anchor := s.anchor(selector); anchor > selector.from {
		at := int(s.tokens[anchor-1].end)
		return source.Edit{Start: at, End: at, Text: s.attribute}
	}
	at := int(s.tokens[selector.from].start)
	return source.Edit{Start: at, End: at, Text: s.leadingAttribute(selector, nested)}
}

// anchor returns the index before which the attribute goes. As in Vue, that is after the last
// part that is neither a pseudo-class, a pseudo-element nor a combinator, or else at the start.
func (s *scoper) anchor(r run) int {
	anchor := r.from
	for i := r.from; i < r.to; i = s.after(i) {
		if s.tokens[i].kind == css.ColonToken {
			_, i = s.pseudo(i)
		} else if !s.isCombinator(i) {
			anchor = s.after(i)
		}
	}
	return anchor
}

// leadingAttribute returns what to put before a selector that has no anchor.
func (s *scoper) leadingAttribute(r run, nested bool) string {
	if nested && !r.empty() && s.isCombinator(r.from) {
		return "&" + s.attribute // "> :first-child" is relative to the parent rule
	}
	return s.attribute
}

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
