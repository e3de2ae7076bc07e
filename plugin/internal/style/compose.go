package style

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// composes reads the value of a composes declaration in a rule for classes.
func (m *module) composes(classes []string, value run) {
	if len(classes) == 0 {
		m.failAt(m.tokens[0], "composes works only in a rule whose selector is a single local class")
		return
	}
	for _, item := range m.split(nil, value) {
		names, from := m.cutFrom(item)
		var imported Exports
		if from >= 0 && m.code(from) != "global" {
			imported = m.importAt(from)
		}
		for i := names.from; i < names.to && m.err == nil; i = m.skipSpace(m.after(i)) {
			c := composition{name: decode(m.code(i)), at: m.tokens[i]}
			switch {
			case m.code(i) == "global(":
				c.name = decode(m.source(m.inside(i)))
			case !m.is(i, css.IdentToken):
				m.failAt(c.at, "composes takes class names, without dots")
			case imported != nil:
				c.name = m.lookUp(imported, i, from)
			case from >= 0:
			case m.isValue(c.name):
				c.name = m.values[c.name]
			default:
				c.local = true
			}
			for _, class := range classes {
				if m.spend(compositionCost, c.at) {
					m.composed[class] = append(m.composed[class], c)
				}
			}
		}
	}
}

// compositionCost is about the bytes of memory that one composition takes.
const compositionCost = 32

// exportClasses exports each local name, followed by all that it composes.
func (m *module) exportClasses() {
	for _, local := range slices.Sorted(maps.Keys(m.composed)) {
		if _, taken := m.exports[local]; taken || m.err != nil {
			continue
		}
		names := []string{local + m.Suffix}
		seen := map[string]bool{names[0]: true}
		pending := slices.Clone(m.composed[local])
		slices.Reverse(pending)
		for len(pending) > 0 {
			c := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			inner, declared := m.composed[c.name]
			if !c.local {
				inner = nil
			} else if !declared {
				m.failAt(c.at, "there is no class %q in this style sheet to compose", c.name)
			} else {
				c.name += m.Suffix
			}
			if !m.spend(len(c.name)+compositionCost, c.at) {
				return
			}
			for name := range strings.FieldsSeq(c.name) {
				if !seen[name] {
					seen[name] = true
					names = append(names, name)
					for _, next := range slices.Backward(inner) {
						pending = append(pending, next)
					}
				}
			}
		}
		m.exports[local] = strings.Join(names, " ")
	}
}
