package style

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// ModuleOptions say how [Module] treats a style sheet.
type ModuleOptions struct {
	// Suffix is added to each local class, id and keyframes name. If it is empty the sheet is
	// no CSS module, and only :export and :import rules are read.
	Suffix string
	// Import returns the exports of the file that composes, @value or :import names.
	Import func(specifier string) (Exports, error)
}

// MayExport reports, at little cost, whether CSS may have :export or :import rules.
func MayExport(code string) bool {
	return strings.Contains(code, ":export") || strings.Contains(code, ":import")
}

// Module compiles a CSS module. The exports are nil if the sheet is no module and has no :export rule.
func Module(text source.Text, options ModuleOptions) (source.Text, Exports, error) {
	m := module{ModuleOptions: options, values: Exports{}, composed: map[string][]composition{}}
	m.animations.suffix = options.Suffix
	if options.Suffix != "" {
		m.exports = Exports{}
	}
	// A value may be used before the rule that defines it.
	if strings.Contains(text.Code, "@value") || strings.Contains(text.Code, ":import") {
		m.scanner = newScanner(text)
		if m.readValues() != nil {
			return source.Text{}, nil, m.err
		}
	}
	m.scanner = newScanner(text)
	m.rewrite()
	m.exportClasses()
	if m.err != nil {
		return source.Text{}, nil, m.err
	}
	return text.Edit(m.animations.appendEdits(m.edits)), m.exports, nil
}

type module struct {
	*scanner
	ModuleOptions
	edits      []source.Edit
	exports    Exports
	values     Exports                  // from @value and :import
	composed   map[string][]composition // by local name, for all local names
	animations animations
	expanded   int // bytes that values and compositions have added
}

// A composition is one class that another takes in.
type composition struct {
	name  string
	local bool // name is a class of this sheet, not yet renamed
	at    token
}

// A moduleContext is what the enclosing blocks mean for a statement.
type moduleContext struct {
	global, keyframes bool
	classes           []string // of a rule whose selectors are each one local class
}

func (m *module) rewrite() {
	contexts := []moduleContext{{}}
	for m.next() {
		outer := contexts[len(contexts)-1]
		switch {
		case m.kind == blockEnd:
			contexts = contexts[:len(contexts)-1]
		case m.kind == simple:
			m.simpleStatement(outer)
		case m.interchangeRule() != "":
			m.removeInterchangeRule()
		default:
			contexts = append(contexts, m.enter(outer))
		}
	}
}

func (m *module) remove(start int) {
	m.edits = append(m.edits, source.Edit{Start: start, End: m.end})
}

func (m *module) simpleStatement(outer moduleContext) {
	property, value := m.declaration()
	switch {
	case m.Suffix == "":
		m.substitute(run{value, len(m.tokens)})
	case m.atRule() == "@value":
		m.remove(m.start)
	case strings.EqualFold(property, "composes") || strings.EqualFold(property, "compose-with"):
		m.composes(outer.classes, run{value, len(m.tokens)})
		m.remove(m.start)
	case isAnimation(property):
		m.animation(value)
	default:
		m.substitute(run{value, len(m.tokens)})
	}
}

func (m *module) animation(value int) {
	edits, uses := len(m.edits), len(m.animations.uses)
	m.substitute(run{value, len(m.tokens)})
	m.animations.use(m.scanner, value)
	if len(m.edits) > edits {
		own := slices.DeleteFunc(m.animations.uses[uses:], func(use animationUse) bool { return m.isValue(use.name) })
		m.animations.uses = m.animations.uses[:uses+len(own)]
	}
	for i := value; i < len(m.tokens); i = m.after(i) {
		if mode := m.code(i); mode == "global(" || mode == "local(" {
			name := m.source(m.inside(i))
			if mode == "local(" {
				name += m.Suffix
			}
			call := run{i, m.after(i)}
			if i > value && m.is(i-1, css.ColonToken) {
				call.from--
			}
			m.edits = append(m.edits, m.replace(call, name))
		}
	}
}

// enter handles the start of a block and returns the context of its content.
func (m *module) enter(outer moduleContext) moduleContext {
	inner := moduleContext{global: outer.global}
	atRule := m.atRule()
	switch {
	case outer.keyframes:
	case m.Suffix == "" || atRule != "" && atRule != "@scope" && !isKeyframes(atRule):
		if atRule != "" {
			m.substitute(m.all())
		}
	case isKeyframes(atRule):
		inner.keyframes = true
		m.keyframes(outer.global)
	default:
		inner.global = m.selectors(m.all(), outer.global)
		for _, selector := range m.split(nil, m.all()) {
			class, ok := m.soleClass(selector, outer.global)
			if !ok {
				return moduleContext{global: inner.global}
			}
			inner.classes = append(inner.classes, class)
		}
	}
	return inner
}

func (m *module) keyframes(global bool) {
	name := m.skipSpace(1)
	if m.is(name, css.ColonToken) {
		mode, at := m.pseudo(name)
		if mode != ":global" && mode != ":local" || m.inside(at).empty() {
			return
		}
		m.unwrap(name, at)
		name = m.inside(at).from
		global = mode == ":global"
	}
	if m.isName(name) && !global {
		m.edits = append(m.edits, m.animations.declare(m.scanner, name))
		m.declare(decode(m.code(name)))
	}
}

// unwrap removes the pseudo-class from colon to name, and keeps its arguments.
func (m *module) unwrap(colon, name int) {
	inside := m.inside(name)
	if inside.empty() {
		m.edits = append(m.edits, m.replace(run{colon, m.after(name)}, ""))
		return
	}
	open, closer := "", ""
	if len(m.split(nil, inside)) > 1 && (colon > 0 || m.after(name) < len(m.tokens)) {
		open, closer = ":is(", ")"
	}
	m.edits = append(m.edits, m.replace(run{colon, inside.from}, open), m.replace(run{inside.to, m.after(name)}, closer))
}

// selectors renames the local names in a selector list. It returns the mode in which the list ends.
func (m *module) selectors(r run, startsGlobal bool) (global bool) {
	global = startsGlobal
	for i := r.from; i < r.to; i = m.after(i) {
		switch m.tokens[i].kind {
		case css.CommaToken:
			global = startsGlobal
		case css.HashToken:
			m.rename(i, i, global)
		case css.DelimToken:
			if m.isDelimiter(i, '.') && m.is(i+1, css.IdentToken) {
				m.rename(i, i+1, global)
			}
		case css.FunctionToken, css.LeftParenthesisToken:
			m.selectors(m.inside(i), global)
		case css.ColonToken:
			mode, at := m.pseudo(i)
			switch {
			case mode != ":global" && mode != ":local":
				continue
			case m.is(at, css.FunctionToken):
				m.unwrap(i, at)
				m.selectors(m.inside(at), mode == ":global")
			case i == 0 && at+1 == len(m.tokens):
				global = mode == ":global"
				m.edits = append(m.edits, m.replace(m.all(), "&"))
			default:
				global = mode == ":global"
				m.unwrap(i, at)
			}
			i = at
		}
	}
	return global
}

// rename handles the class or id that spans from token start to token name.
func (m *module) rename(start, name int, global bool) {
	local := decode(strings.TrimPrefix(m.code(name), "#"))
	switch {
	case start < name && m.isValue(local):
		m.substitute(run{name, name + 1})
	case !global:
		m.declare(local)
		m.edits = append(m.edits, m.addSuffix(name, m.Suffix))
	}
}

func (m *module) declare(local string) {
	if _, ok := m.composed[local]; !ok {
		m.composed[local] = nil
	}
}

// soleClass returns the name in a selector that is just one local class.
func (m *module) soleClass(r run, global bool) (string, bool) {
	if m.is(r.from, css.ColonToken) {
		mode, at := m.pseudo(r.from)
		if mode == ":local" && m.after(at) == r.to {
			return m.soleClass(m.inside(at), false)
		}
		if mode == ":local" && m.is(at, css.IdentToken) {
			return m.soleClass(m.trim(run{at + 1, r.to}), false)
		}
	}
	if global || r.to-r.from != 2 || !m.isDelimiter(r.from, '.') || !m.is(r.from+1, css.IdentToken) {
		return "", false
	}
	return decode(m.code(r.from + 1)), true
}

func (m *module) failAt(t token, format string, args ...any) {
	m.fail(int(t.start), int(t.end), format, args...)
}

// spend counts generated bytes, since a few lines of values or compositions can multiply without end.
func (m *module) spend(bytes int, at token) bool {
	m.expanded += bytes
	if m.expanded > source.MaxFileSize {
		m.failAt(at, "the values and compositions expand past the limit of %d MiB", source.MaxFileSize>>20)
	}
	return m.err == nil
}
