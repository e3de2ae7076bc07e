package chunks

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// letters start names, in the order of their frequency in scripts, which helps compression.
const (
	letters      = "etnrisoaclufdhpmgvybxwkzjqETNRISOACLUFDHPMGVYBXWKZJQ"
	alphanumeric = letters + "0123456789"
)

// shortName returns the nth name: first all with one letter, then all with two, and so on.
func shortName(n uint64) string {
	name := []byte{letters[n%uint64(len(letters))]}
	for n /= uint64(len(letters)); n > 0; n /= uint64(len(alphanumeric)) {
		n--
		name = append(name, alphanumeric[n%uint64(len(alphanumeric))])
	}
	return string(name)
}

// A keySet hands out names of five characters that depend on a text, unless two happen to be the same.
type keySet map[string]bool

func (k keySet) add(text string) string {
	for {
		key := shortName(xxhash.Sum64String(text) | 1<<63)[:5]
		if !k[key] {
			k[key] = true
			return key
		}
		text += "+"
	}
}

// shareBindings gives a key to each variable that another scope or the loader uses. A key depends
// only on the variable's own module, so that an edit elsewhere changes no file that holds it.
func (p *program) shareBindings(pl *plan) {
	const wanted = "?"
	for _, m := range p.modules {
		for i, owner := range m.owners {
			if owner != nil && m.scope != nil && m.counts[i] > 0 && owner.module.scope != m.scope {
				owner.key = wanted
			}
		}
	}
	// The loader knows a module's wrapper and exports by these.
	for _, m := range p.modules {
		for _, l := range m.lazy {
			if l.namespace != nil {
				l.namespace.key = l.target.key + "$"
			}
		}
		if wrapper := p.bindings[m.wrapperName()]; wrapper.key != "" || pl.lazyRoots[m] != nil || m.name == globalsFile {
			wrapper.key = m.key
		}
	}
	for _, entry := range pl.entries {
		for _, m := range entry.targets {
			p.bindings[m.wrapperName()].key = m.key
		}
	}
	for _, m := range p.modules {
		count := 0
		for _, owner := range m.owners {
			if owner != nil && owner.module == m && owner.key == wanted {
				owner.key = m.key + strconv.Itoa(count)
				count++
			}
		}
	}
	p.helpers.keyHelpers()
}

// keyHelpers names each helper that is used after its code. Which others there are depends on the whole app.
func (m *module) keyHelpers() {
	shapes := map[*binding]*strings.Builder{}
	var order []*binding
	for i, use := range m.Uses {
		if owner := m.owners[use.Variable]; owner != nil && shapes[owner] == nil && m.isDeclarator(i) {
			shapes[owner] = new(strings.Builder)
			order = append(order, owner)
		}
		if i+1 < len(m.Uses) && !m.isDeclarator(i+1) && len(order) > 0 {
			shapes[order[len(order)-1]].WriteString(m.between(i, i+1))
		}
	}
	keys := keySet{}
	for _, owner := range order {
		if key := "$" + keys.add(shapes[owner].String()); owner.key != "" {
			owner.key = key
		}
	}
}

// isDeclarator reports whether a use of the helpers is the name in "name = value". Nothing else assigns to one.
func (m *module) isDeclarator(use int) bool {
	rest, ok := skip(m.after(use), "=")
	return ok && !strings.HasPrefix(rest, "=") && m.Variables[m.Uses[use].Variable].Kind == variables.TopLevel
}
