package style

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// maxExpansion is the longest list in a marker such as :deep() that becomes separate selectors.
// Each repeats the rest of the selector, so a longer one becomes :is() to keep the output linear.
const maxExpansion = 64

// A selectorWriter scopes a selector that needs more than the attribute inserted.
type selectorWriter struct {
	*scoper
	out       strings.Builder
	attribute string // empty if the rule gets none
	nested    bool   // the selector is relative to a parent rule
	wentDeep  bool
	expanding bool // a list is being written as separate selectors, so no other may be
	nextDeep  int  // no deep marker lies between the selector being written and this token
}

// rule returns one selector of a rule's list.
func (w *selectorWriter) rule(r run, unscoped bool) string {
	if unscoped && !w.Innermost {
		w.plain(r)
	} else {
		w.scoped(r)
	}
	if strings.Trim(w.out.String(), whitespace) == "" {
		return "&"
	}
	return w.out.String()
}

func (w *selectorWriter) write(code string) { w.out.WriteString(code) }

// scoped writes a selector with the attribute in it.
func (w *selectorWriter) scoped(r run) {
	var firstGlobal marker // of those that no scoped part follows
	compoundIsGlobal := false
	for i := r.from; i < r.to; {
		m := w.markerAt(i)
		next := w.after(i)
		switch {
		case m.kind&deep != 0:
			w.deep(r, m)
			return
		case m.kind == global && m.arguments.empty():
			w.globalFrom(r, m)
			return
		case m.kind == global:
			if firstGlobal.kind == 0 {
				firstGlobal = m
			}
			next = m.to
			compoundIsGlobal = true
		case m.kind == slotted && w.SlotSuffix != "":
			w.slotted(r, m)
			return
		case m.kind == slotted:
			next = m.to
			firstGlobal = marker{}
		case w.is(i, css.ColonToken):
			name, at := w.pseudo(i)
			if w.takesSelectors(name) && w.holdsDeep(w.inside(at)) {
				w.deepInside(r, i, at)
				return
			}
			next = w.after(at)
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
	w.expand(firstGlobal, r.to, func(argument run) { w.oneOf(argument, w.plain) })
}

// globalFrom writes a selector with a bare :global. As in CSS modules, all that follows it is global.
func (w *selectorWriter) globalFrom(r run, m marker) {
	before := run{r.from, m.from}
	if !w.trim(before).empty() {
		w.withAttribute(before)
	}
	w.plain(run{m.to, r.to})
	w.wentDeep = true
}

// takesSelectors reports whether scoping can stop within the arguments of a pseudo-class.
func (w *selectorWriter) takesSelectors(pseudo string) bool {
	switch strings.ToLower(pseudo) {
	case ":is", ":where", ":matches", ":-webkit-any", ":-moz-any":
		return true
	case ":has", ":not":
		return w.Innermost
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
	w.expand(m, r.to, func(argument run) {
		w.withAttribute(before)
		if m.kind == deepCombinator || !m.arguments.empty() {
			w.write(" ")
		}
		w.oneOf(argument, w.plain)
	})
}

// slotted writes a selector for slot content, which has an attribute of its own.
func (w *selectorWriter) slotted(r run, m marker) {
	w.wentDeep = true
	own := w.attribute
	if own == w.scoper.attribute {
		w.attribute = strings.TrimSuffix(own, "]") + w.SlotSuffix + "]"
	}
	before := run{w.withoutUniversal(run{r.from, m.from}, true), m.from}
	w.expand(m, r.to, func(argument run) {
		w.plain(before)
		w.oneOf(argument, w.scoped)
	})
	w.attribute = own
}

// deepInside writes a selector whose scoping stops within the :is() that spans from colon to name.
func (w *selectorWriter) deepInside(r run, colon, name int) {
	w.wentDeep = true
	before := run{r.from, colon}
	after := run{w.after(name), r.to}
	items := w.split(nil, w.inside(name))
	goesOn := slices.ContainsFunc(items, func(item run) bool { return w.markerAt(item.from).kind&deep == 0 })
	start := w.skipUniversal(before)
	if anchor, _ := w.anchor(run{start, colon}); anchor > start && (w.Innermost || !goesOn) {
		w.withAttribute(before)
		w.plain(run{colon, r.to})
		return
	}
	opening := run{w.withoutUniversal(before, true), name + 1}
	w.nested = false
	if w.Innermost && !after.empty() && w.code(name) != "not(" && w.isMixed(items) {
		w.separately(items, opening, after)
		return
	}
	w.plain(opening)
	w.list(items, w.scoped)
	w.write(")")
	w.plain(after)
}

// isMixed reports whether a list that may become separate selectors has an item that does not go deep.
func (w *selectorWriter) isMixed(items []run) bool {
	return w.mayExpand(items) && slices.ContainsFunc(items, func(item run) bool { return !w.holdsMarker(item, deep) })
}

// separately writes ":is(.a, :deep(.b)) .c" as one selector for each item, as only some scope ".c".
func (w *selectorWriter) separately(items []run, opening, after run) {
	w.expanding = true
	w.list(items, func(item run) {
		anchor, list := w.anchor(after)
		scopesAfter := anchor > after.from && list == 0 && !w.holdsMarker(item, deep)
		writeItem, writeAfter := w.scoped, w.plain
		if scopesAfter {
			writeItem, writeAfter = writeAfter, writeItem
		}
		w.plain(opening)
		writeItem(item)
		w.write(")")
		writeAfter(after)
	})
	w.expanding = false
}

func (w *selectorWriter) mayExpand(items []run) bool {
	return len(items) > 1 && len(items) <= maxExpansion && !w.expanding
}

// expand writes a selector for each argument of m: what write makes of it, and then the tokens up to end.
// If there cannot be several selectors, write gets all the arguments at once.
func (w *selectorWriter) expand(m marker, end int, write func(argument run)) {
	items := w.split(nil, m.arguments)
	wasExpanding := w.expanding
	if w.mayExpand(items) {
		w.expanding = true
	} else {
		items = []run{m.arguments}
	}
	w.list(items, func(item run) {
		write(item)
		w.plain(run{m.to, end})
	})
	w.expanding = wasExpanding
}

func (w *selectorWriter) list(items []run, write func(run)) {
	for i, item := range items {
		if i > 0 {
			w.write(", ")
		}
		write(item)
	}
}

// oneOf writes a list as one selector.
func (w *selectorWriter) oneOf(r run, write func(run)) {
	items := w.split(nil, r)
	if len(items) < 2 {
		write(r)
		return
	}
	w.write(":is(")
	w.list(items, write)
	w.write(")")
}

// withoutUniversal returns where r starts once the attribute has replaced its leading "*".
// The "*" stays where the selector would be broken without it. more says that other parts follow r.
func (w *selectorWriter) withoutUniversal(r run, more bool) int {
	rest := run{w.skipUniversal(r), r.to}
	anchor, _ := w.anchor(rest)
	startsWithAttribute := anchor == rest.from && w.attribute != "" && !more
	if !startsWithAttribute && (rest.empty() && !more || w.startsWithCombinator(rest) && !w.nested) {
		return r.from
	}
	return rest.from
}

// withAttribute writes r with the attribute at its anchor.
func (w *selectorWriter) withAttribute(r run) {
	start := w.withoutUniversal(r, false)
	anchor, list := w.anchor(run{w.skipUniversal(r), r.to})
	slot := w.lastSlotted(run{anchor, r.to})
	switch {
	case slot.kind != 0:
		anchor = slot.to
		w.plain(run{start, slot.from})
		w.sharedSlot(slot)
	case list > 0:
		w.plain(run{start, list + 1})
		w.inList(list)
		w.write(")")
	case anchor > start:
		w.plain(run{start, anchor})
		w.write(w.attribute)
	case start < r.to && w.markerAt(start).kind == global:
		// The attribute cannot come before a type, and belongs on no global element.
		w.plain(w.trim(r))
		w.write(" " + w.attribute)
		return
	default:
		w.write(w.parentFor(r, w.nested) + w.attribute)
	}
	w.plain(run{anchor, r.to})
}

// inList scopes each argument of the function at token name.
func (w *selectorWriter) inList(name int) {
	wasNested := w.nested
	w.nested = false
	w.list(w.split(nil, w.inside(name)), w.scoped)
	w.nested = wasNested
}

func (w *selectorWriter) lastSlotted(r run) (last marker) {
	for i := r.from; i < r.to; i = w.after(i) {
		if m := w.markerAt(i); m.kind == slotted {
			last = m
		}
	}
	return last
}

// sharedSlot writes a :slotted() whose content has the component's own attribute.
func (w *selectorWriter) sharedSlot(m marker) {
	if len(w.split(nil, m.arguments)) == 1 {
		w.withAttribute(m.arguments)
		return
	}
	w.oneOf(m.arguments, w.plain)
	w.write(w.attribute)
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
		w.oneOf(m.arguments, w.plain)
		i = m.to
	}
}
