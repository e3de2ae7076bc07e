package chunks

import (
	"cmp"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// A scope is a function that declares the strict modules of a chunk, or the sloppy ones:
//
//	function (loader) {
//	  "use strict";
//	  var {helperKey: __esm} = loader.values, init_b, count;
//	  ...modules...
//	  loader.link({keyOfA: init_a, keyOfValue: () => value}, values => ({keyOfB: init_b, keyOfCount: count} = values))
//	}
//
// A variable that can change is passed as a function that reads it, so count is used as count().
type scope struct {
	strict  bool
	modules []*module
}

// makeScopes divides a chunk's modules.
func (c *chunk) makeScopes() {
	for _, strict := range []bool{true, false} {
		s := &scope{strict: strict}
		for _, m := range c.modules {
			if m.strict == strict {
				m.scope = s
				s.modules = append(s.modules, m)
			}
		}
		if len(s.modules) > 0 {
			c.scopes = append(c.scopes, s)
		}
	}
}

// A symbol is all the variables of a scope's modules that esbuild has spelled alike.
type symbol struct {
	name     string
	count    int32
	owner    *binding // nil unless it is top-level
	imported bool
	pinned   bool
}

// symbols holds the names that a scope is printed with.
type symbols struct {
	all      []*symbol
	byModule [][]*symbol // for each variable; nil if it keeps its name
	loader   *symbol
}

// name finds a scope's symbols. With minify, it renames them in a way that depends only on the
// scope's own code. esbuild's short names depend on how often each is used in the whole app.
func (s *scope) name(minify bool) symbols {
	type spelling struct {
		name string
		kind variables.Kind // Free for any variable
	}
	found := symbols{loader: &symbol{name: "esvue$", count: 2}}
	found.all = []*symbol{found.loader}
	bySpelling, kept := map[spelling]*symbol{}, map[string]bool{}
	for _, m := range s.modules {
		own := make([]*symbol, len(m.Variables))
		found.byModule = append(found.byModule, own)
		found.loader.count += int32(len(m.edits))
		for i, v := range m.Variables {
			owner := m.owners[i]
			isImported := owner != nil && owner.module.scope != s
			// A with statement cannot know the name of a variable that esbuild has taken from another module.
			keeps := !minify || v.Kind == variables.Free && owner == nil || v.Pinned && v.Kind != variables.Free
			if keeps && (minify || strings.HasPrefix(v.Name, found.loader.name)) {
				kept[v.Name] = true
			}
			if m.counts[i] == 0 || keeps && owner == nil {
				continue
			}
			key := spelling{name: v.Name}
			if v.Kind == variables.Label || v.Kind == variables.Private {
				key.kind = v.Kind
			}
			if bySpelling[key] == nil {
				bySpelling[key] = &symbol{name: v.Name, owner: owner, imported: isImported}
				found.all = append(found.all, bySpelling[key])
			}
			own[i] = bySpelling[key]
			own[i].count += m.counts[i]
			own[i].pinned = own[i].pinned || keeps
		}
	}
	for kept[found.loader.name] {
		found.loader.name += "$"
	}
	if minify {
		rename(found.all, kept)
	}
	return found
}

// rename gives the shortest names to the symbols that are used most.
func rename(all []*symbol, kept map[string]bool) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b *symbol) int { return cmp.Compare(b.count, a.count) })
	next := uint64(0)
	for _, s := range all {
		for !s.pinned {
			s.name = shortName(next)
			next++
			if _, isKeyword := syntax.Keywords[s.name]; !isKeyword && !kept[s.name] && s.name != "eval" {
				break
			}
		}
	}
}
