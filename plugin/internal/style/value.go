package style

import (
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// readValues collects what @value and :import rules define.
func (m *module) readValues() error {
	for m.next() {
		if m.kind == simple && m.Suffix != "" && m.atRule() == "@value" {
			m.atValue(m.trim(run{1, len(m.tokens)}))
		} else if m.kind == blockStart && m.interchangeRule() == ":import" {
			m.importRule()
		}
	}
	return m.err
}

// atValue reads "name: value", "name value" or "a, b as c from file".
func (m *module) atValue(r run) {
	names, from := m.cutFrom(r)
	switch afterName := m.skipSpace(r.from + 1); {
	case from >= 0 && !m.is(afterName, css.ColonToken):
		if m.is(names.from, css.LeftParenthesisToken) {
			names = m.inside(names.from)
		}
		imported := m.importAt(from)
		for _, item := range m.split(nil, names) {
			m.define(item.to-1, m.lookUp(imported, item.from, from))
		}
	case m.is(r.from, css.IdentToken):
		if m.is(afterName, css.ColonToken) {
			afterName++
		}
		m.define(r.from, m.expand(m.trim(run{afterName, r.to})))
	default:
		m.failAt(m.tokens[0], "@value needs a name and a value")
	}
}

func (m *module) define(name int, value string) {
	m.values[m.code(name)] = value
	m.exports[m.code(name)] = value
}

// cutFrom splits "names from file". The index of the file is -1 if there is none.
func (m *module) cutFrom(r run) (names run, file int) {
	if keyword := r.to - 3; keyword > r.from && m.code(keyword) == "from" && m.isName(r.to-1) {
		return m.trim(run{r.from, keyword}), r.to - 1
	}
	return r, -1
}

// importAt returns the exports of the file that token i names, directly or through a value.
func (m *module) importAt(i int) Exports {
	specifier := m.code(i)
	if m.isValue(specifier) {
		specifier = m.values[specifier]
	}
	exports, err := m.Import(decode(specifier))
	switch {
	case err == nil:
	case m.err == nil && (errors.As(err, new(source.Diagnostics)) || errors.As(err, new(source.Diagnostic))):
		m.err = err // it has a place of its own
	default:
		m.failAt(m.tokens[i], "%v", err)
	}
	if exports == nil {
		return Exports{}
	}
	return exports
}

// lookUp returns the export that token name names, of the file that token file names.
func (m *module) lookUp(exports Exports, name, file int) string {
	value, ok := exports[decode(m.code(name))]
	if !ok {
		m.failAt(m.tokens[name], "%s does not define %q", m.code(file), m.code(name))
	}
	return value
}

// interchangeRule returns ":export" or ":import" if the statement starts such a rule.
func (m *module) interchangeRule() string {
	if !m.is(0, css.ColonToken) {
		return ""
	}
	name, at := m.pseudo(0)
	if m.after(at) == len(m.tokens) && (name == ":export" || name == ":import" && !m.inside(at).empty()) {
		return name
	}
	return ""
}

// declarations calls each for the statements of the block just entered, and moves to its end.
func (m *module) declarations(each func(key string, value run)) {
	for m.next() && m.kind != blockEnd {
		colon := 0
		for colon < len(m.tokens) && !m.is(colon, css.ColonToken) {
			colon++
		}
		if m.kind != simple || colon == 0 || colon == len(m.tokens) {
			m.fail(m.start, m.end, `expected "name: value"`)
			return
		}
		each(m.source(m.trim(run{0, colon})), m.trim(run{colon + 1, len(m.tokens)}))
	}
}

func (m *module) importRule() {
	file := m.inside(1).from
	specifier := m.code(file)
	imported := m.importAt(file)
	m.declarations(func(alias string, name run) {
		value, ok := imported[m.source(name)]
		if !ok {
			m.fail(m.start, m.end, "%s does not define %q", specifier, m.source(name))
		}
		m.values[alias] = value
	})
}

// removeInterchangeRule takes an :export or :import rule out of the CSS, and keeps what it exports.
func (m *module) removeInterchangeRule() {
	start := m.start
	exporting := m.interchangeRule() == ":export"
	if exporting && m.exports == nil {
		m.exports = Exports{}
	}
	m.declarations(func(key string, value run) {
		if exporting {
			m.exports[key] = m.expand(value)
		}
	})
	m.remove(start)
}

func (m *module) isValue(name string) bool {
	_, ok := m.values[name]
	return ok
}

// substitute replaces the names of values in r.
func (m *module) substitute(r run) {
	if len(m.values) == 0 {
		return
	}
	for i := r.from; i < r.to; i++ {
		if mode := m.code(i); mode == "global(" || mode == "local(" {
			i = m.after(i) - 1
		} else if value, ok := m.valueAt(i); ok {
			m.edits = append(m.edits, m.replace(run{i, i + 1}, value))
		}
	}
}

// expand returns the code of r with the names of values replaced.
func (m *module) expand(r run) string {
	var out strings.Builder
	for i := r.from; i < r.to; i++ {
		value, ok := m.valueAt(i)
		if m.is(i, css.WhitespaceToken) {
			value = " " // whatever the file's line endings
		} else if !ok {
			value = m.code(i)
		}
		out.WriteString(value)
	}
	return out.String()
}

func (m *module) valueAt(i int) (string, bool) {
	value, ok := m.values[m.code(i)]
	return value, ok && m.is(i, css.IdentToken) && m.spend(len(value), m.tokens[i])
}
