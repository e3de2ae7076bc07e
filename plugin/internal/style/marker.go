package style

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// A markerKind is a piece of selector syntax that only Vue understands.
type markerKind uint8

const (
	deepCombinator markerKind = 1 << iota // >>> and /deep/
	deepPseudo                            // :deep and ::v-deep
	global                                // :global and ::v-global
	slotted                               // :slotted() and ::v-slotted()

	deep      = deepCombinator | deepPseudo
	anyMarker = deep | global | slotted
)

type marker struct {
	kind markerKind // 0 for none
	run
	arguments run
}

// markerAt returns the marker that starts at token i.
func (s *scanner) markerAt(i int) marker {
	switch s.tokens[i].kind {
	case css.ColonToken:
		if i > 0 && s.is(i-1, css.ColonToken) {
			break // as in ::slotted(), which is standard CSS
		}
		name, at := s.pseudo(i)
		m := marker{run: run{i, s.after(at)}, arguments: s.inside(at)}
		switch name {
		case ":deep", "::v-deep":
			m.kind = deepPseudo
		case ":global", "::v-global":
			m.kind = global
		case ":slotted", "::v-slotted":
			m.kind = slotted
		}
		return m
	case css.DelimToken:
		if s.isDelimiter(i, '/') && s.isDelimiter(i+2, '/') && strings.EqualFold(s.code(i+1), "deep") {
			return marker{kind: deepCombinator, run: run{i, i + 3}}
		}
		if s.isDelimiter(i, '>') { // formatters and preprocessors write "> > >"
			second := s.skipSpace(i + 1)
			if third := s.skipSpace(second + 1); s.isDelimiter(second, '>') && s.isDelimiter(third, '>') {
				return marker{kind: deepCombinator, run: run{i, third + 1}}
			}
		}
	}
	return marker{}
}

// holdsMarker reports whether there is a marker of one of the kinds in r, at any depth.
func (s *scanner) holdsMarker(r run, kinds markerKind) bool {
	for i := r.from; i < r.to; i++ {
		switch s.tokens[i].kind {
		case css.LeftBracketToken:
			i = int(s.tokens[i].last)
		case css.ColonToken, css.DelimToken:
			if s.markerAt(i).kind&kinds != 0 {
				return true
			}
		}
	}
	return false
}

// maxExpansion is the longest list in :deep() or :global() that becomes separate selectors.
// Each repeats the rest of the selector, so a longer one becomes :is() to keep the output linear.
const maxExpansion = 64

// A selectorWriter compiles a selector that holds markers.
type selectorWriter struct {
	*scoper
	strings.Builder
	nested   bool
	wentDeep bool
	nextDeep int // no deep marker lies between the selector being written and this token
}

// rule writes one selector of a rule's list.
func (w *selectorWriter) rule(r run, unscoped bool) {
	if unscoped {
		w.plain(r)
	} else {
		w.scoped(r)
	}
	if strings.Trim(w.String(), whitespace) == "" {
		w.write("&")
	}
}

func (w *selectorWriter) write(code string) { w.WriteString(code) }

// scoped writes a selector with the attribute in it.
func (w *selectorWriter) scoped(r run) {
	var firstGlobal marker // of those that no scoped part follows
	compoundIsGlobal := false
	for i := r.from; i < r.to; {
		m, next := w.markerAt(i), w.after(i)
		switch {
		case m.kind&deep != 0:
			w.deep(r, m)
			return
		case m.kind == global && m.arguments.empty():
			// As in CSS modules, all that follows is global.
			if before := w.trim(run{r.from, i}); !before.empty() {
				w.withAttribute(run{r.from, i})
			}
			w.plain(run{m.to, r.to})
			w.wentDeep = true
			return
		case m.kind == global:
			if firstGlobal.kind == 0 {
				firstGlobal = m
			}
			next, compoundIsGlobal = m.to, true
		case m.kind == slotted:
			next, firstGlobal = m.to, marker{}
		case w.is(i, css.ColonToken):
			name, at := w.pseudo(i)
			if next = w.after(at); isMatchesAny(name) && w.holdsDeep(w.inside(at)) {
				w.deepInside(r, i, at)
				return
			}
		case w.isCombinator(i):
			compoundIsGlobal = false
		case !compoundIsGlobal:
			firstGlobal = marker{}
		}
		i = next
	}
	if firstGlobal.kind == 0 {
		w.withAttribute(r)
		return
	}
	// Vue drops what precedes :global(), and rules nested in Sass rely on that.
	w.expand(firstGlobal, r.to, func() {})
}

func isMatchesAny(pseudo string) bool {
	switch strings.ToLower(pseudo) {
	case ":is", ":where", ":matches", ":-webkit-any", ":-moz-any":
		return true
	}
	return false
}

// holdsDeep is holdsMarker for runs that come in order. It reads no token twice, however they nest.
func (w *selectorWriter) holdsDeep(r run) bool {
	w.nextDeep = max(w.nextDeep, r.from)
	for w.nextDeep < r.to && w.markerAt(w.nextDeep).kind&deep == 0 {
		w.nextDeep++
	}
	return w.nextDeep < r.to
}

// deep writes a selector whose scoping stops at m.
func (w *selectorWriter) deep(r run, m marker) {
	w.wentDeep = true
	before := w.trim(run{r.from, m.from})
	w.expand(m, r.to, func() {
		w.withAttribute(before)
		if m.kind == deepCombinator || !m.arguments.empty() {
			w.write(" ")
		}
	})
}

// deepInside writes a selector whose scoping stops within the :is() that spans from colon to name.
func (w *selectorWriter) deepInside(r run, colon, name int) {
	w.wentDeep = true
	before, items := run{r.from, colon}, w.split(nil, w.inside(name))
	atStart := w.anchor(before) > before.from
	for _, item := range items {
		atStart = atStart && w.markerAt(item.from).kind&deep != 0
	}
	if atStart {
		w.withAttribute(before)
		w.plain(run{colon, r.to})
		return
	}
	w.plain(run{r.from, name + 1})
	w.nested = false
	for i, item := range items {
		if i > 0 {
			w.write(", ")
		}
		w.scoped(item)
	}
	w.plain(run{w.after(name) - 1, r.to})
}

// expand writes, for each argument of m, a prefix, the argument and the tokens up to end.
func (w *selectorWriter) expand(m marker, end int, prefix func()) {
	items := w.split(nil, m.arguments)
	if len(items) == 0 || len(items) > maxExpansion {
		prefix()
		w.unwrap(m)
		w.plain(run{m.to, end})
		return
	}
	for i, item := range items {
		if i > 0 {
			w.write(", ")
		}
		prefix()
		w.plain(item)
		w.plain(run{m.to, end})
	}
}

// withAttribute writes r with the attribute at its anchor. Vue 2 puts a component's attribute on
// the content of its slots too, so the argument of :slotted() counts as an anchor.
func (w *selectorWriter) withAttribute(r run) {
	anchor, inSlotted := w.anchor(r), run{}
	for i := anchor; i < r.to; i = w.after(i) {
		if m := w.markerAt(i); m.kind == slotted {
			anchor, inSlotted = m.to, m.run
		}
	}
	switch {
	case !inSlotted.empty():
		m := w.markerAt(inSlotted.from)
		w.plain(run{r.from, m.from})
		if len(w.split(nil, m.arguments)) == 1 {
			w.withAttribute(m.arguments)
		} else {
			w.unwrap(m)
			w.write(w.attribute)
		}
	case anchor > r.from:
		w.plain(run{r.from, anchor})
		w.write(w.attribute)
	case !r.empty() && w.markerAt(r.from).kind == global:
		// The attribute cannot come before a type, and belongs on no global element.
		w.plain(w.trim(r))
		w.write(" " + w.attribute)
		return
	default:
		w.write(w.leadingAttribute(r, w.nested))
	}
	w.plain(run{anchor, r.to})
}

// plain writes r with its markers compiled away and no attribute.
func (w *selectorWriter) plain(r run) {
	for i := r.from; i < r.to; {
		m := w.markerAt(i)
		if m.kind == 0 {
			w.write(w.code(i))
			i++
			continue
		}
		opensList := i == 0 || w.is(i-1, css.FunctionToken) || w.is(i-1, css.WhitespaceToken)
		if !opensList && (m.kind == deepCombinator || m.kind == deepPseudo && !m.arguments.empty()) {
			w.write(" ")
		}
		w.unwrap(m)
		i = m.to
	}
}

// unwrap writes the arguments of m as one selector.
func (w *selectorWriter) unwrap(m marker) {
	if len(w.split(nil, m.arguments)) < 2 {
		w.plain(m.arguments)
		return
	}
	w.write(":is(")
	w.plain(m.arguments)
	w.write(")")
}
