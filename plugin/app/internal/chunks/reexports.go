package chunks

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A library's index calls the wrapper of each module that any part of the app takes from it, so
// all of those would be in the first chunk that imports the index. Where the package says that
// they have no side effects, the index skips them, and each user calls those that it needs:
//
//	index: init_a(); init_b();   becomes   index:
//	user:  init_index(); a()               user:  init_index(); init_a(); a()

// An importCall is the statement by which a module runs one that it imports.
type importCall struct {
	target *module
	end    int // after its semicolon, if it has one
}

// importCalls returns the calls at the start of the wrapper. Those of an async module are await.go's.
func (m *module) importCalls() (calls []importCall) {
	for use := m.wrapper + 2; !m.async && m.ownerAt(use) != nil; use++ {
		if end, ok := m.callStatementEnd(use); ok && m.calledAt(use) != nil {
			calls = append(calls, importCall{m.calledAt(use), end})
		}
	}
	return calls
}

// callStatementEnd returns the end of the statement "name();", if a use is the name in one.
func (m *module) callStatementEnd(use int) (end int, ok bool) {
	before := strings.TrimRight(m.code[:m.Uses[use].Start], " \n")
	if !strings.HasSuffix(before, "{") && !strings.HasSuffix(before, ";") {
		return 0, false
	}
	if rest, ok := skip(m.after(use), "()", ";"); ok {
		return len(m.code) - len(rest), true
	}
	_, ok = skip(m.after(use), "()", "}")
	return m.End(m.Uses[use]) + len("()"), ok
}

// neighbours returns the modules whose wrappers a module names, and those whose other variables it uses.
func (m *module) neighbours() (called, used []*module) {
	for i, owner := range m.owners {
		switch {
		case owner == nil || owner.module == m || owner.module.name == "":
		case m.Variables[i].Name == owner.module.wrapperName():
			called = append(called, owner.module)
		default:
			used = append(used, owner.module)
		}
	}
	return called, used
}

// nearest returns the index of the call whose target the search meets first, or -1.
func nearest(s *search[*module], calls []importCall) int {
	for {
		at := slices.IndexFunc(calls, func(c importCall) bool { return s.seen[c.target] })
		if at >= 0 || len(calls) == 0 || !s.step() {
			return at
		}
	}
}

// followReexports marks the calls to skip, and adds those that take their place.
func (p *program) followReexports() {
	skipped := p.findSkips()
	if len(skipped) == 0 {
		return
	}
	callees, callers := map[*module][]*module{}, map[*module][]*module{}
	for _, m := range p.modules {
		callees[m], _ = m.neighbours()
		for _, target := range callees[m] {
			callers[target] = append(callers[target], m)
		}
	}
	mayNotRun := newSearch(callees, skipped...).all()
	upFrom := map[*module]*search[*module]{}
	var mustRun []*module // those for which a user has no place to put a call
	for _, m := range p.modules {
		called, used := m.neighbours()
		calls, isNamed, runs := m.importCalls(), setOf(called), map[*module]bool{}
		for _, c := range calls {
			runs[c.target] = true
		}
		for _, owner := range used {
			if runs[owner] || !mayNotRun[owner] {
				continue
			}
			runs[owner] = true
			if upFrom[owner] == nil {
				upFrom[owner] = newSearch(callers, owner)
			}
			at := -1
			if !isNamed[owner] { // one that import() names must not be made to run sooner
				at = nearest(upFrom[owner], calls)
			}
			if at < 0 {
				mustRun = append(mustRun, owner)
			} else {
				m.addCall(calls[at].end, p.bindings[owner.wrapperName()])
			}
		}
	}
	onTheWay := newSearch(callers, mustRun...).all()
	for m := range onTheWay {
		maps.DeleteFunc(m.skips, func(target *module, _ bool) bool { return onTheWay[target] })
	}
}

// findSkips returns the modules with no side effects that another such module calls but does not use.
func (p *program) findSkips() (skipped []*module) {
	for _, m := range p.modules {
		calls := m.importCalls()
		if len(calls) == 0 || !p.isPure(m) {
			continue
		}
		_, used := m.neighbours()
		isUsed := setOf(used)
		m.skips = map[*module]bool{}
		for _, c := range calls {
			// An index within the index skips in turn, and may also import something for its effects.
			isIndex := c.target.inert && c.target.wrapper == 0
			if !isUsed[c.target] && !isIndex && p.isPure(c.target) {
				m.skips[c.target] = true
				skipped = append(skipped, c.target)
			}
		}
	}
	return skipped
}

func (p *program) isPure(m *module) bool {
	isFile := FileOf(m.name) == m.name
	return isFile && !p.options.IgnoreAnnotations && p.meta.inputs[m.name].Format == "esm" && p.IsPure(paths.Absolute(p.Root, filepath.FromSlash(m.name)))
}

// addCall adds the call of a wrapper at the end of a statement.
func (m *module) addCall(at int, wrapper *binding) {
	added := edit{start: at, end: at, callee: len(m.Variables)}
	if m.code[at-1] != ';' {
		added.text = ";"
	}
	m.edits = append(m.edits, added)
	m.Variables = append(m.Variables, variables.Variable{Name: wrapper.module.wrapperName()})
	m.owners = append(m.owners, wrapper)
	m.inert = false
}
