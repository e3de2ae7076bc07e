package chunks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A program is the script that esbuild has linked, taken apart.
type program struct {
	*Splitter
	meta     *metafile
	helpers  *module
	modules  []*module // by name
	byName   map[string]*module
	bindings map[string]*binding
	inBundle map[string]bool // the inputs that were not shaken out, even those that left no code
	assets   *assets
	maps     *sourcemaps.Map // nil without source maps
}

// An edit replaces a range of a module's code.
type edit struct {
	start, end int
	text       string // in which runtimeMark stands for the name of the loader's object
	callee     int    // unless it is 0, the variable to call in a statement after the text
}

func (m *module) replace(start, end int, text string) {
	m.edits = append(m.edits, edit{start: start, end: end, text: text})
}

const runtimeMark = "\x00"

// readModules cuts the script and works out how its modules refer to each other.
func (p *program) readModules(script string, output outputFile, format api.Format) (err error) {
	p.helpers, p.modules, err = cut(script, output.Inputs, format == api.FormatIIFE, p.options.MinifyWhitespace)
	if err != nil {
		return err
	}
	all := append([]*module{p.helpers}, p.modules...)
	if err := inParallel(all, (*module).read); err != nil {
		return err
	}
	p.byName = make(map[string]*module, len(all))
	p.bindings = make(map[string]*binding, 2*len(all))
	keys := keySet{}
	for _, m := range all {
		p.byName[m.name] = m
		m.key = keys.add(m.name)
		m.owners = make([]*binding, len(m.Variables))
		for i, v := range m.Variables {
			if v.Kind == variables.TopLevel {
				m.owners[i] = &binding{module: m, changes: v.Changes}
				p.bindings[v.Name] = m.owners[i]
			}
		}
	}
	for _, m := range p.modules {
		for i, v := range m.Variables {
			if v.Kind == variables.Free {
				m.owners[i] = p.bindings[v.Name]
			}
		}
	}
	p.followReexports()
	p.findInert()
	if err := p.checkExternals(output); err != nil {
		return err
	}
	if err := inParallel(p.modules, func(m *module) error { return p.resolve(m, format) }); err != nil {
		return err
	}
	return p.assets.checkRewritten(output)
}

// findInert leaves that mark on the modules that call only the wrappers of others that have it.
func (p *program) findInert() {
	seen := map[*module]bool{}
	var isInert func(m *module) bool
	isInert = func(m *module) bool {
		if !m.inert || seen[m] {
			return m.inert
		}
		seen[m] = true
		m.inert = false // for a cycle
		for use := m.wrapper + 2; use < len(m.Uses); use++ {
			if called := m.calledAt(use); called == nil || !m.skips[called] && !isInert(called) {
				return false
			}
		}
		m.inert = true
		return true
	}
	for _, m := range p.modules {
		isInert(m)
	}
}

// checkExternals refuses import statements of what is not in the bundle.
func (p *program) checkExternals(output outputFile) error {
	left := map[string]bool{}
	for _, e := range output.Imports {
		left[e.Path] = left[e.Path] || e.External && e.Kind != dynamicImport
	}
	for _, m := range p.modules {
		for _, e := range p.meta.inputs[m.name].Imports {
			if e.External && e.Kind == importStatement && left[e.Path] {
				return fmt.Errorf("the page's scripts are not modules, so they cannot import the external %q. %s", e.Path, outsideHint)
			}
		}
	}
	return nil
}

// resolve finds the variables that a module takes from others, and the edits that it needs.
func (p *program) resolve(m *module, format api.Format) error {
	if m.ownerAt(m.wrapper+1) != p.helpers {
		return unexpected("%s is not wrapped by a helper", m.name)
	}
	isAsset := p.assets.rewrite(m, p.meta.inputs[m.name])
	m.strict = isAsset || p.isStrict(m, format)
	var statements variables.Span
	if m.async {
		statements = p.rewriteAwaits(m)
	}
	if err := p.rewriteLazyImports(m, statements); err != nil {
		return err
	}
	for i, use := range m.Uses {
		v := &m.Variables[use.Variable]
		if owner := m.owners[use.Variable]; owner != nil && owner.module != m {
			p.rewriteCall(m, i)
		} else if v.Kind == variables.Free && strings.HasPrefix(v.Name, "__") {
			p.rewriteGlobal(m, use)
		}
	}
	if p.options.LegalComments != api.LegalCommentsInline {
		for _, notice := range m.Notices {
			m.replace(notice.Start, notice.End, "")
		}
	}
	slices.SortStableFunc(m.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	m.findNeeds(p.helpers)
	return nil
}

// ownerAt returns the module that declares the top-level variable of a use, or nil.
func (m *module) ownerAt(use int) *module {
	if use < 0 || use >= len(m.Uses) || m.owners[m.Uses[use].Variable] == nil {
		return nil
	}
	return m.owners[m.Uses[use].Variable].module
}

// calledAt returns the other module whose wrapper a use names, or nil.
func (m *module) calledAt(use int) *module {
	owner := m.ownerAt(use)
	if owner == nil || owner == m || owner.name == "" || m.Variables[m.Uses[use].Variable].Name != owner.wrapperName() {
		return nil
	}
	return owner
}

func (m *module) wrapperName() string { return m.Variables[m.Uses[m.wrapper].Variable].Name }

// isStrict reports whether a module belongs in strict code. One in CommonJS never does:
// its wrapper holds all of it, with its own directive if it has one.
func (p *program) isStrict(m *module, format api.Format) bool {
	switch p.meta.inputs[m.name].Format {
	case "esm":
		return true
	case "cjs":
		return false
	}
	// In that format, esbuild has checked that the syntax is strict.
	isModule := p.Modules && format == api.FormatESModule && !paths.InPackage("/"+m.name)
	return isModule || m.inert && m.wrapper == 0 || path.Ext(m.name) == ".json" || scanBody(m.code).strict
}

// rewriteCall makes the changes that the call of another module's wrapper may need.
func (p *program) rewriteCall(m *module, use int) {
	called := m.calledAt(use)
	if called == nil {
		return
	}
	start, after := int(m.Uses[use].Start), m.after(use)
	// Running a stylesheet's stand-in does nothing, and it would cost a file if two chunks shared it.
	if end, ok := m.callStatementEnd(use); ok && !m.async && (called.inert || m.skips[called]) {
		m.replace(start, end, "")
	}
	// require() of an ES module is (init_a(), __toCommonJS(a_exports)).
	if p.CallableNamespaces && m.ownerAt(use+1) == p.helpers && m.ownerAt(use+2) == called && m.between(use, use+1) == "()," && m.between(use+1, use+2) == "(" {
		from, to := int(m.Uses[use+1].Start), m.End(m.Uses[use+2])
		m.replace(from, from, runtimeMark+".callable(")
		m.replace(to, to, ")")
	}
	// In __toESM(require_a(), 1), the 1 asks for Node's rule.
	if rest, ok := skip(after, "()", ",", "1", ")"); ok && p.BabelInterop && m.ownerAt(use-1) == p.helpers && m.between(use-1, use) == "(" && !m.isInLazyImport(start) {
		m.replace(len(m.code)-len(after), len(m.code)-len(rest), "())")
	}
}

func (m *module) isInLazyImport(offset int) bool {
	return slices.ContainsFunc(m.lazy, func(l lazyImport) bool { return l.start <= offset && offset < l.end })
}

// findNeeds lists in kept the uses that no edit replaces, counts those of each variable,
// and lists the modules that they lead to.
func (m *module) findNeeds(helpers *module) {
	m.kept = m.Uses
	if edits := m.edits; len(edits) > 0 {
		m.kept = slices.DeleteFunc(slices.Clone(m.Uses), func(use variables.Use) bool {
			for len(edits) > 0 && edits[0].end <= int(use.Start) {
				edits = edits[1:]
			}
			return len(edits) > 0 && edits[0].start <= int(use.Start)
		})
	}
	m.counts = make([]int32, len(m.Variables))
	for _, use := range m.kept {
		m.counts[use.Variable]++
	}
	for _, e := range m.edits {
		if e.callee != 0 {
			m.counts[e.callee]++
		}
	}
	for i, owner := range m.owners {
		if owner != nil && m.counts[i] > 0 && owner.module != m && owner.module != helpers {
			m.needs = append(m.needs, owner.module)
		}
	}
}
