package updates

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// maxModules is how many modules an update may hold. With more, a reload is as quick.
const maxModules = 300

// A ModuleUpdate is a module that has changed, imports one that has, or is new to the page.
type ModuleUpdate struct {
	Name       string           `json:"name"`
	Code       *Module          `json:"code,omitempty"`
	Component  *ComponentUpdate `json:"component,omitempty"` // in the place of Code
	AcceptedBy []Acceptor       `json:"acceptedBy,omitempty"`
}

// An Acceptor is a module that takes updates through import.meta.hot.accept.
type Acceptor struct {
	Name    string `json:"name"`
	Request string `json:"request"` // empty if it accepts itself
}

// A plan works out the update from one snapshot to another. Each of its steps reports false if only a reload will do.
type plan struct {
	*Tracker
	next    *Snapshot
	needs   map[string]need          // of each component, by path
	modules map[string]*ModuleUpdate // by name
	edited  map[string]*module       // those that a preview has in the place of next's
	update  Update
}

func (t *Tracker) newPlan(next *Snapshot) *plan {
	return &plan{Tracker: t, next: next, needs: map[string]need{}, modules: map[string]*ModuleUpdate{}}
}

func (p *plan) module(name string) *module { return cmp.Or(p.edited[name], p.next.modules[name]) }

// compareAll plans for all that differs between the snapshots.
func (p *plan) compareAll() bool {
	for path, next := range p.next.components {
		if shown := p.shown.components[path]; shown != nil {
			p.require(path, compare(shown, next))
		}
	}
	for name, next := range p.next.modules {
		shown := p.shown.modules[name]
		if shown != nil && next.owner == nil && !shown.isSame(next) && !p.replace(name) {
			return false
		}
	}
	return true
}

func (p *plan) require(path string, n need) {
	if n > p.needs[path] {
		p.needs[path] = n
	}
}

// replace runs a module again, and so all that import it, up to components and to modules that accept it.
func (p *plan) replace(name string) bool {
	if p.modules[name] != nil {
		return true
	}
	m := p.module(name)
	if m == nil || p.currentCompiler() == nil || !p.canRunAgain(m) || !p.send(name) {
		return false
	}
	update := p.modules[name]
	if p.accepts(name, "") {
		update.AcceptedBy = []Acceptor{{Name: name}}
		return true
	}
	importers := p.next.graph().importers[name]
	for _, e := range importers {
		importer := p.next.modules[e.from]
		switch {
		case importer != nil && importer.owner != nil:
			p.require(importer.path, recreate)
		case p.shown.modules[e.from] == nil && importer != nil: // it is new, and will be sent
		case p.accepts(e.from, e.request):
			update.AcceptedBy = append(update.AcceptedBy, Acceptor{e.from, e.request})
		case !p.replace(e.from):
			return false
		}
	}
	return len(importers) > 0
}

// canRunAgain reports whether a module is the project's own script or data, with its imports in the page's table.
func (l *linker) canRunAgain(m *module) bool {
	if m.script == nil {
		isStyle := paths.IsStylesheet(m.path) || component.ParsePart(m.suffix).Kind == component.StylePart
		return m.namespace == "file" && !paths.InPackage(m.path) && (isStyle || filepath.Ext(m.path) == ".json")
	}
	s := l.read(*m.script)
	return s.isModule || len(s.takes) == 0
}

// accepts reports whether a module, as the pages have it, takes the updates of a request.
func (p *plan) accepts(name, request string) bool {
	m := p.shown.modules[name]
	return m != nil && m.script != nil && slices.Contains(p.read(*m.script).accepts, request)
}

// send adds the code of a module to the update.
func (p *plan) send(name string) bool {
	m := p.module(name)
	update := &ModuleUpdate{Name: name}
	p.modules[name] = update
	if len(p.modules) > maxModules || p.injectsMore() {
		return false
	}
	if m.owner != nil && m.suffix == "" {
		update.Component = p.compileComponent(m.owner, true)
		return update.Component != nil && !hasScriptFile(m.owner)
	}
	if script, ok := m.code(); ok {
		update.Code = p.compile(script, m.path)
	}
	return update.Code != nil
}

// supply sends the modules that one imports and the pages lack.
func (p *plan) supply(name string) bool {
	for _, e := range p.next.graph().imports[name] {
		m := p.next.modules[e.to]
		if m == nil || p.modules[e.to] != nil {
			continue
		}
		kind := component.ParsePart(m.suffix).Kind
		isOwnPart := m.owner != nil && m.suffix != "" && kind != component.BlockPart
		switch {
		case isOwnPart && kind == component.StylePart:
		case isOwnPart:
			if !p.supply(e.to) {
				return false
			}
		case p.shown.modules[e.to] != nil:
		case e.isLazy || !p.send(e.to) || !p.supply(e.to): // a new lazy module needs a new loader
			return false
		}
	}
	return true
}

// finish compiles the components, and adds the modules that they and the others newly import.
func (p *plan) finish() bool {
	importers := slices.Collect(maps.Keys(p.modules))
	for _, path := range slices.Sorted(maps.Keys(p.needs)) {
		shown, next := p.shown.components[path], p.next.components[path]
		if shown == nil {
			continue // it is new, and will be sent
		}
		if !p.updateComponent(shown, next, p.needs[path]) {
			return false
		}
		if !p.importsTheSame(shown, next) {
			importers = append(importers, paths.Relative(p.root, path))
		}
	}
	for _, name := range importers {
		if !p.supply(name) {
			return false
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.modules)) {
		p.update.Modules = append(p.update.Modules, *p.modules[name])
	}
	return true
}

// isComplete reports whether the update accounts for each script that has come or gone.
// Any other kind of module comes and goes with a change to the code or the CSS that names it.
func (p *plan) isComplete() bool {
	for name, m := range p.next.modules {
		isPart := m.owner != nil && m.suffix != ""
		if p.shown.modules[name] == nil && p.modules[name] == nil && m.isScript() && !isPart {
			return false
		}
	}
	for name, m := range p.shown.modules {
		if p.next.modules[name] != nil || !m.isScript() || m.owner != nil && m.suffix != "" {
			continue
		}
		for _, e := range p.shown.graph().importers[name] {
			importer := p.next.modules[e.from]
			if importer != nil && p.modules[e.from] == nil && p.needs[importer.path] == nothing {
				return false // the same request now leads elsewhere
			}
		}
	}
	return true
}

var scriptParts = []component.PartKind{component.MainPart, component.ScriptPart, component.TemplatePart}

// importsTheSame reports whether a component can be linked as it was. If not,
// a build must say whether the imports resolve, and what they add to the page.
func (t *Tracker) importsTheSame(a, b *extension.Component) bool {
	for _, kind := range scriptParts {
		before, after := a.Modules[kind], b.Modules[kind]
		if before.Code.Code != after.Code.Code && t.read(before).signature() != t.read(after).signature() {
			return false
		}
	}
	return true
}
